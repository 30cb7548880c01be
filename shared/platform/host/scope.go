package host

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/magos-serverless/magos/shared/platform/kube"
)

// Manages reports whether a namespace is within this install's NamespaceSelector.
func (e Env) Manages(ctx context.Context, namespace string) (bool, error) {
	return e.ManagesAsRead(ctx, e.Client, namespace)
}

// ManagesAsRead is Manages through another reader, such as a kube.Memo.
func (e Env) ManagesAsRead(ctx context.Context, reader kube.Reader, name string) (bool, error) {
	if e.Settings.NamespaceSelector == "" {
		return true, nil
	}
	selector, err := labels.Parse(e.Settings.NamespaceSelector)
	if err != nil {
		return false, fmt.Errorf("read MAGOS_NAMESPACE_SELECTOR: %w", err)
	}
	namespace, err := kube.Find[corev1.Namespace](ctx, reader, "", name)
	return namespace != nil && selector.Matches(labels.Set(namespace.Labels)), err
}
