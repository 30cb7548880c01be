package planview

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const checkFailed = "Check block assertion failed"

// Warning is all the warnings of a plan that say the same.
type Warning struct {
	Summary string `json:"summary"`
	Detail  string `json:"detail,omitempty"`
	// Places are such as aws_vpc.main (main.tf line 3), and More counts those that are not named.
	Places []string `json:"places,omitempty"`
	More   int      `json:"more,omitempty"`
}

// IsFailedCheck reports an assertion of a check block that does not hold.
func (w Warning) IsFailedCheck() bool { return w.Summary == checkFailed }

var (
	// warningsEnd matches what engines print after a warning, other than the next.
	warningsEnd  = regexp.MustCompile(`(?m)^(───|Saved the plan to:|Error: |Releasing state|To see the full)`)
	warningStart = regexp.MustCompile(`(?m)^Warning: `)
	withAddress  = regexp.MustCompile(`(?m)^  with (.+),$`)
	onLine       = regexp.MustCompile(`(?m)^  on (.+? line \d+)(?:, in (.+))?:$`)
	moreSimilar  = regexp.MustCompile(`\(and (one|\d+) more similar warnings? elsewhere\)`)
	// compactWarning is one under -compact-warnings.
	compactWarning = regexp.MustCompile(`(?m)^- (.+)(?:\n  on (.+?)(?: \(and (\d+) more\))?$)?`)
)

// readWarnings reads the engine's text of a plan. The JSON lacks the warnings, and is not made for an empty plan.
func readWarnings(text string) (all []Warning) {
	untilEnd := func(text string) string { return warningsEnd.Split(text, 2)[0] }
	for _, block := range warningStart.Split(text, -1)[1:] {
		all = append(all, readWarning(untilEnd(block)))
	}
	if _, list, isCompact := strings.Cut("\n"+text, "\nWarnings:\n"); isCompact {
		for _, found := range compactWarning.FindAllStringSubmatch(untilEnd(list), -1) {
			warning := Warning{Summary: found[1]}
			if found[2] != "" {
				warning.Places = []string{found[2]}
			}
			warning.More, _ = strconv.Atoi(found[3]) // Without it there are none.
			all = append(all, warning)
		}
	}
	return all
}

// readWarning leaves out the quoted source and its values, which the log has.
func readWarning(block string) (warning Warning) {
	summary, rest, _ := strings.Cut(block, "\n\n")
	if first, detail, _ := strings.Cut(rest, "\n\n"); withAddress.MatchString(first) || onLine.MatchString(first) {
		group := func(pattern *regexp.Regexp, index int) string {
			return append(pattern.FindStringSubmatch(first), "", "", "")[index]
		}
		name, line := cmp.Or(group(withAddress, 1), group(onLine, 2)), group(onLine, 1)
		if rest = detail; name != "" && line != "" {
			name += " (" + line + ")"
		}
		warning.Places = []string{cmp.Or(name, line)}
	}
	if more := moreSimilar.FindStringSubmatchIndex(rest); more != nil {
		count, _ := strconv.Atoi(rest[more[2]:more[3]]) // The other spelling is "one".
		warning.More, rest = max(count, 1), rest[:more[0]]
	}
	unwrapped := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	warning.Summary, warning.Detail = unwrapped(summary), unwrapped(rest)
	return warning
}

// addWarnings folds those that say the same, and puts failed checks first.
func (p *Plan) addWarnings(all []Warning) {
	var checks, others []Warning
	for _, warning := range all {
		list := &others
		if warning.IsFailedCheck() {
			list = &checks
			p.Totals.FailedChecks += int32(1 + warning.More)
		}
		at := slices.IndexFunc(*list, func(earlier Warning) bool {
			return earlier.Summary == warning.Summary && earlier.Detail == warning.Detail
		})
		if at < 0 {
			*list = append(*list, warning)
			continue
		}
		folded := &(*list)[at]
		folded.More += warning.More
		for _, place := range warning.Places {
			if slices.Contains(folded.Places, place) {
				folded.More++
			} else {
				folded.Places = append(folded.Places, place)
			}
		}
	}
	p.Warnings, p.Totals.Warnings = append(checks, others...), int32(len(others))
}

// RedactWarnings is for what must be masked in free text, but may stand in an attribute. It comes after Redact.
func (p *Plan) RedactWarnings(redact func(string) string) {
	if len(p.Warnings) == 0 {
		return
	}
	for i := range p.Warnings {
		warning := &p.Warnings[i]
		if warning.Detail = redact(warning.Detail); !warning.IsFailedCheck() {
			warning.Summary = redact(warning.Summary)
		}
	}
	p.Totals.Digest = p.digest()
}
