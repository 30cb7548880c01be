package advance

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/magos-serverless/magos/internal/function"
	"github.com/magos-serverless/magos/internal/kube"
)

// Manages reports whether a namespace is within this install's NamespaceSelector.
func Manages(ctx context.Context, env function.Env, namespace string) (bool, error) {
	return manages(ctx, env.Client, env.Settings.NamespaceSelector, namespace)
}

func manages(ctx context.Context, reader kube.Reader, selectorText, name string) (bool, error) {
	if selectorText == "" {
		return true, nil
	}
	selector, err := labels.Parse(selectorText)
	if err != nil {
		return false, fmt.Errorf("read MAGOS_NAMESPACE_SELECTOR: %w", err)
	}
	namespace, err := kube.Find[corev1.Namespace](ctx, reader, "", name)
	return namespace != nil && selector.Matches(labels.Set(namespace.Labels)), err
}
