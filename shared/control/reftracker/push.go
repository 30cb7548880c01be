package reftracker

import (
	"context"
	"errors"
	"fmt"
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
	scope := push.Namespace
	if scope == t.env.Settings.SystemNamespace {
		scope = ""
	}
	var concerned []*api.Workspace
	matched := false
	query := kube.Query{Namespace: scope, Labels: api.LabelRepository + " in (" + strings.Join(labels, ",") + ")"}
	err := kube.EachWorkspacePage(ctx, t.env.Client, query, func(page []api.Workspace) error {
		for i := range page {
			matched = true
			if mayHaveMoved(page[i].Spec.Source.TargetRevision, push.Refs) {
				concerned = append(concerned, &page[i])
			}
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("list the repository's Workspaces: %w", err)
	}
	if !matched {
		return t.reportUnmatched(ctx, push, scope, labels)
	}
	slog.InfoContext(ctx, "push received", "repository", printable(push.URLs), "refs", push.Refs, "delivery",
		push.Delivery, "workspaces", len(concerned))
	return (&pass{Tracker: t, pushed: true}).run(ctx, concerned)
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
func (t *Tracker) reportUnmatched(ctx context.Context, push events.Push, scope string, labels []string) error {
	var claims api.ClaimSourceList
	var sets api.WorkspaceSetList
	query := kube.Query{Namespace: scope}
	if err := errors.Join(t.env.Client.List(ctx, query, &claims), t.env.Client.List(ctx, query, &sets)); err != nil {
		return fmt.Errorf("list ClaimSources and WorkspaceSets: %w", err)
	}
	pushed := func(repoURL string) bool { return slices.Contains(labels, address.Label(repoURL)) }
	if slices.ContainsFunc(claims.Items, func(s api.ClaimSource) bool { return pushed(s.Spec.RepoURL) }) ||
		slices.ContainsFunc(sets.Items, func(s api.WorkspaceSet) bool { return pushed(s.Spec.RepoURL) }) {
		return nil
	}
	slog.WarnContext(ctx, "push matches nothing", "namespace", push.Namespace, "repository",
		printable(push.URLs))
	if managed, err := t.env.Manages(ctx, push.Namespace); err != nil || !managed && scope != "" {
		return err
	}
	secret := &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"}}
	if err := t.env.Client.Get(ctx, push.Namespace, api.WebhookSecretName, secret); err != nil {
		return kube.IgnoreNotFound(err)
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
