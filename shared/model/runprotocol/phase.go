package runprotocol

import (
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// Phase is the half of a run that one Job does.
type Phase string

// Phases.
const (
	Plan  Phase = "plan"
	Apply Phase = "apply"
)

// PhaseAt is the phase of a run that has a Job at this stage.
func PhaseAt(stage api.Stage) Phase {
	if stage == api.StageApplying {
		return Apply
	}
	return Plan
}

// Stage is the stage of a run while this phase has its Job.
func (p Phase) Stage() api.Stage {
	if p == Apply {
		return api.StageApplying
	}
	return api.StagePlanning
}

// Report is this phase's reservation or report, or nil.
func (p Phase) Report(status *api.RunStatus) *api.Report {
	if p == Apply {
		return status.Apply
	}
	return status.Plan
}

// SetReport replaces it.
func (p Phase) SetReport(status *api.RunStatus, report *api.Report) {
	if p == Apply {
		status.Apply = report
	} else {
		status.Plan = report
	}
}
