package pullrequest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"time"

	"github.com/magos-serverless/magos/shared/control/execution"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/git/forgeapi"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/telemetry"
)

const (
	maxPasses = 20
	// After this many failures in a row, which take about a day, a PullRequest is given up.
	maxFailures    = 100
	firstRetry     = 2 * time.Second
	longestRetry   = 15 * time.Minute
	maxMessageSize = 1000
)

// pass is one attempt to take a PullRequest as far as it can go.
type pass struct {
	handler
	*estate
	now time.Time
	pr  *api.PullRequest
	// stored is the status as the API server has it.
	stored api.PullRequestStatus
	// previews are by their Workspaces' names.
	previews map[string]*api.Preview

	forge forgeapi.Client
	// confirmed is true once the forge has answered, after the Workspaces were read. Only then may a plan be thrown
	// away, since what outdates it may be the merge that it was reviewed for.
	confirmed bool
	// forgeAway is true when the forge must be left alone, and fault is what failed in this pass.
	forgeAway bool
	fault     error
	// outdated is true when some work waits for the forge or for git.
	outdated bool
	// wantsForge asks for another pass that begins with the forge, and again for any other.
	wantsForge, again bool
	freedSlots        bool

	// finished has the Workspaces whose runs after the merge had ended when the pass began.
	finished map[string]bool

	merge   *merge
	bundles map[follower]*api.Artifact
}

func (h handler) passes(ctx context.Context, namespace, name string, askForge bool) error {
	if len(validation.IsDNS1123Label(name)) > 0 {
		return nil
	}
	ctx = telemetry.With(ctx, "namespace", namespace, "pullRequest", name)
	for range maxPasses {
		p, err := h.newPass(ctx, namespace, name)
		if p == nil {
			return err
		}
		err = p.run(ctx, askForge)
		if p.freedSlots {
			if released, err := h.slots.ReleasePreviews(ctx); err != nil {
				return err
			} else if released {
				if err := h.advancer.Drain(ctx); err != nil {
					return err
				}
			}
		}
		lostRace := kube.LostRace(err) || apierrors.IsNotFound(err) || errors.Is(err, execution.ErrMoved)
		if !lostRace && (err != nil || (!p.again && !p.wantsForge)) {
			return err
		}
		askForge = p.wantsForge
	}
	return fmt.Errorf("the PullRequest %s/%s keeps changing", namespace, name)
}

// newPass reads the Previews first, so that none is newer than the PullRequest by which it is judged.
func (h handler) newPass(ctx context.Context, namespace, name string) (_ *pass, err error) {
	p := &pass{
		handler: h, now: h.env.Now(), previews: map[string]*api.Preview{}, bundles: map[follower]*api.Artifact{},
	}
	var previews api.PreviewList
	if err := h.env.Client.List(ctx, ownedBy(namespace, name), &previews); err != nil {
		return nil, err
	}
	if p.pr, err = kube.Find[api.PullRequest](ctx, h.env.Client, namespace, name); p.pr == nil ||
		p.pr.DeletionTimestamp != nil {
		return nil, err
	}
	for i, preview := range previews.Items {
		if len(preview.OwnerReferences) > 0 && preview.OwnerReferences[0].UID == p.pr.UID {
			p.previews[preview.Spec.Workspace] = &previews.Items[i]
		} else if err := p.remove(ctx, &previews.Items[i]); err != nil { // The garbage collector may be slow.
			return nil, err
		}
	}
	if p.estate, err = h.managedEstate(ctx, namespace); p.estate == nil {
		return nil, err
	}
	p.stored = *p.pr.Status.DeepCopy()
	return p, nil
}

func ownedBy(namespace, pullRequest string) kube.Query {
	return kube.Query{Namespace: namespace, Labels: api.LabelPullRequest + "=" + pullRequest}
}

func (p *pass) run(ctx context.Context, askForge bool) error {
	status := &p.pr.Status
	if forge, err := address.ForgeOf(p.secrets, p.pr.Spec.RepoURL); forge == nil && err == nil {
		return p.forget(ctx)
	}
	writer := status.Told.Writer
	p.forgeAway = status.Outage != nil && p.now.Before(status.Outage.RetryTime.Time)
	p.wantsForge = !p.forgeAway && (askForge || status.Head == "" || status.Outage != nil ||
		status.Absorbed != nil || (writer != nil && p.now.After(writer.Until.Time)))
	if p.wantsForge {
		p.askForge(ctx)
		if err := p.commit(ctx); err != nil {
			return err
		}
		p.wantsForge = false
	}

	var err error
	ended := status.Head != "" && (status.Closed || (status.BaseCommit != "" && !p.isFollowed(p.pr)))
	switch {
	case status.Merge != nil:
		ended, err = p.followMerge(ctx)
	case ended:
		err = p.keepOnly(ctx, nil)
	default:
		err = p.previewAll(ctx)
	}
	if kube.IsRefusal(err) && status.Merge == nil { // As from a quota. The forge must still be told.
		p.failed(ctx, err)
		err = nil
	}
	if err != nil || p.wantsForge {
		return err
	}
	report := reportOn(p.pr, p.sortedPreviews(), situation{
		ended: ended, outdated: p.outdated, consoleURL: p.env.Settings.ConsoleURL,
	})
	report.mark(status)
	told, wrote, err := p.tell(ctx, report)
	if err != nil || wrote {
		p.again = true // Others may have left the telling to this replica meanwhile.
		return err
	}
	if p.confirmed && p.fault == nil {
		status.Outage = nil
	}
	if (ended && told) || (status.Outage != nil && status.Outage.Failures >= maxFailures) {
		return p.forget(ctx)
	}
	status.ObservedGeneration = p.pr.Generation
	report.mark(status)
	if report.Settled {
		if err := p.removeBundles(ctx); err != nil {
			return err
		}
	}
	status.AtRest = report.Settled && told && status.Outage == nil && status.Absorbed == nil
	return p.commit(ctx)
}

// commit writes the status if it has changed.
func (p *pass) commit(ctx context.Context) error {
	if equality.Semantic.DeepEqual(p.stored, p.pr.Status) {
		return nil
	}
	if p.stored.AtRest { // Until a pass has come to its end, the tick must bring another.
		p.pr.Status.AtRest = false
	}
	written := p.pr.DeepCopy()
	if err := p.env.Client.UpdateStatus(ctx, written); err != nil {
		return err
	}
	p.pr.ResourceVersion, p.stored = written.ResourceVersion, *p.pr.Status.DeepCopy()
	return nil
}

// stir is for work that begins on a PullRequest at rest.
func (p *pass) stir(ctx context.Context) error {
	p.pr.Status.AtRest = false
	return p.commit(ctx)
}

// failed puts off the next call to the forge and to git.
func (p *pass) failed(ctx context.Context, fault error) {
	slog.WarnContext(ctx, "could not follow a pull request", "error", fault)
	outage := *cmp.Or(p.pr.Status.Outage, &api.Outage{})
	if p.fault == nil {
		outage.Failures++
	}
	pause := max(forgeapi.PauseAfter(fault), min(firstRetry<<min(outage.Failures-1, 10), longestRetry))
	outage.Message = bounded(fault.Error())
	outage.RetryTime = metav1.NewTime(p.env.Now().Add(pause + time.Second).Truncate(time.Second))
	p.pr.Status.Outage, p.fault, p.outdated = &outage, fault, true
}

// mayDiscard reports whether plans may be thrown away. If not, it sees to a pass in which they may.
func (p *pass) mayDiscard() bool {
	if !p.confirmed {
		p.outdated, p.wantsForge = true, !p.forgeAway
	}
	return p.confirmed
}

func (p *pass) sortedPreviews() []*api.Preview {
	return slices.SortedFunc(maps.Values(p.previews), func(a, b *api.Preview) int {
		return cmp.Compare(a.Spec.Workspace, b.Spec.Workspace)
	})
}

func (p *pass) remove(ctx context.Context, object kube.Object) error {
	return kube.IgnoreNotFound(p.env.Client.Delete(ctx, object))
}

// forget leaves the rest to the garbage collector.
func (p *pass) forget(ctx context.Context) error {
	p.again = false
	return p.env.Client.DeleteUnchanged(ctx, p.pr)
}
