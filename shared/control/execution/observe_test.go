package execution

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/git/githubapp"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
)

var noon = time.Date(2026, 1, 5, 12, 0, 0, 0, time.UTC)

type edit = func(*Facts)

// launched has a Job that started ten minutes ago, and a pod that is pending.
func launched(kind runprotocol.JobKind) Facts {
	began := metav1.NewTime(noon.Add(-10 * time.Minute))
	return Facts{
		Kind: kind, Run: &api.Run{ObjectMeta: metav1.ObjectMeta{CreationTimestamp: began}},
		Job:  &batchv1.Job{Status: batchv1.JobStatus{StartTime: &began}},
		Pods: []corev1.Pod{{ObjectMeta: metav1.ObjectMeta{Name: "pod", Labels: map[string]string{}}}},
	}
}

func reporting(verdict api.Verdict) edit {
	return func(f *Facts) { f.Kind.Phase.SetReport(&f.Run.Status, &api.Report{Pod: "pod", Verdict: verdict}) }
}

func noJob(f *Facts)      { f.Job, f.Pods = nil, nil }
func unmounted(f *Facts)  { f.PodEvent = `secret "cloud" not found` }
func muchLater(f *Facts)  { f.Job.Status.StartTime = new(metav1.NewTime(noon.Add(-time.Hour))) }
func runnerEnds(f *Facts) { f.Pods[0].Status.ContainerStatuses = []corev1.ContainerStatus{endedRunner} }
func besideSidecar(f *Facts) {
	f.Pods[0].Status.ContainerStatuses = []corev1.ContainerStatus{{Name: "proxy"}, endedRunner}
}

var endedRunner = corev1.ContainerStatus{
	State: corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: 137}},
}

// pendingAfter has the pod pending at this time after its runner reserved the phase.
func pendingAfter(wait time.Duration) edit {
	return func(f *Facts) {
		f.Report().StartTime, f.Pods[0].Status.Phase = new(metav1.NewTime(noon.Add(-wait))), corev1.PodPending
	}
}

func runnerRuns(f *Facts) {
	f.Pods[0].Status.ContainerStatuses = []corev1.ContainerStatus{
		{Name: "proxy"}, {State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}},
	}
}

func jobFails(f *Facts) {
	runnerEnds(f)
	f.Job.Status.Conditions = []batchv1.JobCondition{{Type: batchv1.JobFailed, Status: corev1.ConditionTrue}}
}

func TestEveryKindOfJobHasOneLifecycle(t *testing.T) {
	kinds := []runprotocol.JobKind{
		runprotocol.KindFor(api.OwnerWorkspace, api.RunReconcile, runprotocol.Plan),
		runprotocol.KindFor(api.OwnerWorkspace, api.RunReconcile, runprotocol.Apply),
		runprotocol.KindFor(api.OwnerPreview, api.RunReconcile, runprotocol.Plan),
		runprotocol.KindFor(api.OwnerOperation, api.RunOperation, runprotocol.Plan),
	}
	all := func(state State) []State { return []State{state, state, state, state} }
	unschedulable := func(f *Facts) {
		f.Pods[0].Status.Conditions = []corev1.PodCondition{
			{Type: corev1.PodScheduled, Status: corev1.ConditionFalse, Reason: corev1.PodReasonUnschedulable},
		}
	}
	refused := func(f *Facts) { f.Run, f.Setback = nil, Setback{Message: "exceeded quota", Lasts: true} }
	putOff := func(f *Facts) { f.Setback = Setback{Message: "Waiting for GitHub."} }
	for name, test := range map[string]struct {
		edits []edit
		// want is for a plan, an apply, a preview and a read.
		want    []State
		message string
	}{
		"no Job yet":             {[]edit{noJob}, all(Unlaunched), ""},
		"a pod that is starting": {nil, all(Starting), ""},
		"a Run that is refused":  {[]edit{noJob, refused}, all(GivenUp), "exceeded quota"},
		"a token that is late":   {[]edit{noJob, putOff}, []State{Stuck, Stuck, GivenUp, GivenUp}, "GitHub"},
		"a missing Secret":       {[]edit{unmounted}, []State{Stuck, Stuck, GivenUp, GivenUp}, `"cloud" not found`},
		"the same much later":    {[]edit{unmounted, muchLater}, []State{GivenUp, Stuck, GivenUp, GivenUp}, "cloud"},
		"no node":                {[]edit{unschedulable, muchLater}, all(Stuck), "No node"},
		"an end before a start":  {[]edit{jobFails}, all(Lost), "before its runner started"},
		"a runner at work":       {[]edit{reporting("")}, all(Running), ""},
		"a killed runner":        {[]edit{reporting(""), jobFails}, all(Lost), "exit status 137"},
		"one beside a sidecar":   {[]edit{reporting(""), besideSidecar}, all(Lost), "exit status 137"},
		"a deleted Job":          {[]edit{reporting(""), noJob}, all(Lost), "its Job was deleted"},
		"a deleted Run":          {[]edit{func(f *Facts) { f.Run = nil }}, all(Running), ""},
		"a cancellation":         {[]edit{reporting(api.VerdictCancelled)}, all(Reported), ""},
		"a success":              {[]edit{reporting(api.VerdictSucceeded), runnerEnds}, all(Reported), ""},
		"a kubelet that lags":    {[]edit{reporting(""), pendingAfter(time.Minute), unmounted}, all(Running), ""},
		"a pod that cannot start again": {
			[]edit{reporting(""), pendingAfter(6 * time.Minute), unmounted}, all(Lost), "did not start again",
		},
		"the same after a verdict": {[]edit{reporting(api.VerdictFailed), pendingAfter(time.Hour)}, all(Reported), ""},
		"a sidecar that is late":   {[]edit{reporting(""), pendingAfter(time.Hour), runnerRuns}, all(Running), ""},
		"a verdict from code that runs on": {
			[]edit{reporting(api.VerdictSucceeded)}, []State{Running, Running, Reported, Reported}, "",
		},
	} {
		for i, kind := range kinds {
			f := launched(kind)
			for _, change := range test.edits {
				change(&f)
			}
			seen := f.Observe(noon)
			assert.Equal(t, test.want[i], seen.State, "%s, %s of %s", name, kind.Type, kind.Owner)
			assert.Contains(t, seen.Message, test.message, name)
		}
	}
}

func TestWhichFailuresToLaunchLast(t *testing.T) {
	refusal, _ := SetbackOf(apierrors.NewForbidden(corev1.Resource("runs"), "run", errors.New("exceeded quota")))
	assert.True(t, refusal.Lasts)
	outage, err := SetbackOf(fmt.Errorf("get a token: %w", githubapp.ErrUnavailable))
	assert.NoError(t, err)
	assert.Equal(t, []bool{true, false}, []bool{outage.Message != "", outage.Lasts})
	_, err = SetbackOf(apierrors.NewServiceUnavailable("later"))
	assert.Error(t, err)
}

func TestWhenAJobsPodsMustBeRead(t *testing.T) {
	ready := func(count int32) edit { return func(f *Facts) { f.Job.Status.Active, f.Job.Status.Ready = 1, &count } }
	for name, test := range map[string]struct {
		edits []edit
		sound bool
	}{
		"it is slow to start":              {nil, false},
		"its pod is ready":                 {[]edit{reporting(""), pendingAfter(time.Hour), ready(1)}, true},
		"its pod is not":                   {[]edit{reporting(""), pendingAfter(time.Second), ready(0)}, false},
		"it does not say yet":              {[]edit{reporting(""), pendingAfter(time.Second)}, true},
		"it has not said for a long while": {[]edit{reporting(""), pendingAfter(time.Hour)}, false},
		"it has its verdict":               {[]edit{reporting(api.VerdictFailed), ready(0)}, true},
	} {
		f := launched(runprotocol.KindFor(api.OwnerPreview, api.RunReconcile, runprotocol.Plan))
		for _, change := range test.edits {
			change(&f)
		}
		assert.Equal(t, test.sound, f.LooksSound(noon), name)
	}
}
