package operate

import (
	"cmp"
	"context"
	"maps"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// SecretUse is one Workspace's use of one Secret, as of its last successful run.
type SecretUse struct {
	Namespace string `json:"namespace"`
	Secret    string `json:"secret"`
	Workspace string `json:"workspace"`
	// AppliedVersion is empty when no version is known to have been applied.
	AppliedVersion string `json:"appliedVersion,omitempty"`
	// CurrentVersion is empty when the Secret is gone, or when its version cannot be learnt.
	CurrentVersion string `json:"currentVersion,omitempty"`
	// Current is true only when the Workspace is known to have applied the current version.
	Current bool `json:"current"`
	// Reason is the Workspace's own, which says why it lags.
	Reason string `json:"reason"`
}

// Version is current, old or unknown.
func (u SecretUse) Version() string {
	switch {
	case u.Current:
		return "current"
	case u.CurrentVersion == "" || u.AppliedVersion == "":
		return "unknown"
	default:
		return "old"
	}
}

// IsOld reports a Workspace that is known to hold an earlier version.
func (u SecretUse) IsOld() bool { return u.Version() == "old" }

// SecretUses lists who has applied which version of the named Secret, or of all. Those who lag come first.
// It asks each Workspace, and not the sets, whose lists are cut short and leave out ProviderConfigs and values.
func (o *Operator) SecretUses(ctx context.Context, namespace, secret string) ([]SecretUse, error) {
	workspaces, err := o.Workspaces(ctx, kube.Query{Namespace: namespace})
	if err != nil {
		return nil, err
	}
	return o.SecretUsesOf(ctx, workspaces, secret)
}

// OldSecrets says which Secrets have changed since a Workspace applied them.
func (o *Operator) OldSecrets(ctx context.Context, ws *api.Workspace) (warnings []string, _ error) {
	uses, err := o.SecretUsesOf(ctx, []api.Workspace{*ws}, "")
	for _, use := range uses {
		if use.IsOld() {
			warnings = append(warnings, "It last applied an old version of Secret "+use.Secret+".")
		}
	}
	return warnings, err
}

// SecretsOf names the Secrets that a Workspace uses.
func SecretsOf(ws *api.Workspace) []string { return slices.Sorted(maps.Keys(appliedVersions(ws))) }

// SecretUsesOf is SecretUses for these Workspaces.
func (o *Operator) SecretUsesOf(
	ctx context.Context, workspaces []api.Workspace, secret string,
) (uses []SecretUse, err error) {
	uses = []SecretUse{}
	reader := kube.NewMemo(o.Client)
	for _, ws := range workspaces {
		applied := appliedVersions(&ws)
		for _, name := range slices.Sorted(maps.Keys(applied)) {
			if name != cmp.Or(secret, name) {
				continue
			}
			use := SecretUse{Namespace: ws.Namespace, Secret: name, Workspace: ws.Name, Reason: ws.Status.Reason}
			if use.CurrentVersion, err = secretVersion(ctx, reader, ws.Namespace, name); err != nil {
				return nil, err
			}
			use.AppliedVersion, use.Current = applied[name], applied[name] != "" && applied[name] == use.CurrentVersion
			uses = append(uses, use)
		}
	}
	slices.SortStableFunc(uses, func(a, b SecretUse) int {
		return cmp.Or(cmp.Compare(kube.Flag(a.Current), kube.Flag(b.Current)), cmp.Compare(a.Namespace, b.Namespace),
			cmp.Compare(a.Secret, b.Secret))
	})
	return uses, nil
}

// appliedVersions has every Secret that a Workspace uses, with the version that it has applied, if that is known.
func appliedVersions(ws *api.Workspace) map[string]string {
	versions, success := map[string]string{}, cmp.Or(ws.Status.LastSuccess, &api.Success{})
	for source, optional := range inputs.PodSources(ws.Spec.Pod) {
		if source.Kind == api.KindSecret && !optional {
			versions[source.Name] = ""
		}
	}
	// A run that has not succeeded may have applied in part.
	for _, source := range slices.Concat(cmp.Or(ws.Status.Run, &api.RunProgress{}).Inputs.Sources,
		success.Inputs.Sources) {
		if source.Kind == api.KindSecret {
			versions[source.Name] = ""
		}
	}
	for _, source := range success.Inputs.Sources {
		if source.Kind == api.KindSecret && !success.Unapplied {
			versions[source.Name] = source.Version
		}
	}
	return versions
}

// secretVersion takes a set's word for it when the person may not read Secrets.
func secretVersion(ctx context.Context, reader kube.Reader, namespace, name string) (string, error) {
	secret, err := kube.FindMetadata(ctx, reader, api.KindSecret, namespace, name)
	if secret != nil {
		return secret.ResourceVersion, nil
	} else if !apierrors.IsForbidden(err) {
		return "", err
	}
	var sets api.VariableSetList
	err = reader.List(ctx, kube.Query{Namespace: namespace}, &sets)
	for _, set := range sets.Items {
		for _, source := range set.Status.Sources {
			if source.Kind == api.KindSecret && source.Name == name {
				return source.ResourceVersion, nil
			}
		}
	}
	return "", unlessForbidden(err)
}
