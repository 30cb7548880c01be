package masking

import (
	"strings"

	"github.com/magos-serverless/magos/internal/runner/redact"
	"github.com/magos-serverless/magos/internal/step/report"
	"github.com/magos-serverless/magos/shared/model/planview"
)

// learnFromWarnings finds the plan's sensitive strings that a warning quotes, since a provider is given them without
// their marks. They are only doubtful: an output's mark covers its ordinary values too.
func (s *Secrets) learnFromWarnings(warnings []planview.Warning, planJSON []byte) error {
	if len(warnings) == 0 {
		return nil
	}
	plan, err := report.OpenPlan(planJSON)
	if err != nil {
		return err
	}
	var texts []string
	for _, warning := range warnings {
		texts = append(texts, warning.Summary, warning.Detail)
	}
	said := strings.Join(texts, "\n")
	for _, value := range plan.Sensitive() {
		var one redact.Redactor
		if one.AddCopies(value); one.String(said) != said {
			s.Log.Doubtful.AddCopies(value)
			s.Copied = append(s.Copied, value) // The apply may warn again.
		}
	}
	return nil
}
