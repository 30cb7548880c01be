package advance

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"github.com/cloudevents/sdk-go/v2/event"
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

// announce tells people and subscribers about a committed transition. Only the replica that made the commit
// gets here, so each is told at most once.
func (a *Advancer) announce(ctx context.Context, f *facts, before *api.WorkspaceStatus) {
	status := &f.ws.Status
	if status.Phase != before.Phase || status.Reason != before.Reason || status.CurrentRunID != before.CurrentRunID {
		eventType := corev1.EventTypeNormal
		if status.GetCondition(apis.ConditionReady).IsFalse() {
			eventType = corev1.EventTypeWarning
		}
		slog.InfoContext(ctx, "workspace moved on", "phase", status.Phase, "reason", status.Reason)
		if status.Reason != "" {
			Event(ctx, a.env, f.ws, eventType, status.Reason, status.Message)
		}
	}
	for _, warning := range status.Warnings {
		if !slices.Contains(before.Warnings, warning) {
			Event(ctx, a.env, f.ws, corev1.EventTypeWarning, "Warning", warning)
		}
	}
	for _, eventType := range milestones(before, status, f.run) {
		a.publish(ctx, f, eventType)
	}
	if status.CurrentRunID != before.CurrentRunID {
		telemetry.RunStarted(ctx, string(status.CurrentRunTrigger))
	} else if before.Run.Open() && !status.Run.Open() && f.run != nil {
		telemetry.RunEnded(ctx, string(status.CurrentRunTrigger), string(status.Run.Result()),
			f.now.Sub(f.run.CreationTimestamp.Time))
	}
}

// milestones are the types of the CloudEvents that a transition stands for.
func milestones(before, after *api.WorkspaceStatus, run *api.Run) (types []string) {
	if after.CurrentRunID != before.CurrentRunID {
		return []string{events.TypeRunStarted}
	}
	if !before.Run.Open() {
		return nil
	}
	if planEnded := before.Run.Stage == api.StagePlanning && after.Run.Stage != api.StagePlanning; planEnded &&
		after.CurrentRunTrigger == api.TriggerScheduled && run != nil && run.Status.Summary != nil &&
		run.Status.Summary.HasChanges {
		types = append(types, events.TypeDriftFound)
	}
	if before.AwaitingApproval == nil && after.AwaitingApproval != nil {
		types = append(types, events.TypeRunAwaitingApproval)
	}
	switch after.Run.Result() {
	case api.ResultApplied:
		types = append(types, events.TypeRunApplied)
	case api.ResultFailed, api.ResultDenied:
		types = append(types, events.TypeRunFailed)
	}
	return types
}

func (a *Advancer) publish(ctx context.Context, f *facts, eventType string) {
	ws, status := f.ws, &f.ws.Status
	data := events.Run{
		Namespace: ws.Namespace, Workspace: ws.Name, Project: ws.Spec.ProjectRef.Name, RunID: status.CurrentRunID,
		Trigger: status.CurrentRunTrigger,
		Commit:  status.Run.Commit, Phase: status.Phase, Reason: status.Reason, Message: status.Message,
	}
	if f.run != nil {
		data.Summary = f.run.Status.Summary
	}
	e := event.New()
	e.SetType(eventType)
	e.SetID(status.CurrentRunID + "/" + eventType)
	e.SetSource(fmt.Sprintf("/apis/%s/namespaces/%s/workspaces/%s", api.GroupVersion, ws.Namespace, ws.Name))
	e.SetSubject(status.CurrentRunID)
	e.SetTime(f.now)
	e.SetExtension("namespace", ws.Namespace)
	e.SetExtension("workspace", ws.Name)
	e.SetExtension("project", data.Project)
	err := e.SetData(event.ApplicationJSON, data)
	if err == nil {
		err = a.env.Send(ctx, e)
	}
	if err != nil {
		slog.WarnContext(ctx, "could not send a CloudEvent", "type", eventType, "error", err)
	}
}
