package console

import (
	"context"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/parallel"
)

// readable lists objects in the namespace that the person asked for or, with none, in each one that they may read.
// Limited is true when there may be others, which only the person can name.
func readable[T any](
	ctx context.Context, v *visit, list func(namespace string) ([]T, error),
) (_ []T, limited bool, _ error) {
	chosen := v.r.Form.Get("namespace")
	if all, err := list(chosen); chosen != "" || !apierrors.IsForbidden(err) {
		return all, false, err
	}
	namespaces, limited, err := v.candidates(ctx)
	if err != nil {
		return nil, false, err
	}
	found := make([][]T, len(namespaces))
	err = parallel.ForEach(ctx, namespaces, func(namespace *string) (err error) {
		i, _ := slices.BinarySearch(namespaces, *namespace)
		if found[i], err = list(*namespace); apierrors.IsForbidden(err) {
			return nil
		}
		return err
	})
	return slices.Concat(found...), limited, err
}

// candidates are the namespaces to try, sorted. Kubernetes has no way to ask which ones a person may read.
func (v *visit) candidates(ctx context.Context) (names []string, guessed bool, _ error) {
	var list corev1.NamespaceList
	err := v.Client.List(ctx, kube.Query{}, &list)
	for _, namespace := range list.Items {
		names = append(names, namespace.Name)
	}
	if guessed = apierrors.IsForbidden(err); guessed {
		names, err = slices.Clone(v.console.namespaces), nil
		if account, isAccount := strings.CutPrefix(v.user, "system:serviceaccount:"); isAccount {
			own, _, _ := strings.Cut(account, ":")
			names = append(names, own)
		}
	}
	slices.Sort(names)
	return slices.Compact(names), guessed, err
}

func (v *visit) workspaces(ctx context.Context, labels string) (_ []api.Workspace, limited bool, _ error) {
	return readable(ctx, v, func(namespace string) ([]api.Workspace, error) {
		return v.Workspaces(ctx, kube.Query{Namespace: namespace, Labels: labels})
	})
}
