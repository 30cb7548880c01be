package pullrequest

import (
	"cmp"
	"context"
	"slices"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/model/statestore"
	"github.com/magos-serverless/magos/shared/model/valueref"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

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
	for _, access := range append([]api.GitAccess{{Secret: config.RepositorySecret}}, config.GitAccess...) {
		if access.Secret != "" && !access.Forge && !anySibling(func(other api.Workspace) bool {
			return inputs.Uses(cmp.Or(other.Status.Run, &api.RunProgress{}).Inputs, api.KindSecret, access.Secret)
		}) {
			return "Secret " + access.Secret
		}
	}
	refs, _ := inputs.References(ws) // Resolve has refused those that cannot be read.
	for _, ref := range refs {
		at := slices.IndexFunc(config.References,
			func(r api.ResolvedReference) bool { return r.Reference == ref.String() })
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

// adoptsState reports a claim or a new root whose state key leads to a state that its Workspace does not have yet.
func (p *pass) adoptsState(ctx context.Context, ws *api.Workspace, preview *api.Preview) (bool, error) {
	key, stored := names.StateKey(ws.Name, &ws.Spec), p.workspaceNamed(ws.Name)
	if preview.Spec.Proposed == nil || (stored != nil && names.StateKey(stored.Name, &stored.Spec) == key) {
		return false, nil
	}
	for _, name := range []string{statestore.For(nil, p.namespace, key).HeadName(), names.KnownSecrets(key)} {
		found, err := kube.FindMetadata(ctx, p.reader, api.KindSecret, p.namespace, name)
		if found != nil || err != nil {
			return found != nil, err
		}
	}
	return slices.ContainsFunc(p.workspaces, func(other api.Workspace) bool {
		return strings.EqualFold(names.StateKey(other.Name, &other.Spec), key)
	}), nil
}

// refuseGrant fails a preview that lacks a Secret, since a plan without it would not be the merge's.
func (p *pass) refuseGrant(ctx context.Context, grant inputs.PreviewGrant) (*hold, error) {
	if len(grant.Lacking) > 0 {
		return &hold{api.PhaseFailed, api.ReasonSecretsWithheld, inputs.LackingAdvice(grant.Lacking)}, nil
	}
	for _, name := range grant.Replacements {
		if found, err := kube.FindMetadata(ctx, p.reader, api.KindSecret, p.namespace, name); found == nil {
			return &hold{api.PhaseFailed, api.ReasonUnresolvedVariables, inputs.MissingAdvice(name)}, err
		}
	}
	return nil, nil
}
