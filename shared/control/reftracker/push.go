package reftracker

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/events"
	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

// Push tells the Workspaces that a push concerns. The push only chooses them: git is asked at their own addresses.
func (t *Tracker) Push(ctx context.Context, push events.Push) error {
	labels := address.Labels(push.URLs)
	if len(labels) == 0 || len(validation.IsDNS1123Label(push.Namespace)) > 0 {
		slog.WarnContext(ctx, "push ignored: it names no namespace or no readable repository address", "forge",
			push.Forge)
		return nil
	}
	// A forge gives each delivery of one push another ID.
	key := shorthash.Of(slices.Concat([]string{push.Namespace, push.Commit}, labels, push.Refs)...)
	return t.pushes.Take(key, func() error { return t.handlePush(ctx, push, labels, key) })
}

func (t *Tracker) handlePush(ctx context.Context, push events.Push, labels []string, key string) error {
	found, err := t.audienceOf(ctx, push, labels)
	if err != nil {
		return err
	}
	if !found.anyWorkspace && len(found.sourceCommits) == 0 {
		err = t.reportUnmatched(ctx, push, labels)
	}
	if t.recent.has(key, t.env.Now()) && found.knows(push.Commit) {
		return err
	}
	slog.InfoContext(ctx, "push received", "repository", printable(push.URLs), "refs", push.Refs, "delivery",
		push.Delivery, "workspaces", len(found.workspaces))
	if len(found.sourceCommits) > 0 {
		err = errors.Join(err, t.env.HandOn(ctx, events.TypeSourcePushed, push))
	}
	if found.anyPullRequest {
		err = errors.Join(err, t.env.HandOn(ctx, events.TypeBasePushed, push))
	}
	if err = errors.Join(err, (&pass{Tracker: t, pushed: true}).run(ctx, found.workspaces)); err == nil {
		t.recent.add(key, t.env.Now())
	}
	return err
}

func printable(addresses []string) string {
	var printed []string
	for _, text := range addresses {
		if u, err := address.ParseURL(text); err == nil {
			printed = append(printed, u.String())
		}
	}
	return strings.Join(printed, ", ")
}

func mayHaveMoved(revision string, refs []string) bool {
	candidates := address.RefNames(revision)
	return len(refs) == 0 || slices.ContainsFunc(refs, func(ref string) bool {
		return slices.Contains(candidates, ref) || revision == "HEAD" && strings.HasPrefix(ref, "refs/heads/")
	})
}

// reportUnmatched shows the operator a hook that does nothing, which the forge lists as a success.
func (t *Tracker) reportUnmatched(ctx context.Context, push events.Push, labels []string) error {
	slog.WarnContext(ctx, "push matches nothing", "namespace", push.Namespace, "repository",
		printable(push.URLs))
	if managed, err := t.env.Manages(ctx, push.Namespace); err != nil || !managed && t.scopeOf(push) != "" {
		return err
	}
	secret, err := kube.FindMetadata(ctx, t.env.Client, api.KindSecret, push.Namespace, api.WebhookSecretName)
	if secret == nil {
		return err
	}
	now := metav1.NewTime(t.env.Now())
	return kube.IgnoreExists(t.env.Client.Create(ctx, &corev1.Event{
		// The name is the repository's, so its further pushes add nothing until this Event has expired.
		ObjectMeta: metav1.ObjectMeta{
			Namespace: push.Namespace, Name: api.WebhookSecretName + "." + shorthash.Of(string(secret.UID), labels[0]),
		},
		InvolvedObject: corev1.ObjectReference{
			APIVersion: "v1", Kind: "Secret", Namespace: push.Namespace, Name: secret.Name, UID: secret.UID,
		},
		Type: corev1.EventTypeWarning, Reason: ReasonWebhookUnmatched,
		Message: "A verified push matches no Workspace, WorkspaceSet or ClaimSource. " +
			"Their repoURL must be one of: " + printable(push.URLs),
		Source: corev1.EventSource{Component: api.ManagedBy}, FirstTimestamp: now, LastTimestamp: now, Count: 1,
	}))
}
