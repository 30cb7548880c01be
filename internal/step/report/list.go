package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

const keyLength, maxKeys = 8, 2048

// keyOf leaves out the line, and a message that may quote one, where the rest tells findings apart.
func keyOf(f api.Finding) string {
	if f.Rule != "" && f.Resource != "" {
		f.Message = ""
	}
	return shorthash.Of(string(f.Source), f.Policy, f.Rule, f.Resource, f.File, f.Message)[:keyLength]
}

// Keys stand for the findings, so that a later plan can tell which it adds.
func Keys(findings []api.Finding) string {
	var keys []string
	for _, finding := range findings[:min(len(findings), maxKeys)] {
		keys = append(keys, keyOf(finding))
	}
	slices.Sort(keys)
	return strings.Join(keys, "")
}

// MarkExisting uses each key once, so that a second finding like an earlier one counts as added.
func MarkExisting(findings []api.Finding, keys string) {
	left := map[string]int{}
	for key := range slices.Chunk([]byte(keys), keyLength) {
		left[string(key)]++
	}
	for i, finding := range findings {
		key := keyOf(finding)
		findings[i].Existing = left[key] > 0
		left[key]--
	}
}

// Listed keeps the policies' findings, and the gravest of the checks'. One more for each check counts its others.
func Listed(findings []api.Finding) []api.Finding {
	ofChecks := api.FindingsFrom(api.FromCheck, findings)
	slices.SortStableFunc(ofChecks, func(a, b api.Finding) int {
		return cmp.Or(api.ByGravity(a, b), api.ByNovelty(a, b))
	})
	kept := min(len(ofChecks), api.MaxFindings)
	listed := append(api.FindingsFrom(api.FromPolicy, findings), ofChecks[:kept]...)

	omitted := map[string]int{}
	for _, finding := range ofChecks[kept:] {
		omitted[finding.Policy]++
	}
	for _, gravest := range ofChecks[kept:] {
		if count := omitted[gravest.Policy]; count > 0 {
			listed = append(listed, api.Finding{
				Policy: gravest.Policy, Source: api.FromCheck, Action: gravest.Action, Existing: gravest.Existing,
				Message: fmt.Sprintf("And %d more, which the run's log lists.", count),
			})
		}
		delete(omitted, gravest.Policy)
	}
	return listed
}
