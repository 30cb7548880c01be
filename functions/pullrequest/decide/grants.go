package decide

import (
	"slices"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/model/valueref"
)

// newGrant names a Secret, a ProviderConfig or a sensitive output that an unreviewed claim would give itself.
func (s Subject) newGrant(config *api.RunConfig) string {
	if s.Spec.Proposed == nil || s.Spec.Proposed.ClaimSource == "" {
		return ""
	}
	anySibling := func(has func(api.Workspace) bool) bool {
		return slices.ContainsFunc(s.Namespace.Workspaces, func(other api.Workspace) bool {
			return other.Labels[api.LabelClaimSource] == s.Spec.Proposed.ClaimSource && has(other)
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
		ranWithIt := func(other api.Workspace) bool {
			return other.Status.Run != nil && inputs.Uses(other.Status.Run.Inputs, api.KindSecret, access.Secret)
		}
		if access.Secret != "" && !access.Forge && !anySibling(ranWithIt) {
			return "Secret " + access.Secret
		}
	}
	refs, _ := inputs.References(s.Workspace) // Resolve has refused those that cannot be read.
	for _, ref := range refs {
		resolved := config.References[slices.IndexFunc(config.References,
			func(r api.ResolvedReference) bool { return r.Reference == ref.String() })]
		producer, _ := names.OfOutputs(resolved.Secret.Name)
		comesWithIt := s.Previews[producer] != nil && s.Previews[producer].Spec.Cause == api.CauseCreated
		isSibling := comesWithIt || anySibling(func(other api.Workspace) bool { return other.Name == producer })
		isOthersSecret := ref.Kind == valueref.KindOutput && resolved.Sensitive && !isSibling
		switch {
		case ref.Kind == valueref.KindSecret && !inUse(names.UsesSecret, ref.Name):
			return "Secret " + ref.Name
		case isOthersSecret && !inUse(names.UsesOutputsOf, ref.Name):
			return "a sensitive output of " + ref.Name
		}
	}
	return ""
}

// NewStateKey is the state key of a claim or a new root, or empty if its Workspace has that key already.
func (s Subject) NewStateKey() string {
	key, existing := names.StateKey(s.Workspace.Name, &s.Workspace.Spec), s.Namespace.Workspace(s.Workspace.Name)
	if s.Spec.Proposed == nil || (existing != nil && names.StateKey(existing.Name, &existing.Spec) == key) {
		return ""
	}
	return key
}

// adoptsState reports unreviewed code that would get to read a state.
func (s Subject) adoptsState(f InputFacts) bool {
	key := s.NewStateKey()
	hasKey := func(other api.Workspace) bool { return strings.EqualFold(names.StateKey(other.Name, &other.Spec), key) }
	return key != "" && (f.StateExists || slices.ContainsFunc(s.Namespace.Workspaces, hasKey))
}

// lacksSecret fails the preview, since a plan without the Secret would not be the merge's.
func lacksSecret(grant inputs.PreviewGrant, missing []string) *headline {
	if len(grant.Lacking) > 0 {
		return &headline{api.PhaseFailed, api.ReasonSecretsWithheld, inputs.LackingAdvice(grant.Lacking)}
	}
	for _, name := range grant.Replacements {
		if slices.Contains(missing, name) {
			return &headline{api.PhaseFailed, api.ReasonUnresolvedVariables, inputs.MissingAdvice(name)}
		}
	}
	return nil
}
