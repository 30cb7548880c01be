package operate

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/outbox"
	"github.com/magos-serverless/magos/shared/operate/explain"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// TestNotifier has the notify function send a message, and waits for its word on how that went.
func (o *Operator) TestNotifier(ctx context.Context, namespace, name string) (*api.Notifier, error) {
	asked := time.Now().UTC().Format(time.RFC3339Nano)
	notifier := &api.Notifier{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}}
	err := o.Client.Patch(ctx, notifier,
		fmt.Appendf(nil, `{"metadata":{"annotations":{%q:%q}}}`, api.AnnotationTest, asked))
	if apierrors.IsNotFound(err) {
		return nil, Missing(fmt.Sprintf("namespace %s has no Notifier %s", namespace, name))
	}
	for err == nil && notifier.Status.Tested != asked {
		select {
		case <-ctx.Done():
			return nil, fmt.Errorf("the notify function has not answered, so try magos check: %w", ctx.Err())
		case <-time.After(250 * time.Millisecond):
			notifier = &api.Notifier{}
			err = o.Client.Get(ctx, namespace, name, notifier)
		}
	}
	return notifier, err
}

// notifications finds receivers that fail, and events that were lost.
func (c checker) notifications(ctx context.Context) (Grade, string, error) {
	var notifiers api.NotifierList
	if err := c.Client.List(ctx, kube.Query{Namespace: c.Namespace}, &notifiers); err != nil {
		return "", "", err
	}
	for _, notifier := range notifiers.Items {
		if status := notifier.Status; status.Phase == api.PhaseFailed {
			return Warn, fmt.Sprintf("Notifier %s has lost %d events, and fails: %s", notifier.Name, status.Lost,
				status.Message), nil
		} else if status.Lost > 0 {
			return Warn, fmt.Sprintf("Notifier %s works, but has lost %d events. Create it anew to reset that count.",
				notifier.Name, status.Lost), nil
		}
	}
	losses, err := kube.Find[corev1.ConfigMap](ctx, c.Client, c.SystemNamespace, outbox.SinkLosses)
	if losses != nil {
		return Warn,
			fmt.Sprintf("K_SINK has lost %s events, the last at %s. Once it works, delete the ConfigMap %s/%s.",
				losses.Data["count"], losses.Data["last"], losses.Namespace, losses.Name), nil
	}
	err = unlessForbidden(err) // The sink is the administrators' concern.
	return Pass, fmt.Sprintf("%s, and none fails.", explain.Count(len(notifiers.Items), "Notifier")), err
}
