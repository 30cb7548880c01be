package decide

import (
	"slices"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/fingerprint"
	"github.com/magos-serverless/magos/shared/platform/shorten"
)

// shownFindings are the gravest, with those that the pull request adds first. A module can write its Run's status, so
// they are bounded here too.
func shownFindings(findings []api.Finding) []api.Finding {
	const maxField = 300
	shown := slices.SortedStableFunc(slices.Values(findings), api.ByGravity)
	shown = shown[:min(len(shown), api.MaxFindings+maxListed)]
	for i := range shown {
		f := &shown[i]
		for _, text := range []*string{&f.Policy, &f.Rule, &f.Resource, &f.File} {
			*text = shorten.ToRunes(*text, maxField, "")
		}
		f.Message = bounded(f.Message)
	}
	slices.SortStableFunc(shown, api.ByNovelty)
	return shown
}

// stepsKey is empty without steps and limits, so that no preview of an earlier release begins again.
func stepsKey(config *api.RunConfig) string {
	if len(config.Steps)+len(config.CostLimits) == 0 {
		return ""
	}
	return fingerprint.Encode(config.Steps) + fingerprint.Encode(config.CostLimits)
}
