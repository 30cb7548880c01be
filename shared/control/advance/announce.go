package advance

import (
	"context"
	"log/slog"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"knative.dev/pkg/apis"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/events"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/platform/host"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/telemetry"
)

const maxEventBytes = 1024

// Event records a Kubernetes Event about an object. Events are a courtesy, so a failure is only logged.
func Event(ctx context.Context, env host.Env, obj kube.Object, eventType, reason, message string) {
	now, kind := metav1.NewTime(env.Now()), kube.KindOf(obj)
	err := env.Client.Create(ctx, &corev1.Event{
		ObjectMeta: metav1.ObjectMeta{Namespace: obj.GetNamespace(), GenerateName: names.Label(obj.GetName()) + "-"},
		InvolvedObject: corev1.ObjectReference{
			APIVersion: kind.GroupVersion().String(), Kind: kind.Kind, Namespace: obj.GetNamespace(),
			Name: obj.GetName(), UID: obj.GetUID(),
		},
		Type: eventType, Reason: reason, Message: strings.ToValidUTF8(message[:min(len(message), maxEventBytes)], ""),
		Source: corev1.EventSource{Component: "magos"}, FirstTimestamp: now, LastTimestamp: now, Count: 1,
	})
	if err != nil {
		slog.WarnContext(ctx, "could not record an Event", "reason", reason, "error", err)
	}
}

// announce leaves a Kubernetes Event, a log line and metrics of a committed transition, at most once. What must
// not be lost is in the outbox.
func (a *Advancer) announce(ctx context.Context, f *facts, before *api.WorkspaceStatus) {
	status := &f.ws.Status
	if status.Phase != before.Phase || status.Reason != before.Reason || status.CurrentRunID != before.CurrentRunID {
		eventType := corev1.EventTypeNormal
		if status.GetCondition(apis.ConditionReady).IsFalse() {
			eventType = corev1.EventTypeWarning
		}
		slog.InfoContext(ctx, "workspace moved on", "phase", status.Phase, "reason", status.Reason)
		if status.Reason != "" && !isUneventful(before, status) {
			Event(ctx, a.env, f.ws, eventType, status.Reason, status.Message)
		}
	}
	for _, warning := range status.Warnings {
		if !slices.Contains(before.Warnings, warning) {
			Event(ctx, a.env, f.ws, corev1.EventTypeWarning, "Warning", warning)
		}
	}
	for _, notice := range status.Outbox.Notices {
		if notice.Number > before.Outbox.Count && notice.Action != "" {
			slog.InfoContext(ctx, "recorded", "action", notice.Action, "by", notice.By, "result", notice.Result)
		}
	}
	if status.Outbox.Pending() && status.Outbox.Count != before.Outbox.Count {
		a.wakeNotify(ctx, f.ws)
	}
	if status.CurrentRunID != before.CurrentRunID {
		telemetry.RunStarted(ctx, string(status.CurrentRunTrigger))
	} else if before.Run.Open() && !status.Run.Open() && f.run != nil {
		telemetry.RunEnded(ctx, string(status.CurrentRunTrigger), string(status.Run.Result()),
			f.now.Sub(f.run.CreationTimestamp.Time))
	}
}

// isUneventful reports the start of a drift check, or its end without a finding.
func isUneventful(before, status *api.WorkspaceStatus) bool {
	ends := before.Run.Open() && status.Run.Result() == api.ResultNoChanges
	return status.CurrentRunTrigger == api.TriggerScheduled && (status.Reason == api.ReasonPlanStarted || ends)
}

func (a *Advancer) wakeNotify(ctx context.Context, ws *api.Workspace) {
	a.env.Wake(ctx, events.TypeDue, events.Due{Workspaces: []string{ws.Namespace + "/" + ws.Name}})
}
