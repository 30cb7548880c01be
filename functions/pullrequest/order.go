package pullrequest

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/model/fingerprint"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

// order is what a Preview should do now: wait or rest with a hold, or run.
type order struct {
	key  string
	hold *hold
	run  api.RunSpec
	// source is what the pod is given the files of. Its revision is empty for the merge.
	source follower
}

func held(h *hold) order {
	return order{hold: h, key: shorthash.Of(string(h.phase), h.reason, h.message)}
}

func notPreviewed(format string, args ...any) order {
	return held(&hold{api.PhaseReady, api.ReasonNotPreviewed, fmt.Sprintf(format, args...)})
}

func (p *pass) orderFor(ctx context.Context, world *proposal, preview *api.Preview, up upstream) (order, error) {
	ws := world.workspaces[preview.Spec.Workspace]
	rules := p.rules(ws.Spec.ProjectRef.Name)
	switch {
	case preview.Spec.Cause == api.CauseRemoved:
		return notPreviewed("The merge removes this Workspace, and keeps its infrastructure."), nil
	case rules == nil && up.awaited == "":
		return notPreviewed("It uses an output that changes, but its Project has no pullRequests."), nil
	case ws.Spec.Suspend:
		return notPreviewed("It is suspended."), nil
	case up.hold() != nil:
		return held(up.hold()), nil
	}
	resolved, commit, err := p.resolve(ctx, world, ws, preview.Spec.Cause)
	if err != nil {
		return order{}, err
	}
	policies, policyFault, err := resolved.Policies(ctx, world)
	switch block := resolved.Block; {
	case err != nil:
		return order{}, err
	case len(up.removed) > 0 && (block != nil || usesThroughVariables(&resolved.Config, up.removed)):
		return held(&hold{api.PhaseFailed, api.ReasonUnresolvedVariables, fmt.Sprintf(
			"It uses %s, which the merge removes. Stop using it first.", strings.Join(up.removed, ", "))}), nil
	case block != nil && block.Fault:
		return held(&hold{api.PhaseFailed, block.Reason, block.Message}), nil
	case block != nil && block.Reason == api.ReasonAwaitingVariables:
		return held(&hold{api.PhasePending, block.Reason, block.Message}), nil
	case block != nil:
		return notPreviewed("%s", block.Message), nil
	case policyFault != "":
		return held(&hold{api.PhaseFailed, api.ReasonPolicyError, policyFault}), nil
	}
	if adopts, err := p.adoptsState(ctx, ws, preview); adopts || err != nil {
		return notPreviewed("Its state key leads to a state that exists. Only a merge can give it that."), err
	}
	if name := p.newGrant(ws, preview, &resolved.Config); name != "" {
		return notPreviewed("It uses %s, which no claim of its ClaimSource uses yet. Only a merge can give it that.",
			name), nil
	}

	grant := resolved.ForPreview(rules, inputs.Upstream{Workspaces: world.workspaces, Planned: up.secrets})
	if refusal, err := p.refuseGrant(ctx, grant); refusal != nil {
		return held(refusal), err
	}
	o := order{run: api.RunSpec{
		Workspace: ws.Name, Trigger: api.TriggerPullRequest, Inputs: resolved.Inputs, Policy: ws.Spec.Policy,
		RunConfig: grant.Config, Policies: policies, ExpectedState: ws.Status.State,
		Preview: &api.PreviewOrder{
			Inputs: inputs.BesidesOutputs(&resolved.Config, resolved.Inputs), NoStateYet: ws.Status.State == nil,
			Withheld: grant.Withheld,
		},
	}}
	source := resolved.Config.WorkspaceSpec.Source
	if o.run.Kind = api.RunReconcile; preview.Spec.Cause == api.CauseDestroyed {
		o.run.Kind = api.RunDestroy
		o.source = follower{source.RepoURL, cmp.Or(commit, source.TargetRevision)}
	} else if o.source.repoURL = source.RepoURL; !p.followsBase(source) {
		o.source.revision = source.TargetRevision
	}
	state := cmp.Or(ws.Status.State, &api.StateInfo{})
	o.key = shorthash.Of(p.pr.Status.Head, fmt.Sprint(p.pr.Status.Command, o.run.Kind, up.runs),
		o.run.Preview.Inputs, resolved.Inputs.Variables, resolved.Inputs.Dependencies, resolved.Inputs.Credentials,
		ws.Status.LastApplyRunID, fmt.Sprint(state.Resources), fingerprint.Encode(rules), fingerprint.Encode(policies))
	return o, nil
}

func (p *pass) resolve(
	ctx context.Context, world *proposal, ws *api.Workspace, cause api.PreviewCause,
) (resolved inputs.Resolved, commit string, err error) {
	if project := p.projects[ws.Spec.ProjectRef.Name]; cause == api.CauseDestroyed {
		resolved, commit, err = inputs.ResolveDestroy(ctx, world, ws, project)
	} else {
		resolved, err = inputs.Resolve(ctx, world, ws, project)
	}
	if err == nil {
		err = resolved.AddCredentials(ctx, world, p.namespace)
	}
	return resolved, commit, err
}

func usesThroughVariables(config *api.RunConfig, outputs []string) bool {
	return slices.ContainsFunc(config.Variables, func(variable api.Variable) bool {
		producer, key := outputBehind(variable)
		return slices.Contains(outputs, producer+"."+key) && !variable.ValueFrom.SecretKeyRef.Optional
	})
}
