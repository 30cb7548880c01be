package runprotocol

import (
	"strconv"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// Each step has a container of its own, in which this program waits for the runner's word over a Unix socket.
const (
	// StepArgument takes the job type's place there. The step's command follows it.
	StepArgument = "step"
	// StepPrefix begins the names of those containers.
	StepPrefix = "magos-step-"

	// EnvStep is the step as JSON, without what the container itself has.
	EnvStep = "MAGOS_STEP"
	// EnvStepDir is its own folder, and EnvStepLink the one that it shares with the runner for the socket.
	EnvStepDir  = "MAGOS_STEP_DIR"
	EnvStepLink = "MAGOS_STEP_LINK"
	// EnvStepSecrets names, with = between them, its variables that come from single keys of Secrets.
	EnvStepSecrets = "MAGOS_STEP_SECRETS"

	// EnvStepNeeds is the JSON of its Needs.
	EnvStepNeeds = "MAGOS_STEP_NEEDS"

	// EnvLinks is the number of the Run's steps. The runner reads the LinkVariables of these, and no others.
	EnvLinks = "MAGOS_LINKS"
)

// Need is a Secret, a ConfigMap or a key that the pod starts without, although its step cannot run without it.
type Need struct {
	// Fault says that it is missing.
	Fault string
	// Variable is set if it is there. With IsMount it leads to a folder that then has File, or else any file.
	Variable string
	IsMount  bool
	File     string
}

// AccountMount is where Kubernetes puts the token of a pod's account, unless the container mounts something there.
const AccountMount = "/var/run/secrets/kubernetes.io/serviceaccount"

// LinkVariables are the runner's for the step with this index. One leads to its socket if the Job has the step, and
// the rest are empty.
func LinkVariables(index int) (required, optional string) {
	return "MAGOS_LINK_" + strconv.Itoa(index), "MAGOS_OPTIONAL_LINK_" + strconv.Itoa(index)
}

// IsOptional reports a step that a run can do without.
func IsOptional(step api.Step) bool { return step.When != api.BeforeInit && !step.CanHold() }

// HasSteps reports whether the Job of this phase runs the steps of that time. A probe or a read makes no plan that
// anyone would act on.
func HasSteps(run *api.Run, phase Phase, when api.StepTime) bool {
	switch when {
	case api.AfterPlan:
		return phase == Plan && run.Spec.Basis == nil && run.Spec.Owner() != api.OwnerOperation
	case api.AfterApply:
		return phase == Apply
	default:
		return true
	}
}

// StepsAt gives the indexes of the steps that the Job of this phase runs at that time.
func StepsAt(run *api.Run, phase Phase, when api.StepTime) (indexes []int) {
	for index, step := range run.Spec.Steps {
		if step.When == when && HasSteps(run, phase, when) {
			indexes = append(indexes, index)
		}
	}
	return indexes
}
