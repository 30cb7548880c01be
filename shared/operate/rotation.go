package operate

import (
	"cmp"
	"context"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// SecretUse is one Workspace's use of one Secret, as of its last successful run.
type SecretUse struct {
	Namespace string `json:"namespace"`
	Secret    string `json:"secret"`
	Workspace string `json:"workspace"`
	// AppliedVersion is empty when the Workspace's latest inputs were only observed.
	AppliedVersion string `json:"appliedVersion,omitempty"`
	// CurrentVersion is empty when the Secret is gone, or when its version cannot be learnt.
	CurrentVersion string `json:"currentVersion,omitempty"`
	// Current is true only when the Workspace is known to have applied the current version.
	Current bool `json:"current"`
	// Reason is the Workspace's own, which says why it lags.
	Reason string `json:"reason"`
}

// SecretUses lists who has applied which version of the named Secret, or of all. Those who lag come first.
// It asks each Workspace, and not the sets, whose lists are cut short and leave out ProviderConfigs and values.
func (o *Operator) SecretUses(ctx context.Context, namespace, secret string) ([]SecretUse, error) {
	workspaces, err := o.Workspaces(ctx, kube.Query{Namespace: namespace})
	if err != nil {
		return nil, err
	}
	uses, reader := []SecretUse{}, kube.NewMemo(o.Client)
	for _, ws := range workspaces {
		success := cmp.Or(ws.Status.LastSuccess, &api.Success{})
		for _, source := range success.Inputs.Sources {
			if source.Kind != api.KindSecret || source.Name != cmp.Or(secret, source.Name) {
				continue
			}
			use := SecretUse{Namespace: ws.Namespace, Secret: source.Name, Workspace: ws.Name, Reason: ws.Status.Reason}
			if use.CurrentVersion, err = secretVersion(ctx, reader, ws.Namespace, source.Name); err != nil {
				return nil, err
			}
			if !success.Unapplied {
				use.AppliedVersion, use.Current = source.Version, source.Version == use.CurrentVersion
			}
			uses = append(uses, use)
		}
	}
	slices.SortStableFunc(uses, func(a, b SecretUse) int {
		return cmp.Or(cmp.Compare(kube.Flag(a.Current), kube.Flag(b.Current)), cmp.Compare(a.Namespace, b.Namespace),
			cmp.Compare(a.Secret, b.Secret))
	})
	return uses, nil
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
	return "", err
}
