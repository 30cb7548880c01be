package execution

import (
	"context"
	"errors"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// mountPatience lets a pod mount its volumes before its Events are searched for the reason that it has not.
const mountPatience = 10 * time.Second

// ErrMoved asks for the facts to be gathered again.
var ErrMoved = errors.New("the objects changed while they were read")

// Ref names one phase of one run.
type Ref struct {
	Namespace, Workspace, RunID string
	Kind                        runprotocol.JobKind
}

// RunName names the Run.
func (r Ref) RunName() string { return names.Run(r.Workspace, r.RunID) }

// Gather reads as little as tells how far the Job has come.
func Gather(ctx context.Context, reader kube.Reader, ref Ref, now time.Time) (f Facts, err error) {
	f.Kind = ref.Kind
	if f.Run, err = kube.Find[api.Run](ctx, reader, ref.Namespace, ref.RunName()); err != nil {
		return f, err
	}
	jobName := ref.Kind.JobName(ref.RunName())
	if f.Job, err = kube.Find[batchv1.Job](ctx, reader, ref.Namespace, jobName); err != nil {
		return f, err
	}
	err = f.Complete(ctx, reader, ref, now)
	return f, err
}

// Complete adds the pods to a Run and a Job that were read in that order.
func (f *Facts) Complete(ctx context.Context, reader kube.Reader, ref Ref, now time.Time) error {
	hasVerdict, isReserved := f.Verdict() != "", f.Report() != nil
	hasNoPodYet := f.Run != nil && !isReserved && f.JobRuns() && f.Job.Status.StartTime == nil
	if hasNoPodYet || (hasVerdict && (f.Kind.ReadOnly || !f.JobRuns())) {
		return nil
	}
	if err := f.ReadPods(ctx, reader, ref, now); err != nil || hasVerdict || f.isSeenAtWork(now) {
		return err
	}
	// A runner may have reserved or reported since the first read. Silence only counts if it has lasted.
	again, err := kube.Find[api.Run](ctx, reader, ref.Namespace, ref.RunName())
	if err == nil && versionOf(again) != versionOf(f.Run) {
		return ErrMoved
	}
	return err
}

func (f Facts) isSeenAtWork(now time.Time) bool {
	return f.Report() != nil && f.JobRuns() && !f.waitsToStartAgain(now)
}

func versionOf(run *api.Run) string {
	if run == nil {
		return ""
	}
	return run.ResourceVersion
}

// ReadPods reads the Job's pods, which may outlive it, and the Event that says why there is none that can start.
func (f *Facts) ReadPods(ctx context.Context, reader kube.Reader, ref Ref, now time.Time) (err error) {
	selector := labels.Set{api.LabelRunID: ref.RunID, api.LabelJobType: ref.Kind.Type}
	if f.Pods, err = listPods(ctx, reader, ref.Namespace, selector); err != nil {
		return err
	}
	f.Pods = slices.DeleteFunc(f.Pods, func(pod corev1.Pod) bool {
		isOfAProbe := pod.Labels[api.LabelProbe] != "" // It has the labels of the plan that may follow it.
		return f.isGivenUp(pod) || isOfAProbe != ref.Kind.Probe
	})
	query := kube.Query{Namespace: ref.Namespace}
	switch {
	case len(f.Pods) == 0 && f.Job != nil:
		query.Fields = "reason=FailedCreate,involvedObject.uid=" + string(f.Job.UID)
	case len(f.Pods) > 0 && f.Pods[0].Status.Phase == corev1.PodPending &&
		now.Sub(f.Pods[0].CreationTimestamp.Time) > mountPatience:
		query.Fields = "reason=FailedMount,involvedObject.uid=" + string(f.Pods[0].UID)
	default:
		return nil
	}
	var events corev1.EventList
	if err := reader.List(ctx, query, &events); err != nil {
		return err
	}
	if count := len(events.Items); count > 0 {
		f.PodEvent = events.Items[count-1].Message
	}
	return nil
}

func listPods(ctx context.Context, reader kube.Reader, namespace string, selector labels.Set) ([]corev1.Pod, error) {
	var pods corev1.PodList
	err := reader.List(ctx, kube.Query{Namespace: namespace, Labels: selector.String()}, &pods)
	return pods.Items, err
}
