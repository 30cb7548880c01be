package variables

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/rotation"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

const maxNamedConsumers = 100

// Consumers selects the Workspaces that use a set, through their Project or their own spec.
func Consumers(namespace, set string) kube.Query {
	return kube.Query{Namespace: namespace, Labels: names.Index(names.UsesVariableSet, set)}
}

// Refresh brings a set's status up to date. The set need not exist.
func Refresh(ctx context.Context, client kube.Client, namespace, name string) error {
	return kube.RetryConflicts(func() error {
		set, err := kube.Find[api.VariableSet](ctx, client, namespace, name)
		if set == nil {
			return err
		}
		updated := set.DeepCopy()
		reader := kube.NewMemo(client)
		if err := checkReferences(ctx, reader, updated); err != nil {
			return err
		}
		reader.Assume(updated)
		if len(updated.Status.Sources) > 0 {
			found := holdersBySecret{}
			visit := func(page []api.Workspace) error { return found.countConsumers(ctx, reader, updated, page) }
			if err := kube.EachWorkspacePage(ctx, client, Consumers(namespace, name), visit); err != nil {
				return err
			}
			found.count(updated)
		}
		if equality.Semantic.DeepEqual(set.Status, updated.Status) {
			return nil
		}
		return kube.IgnoreNotFound(client.UpdateStatus(ctx, updated))
	})
}

// Refers reports whether a set takes a variable from the named Secret or ConfigMap.
func Refers(set *api.VariableSet, kind, name string) bool {
	return slices.ContainsFunc(set.Spec.Variables, func(variable api.Variable) bool {
		if variable.ValueFrom == nil {
			return false
		}
		refKind, ref := variable.ValueFrom.Target()
		return refKind == kind && ref.Name == name
	})
}

func checkReferences(ctx context.Context, reader kube.Reader, set *api.VariableSet) error {
	status := &set.Status
	status.ObservedGeneration, status.ResolvedVariables, status.UnresolvedReferences, status.Sources = set.Generation,
		0, nil, nil
	for _, variable := range set.Spec.Variables {
		if variable.ValueFrom == nil {
			status.ResolvedVariables++
			continue
		}
		kind, ref := variable.ValueFrom.Target()
		reason, err := checkReference(ctx, reader, set, kind, ref)
		switch {
		case err != nil:
			return err
		case reason == "":
			status.ResolvedVariables++
		case !ref.Optional || reason == api.ReasonForbidden:
			status.UnresolvedReferences = append(status.UnresolvedReferences,
				api.UnresolvedReference{
					Variable: variable.Name, Kind: kind, Name: ref.Name, Key: ref.Key, Reason: reason,
				})
		}
	}
	if count := len(status.UnresolvedReferences); count > 0 {
		first := status.UnresolvedReferences[0]
		status.MarkFailed(api.PhaseFailed, api.ReasonUnresolvedReferences, fmt.Sprintf(
			"%d of the references cannot be read, the first being key %s of %s %s (%s). "+
				"Create what is missing or mark it optional.",
			count, first.Key, first.Kind, first.Name, first.Reason))
	} else {
		status.MarkReady(api.PhaseReady, api.ReasonAllReferencesResolved, "Every required reference resolves.")
	}
	return nil
}

// checkReference notes the source in the set's status, and returns why the reference is unusable, if it is.
func checkReference(
	ctx context.Context, reader kube.Reader, set *api.VariableSet, kind string, ref api.KeyRef,
) (reason string, _ error) {
	version, fits, err := readKeys(ctx, reader, kind, set.Namespace, ref.Name)
	switch {
	case apierrors.IsNotFound(err):
		return api.ReasonResourceNotFound, nil
	case apierrors.IsForbidden(err):
		return api.ReasonForbidden, nil
	case err != nil:
		return "", err
	}
	if findSource(set.Status.Sources, kind, ref.Name) == nil {
		set.Status.Sources = append(set.Status.Sources,
			api.SourceStatus{Kind: kind, Name: ref.Name, ResourceVersion: version})
	}
	if _, exists := fits[ref.Key]; !exists {
		return api.ReasonKeyNotFound, nil
	}
	if source := findSource(set.Status.Sources, kind, ref.Name); !slices.Contains(source.Keys, ref.Key) {
		source.Keys = append(source.Keys, ref.Key)
		if !fits[ref.Key] {
			source.FileKeys = append(source.FileKeys, ref.Key)
		}
	}
	return "", nil
}

// readKeys says of each key whether its value fits in an environment. It is the only place where a function reads a
// referenced Secret whole.
func readKeys(
	ctx context.Context, reader kube.Reader, kind, namespace, name string,
) (version string, fits map[string]bool, err error) {
	fits = map[string]bool{}
	if kind == api.KindSecret {
		var secret corev1.Secret
		err = reader.Get(ctx, namespace, name, &secret)
		for key, value := range secret.Data {
			fits[key] = fitsEnvironment(string(value))
		}
		return secret.ResourceVersion, fits, err
	}
	// The kubelet takes environment variables from data alone, never from binaryData.
	var configMap corev1.ConfigMap
	err = reader.Get(ctx, namespace, name, &configMap)
	for key, value := range configMap.Data {
		fits[key] = fitsEnvironment(value)
	}
	return configMap.ResourceVersion, fits, err
}

// holdersBySecret gathers the verdicts, since a value may reach one Workspace by several ways.
type holdersBySecret map[string][]rotation.Holder

func (found holdersBySecret) countConsumers(
	ctx context.Context, reader kube.Reader, set *api.VariableSet, consumers []api.Workspace,
) error {
	for i := range consumers {
		ws := &consumers[i]
		project, err := kube.Find[api.Project](ctx, reader, ws.Namespace, ws.Spec.ProjectRef.Name)
		if err != nil {
			return err
		}
		resolution, err := Resolve(ctx, reader, ws, project)
		if err != nil {
			return err
		}
		for j := range set.Status.Sources {
			if err := found.countConsumer(ctx, reader, &set.Status.Sources[j], ws, resolution); err != nil {
				return err
			}
		}
	}
	return nil
}

func (found holdersBySecret) countConsumer(
	ctx context.Context, reader kube.Reader, source *api.SourceStatus, ws *api.Workspace, resolution Resolution,
) error {
	isSource := func(used api.SourceVersion) bool { return used.Kind == source.Kind && used.Name == source.Name }
	// A Workspace that has stopped using the source still holds its old value until it next applies.
	success := cmp.Or(ws.Status.LastSuccess, &api.Success{})
	applied := slices.IndexFunc(success.Inputs.Sources, isSource)
	uses := applied >= 0 || slices.ContainsFunc(resolution.Variables, func(variable Effective) bool {
		return isSource(variable.Source)
	})
	if source.Kind != api.KindSecret {
		if uses {
			count(source, ws.Name,
				applied >= 0 && !success.Unapplied && success.Inputs.Sources[applied].Version == source.ResourceVersion)
		}
		return nil
	}
	if !uses && !rotation.HasRetired(ws, source.Name) {
		return nil
	}
	holders, err := rotation.Holders(ws, source.Name, rotation.Namespace{
		Version: func(name string) (string, error) {
			if name == source.Name {
				return source.ResourceVersion, nil
			}
			secret, err := kube.FindMetadata(ctx, reader, api.KindSecret, ws.Namespace, name)
			if secret == nil {
				return "", err
			}
			return secret.ResourceVersion, nil
		},
		Workspaces: func() ([]api.Workspace, error) {
			var all api.WorkspaceList
			err := reader.List(ctx, kube.Query{Namespace: ws.Namespace}, &all)
			return all.Items, err
		},
	})
	found[source.Name] = append(found[source.Name], holders...)
	return err
}

func count(source *api.SourceStatus, workspace string, isCurrent bool) {
	named, count := &source.Pending, &source.PendingCount
	if isCurrent {
		named, count = &source.Applied, &source.AppliedCount
	}
	if *count++; len(*named) < maxNamedConsumers {
		*named = append(*named, workspace)
	}
}

// count fills in the sources that are Secrets, once every consumer has been seen.
func (found holdersBySecret) count(set *api.VariableSet) {
	for secret, holders := range found {
		source := findSource(set.Status.Sources, api.KindSecret, secret)
		for _, holder := range rotation.Merge(holders) {
			count(source, holder.Workspace, holder.Verdict == api.SecretCurrent)
			if holder.Verdict == api.SecretUnconfirmed && len(source.Unconfirmed) < maxNamedConsumers {
				source.Unconfirmed = append(source.Unconfirmed, holder.Workspace)
			}
		}
	}
}
