// Package pullrequest is the function that previews pull requests, reports to their forges, and lets a review release
// the merged plan.
//
// It has three jobs: following the forge (forge.go), making previews (previews.go), and following the merge
// (merged.go). Where a Project has applyBeforeMerge it also obeys commands (commands.go) and keeps the record of what
// follows a pull request (followers.go). Each gathers facts, has package decide judge them, and acts. attempt.go puts
// them in order.
//
// It also previews working copies (local_plan.go), for which a LocalPlan stands where the PullRequest would.
//
// Every write to the API server is conditional or has a derived name, so replicas may race. They take turns only to
// write to the forge, which offers neither.
package pullrequest

import (
	"context"
	"errors"
	"log/slog"

	"github.com/cloudevents/sdk-go/v2/event"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/magos-serverless/magos/functions/pullrequest/decide"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/advance"
	"github.com/magos-serverless/magos/shared/control/execution"
	"github.com/magos-serverless/magos/shared/control/runnerslots"
	"github.com/magos-serverless/magos/shared/events"
	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/platform/host"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/parallel"
	"github.com/magos-serverless/magos/shared/platform/telemetry"
)

const maxHookURLs = 16

type handler struct {
	env      host.Env
	outside  Outside
	advancer *advance.Advancer
	runs     runs
	turns    *parallel.Turns
}

// New returns the function's handler.
func New(env host.Env) host.Handler { return WithOutside(env, realOutside{}) }

// WithOutside is New with other forges and repositories.
func WithOutside(env host.Env, outside Outside) host.Handler {
	slots := &runnerslots.Pool{
		Client: env.Client, Namespace: env.Settings.SystemNamespace, Limit: env.Settings.MaxRunners,
	}
	advancer := advance.New(env)
	return handler{env, outside, advancer, runs{env, slots, advancer.Drain}, &parallel.Turns{}}.handle
}

func (h handler) handle(ctx context.Context, e event.Event) error {
	var data struct {
		Namespace, PullRequest string
		URLs, Refs             []string
		Number                 int64
	}
	if hint, ok := host.HintOf(e); ok && hint.Kind == "Job" {
		return h.job(ctx, hint)
	} else if ok && hint.Kind == "Pod" {
		return h.pod(ctx, hint)
	} else if ok && hint.Kind == "LocalPlan" {
		return h.advance(ctx, hint.Namespace, hint.Name)
	} else if ok && hint.Kind == "LocalPlanPart" {
		return h.advance(ctx, hint.Namespace, names.OfLocalPlanPart(hint.Name))
	} else if ok {
		return h.workspace(ctx, hint)
	}
	if e.DataAs(&data) != nil || len(validation.IsDNS1123Label(data.Namespace)) > 0 {
		slog.WarnContext(ctx, "ignored an event that cannot be read")
		return nil
	}
	namespace, urls := data.Namespace, data.URLs[:min(len(data.URLs), maxHookURLs)]
	if namespace == h.env.Settings.SystemNamespace {
		namespace = ""
	}
	switch {
	case e.Type() == events.TypeBasePushed:
		return h.pushed(ctx, namespace, urls, data.Refs)
	case e.Type() == events.TypePullRequest && data.Number > 0:
		return h.hooked(ctx, namespace, urls, data.Number)
	case e.Type() != events.TypePreviewsDue:
		return nil
	case data.PullRequest == "":
		return h.turns.Take("sweep/"+data.Namespace, func() error { return h.sweep(ctx, data.Namespace) })
	default:
		return h.advance(ctx, data.Namespace, data.PullRequest)
	}
}

func (h handler) job(ctx context.Context, hint host.Hint) error {
	var job batchv1.Job
	// The function deletes a Job itself once it has its verdict. The tick notices when someone else does.
	if !hint.Snapshot(&job) || hint.Gone || execution.End(&job) == nil {
		return nil
	}
	return h.jobEnded(ctx, hint.Namespace, job.Labels)
}

// pod does not wait for the Job's end, which a sidecar would put off.
func (h handler) pod(ctx context.Context, hint host.Hint) error {
	var pod corev1.Pod
	if !hint.Snapshot(&pod) || hint.Gone || pod.DeletionTimestamp != nil || execution.RunnerEnd(&pod) == nil {
		return nil
	}
	return h.jobEnded(ctx, hint.Namespace, pod.Labels)
}

// workspace follows a run that may have moved the state under a preview, or that a merge has led to.
func (h handler) workspace(ctx context.Context, hint host.Hint) error {
	var ws api.Workspace
	if hint.Snapshot(&ws) && !hint.Gone && !decide.MayConcernPreviews(&ws.Status) {
		return nil
	}
	previews, err := kube.ListMetadata(ctx, h.env.Client, &api.Preview{},
		kube.Query{Namespace: hint.Namespace, Labels: api.LabelWorkspace + "=" + names.Label(hint.Name)})
	return errors.Join(err, parallel.ForEach(ctx, previews, func(preview *metav1.ObjectMeta) error {
		return h.advance(ctx, preview.Namespace, preview.Labels[api.LabelPullRequest])
	}))
}

// pushed is for the pull requests whose base may have moved, or that a merge queue has taken up.
func (h handler) pushed(ctx context.Context, namespace string, urls, refs []string) error {
	labels := address.Labels(urls)
	if len(labels) == 0 {
		return nil
	}
	var followed api.PullRequestList
	err := h.env.Client.List(ctx, kube.Query{Namespace: namespace, Labels: address.Selector(labels)}, &followed)
	return errors.Join(err, parallel.ForEach(ctx, followed.Items, func(pr *api.PullRequest) error {
		if !decide.PushConcerns(pr, refs) {
			return nil
		}
		return h.refresh(ctx, pr.Namespace, pr.Name)
	}))
}

// advance does what can be done for a PullRequest without news from its forge. It need not exist.
func (h handler) advance(ctx context.Context, namespace, name string) error {
	return h.turns.Take("advance/"+namespace+"/"+name, func() error {
		return h.inTurn(ctx, namespace, name,
			func(ctx context.Context) error { return h.attempts(ctx, namespace, name, false) })
	})
}

// refresh is advance after asking the forge.
func (h handler) refresh(ctx context.Context, namespace, name string) error {
	return h.turns.Take("forge/"+namespace+"/"+name, func() error {
		return h.inTurn(ctx, namespace, name,
			func(ctx context.Context) error { return h.attempts(ctx, namespace, name, true) })
	})
}

// inTurn spares one process lost races against itself. The name may be anyone's text.
func (h handler) inTurn(ctx context.Context, namespace, name string, work func(context.Context) error) error {
	if len(validation.IsDNS1123Label(name)) > 0 {
		return nil
	}
	ctx = telemetry.With(ctx, "namespace", namespace, "pullRequest", name)
	return h.turns.TakeOwn("own/"+namespace+"/"+name, func() error { return work(ctx) })
}
