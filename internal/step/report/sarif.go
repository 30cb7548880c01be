package report

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"
)

type sarifText struct{ Text string }

type sarifRule struct {
	ID                   string
	ShortDescription     sarifText
	DefaultConfiguration struct{ Level string }
}

type sarifResult struct {
	RuleID, Kind, Level string
	Message             sarifText
	Suppressions        []struct{ Kind, Status string }
	Locations           []struct {
		PhysicalLocation struct {
			ArtifactLocation struct{ URI string }
			Region           struct{ StartLine int32 }
		}
		LogicalLocations []struct{ FullyQualifiedName string }
	}
}

type sarifRun struct {
	Tool struct {
		Driver struct {
			Name  string
			Rules []sarifRule
		}
	}
	Invocations []struct{ ExecutionSuccessful *bool }
	Results     []sarifResult
}

// tflintErrors names the run in which tflint lists its own errors.
const tflintErrors = "tflint-errors"

// readSARIF reads no snippet, since one may hold a value.
func readSARIF(text []byte, sourceMayWaive bool) (results []result, _ error) {
	var log struct {
		Version string
		Runs    []sarifRun
	}
	if err := json.Unmarshal(text, &log); err != nil {
		return nil, err
	}
	if !strings.HasPrefix(log.Version, "2.") || len(log.Runs) == 0 {
		return nil, errors.New("it is not of version 2, or has no run")
	}
	for _, run := range log.Runs {
		driver := run.Tool.Driver
		for _, invocation := range run.Invocations {
			if succeeded := invocation.ExecutionSuccessful; succeeded != nil && !*succeeded {
				results = append(results, result{level: toolFault, message: "Its report says that it did not finish."})
			}
		}
		rules := map[string]sarifRule{}
		for _, rule := range driver.Rules {
			rules[rule.ID] = rule
		}
		for _, entry := range run.Results {
			found, counts := entry.read(rules[entry.RuleID], sourceMayWaive)
			if driver.Name == tflintErrors {
				found.level = toolFault
			}
			if counts {
				results = append(results, found)
			}
		}
	}
	return results, nil
}

func (r sarifResult) read(rule sarifRule, sourceMayWaive bool) (found result, counts bool) {
	found = result{
		level: levelOf(cmp.Or(r.Level, rule.DefaultConfiguration.Level)), rule: r.RuleID,
		message: cmp.Or(r.Message.Text, rule.ShortDescription.Text),
	}
	if len(r.Locations) > 0 {
		at := r.Locations[0]
		found.file, found.line = at.PhysicalLocation.ArtifactLocation.URI, max(at.PhysicalLocation.Region.StartLine, 0)
		if len(at.LogicalLocations) > 0 {
			found.resource = at.LogicalLocations[0].FullyQualifiedName
		}
	}
	for _, suppression := range r.Suppressions {
		switch isAccepted := cmp.Or(suppression.Status, "accepted") == "accepted"; {
		case !isAccepted:
		case sourceMayWaive || suppression.Kind != "inSource":
			return found, false
		default: // Checkov lowers the level of what is skipped.
			found.level = max(found.level, levelOf(cmp.Or(rule.DefaultConfiguration.Level, "error")))
			found.message += " (A comment in the source cannot waive a Project's check.)"
			return found, true
		}
	}
	return found, !slices.Contains([]string{"pass", "notApplicable"}, r.Kind)
}

// levelOf takes a level that it does not know for the gravest.
func levelOf(word string) level {
	switch word {
	case "note", "none":
		return note
	case "warning", "":
		return warning
	default:
		return failure
	}
}
