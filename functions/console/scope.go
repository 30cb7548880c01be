package console

import (
	"context"
	"net/http"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/parallel"
)

const (
	// namespacesCookie holds those that the browser has opened, since Kubernetes cannot list them for everyone.
	namespacesCookie     = "magos-namespaces"
	maxRemembered        = 30
	rememberedForSeconds = 90 * 24 * 3600
)

// limits says that there may be more namespaces than those that were read, which only the person can name.
type limits struct{ Read []string }

// readable lists objects in the namespace that the person asked for or, with none, in each one that they may read.
func readable[T any](ctx context.Context, v *visit, list func(namespace string) ([]T, error)) ([]T, error) {
	chosen := v.r.Form.Get("namespace")
	if all, err := list(chosen); chosen != "" || !apierrors.IsForbidden(err) {
		return all, err
	}
	namespaces, guessed, err := v.candidates(ctx)
	if err != nil {
		return nil, err
	}
	found, read := make([][]T, len(namespaces)), slices.Clone(namespaces)
	err = parallel.ForEach(ctx, namespaces, func(namespace *string) (err error) {
		i, _ := slices.BinarySearch(namespaces, *namespace)
		if found[i], err = list(*namespace); apierrors.IsForbidden(err) {
			found[i], read[i] = nil, ""
			return nil
		}
		return err
	})
	if guessed && v.limits == nil {
		v.limits = &limits{Read: slices.DeleteFunc(read, func(namespace string) bool { return namespace == "" })}
	}
	return slices.Concat(found...), err
}

func (v *visit) remembered() []string {
	cookie, err := v.r.Cookie(namespacesCookie)
	if err != nil {
		return nil
	}
	names := slices.DeleteFunc(strings.Split(cookie.Value, ":"), func(name string) bool {
		return name == "" || checkNames(name) != nil
	})
	return names[:min(len(names), maxRemembered)]
}

func (v *visit) remember(namespace string) {
	if known := v.remembered(); namespace != "" && !slices.Contains(known, namespace) {
		http.SetCookie(v.w, &http.Cookie{
			Name: namespacesCookie, Value: strings.Join(append([]string{namespace}, known[:min(len(known),
				maxRemembered-1)]...), ":"),
			MaxAge: rememberedForSeconds, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode,
		})
	}
}

// candidates are the namespaces to try, sorted. Kubernetes has no way to ask which ones a person may read.
func (v *visit) candidates(ctx context.Context) (names []string, guessed bool, _ error) {
	var list corev1.NamespaceList
	err := v.Client.List(ctx, kube.Query{}, &list)
	for _, namespace := range list.Items {
		names = append(names, namespace.Name)
	}
	if guessed = apierrors.IsForbidden(err); guessed {
		names, err = slices.Concat(v.console.namespaces, v.remembered()), nil
		if account, isAccount := strings.CutPrefix(v.user, "system:serviceaccount:"); isAccount {
			own, _, _ := strings.Cut(account, ":")
			names = append(names, own)
		}
	}
	slices.Sort(names)
	return slices.Compact(names), guessed, err
}

func (v *visit) workspaces(ctx context.Context, labels string) ([]api.Workspace, error) {
	return readable(ctx, v, func(namespace string) ([]api.Workspace, error) {
		return v.Workspaces(ctx, kube.Query{Namespace: namespace, Labels: labels})
	})
}
