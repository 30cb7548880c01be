package decide

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/model/fingerprint"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

// Subject is one Workspace as the merge, and the applies upstream of it, would leave it.
type Subject struct {
	Namespace   *Namespace
	PullRequest *api.PullRequest
	// Proposed has all the Workspaces in that condition, and Previews those that exist, by their Workspaces' names.
	Proposed  map[string]*api.Workspace
	Previews  map[string]*api.Preview
	Workspace *api.Workspace
	Spec      api.PreviewSpec
	Upstream  Upstream
}

// Rules are those of the Workspace's Project, or nil.
func (s Subject) Rules() *api.PullRequests {
	return s.Namespace.Rules(s.Workspace.Spec.ProjectRef.Name)
}

// Project may be nil.
func (s Subject) Project() *api.Project {
	return s.Namespace.Projects[s.Workspace.Spec.ProjectRef.Name]
}

// InputFacts are what a plan of a Subject would be made from.
type InputFacts struct {
	Resolved inputs.Resolved
	// Commit is the one that a destroy plans.
	Commit      string
	Policies    []api.Policy
	PolicyFault string
	// StateExists is true when something is stored under NewStateKey.
	StateExists bool
	// MissingSecrets are those of the Project's replacements that do not exist.
	MissingSecrets []string
}

// Intent is what a Preview should do now: run, or say why it does not.
type Intent struct {
	// Key changes whenever the Preview must begin again.
	Key string
	// instead is set when there is no Run.
	instead *headline
	Run     api.RunSpec
	// Files are what the pod is given. An inline module has none, and a revision without a name is the merge.
	Files Revision
}

// PlansMerge reports a plan of the pull request merged onto its base.
func (i Intent) PlansMerge() bool { return i.Files.RepoURL != "" && i.Files.Name == "" }

func withoutRun(h *headline) Intent {
	return Intent{instead: h, Key: shorthash.Of(string(h.phase), h.reason, h.message)}
}

func notPreviewed(format string, args ...any) *headline {
	return &headline{api.PhaseReady, api.ReasonNotPreviewed, fmt.Sprintf(format, args...)}
}

// NeedsInputs is false when Intend has no use for InputFacts.
func (s Subject) NeedsInputs() bool { return s.ruledOut() == nil || s.mayLoseAnOutput() }

// mayLoseAnOutput holds whether or not the Workspace can be planned.
func (s Subject) mayLoseAnOutput() bool {
	return len(s.Upstream.removed) > 0 && s.Upstream.awaited == "" && !s.Spec.Cause.Removes()
}

// losesAnOutput leaves it to a Terragrunt unit's plan, if it gets one, to show whether it can do without.
func (s Subject) losesAnOutput(f InputFacts) bool {
	if !s.mayLoseAnOutput() {
		return false
	}
	removed, config := s.Upstream.removed, &f.Resolved.Config
	isNamedByUnit := slices.ContainsFunc(removed, func(output string) bool {
		return slices.Contains(config.Dependencies.Outputs, output[strings.LastIndex(output, ".")+1:])
	})
	return f.Resolved.Block != nil || usesThroughVariables(config, removed) || (isNamedByUnit && s.ruledOut() != nil)
}

func lostOutputs(removed []string) *headline {
	return &headline{api.PhaseFailed, api.ReasonUnresolvedVariables,
		fmt.Sprintf("It uses %s, which the merge removes. Stop using it first.", strings.Join(removed, ", "))}
}

// awaitsRotation reports a Workspace that is about to learn which of a Secret's keys have changed. A plan made before
// that could not be told from one with other inputs, and would void the reviews.
func (s Subject) awaitsRotation(resolved *inputs.Resolved) bool {
	status := &s.Workspace.Status
	isPlanning := status.Run.HasJob() && status.Run.Stage == api.StagePlanning
	isAboutToPlan := status.IsReady() && !status.Run.Open() &&
		status.LastFullRun.GetRun().GetInputs().Variables != resolved.Inputs.Variables
	hasOwnSpec := s.Spec.Cause == api.CauseFiles || s.Spec.Cause == api.CauseUpstream
	return s.Rules().UsesReviews() && hasOwnSpec && (isPlanning || isAboutToPlan) &&
		resolved.HasUnnumberedRotation()
}

func (s Subject) ruledOut() *headline {
	switch {
	case s.Spec.Cause == api.CauseRemoved:
		return notPreviewed("The merge removes this Workspace, and keeps its infrastructure.")
	case s.Rules() == nil && s.Upstream.awaited == "":
		return notPreviewed("It uses an output that changes, but its Project has no pullRequests.")
	case s.Workspace.Spec.Suspend:
		return notPreviewed("It is suspended.")
	case s.Spec.Cause == api.CauseLeft && s.Upstream.awaited == "":
		return nil
	default:
		return s.Upstream.withoutValues()
	}
}

func (s Subject) blocked(f InputFacts) *headline {
	switch block := f.Resolved.Block; {
	case block != nil && block.Fault:
		return &headline{api.PhaseFailed, block.Reason, block.Message}
	case block != nil && block.Reason == api.ReasonAwaitingVariables:
		return &headline{api.PhasePending, block.Reason, block.Message}
	case block != nil:
		return notPreviewed("%s", block.Message)
	case s.awaitsRotation(&f.Resolved):
		return &headline{api.PhasePending, api.ReasonAwaitingVariables,
			"Waiting for the Workspace's own plan with a Secret that has changed."}
	case f.PolicyFault != "":
		return &headline{api.PhaseFailed, api.ReasonPolicyError, f.PolicyFault}
	case s.adoptsState(f):
		return notPreviewed("Its state key leads to a state that exists. Only a merge can give it that.")
	}
	if name := s.newGrant(&f.Resolved.Config); name != "" {
		return notPreviewed("It uses %s, which no claim of its ClaimSource uses yet. Only a merge can give it that.",
			name)
	}
	return nil
}

// Intend says what the Subject's Preview should do now.
func (s Subject) Intend(f InputFacts) Intent {
	if s.losesAnOutput(f) {
		return withoutRun(lostOutputs(s.Upstream.removed))
	}
	if why := s.ruledOut(); why != nil {
		return withoutRun(why)
	}
	if why := s.blocked(f); why != nil {
		return withoutRun(why)
	}
	ws, pr, resolved := s.Workspace, s.PullRequest, f.Resolved
	grant := resolved.ForPreview(s.Rules(), inputs.Upstream{Workspaces: s.Proposed, Planned: s.Upstream.secrets})
	if why := lacksSecret(grant, f.MissingSecrets); why != nil {
		return withoutRun(why)
	}
	intent := Intent{Files: revisionOf(resolved.Config.WorkspaceSpec.Source), Run: api.RunSpec{
		Kind: api.RunReconcile, Workspace: ws.Name, Trigger: api.TriggerPullRequest, Inputs: resolved.Inputs,
		Policy: ws.Spec.Policy, RunConfig: grant.Config, Policies: f.Policies, ExpectedState: ws.Status.State,
		Footprint: ws.Status.Footprint,
		Preview: &api.PreviewOrder{
			Inputs: inputs.BesidesOutputs(&resolved.Config, resolved.Inputs), NoStateYet: ws.Status.State == nil,
			Withheld: grant.Withheld, FindingKeys: ws.Status.FindingKeys,
		},
	}}
	if resolved.Config.Reviewable {
		intent.Run.Preview.Parts = inputs.PartsOf(&resolved.Config, resolved.Inputs, resolved.Config.Rotations)
	}
	if s.Spec.Cause == api.CauseLeft {
		listInstead(&intent.Run)
	}
	if s.Spec.Cause == api.CauseDestroyed || s.Spec.Cause == api.CauseLeft {
		intent.Run.Kind, intent.Files.Name = api.RunDestroy, cmp.Or(f.Commit, intent.Files.Name)
	} else if s.Namespace.mergeMoves(intent.Files, pr) {
		intent.Files.Name = ""
	}
	if intent.Run.Kind == api.RunReconcile { // A reader is destroyed before the state that it reads changes.
		intent.Run.Preview.States = s.Upstream.states
		intent.Run.SensitiveInStates = slices.Concat(intent.Run.SensitiveInStates, s.Upstream.sensitiveInStates)
		intent.Run.References = append(intent.Run.References, s.Upstream.references...)
	}
	state := cmp.Or(ws.Status.State, &api.StateInfo{})
	command := planCommand(&pr.Status, ws.Name)
	intent.Key = shorthash.Of(pr.Status.Head, fmt.Sprint(command, intent.Run.Kind, s.Upstream.runs),
		intent.Run.Preview.Inputs, resolved.Inputs.Variables, resolved.Inputs.Dependencies,
		resolved.Inputs.Credentials, ws.Status.LastApplyRunID, fmt.Sprint(state.Resources),
		fingerprint.Encode(s.Rules()), fingerprint.Encode(f.Policies)+stepsKey(&grant.Config))
	return intent
}

func usesThroughVariables(config *api.RunConfig, outputs []string) bool {
	return slices.ContainsFunc(config.Variables, func(variable api.Variable) bool {
		producer, key := inputs.OutputBehind(variable)
		return slices.Contains(outputs, producer+"."+key) && !variable.ValueFrom.SecretKeyRef.Optional
	})
}
