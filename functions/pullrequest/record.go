package pullrequest

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/migrate"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// record is a PullRequest and its Previews, kept in step with what is written.
type record struct {
	client kube.Client
	pr     *api.PullRequest
	// stored is the status as the API server has it.
	stored api.PullRequestStatus
	// previews are by their Workspaces' names.
	previews map[string]*api.Preview
}

func ownedBy(namespace, pullRequest string) kube.Query {
	return kube.Query{Namespace: namespace, Labels: api.LabelPullRequest + "=" + pullRequest}
}

func belongsTo(preview *api.Preview, owner kube.Object) bool {
	return len(preview.OwnerReferences) > 0 && preview.OwnerReferences[0].UID == owner.GetUID()
}

func newRecord(client kube.Client, pr *api.PullRequest) *record {
	return &record{client: client, pr: pr, stored: *pr.Status.DeepCopy(), previews: map[string]*api.Preview{}}
}

// readRecord reads the Previews first, so that none is newer than the PullRequest by which it is judged.
func readRecord(ctx context.Context, client kube.Client, namespace, name string) (*record, error) {
	var list api.PreviewList
	if err := client.List(ctx, ownedBy(namespace, name), &list); err != nil {
		return nil, err
	}
	pr, err := kube.Find[api.PullRequest](ctx, client, namespace, name)
	if pr == nil || pr.DeletionTimestamp != nil {
		return nil, err
	}
	r := newRecord(client, pr)
	for i := range list.Items {
		if preview := &list.Items[i]; belongsTo(preview, pr) {
			migrate.Preview(&preview.Status)
			r.previews[preview.Spec.Workspace] = preview
		} else if err := kube.IgnoreNotFound(client.Delete(ctx, preview)); err != nil {
			return nil, err // It was an earlier PullRequest's, and the garbage collector is slow.
		}
	}
	return r, nil
}

func (r *record) sorted() []*api.Preview {
	return slices.SortedFunc(maps.Values(r.previews), func(a, b *api.Preview) int {
		return cmp.Compare(a.Spec.Workspace, b.Spec.Workspace)
	})
}

// commit writes the status if it has changed.
func (r *record) commit(ctx context.Context) error {
	if equality.Semantic.DeepEqual(r.stored, r.pr.Status) {
		return nil
	}
	if r.stored.AtRest { // Until an attempt has come to its end, the tick must bring another.
		r.pr.Status.AtRest = false
	}
	written := r.pr.DeepCopy()
	if err := r.client.UpdateStatus(ctx, written); err != nil {
		return err
	}
	r.pr.ResourceVersion, r.stored = written.ResourceVersion, *r.pr.Status.DeepCopy()
	return nil
}

// markBusy comes before any work, so that the tick finishes what a crash leaves.
func (r *record) markBusy(ctx context.Context) error {
	r.pr.Status.AtRest = false
	return r.commit(ctx)
}

// forget leaves the rest to the garbage collector.
func (r *record) forget(ctx context.Context) error { return r.client.DeleteUnchanged(ctx, r.pr) }

func (r *record) putPreview(ctx context.Context, spec api.PreviewSpec) error {
	preview, write := r.previews[spec.Workspace].DeepCopy(), r.client.Update
	if preview == nil {
		preview, write = &api.Preview{ObjectMeta: metav1.ObjectMeta{
			Namespace: r.pr.Namespace, Name: names.Preview(r.pr.Name, spec.Workspace),
			OwnerReferences: kube.OwnedBy(r.pr),
			Labels:          labelsOf(r.pr, api.LabelWorkspace, names.Label(spec.Workspace)),
		}}, r.client.Create
	} else if equality.Semantic.DeepEqual(preview.Spec, spec) {
		return nil
	}
	if err := r.markBusy(ctx); err != nil {
		return err
	}
	preview.Spec = spec
	if err := write(ctx, preview); err != nil {
		return err
	}
	r.previews[spec.Workspace] = preview
	return nil
}

// labelsOf are those of all that belongs to a PullRequest, and one more.
func labelsOf(pr *api.PullRequest, key, value string) map[string]string {
	return map[string]string{api.LabelManagedBy: api.ManagedBy, api.LabelPullRequest: pr.Name, key: value}
}
