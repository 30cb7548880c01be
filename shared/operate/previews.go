package operate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/operate/explain"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// PullRequests lists those that are followed, the newest first.
func (o *Operator) PullRequests(ctx context.Context, namespace string) ([]api.PullRequest, error) {
	var list api.PullRequestList
	err := o.Client.List(ctx, kube.Query{Namespace: namespace}, &list)
	slices.SortStableFunc(list.Items, func(a, b api.PullRequest) int {
		return cmp.Or(b.CreationTimestamp.Compare(a.CreationTimestamp.Time), cmp.Compare(b.Spec.Number, a.Spec.Number))
	})
	return list.Items, err
}

// PullRequest finds one by its object's name, its number or its address.
func (o *Operator) PullRequest(ctx context.Context, namespace, wanted string) (*api.PullRequest, error) {
	all, err := o.PullRequests(ctx, namespace)
	all = slices.DeleteFunc(all, func(pr api.PullRequest) bool {
		return wanted != pr.Name && wanted != pr.Status.URL &&
			strings.TrimLeft(wanted, "#!") != strconv.FormatInt(pr.Spec.Number, 10)
	})
	switch {
	case err != nil:
		return nil, err
	case len(all) == 0:
		return nil, Missing(fmt.Sprintf(
			"namespace %s follows no pull request %s; one is followed until it is closed or applied", namespace,
			wanted))
	case len(all) > 1:
		return nil, Missing(fmt.Sprintf("several repositories have a pull request %s: give %s or %s", wanted,
			all[0].Name, all[1].Name))
	}
	return &all[0], nil
}

// Previews lists a pull request's, by Workspace.
func (o *Operator) Previews(ctx context.Context, pr *api.PullRequest) ([]api.Preview, error) {
	var list api.PreviewList
	err := o.Client.List(ctx, kube.Query{Namespace: pr.Namespace, Labels: api.LabelPullRequest + "=" + pr.Name}, &list)
	return list.Items, err
}

// Preview reads one Workspace's, with its Run if it has one.
func (o *Operator) Preview(ctx context.Context, pr *api.PullRequest, workspace string) (*api.Preview, *api.Run, error) {
	preview, err := kube.Find[api.Preview](ctx, o.Client, pr.Namespace, names.Preview(pr.Name, workspace))
	if preview == nil {
		return nil, nil, cmp.Or[error](err, Missing(fmt.Sprintf("%s has no preview of %s", pr.Name, workspace)))
	}
	if preview.Status.RunID == "" {
		return preview, nil, nil
	}
	run, err := kube.Find[api.Run](ctx, o.Client, pr.Namespace, names.Run(workspace, preview.Status.RunID))
	return preview, run, err
}

// NotReleased says why no review has released the plan that a Workspace waits with.
func (o *Operator) NotReleased(ctx context.Context, ws *api.Workspace) (reasons []string, _ error) {
	if ws.Status.AwaitingApproval == nil || ws.Labels[api.LabelPreviewed] == "" {
		return nil, nil
	}
	var list api.PreviewList
	err := o.Client.List(ctx,
		kube.Query{Namespace: ws.Namespace, Labels: api.LabelWorkspace + "=" + names.Label(ws.Name)}, &list)
	for _, preview := range list.Items {
		if merged := preview.Status.Merged; merged != nil && merged.RunID == ws.Status.CurrentRunID {
			reasons = append(reasons, merged.NotReleased...)
		}
	}
	return reasons, unlessForbidden(err) // They only add detail.
}

// pullRequests finds repositories whose previews cannot work.
func (c checker) pullRequests(ctx context.Context) (Grade, string, error) {
	var projects api.ProjectList
	err := c.Client.List(ctx, kube.Query{Namespace: c.Namespace}, &projects)
	projects.Items = slices.DeleteFunc(projects.Items, func(p api.Project) bool { return p.Spec.PullRequests == nil })
	if err != nil || len(projects.Items) == 0 {
		return Pass, "No Project has pullRequests, so none is previewed.", err
	}
	secrets, err := address.ListSecrets(ctx, c.Client, c.Namespace)
	workspaces, listErr := c.allWorkspaces()
	followed, followedErr := c.PullRequests(ctx, c.Namespace)
	var events corev1.EventList
	if err := cmp.Or(err, listErr, followedErr, c.Client.List(ctx,
		kube.Query{Namespace: c.Namespace, Fields: "reason=" + api.EventForgeUnusable}, &events)); err != nil {
		return "", "", err
	}
	for _, pr := range followed {
		if outage := pr.Status.Outage; outage != nil {
			return Warn, fmt.Sprintf("PullRequest %s waits: %s", pr.Name, outage.Message), nil
		}
	}
	for _, event := range events.Items {
		if time.Since(event.LastTimestamp.Time) < neglectAfter {
			return Warn, event.Message, nil
		}
	}
	for _, ws := range workspaces {
		if repoURL := ws.Spec.Source.RepoURL; repoURL != "" && ws.Labels[api.LabelPreviewed] != "" {
			if forge, err := address.ForgeOf(secrets, repoURL); forge == nil {
				return Warn, fmt.Sprintf("Workspace %s gets no previews: %v.", ws.Name,
					cmp.Or(err, errors.New("no forge Secret covers its repository"))), nil
			}
		}
	}
	return Pass, explain.Count(len(followed), "pull request") + " followed.", nil
}
