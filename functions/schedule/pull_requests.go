package schedule

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/events"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// pullRequests wakes those that have work under way.
func (h handler) pullRequests(ctx context.Context) error {
	var followed api.PullRequestList
	err := h.env.Client.List(ctx, kube.Query{}, &followed)
	for _, pr := range followed.Items {
		if !pr.Status.AtRest {
			h.env.Wake(ctx, events.TypePreviewsDue, events.PreviewsDue{Namespace: pr.Namespace, PullRequest: pr.Name})
		}
	}
	return err
}

// localPlans wakes each, also to have it removed once its maker has gone.
func (h handler) localPlans(ctx context.Context) error {
	return kube.EachMetadata(ctx, h.env.Client, &api.LocalPlan{}, kube.Query{}, func(plan metav1.ObjectMeta) {
		h.env.Wake(ctx, events.TypePreviewsDue, events.PreviewsDue{Namespace: plan.Namespace, PullRequest: plan.Name})
	})
}

// expireParts removes those that no LocalPlan owns, since their makers have no right to.
func (h handler) expireParts(ctx context.Context) error {
	const olderThanAnyPlan = 3 * time.Hour
	parts, err := kube.ListMetadata(ctx, h.env.Client, &api.LocalPlanPart{}, kube.Query{})
	for _, part := range parts {
		if h.env.Now().Sub(part.CreationTimestamp.Time) > olderThanAnyPlan {
			err = errors.Join(err, h.env.Client.DeleteUnchanged(ctx, &api.LocalPlanPart{ObjectMeta: part}))
		}
	}
	return err
}

// forges has each namespace that previews, or did, compared with its forges.
func (h handler) forges(ctx context.Context) error {
	var projects api.ProjectList
	followed, err := kube.ListMetadata(ctx, h.env.Client, &api.PullRequest{}, kube.Query{})
	err = errors.Join(err, h.env.Client.List(ctx, kube.Query{}, &projects))
	namespaces := map[string]bool{}
	for _, pr := range followed {
		namespaces[pr.Namespace] = true
	}
	for _, project := range projects.Items {
		if project.Spec.PullRequests != nil {
			namespaces[project.Namespace] = true
		}
	}
	for _, namespace := range slices.Sorted(maps.Keys(namespaces)) {
		h.env.Wake(ctx, events.TypePreviewsDue, events.PreviewsDue{Namespace: namespace})
	}
	return err
}
