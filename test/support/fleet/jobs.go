package fleet

import (
	"context"
	"encoding/json"
	"slices"
	"sync"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/test/support/harness"
)

// Job is a runner Job as a watch saw it.
type Job struct {
	Name, Workspace, Type string
	// Seen is when the watch told of its creation.
	Seen time.Time
}

// Jobs follows a namespace's runner Jobs in the API server's own order, so no moment escapes it.
type Jobs struct {
	h *harness.H

	mutex         sync.Mutex
	started, open []Job
	peak          int
}

// Watch follows a kind in h's namespace until stop is called or the test ends. It returns once nothing can be missed.
func Watch(h *harness.H, kind kube.Object, changed func(kube.Change)) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	started := make(chan struct{})
	running.Go(func() {
		kube.Watch{
			Client: h.Client, Kind: kube.KindOf(kind),
			// A second start means that changes were missed, and closing the channel again says so loudly.
			Started: func([]json.RawMessage) { close(started) },
			Changed: func(change kube.Change) {
				if change.Namespace == h.Namespace {
					changed(change)
				}
			},
		}.Run(ctx)
	})
	<-started
	stop = func() { cancel(); running.Wait() }
	h.T.Cleanup(stop)
	return stop
}

// WatchJobs follows the Jobs that are created from now on.
func WatchJobs(h *harness.H) (_ *Jobs, stop func()) {
	j := &Jobs{h: h}
	return j, Watch(h, &batchv1.Job{}, func(change kube.Change) {
		seen := time.Now()
		var job batchv1.Job
		assert.NoError(h.T, json.Unmarshal(change.Object, &job))
		j.mutex.Lock()
		defer j.mutex.Unlock()
		if change.Verb == kube.VerbAdd {
			added := Job{job.Name, job.Labels[api.LabelWorkspace], job.Labels[api.LabelJobType], seen}
			j.started, j.open = append(j.started, added), append(j.open, added)
			j.peak = max(j.peak, len(j.open))
		} else if change.Verb == kube.VerbDelete || ended(&job) {
			j.open = slices.DeleteFunc(j.open, func(open Job) bool { return open.Name == job.Name })
		}
	})
}

func ended(job *batchv1.Job) bool {
	return slices.ContainsFunc(job.Status.Conditions, func(condition batchv1.JobCondition) bool {
		return condition.Type == batchv1.JobComplete || condition.Type == batchv1.JobFailed
	})
}

// Started returns all the Jobs so far, in the order of their creation.
func (j *Jobs) Started() []Job {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	return slices.Clone(j.started)
}

// Peak is the most Jobs that were ever unfinished at once.
func (j *Jobs) Peak() int {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	return j.peak
}

// Await waits for the Job of this number, counted from one.
func (j *Jobs) Await(number int) Job {
	j.h.T.Helper()
	// The timeout is for each step forward, since a thousand Jobs may take longer.
	for seen := len(j.Started()); seen < number; seen = len(j.Started()) {
		j.h.Eventually("another Job", func() bool { return len(j.Started()) > seen })
	}
	return j.Started()[number-1]
}

// Finish does what a runner and its kubelet would: it reserves the Job's phase, reports these findings as a success,
// and ends the pod. The real Job controller then completes the Job.
func Finish(h *harness.H, job string, found api.RunStatus) {
	h.T.Helper()
	pod := Report(h, job, found)
	pod.ResourceVersion, pod.Status.Phase = "", corev1.PodSucceeded
	require.NoError(h.T, h.Client.UpdateStatus(h.T.Context(), pod))
}

// AwaitPod waits for the Job controller to create a Job's pod.
func AwaitPod(h *harness.H, job string) *corev1.Pod {
	h.T.Helper()
	var pods corev1.PodList
	h.Eventually("the pod of "+job, func() bool {
		h.List(batchv1.JobNameLabel+"="+job, &pods)
		return len(pods.Items) > 0
	})
	return &pods.Items[0]
}

// Report is the runner's part of Finish.
func Report(h *harness.H, job string, found api.RunStatus) *corev1.Pod {
	h.T.Helper()
	ctx, pod := h.T.Context(), AwaitPod(h, job)
	name, _ := names.RunOfJob(job)
	phase, report := runprotocol.PhaseOfJob(pod.Labels[api.LabelJobType]), api.Report{Pod: pod.Name}
	run, err := runprotocol.Reserve(ctx, h.Client, h.Namespace, name, phase, report)
	require.NoError(h.T, err)
	require.NoError(h.T, runprotocol.ConfirmCurrent(ctx, h.Client, run, phase))
	if report.Verdict = api.VerdictSucceeded; phase == runprotocol.Plan {
		run.Status = found
	}
	require.NoError(h.T, runprotocol.Report(ctx, h.Client, run, phase, &report))
	return pod
}
