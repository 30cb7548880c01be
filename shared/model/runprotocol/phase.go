package runprotocol

import (
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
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

// PhaseOfJob is the phase that a type of Job does, or empty for an unknown type.
func PhaseOfJob(jobType string) Phase {
	return map[string]Phase{
		names.JobPlan: Plan, names.JobPreview: Plan, names.JobApply: Apply, names.JobDestroy: Apply,
	}[jobType]
}

// Stage is the stage of a run while this phase has its Job.
func (p Phase) Stage() api.Stage {
	if p == Apply {
		return api.StageApplying
	}
	return api.StagePlanning
}

// JobType is the type of this phase's Job in a run of the given kind.
func (p Phase) JobType(kind api.RunKind) string {
	switch {
	case p == Plan:
		return names.JobPlan
	case kind == api.RunDestroy:
		return names.JobDestroy
	default:
		return names.JobApply
	}
}

// JobTypeOf is JobType for a Run. A runner that knows no previews refuses their type.
func (p Phase) JobTypeOf(run *api.Run) string {
	if run.Spec.Preview != nil {
		return names.JobPreview
	}
	return p.JobType(run.Spec.Work())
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
