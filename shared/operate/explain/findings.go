package explain

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// notAdded comes before the findings that a Workspace had without the pull request.
const notAdded = "Not added by this pull request:"

// Findings gives a text for each, the added ones first. The texts are users'.
func Findings(findings []api.Finding) (texts []string) {
	ordered := slices.SortedStableFunc(slices.Values(findings), api.ByNovelty)
	for i, finding := range ordered {
		if finding.Existing && (i == 0 || !ordered[i-1].Existing) {
			texts = append(texts, notAdded)
		}
		texts = append(texts, finding.String())
	}
	return texts
}

// AsksForApproval reports findings that an approver must acknowledge.
func AsksForApproval(findings []api.Finding) bool { return api.FirstToAcknowledge(findings) != nil }

// FindingsTone is the State of the gravest finding.
func FindingsTone(findings ...api.Finding) State {
	switch {
	case api.FirstBlocking(findings) != nil:
		return Failed
	case AsksForApproval(findings):
		return Approval
	default:
		return Waiting
	}
}

// CheckedBy names the policies and the checks that have judged a run's plan.
func CheckedBy(run *api.Run) (names []string) {
	for _, policy := range run.Spec.Policies {
		names = append(names, policy.Name)
	}
	for _, step := range run.Spec.Steps {
		if step.IsCheck() && !run.Status.ChecksSkipped {
			names = append(names, step.Name)
		}
	}
	return names
}

// TotalCost adds up the changes in each currency, as in "+12.50 USD a month". It is empty without any.
func TotalCost(costs []api.Cost) string {
	byCurrency := map[string]int64{}
	for _, cost := range costs {
		byCurrency[cost.Currency] += cost.ChangeCents
	}
	var sums []string
	for _, currency := range slices.Sorted(maps.Keys(byCurrency)) {
		sums = append(sums, api.Cost{Currency: currency, ChangeCents: byCurrency[currency]}.Change())
	}
	if len(sums) == 0 {
		return ""
	}
	return strings.Join(sums, " and ") + " a month"
}

// previewCounts are a preview's changes, with what they cost.
func previewCounts(found *api.PreviewFindings) string {
	if found = cmp.Or(found, &api.PreviewFindings{}); found.Cost != nil {
		return found.Summary.String() + "; " + TotalCost([]api.Cost{*found.Cost})
	}
	return found.Summary.String()
}

// objection says what kind of thing holds a preview's plan, without a name.
func objection(found *api.PreviewFindings) (asks, blocks string) {
	asks, blocks = "fails an Audit policy", "blocked by a policy"
	findings := cmp.Or(found, &api.PreviewFindings{}).Violations
	if first := api.FirstBlocking(findings); first != nil && first.Source == api.FromCheck {
		blocks = "blocked by a check"
	}
	switch first := api.FirstToAcknowledge(findings); {
	case first != nil && first.Source == api.FromCheck:
		asks = "fails an Audit check"
	case first != nil && first.Source == api.FromCost:
		asks = "needs approval for its cost"
	}
	return asks, blocks
}
