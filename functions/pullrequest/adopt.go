package pullrequest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/magos-serverless/magos/functions/pullrequest/comment"
	"github.com/magos-serverless/magos/functions/pullrequest/decide"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/advance"
	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/git/forgeapi"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/parallel"
)

// staleAfter is the age past which the sweep leaves a pull request that it has not followed alone.
const staleAfter = 7 * 24 * time.Hour

// hooked takes a pull request up in each namespace that previews its repository.
func (h handler) hooked(ctx context.Context, scope string, urls []string, number int64) error {
	labels := address.Labels(urls)
	if len(labels) == 0 {
		return nil
	}
	var projects api.ProjectList
	if err := h.env.Client.List(ctx, kube.Query{Namespace: scope}, &projects); err != nil {
		return err
	}
	byNamespace := map[string][]api.Project{}
	for _, project := range projects.Items {
		byNamespace[project.Namespace] = append(byNamespace[project.Namespace], project)
	}
	return parallel.ForEach(ctx, slices.Sorted(maps.Keys(byNamespace)), func(namespace *string) error {
		projects := byNamespace[*namespace]
		if !slices.ContainsFunc(projects, func(p api.Project) bool { return p.Spec.PullRequests != nil }) {
			return nil
		}
		if managed, err := h.env.Manages(ctx, *namespace); !managed {
			return err
		}
		// One that is followed is found without reading the namespace, which its attempt does anyway.
		known, err := kube.ListMetadata(ctx, h.env.Client, &api.PullRequest{},
			kube.Query{Namespace: *namespace, Labels: address.Selector(labels)})
		if err != nil {
			return err
		}
		for _, pr := range known {
			if names.IsPullRequest(pr.Name, number) {
				if followed, err := h.refreshIfFollowed(ctx, *namespace, pr.Name); followed || err != nil {
					return err
				}
			}
		}
		ns, err := h.readNamespaceOf(ctx, *namespace, projects)
		if err != nil {
			return err
		}
		return h.hookedIn(ctx, ns, labels, number)
	})
}

func (h handler) hookedIn(ctx context.Context, ns *namespaceSnapshot, labels []string, number int64) error {
	revisions := ns.Followed()
	at := slices.IndexFunc(revisions,
		func(f decide.Revision) bool { return slices.Contains(labels, address.Label(f.RepoURL)) })
	if at < 0 {
		return nil
	}
	repoURL := revisions[at].RepoURL
	name := names.PullRequest(ns.RepositoryOf(repoURL), number)
	if followed, err := h.refreshIfFollowed(ctx, ns.Name, name); followed || err != nil {
		return err
	}
	client, err := ns.forgeOf(ctx, repoURL)
	var found forgeapi.PullRequest
	if err == nil {
		found, err = client.Get(ctx, number)
	}
	if err != nil {
		return h.complain(ctx, ns, repoURL, err)
	}
	pr, err := toFollow(ctx, ns, client, repoURL, found)
	if pr == nil {
		return err
	}
	return h.takeUp(ctx, pr, ns)
}

// refreshIfFollowed looks again afterwards, since an attempt that knew less than this hook may have let it go.
func (h handler) refreshIfFollowed(ctx context.Context, namespace, name string) (followed bool, _ error) {
	pr, err := kube.Find[api.PullRequest](ctx, h.env.Client, namespace, name)
	if pr == nil {
		return false, err
	}
	if err := h.refresh(ctx, namespace, name); err != nil {
		return false, err
	}
	pr, err = kube.Find[api.PullRequest](ctx, h.env.Client, namespace, name)
	return pr != nil, err
}

// isShownAsOver is true of a merged pull request that was reopened, or followed again, too briefly to be seen so.
func isShownAsOver(ctx context.Context, client forgeapi.Client, namespace string, number int64) (bool, error) {
	comments, err := client.Comments(ctx, number)
	if err != nil {
		return false, err
	}
	own, err := ownComment(ctx, client, namespace, comments)
	return slices.ContainsFunc([]string{decide.ClosedMessage, decide.ClosedAfterApplyMessage, decide.UnfollowedMessage},
		func(headline string) bool { return comment.HasHeadline(own.Body, headline) }), err
}

// complain shows a fault that has no PullRequest to go on. It returns one that another try may mend.
func (h handler) complain(ctx context.Context, ns *namespaceSnapshot, repoURL string, fault error) error {
	if !decide.IsMisconfigured(fault) {
		return fault
	}
	repository, _ := address.ParseURL(repoURL) // One that cannot be read is shown as empty.
	for _, name := range slices.Sorted(maps.Keys(ns.Projects)) {
		if ns.Rules(name) != nil {
			advance.Event(ctx, h.env, ns.Projects[name], corev1.EventTypeWarning, api.EventForgeUnusable,
				fmt.Sprintf("The pull requests of %s cannot be previewed: %v.", repository, fault))
		}
	}
	return nil
}

// toFollow returns a pull request that is open, or merged and shown as over, if anything follows its base.
func toFollow(
	ctx context.Context, ns *namespaceSnapshot, client forgeapi.Client, repoURL string, found forgeapi.PullRequest,
) (*api.PullRequest, error) {
	repository, err := address.ParseURL(repoURL)
	if err != nil || (found.Closed && found.MergedAt.IsZero()) {
		return nil, err
	}
	pr := newPullRequest(ns, repoURL, found.Number)
	pr.Spec.RepoURL = repository.String()
	supposed := pr.DeepCopy()
	supposed.Status.Base = found.Base
	if !ns.FollowsBase(supposed) {
		if supposed.Status.BaseIsDefault = true; !ns.FollowsBase(supposed) {
			return nil, nil
		}
		if _, defaultRef, err := ns.refsOf(ctx, repoURL); err != nil || defaultRef != decide.BranchPrefix+found.Base {
			return nil, err
		}
	}
	if found.Closed {
		if wrong, err := isShownAsOver(ctx, client, ns.Name, found.Number); !wrong {
			return nil, err
		}
	}
	return pr, nil
}

func newPullRequest(ns *namespaceSnapshot, repoURL string, number int64) *api.PullRequest {
	return &api.PullRequest{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: ns.Name, Name: names.PullRequest(ns.RepositoryOf(repoURL), number),
			Labels: map[string]string{api.LabelRepository: address.Label(repoURL), api.LabelManagedBy: api.ManagedBy},
		},
		Spec: api.PullRequestSpec{RepoURL: repoURL, Number: number},
	}
}

// takeUp begins to follow a pull request. If the namespace was read just now, the first attempt starts from that
// and from what is created here. It cannot undo another's work, since its first write would then conflict.
func (h handler) takeUp(ctx context.Context, pr *api.PullRequest, justRead *namespaceSnapshot) error {
	err := h.env.Client.Create(ctx, pr)
	if err != nil || justRead == nil {
		if err := kube.IgnoreExists(err); err != nil {
			return err
		}
		return h.refresh(ctx, pr.Namespace, pr.Name)
	}
	return h.inTurn(ctx, pr.Namespace, pr.Name, func(ctx context.Context) error {
		next, err := h.attemptWith(ctx, h.scopeOf(newRecord(h.env.Client, pr), justRead), true)
		if isOver(next, err) {
			return err
		}
		return h.attempts(ctx, pr.Namespace, pr.Name, next == againWithForge)
	})
}

// sweep makes up for lost hooks, with one call to the forge and one to git for each repository that is unchanged.
// GitLab takes one more for each merge request that is followed.
func (h handler) sweep(ctx context.Context, namespace string) error {
	ns, err := h.readNamespace(ctx, namespace)
	if ns == nil {
		return err
	}
	var followed api.PullRequestList
	if err := h.env.Client.List(ctx, kube.Query{Namespace: namespace}, &followed); err != nil {
		return err
	}
	type repository struct {
		url      string
		followed []api.PullRequest
	}
	byKey := map[string]*repository{}
	repositoryAt := func(url string) *repository {
		key := ns.RepositoryOf(url)
		byKey[key] = cmp.Or(byKey[key], &repository{url: url})
		return byKey[key]
	}
	for _, f := range ns.Followed() {
		if ns.HasForge(f.RepoURL) {
			repositoryAt(f.RepoURL)
		}
	}
	for _, pr := range followed.Items {
		at := repositoryAt(pr.Spec.RepoURL)
		at.followed = append(at.followed, pr)
	}
	err = errors.Join(h.sweepFollowers(ctx, ns, followed.Items), h.sweepFiles(ctx, ns))
	return errors.Join(err, parallel.ForEach(ctx, slices.Sorted(maps.Keys(byKey)), func(key *string) error {
		return h.sweepRepository(ctx, ns, byKey[*key].url, byKey[*key].followed)
	}))
}

func (h handler) sweepRepository(
	ctx context.Context, ns *namespaceSnapshot, repoURL string, followed []api.PullRequest,
) error {
	var recent []forgeapi.PullRequest
	var refs address.Refs
	client, fault := ns.forgeOf(ctx, repoURL)
	if fault == nil {
		recent, fault = client.Recent(ctx)
	}
	if fault == nil {
		fault = completeListed(ctx, client, recent, followed)
	}
	if fault == nil && len(followed) > 0 {
		refs, _, fault = ns.refsOf(ctx, repoURL)
	}
	var failures []error
	if fault == nil {
		failures = append(failures, h.freeFromDeleted(ctx, ns, client, repoURL, recent))
	}
	for _, pr := range followed {
		if decide.HasNews(&pr, refs, recent) {
			failures = append(failures, h.refresh(ctx, pr.Namespace, pr.Name))
		} else {
			failures = append(failures, h.advance(ctx, pr.Namespace, pr.Name))
		}
	}
	for _, listed := range recent {
		if h.env.Now().Sub(listed.UpdatedAt) < staleAfter &&
			!slices.ContainsFunc(followed, func(pr api.PullRequest) bool { return pr.Spec.Number == listed.Number }) {
			pr, err := toFollow(ctx, ns, client, repoURL, listed)
			if pr != nil {
				err = h.takeUp(ctx, pr, nil)
			}
			failures = append(failures, err)
		}
	}
	if fault != nil && len(followed) == 0 {
		failures = append(failures, h.complain(ctx, ns, repoURL, fault))
	}
	return errors.Join(failures...)
}

// completeListed asks for the pipeline of each that is followed, since a new one changes nothing in GitLab's list.
func completeListed(
	ctx context.Context, client forgeapi.Client, recent []forgeapi.PullRequest, followed []api.PullRequest,
) error {
	for i, listed := range recent {
		isIt := func(pr api.PullRequest) bool { return pr.Spec.Number == listed.Number }
		if !listed.PipelineUnknown || !slices.ContainsFunc(followed, isIt) {
			continue
		}
		whole, err := client.Get(ctx, listed.Number)
		if err != nil {
			return err
		}
		recent[i] = whole
	}
	return nil
}
