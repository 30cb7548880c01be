package pullrequest

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/model/fingerprint"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/model/valueref"
	"github.com/magos-serverless/magos/shared/platform/kube"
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
	if name := p.newGrant(ws, preview, &resolved.Config); name != "" {
		return notPreviewed("It uses %s, which no claim of its ClaimSource uses yet. Only a merge can give it that.",
			name), nil
	}

	o := order{run: api.RunSpec{
		Workspace: ws.Name, Trigger: api.TriggerPullRequest, Inputs: resolved.Inputs, Policy: ws.Spec.Policy,
		RunConfig: *resolved.Config.DeepCopy(), Policies: policies, ExpectedState: ws.Status.State,
		Preview: &api.PreviewOrder{
			Inputs: inputs.BesidesOutputs(&resolved.Config, resolved.Inputs), NoStateYet: ws.Status.State == nil,
		},
	}}
	source := o.run.WorkspaceSpec.Source
	if o.run.SetWork(api.RunReconcile); preview.Spec.Cause == api.CauseDestroyed {
		o.run.SetWork(api.RunDestroy)
		o.source = follower{source.RepoURL, cmp.Or(commit, source.TargetRevision)}
	} else if o.source.repoURL = source.RepoURL; !p.followsBase(source) {
		o.source.revision = source.TargetRevision
	}
	if missing, err := p.weaken(ctx, &o.run.RunConfig, rules, up); err != nil {
		return order{}, err
	} else if missing != "" {
		return held(&hold{api.PhaseFailed, api.ReasonUnresolvedVariables, fmt.Sprintf(
			"Secret %s, which the Project's pullRequests.secrets names, does not exist. Create it.", missing)}), nil
	}
	state := cmp.Or(ws.Status.State, &api.StateInfo{})
	o.key = shorthash.Of(p.pr.Status.Head, fmt.Sprint(p.pr.Status.Command, o.run.Work(), up.runs),
		o.run.Preview.Inputs, resolved.Inputs.Variables, resolved.Inputs.Dependencies, resolved.Inputs.Credentials,
		ws.Status.LastApplyRunID, fmt.Sprint(state.Resources), fingerprint.Encode(rules), fingerprint.Encode(policies))
	return o, nil
}

func (p *pass) resolve(
	ctx context.Context, world *proposal, ws *api.Workspace, cause api.PreviewCause,
) (resolved inputs.Resolved, commit string, err error) {
	if cause == api.CauseDestroyed {
		resolved, commit, err = inputs.ResolveDestroy(ctx, world, ws)
	} else {
		resolved, err = inputs.Resolve(ctx, world, ws, p.projects[ws.Spec.ProjectRef.Name])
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

// newGrant names a Secret, a ProviderConfig or a sensitive output that an unreviewed claim would give itself.
func (p *pass) newGrant(ws *api.Workspace, preview *api.Preview, config *api.RunConfig) string {
	source := cmp.Or(preview.Spec.Proposed, &api.ProposedWorkspace{}).ClaimSource
	if source == "" {
		return ""
	}
	anySibling := func(has func(api.Workspace) bool) bool {
		return slices.ContainsFunc(p.workspaces, func(other api.Workspace) bool {
			return other.Labels[api.LabelClaimSource] == source && has(other)
		})
	}
	inUse := func(relation, name string) bool {
		label := names.Index(relation, name)
		return anySibling(func(other api.Workspace) bool { return other.Labels[label] != "" })
	}
	for _, provider := range runprotocol.ProviderConfigs(config) {
		if !inUse(names.UsesProviderConfig, provider.Name) {
			return "ProviderConfig " + provider.Name
		}
	}
	refs, _ := inputs.References(ws) // Resolve has refused those that cannot be read.
	for _, ref := range refs {
		at := slices.IndexFunc(config.References, func(r api.ResolvedReference) bool { return r.Reference == ref.String() })
		producer, _ := names.OfOutputs(config.References[at].Secret.Name)
		isSibling := cmp.Or(p.previews[producer], &api.Preview{}).Spec.Cause == api.CauseCreated ||
			anySibling(func(other api.Workspace) bool { return other.Name == producer })
		switch {
		case ref.Kind == valueref.KindSecret && !inUse(names.UsesSecret, ref.Name):
			return "Secret " + ref.Name
		case ref.Kind == valueref.KindOutput && config.References[at].Sensitive && !isSibling &&
			!inUse(names.UsesOutputsOf, ref.Name):
			return "a sensitive output of " + ref.Name
		}
	}
	return ""
}

// weaken gives a preview the Project's account and Secrets for previews, and the planned outputs. It names a
// replacement that does not exist.
func (p *pass) weaken(
	ctx context.Context, config *api.RunConfig, rules *api.PullRequests, up upstream,
) (missing string, err error) {
	if spec := &config.WorkspaceSpec; rules.ServiceAccountName != "" {
		spec.Plan = cmp.Or(spec.Plan, &api.JobSettings{})
		spec.Plan.ServiceAccountName = rules.ServiceAccountName
	}
	inputs.EachSecret(config, func(name *string, key string) {
		at := slices.IndexFunc(rules.Secrets, func(r api.SecretReplacement) bool { return r.Name == *name })
		if at < 0 {
			*name = cmp.Or(up.secrets[[2]string{*name, key}], *name)
			return
		}
		*name = rules.Secrets[at].ReplaceWith
		found, unreadable := kube.FindMetadata(ctx, p.reader, api.KindSecret, p.namespace, *name)
		if err = cmp.Or(err, unreadable); found == nil {
			missing = *name
		}
	})
	// A repository Secret may hold the very token that opens the forge's API.
	opensAPI := func(name string) bool {
		return slices.ContainsFunc(p.secrets, func(secret corev1.Secret) bool {
			credentials, _ := address.ParseCredentials(secret.Data) // The runner reports one that cannot be read.
			return secret.Name == name && address.IsAPIToken(p.secrets, credentials.Password)
		})
	}
	if opensAPI(config.RepositorySecret) {
		config.RepositorySecret = ""
	}
	config.GitAccess = slices.DeleteFunc(config.GitAccess, func(access api.GitAccess) bool { return opensAPI(access.Secret) })
	return missing, err
}
