package operate

import (
	"context"
	"crypto/rand"
	"maps"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// Webhook is what a forge needs to call a namespace's hook.
type Webhook struct {
	URL string `json:"url,omitempty"`
	// Keys are the keys of the namespace's Secret. Any of their values verifies a hook.
	Keys []string `json:"keys"`
	// NewKey and NewSecret are set when a value was made just now. An older value is never shown.
	NewKey    string `json:"newKey,omitempty"`
	NewSecret string `json:"newSecret,omitempty"`
}

// SetUpWebhook makes sure that a namespace has a webhook secret. With rotate it adds one, and the others stay valid.
func (o *Operator) SetUpWebhook(ctx context.Context, namespace string, rotate bool) (hook Webhook, err error) {
	secret, err := kube.Find[corev1.Secret](ctx, o.Client, namespace, api.WebhookSecretName)
	if err != nil {
		return hook, err
	}
	write := o.Client.Update
	if secret == nil {
		secret, write = &corev1.Secret{
			ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: api.WebhookSecretName},
		}, o.Client.Create
	}
	for n := len(secret.Data) + 1; hook.NewKey == "" && (rotate || len(secret.Data) == 0); n++ {
		key := "secret-" + strconv.Itoa(n)
		if _, taken := secret.Data[key]; !taken {
			hook.NewKey, hook.NewSecret = key, rand.Text()
			secret.StringData = map[string]string{key: hook.NewSecret}
			err = write(ctx, secret)
		}
	}
	hook.Keys = slices.Sorted(maps.Keys(secret.Data))
	return hook, err
}

// WebhookAddress is the URL of the Knative Service that forges call. It is empty when there is none that the person may
// see.
func (o *Operator) WebhookAddress(ctx context.Context, systemNamespace string) (string, error) {
	var service unstructured.Unstructured
	service.SetGroupVersionKind(knativeService)
	if err := o.Client.Get(ctx, systemNamespace, "webhook", &service); apierrors.IsForbidden(err) {
		return "", nil
	} else if err != nil {
		return "", kube.IgnoreNotFound(err)
	}
	address, _, err := unstructured.NestedString(service.Object, "status", "url")
	return address, err
}
