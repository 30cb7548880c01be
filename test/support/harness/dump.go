package harness

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

const dumpedLines = 30

// Dump describes the namespace: statuses, pods and their output, Events, failed deliveries, refused calls and logs.
func (h *H) Dump() string {
	ctx, query := context.Background(), kube.Query{Namespace: h.Namespace}
	var out strings.Builder
	section := func(title string, lines []string) {
		if len(lines) > 0 {
			fmt.Fprintf(&out, "\n== %s\n%s", title, strings.Join(lines[max(0, len(lines)-dumpedLines):], "\n"))
		}
	}

	for _, kind := range []string{
		"Workspace", "Run", "Project", "Rollout", "VariableSet", "ClaimSource", "WorkspaceSet", "Notifier",
		"PullRequest", "Preview",
	} {
		var list unstructured.UnstructuredList
		list.SetGroupVersionKind(api.GroupVersion.WithKind(kind + "List"))
		_ = h.Client.List(ctx, query, &list)
		var lines []string
		for _, item := range list.Items {
			annotations := item.GetAnnotations()
			delete(annotations, corev1.LastAppliedConfigAnnotation)
			status, _ := json.Marshal(item.Object["status"])
			lines = append(lines,
				fmt.Sprintf("%s generation=%d %v %s", item.GetName(), item.GetGeneration(), annotations, status))
		}
		section(kind, lines)
	}

	var pods corev1.PodList
	_ = h.Client.List(ctx, query, &pods)
	for _, pod := range pods.Items {
		lines := []string{}
		if h.Kubelet != nil {
			lines = strings.Split(strings.TrimSpace(h.PodLog(pod.Name)), "\n")
		}
		for _, container := range pod.Status.ContainerStatuses {
			state, _ := json.Marshal(container.State)
			lines = append(lines, string(state))
		}
		section("Pod "+pod.Name, append(lines, string(pod.Status.Phase)))
	}

	var events corev1.EventList
	_ = h.Client.List(ctx, query, &events)
	slices.SortStableFunc(events.Items, func(a, b corev1.Event) int {
		return a.CreationTimestamp.Compare(b.CreationTimestamp.Time)
	})
	var told, failed, refused []string
	for _, e := range events.Items {
		told = append(told, fmt.Sprintf("%s %s %s: %s", e.CreationTimestamp.Format("15:04:05"), e.InvolvedObject.Name,
			e.Reason, e.Message))
	}
	for _, d := range h.Deliveries() {
		if d.Err != nil {
			failed = append(failed, fmt.Sprintf("%s, %s: %v", d.Function, d.Event.Subject(), d.Err))
		}
	}
	for _, r := range h.AllRequests() {
		if r.Status == http.StatusForbidden {
			refused = append(refused, fmt.Sprintf("%s: %s %s", r.Function, r.Method, r.Path))
		}
	}
	section("Events", told)
	section("Failed deliveries", slices.Compact(failed))
	section("Forbidden calls, in any namespace", slices.Compact(refused))
	section("Logs", h.Logs(h.Namespace))
	return "namespace " + h.Namespace + out.String()
}
