package simulation

import (
	"slices"
	"strconv"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

const (
	// podFinalizer stands for graceful deletion: a deleted pod stays until its process has ended.
	podFinalizer  = "simulation/running"
	longestEngine = 20 * time.Second
	mountRetry    = 15 * time.Second
)

// job is what the model Job controller knows of a Job.
type job struct {
	*batchv1.Job
	pods []*pod
}

// pod is what the model kubelet knows of a pod.
type pod struct {
	name    string
	job     *job
	process *task
	// secret and input are what the kubelet read when it started the process.
	secret, input    string
	signalled, ended bool
	exitCode         int32
	// answer is the termination message.
	answer string
}

func (w *world) lag() time.Duration { return pick(&w.scheduler, 0, 0, time.Second) }

// control plays the controllers that react to a change.
func (w *world) control(before, after kube.Object) {
	// A slow replica may create something for a preview that has gone.
	if (after == nil || (w.forge != nil && before == nil)) && !w.collecting {
		w.collecting = true
		w.after(w.upTo(5*time.Second), "collector", func() {
			w.collecting = false
			w.api.CollectGarbage(w.ctx)
		})
	}
	switch after := after.(type) {
	case *batchv1.Job:
		if before == nil {
			w.after(w.lag(), "job-controller", func() { w.startJob(&job{Job: after}) })
		}
	case *corev1.Pod:
		if p := w.pods[after.Name]; after.DeletionTimestamp != nil && p == nil {
			w.after(0, "kubelet", func() { w.reapPod(after.Name) })
		} else if after.DeletionTimestamp != nil && !p.signalled {
			p.signalled = true
			w.after(w.lag(), "kubelet", func() {
				if p.process == nil {
					w.losePod(p)
				}
			})
		}
	}
}

// editJob changes the status of a Job that exists and has not finished.
func (w *world) editJob(j *job, edit func(*batchv1.JobStatus)) {
	if stored := w.openJob(j); stored != nil {
		edited := *stored
		edit(&edited.Status)
		w.must(w.api.UpdateStatus(w.ctx, &edited))
	}
}

func (w *world) openJob(j *job) *batchv1.Job {
	if stored, _ := w.api.Peek("Job", namespace, j.Name).(*batchv1.Job); stored != nil && stored.UID == j.UID &&
		len(stored.Status.Conditions) == 0 {
		return stored
	}
	return nil
}

func (w *world) startJob(j *job) {
	w.createPod(j)
	w.after(0, "job-controller", func() {
		w.editJob(j, func(status *batchv1.JobStatus) {
			status.StartTime, status.Active = new(metav1.NewTime(w.now())), 1
		})
	})
	if w.chance(w.faults.duplicate) {
		w.after(pick(&w.scheduler, 0, w.upTo(longestEngine)), "job-controller", func() { w.createPod(j) })
	}
	if w.chance(w.faults.deleteJob) {
		w.after(w.upTo(2*longestEngine), "user", func() { w.deleteJob(j) })
	}
	if w.chance(w.faults.deleteRun) {
		w.after(w.upTo(2*longestEngine), "user", func() { w.deleteRun(j) })
	}
}

func (w *world) createPod(j *job) {
	if w.openJob(j) == nil {
		return
	}
	p := &pod{name: j.Name + "-" + strconv.Itoa(w.api.Version()), job: j}
	j.pods, w.pods[p.name] = append(j.pods, p), p
	template := &j.Spec.Template
	object := &corev1.Pod{
		ObjectMeta: *template.ObjectMeta.DeepCopy(), Spec: corev1.PodSpec{
			Containers: []corev1.Container{{Name: template.Spec.Containers[0].Name}},
		},
	}
	object.Namespace, object.Name, object.Annotations, object.Finalizers = namespace, p.name, nil,
		[]string{podFinalizer}
	object.Labels[batchv1.JobNameLabel] = j.Name
	object.OwnerReferences = []metav1.OwnerReference{{Kind: "Job", Name: j.Name, UID: j.UID}}
	w.must(w.api.Create(w.ctx, object))
	delay := w.lag()
	if w.chance(w.faults.slowStart) {
		delay = w.upTo(2 * time.Minute)
	}
	w.after(delay, "kubelet", func() { w.startPod(p) })
}

func (w *world) setPodStatus(p *pod, phase corev1.PodPhase, state corev1.ContainerState) {
	edited := *w.api.Peek("Pod", namespace, p.name).(*corev1.Pod)
	edited.Status = corev1.PodStatus{
		Phase: phase, ContainerStatuses: []corev1.ContainerStatus{{Name: edited.Spec.Containers[0].Name, State: state}},
	}
	w.must(w.api.UpdateStatus(w.ctx, &edited))
}

// readSecrets gives a pod the values of now, whatever versions its run was started for.
func (w *world) readSecrets(p *pod) (found bool) {
	found = true
	read := func(name, key string, optional *bool) string {
		secret, _ := w.api.Peek("Secret", namespace, name).(*corev1.Secret)
		if secret == nil || secret.Data[key] == nil {
			found = found && optional != nil && *optional
			return ""
		}
		return string(secret.Data[key])
	}
	spec := &p.job.Spec.Template.Spec
	for _, variable := range spec.Containers[0].Env {
		if variable.Name == runprotocol.VariablePrefix+secretName {
			ref := variable.ValueFrom.SecretKeyRef
			p.secret = read(ref.Name, ref.Key, ref.Optional)
		}
	}
	for _, volume := range spec.Volumes {
		if volume.Name == "magos-references" {
			ref := volume.Projected.Sources[0].Secret
			p.input = read(ref.Name, ref.Items[0].Key, ref.Optional)
		}
	}
	return found
}

func (w *world) startPod(p *pod) {
	if p.ended || p.signalled {
		return
	}
	if !w.readSecrets(p) {
		// Once one of a Job's pods has ended, the Job controller deletes the others.
		if slices.ContainsFunc(p.job.pods, func(other *pod) bool { return other.ended }) {
			w.losePod(p)
			return
		}
		w.setPodStatus(p, corev1.PodPending, corev1.ContainerState{
			Waiting: &corev1.ContainerStateWaiting{Reason: "CreateContainerConfigError", Message: "secret not found"},
		})
		w.after(mountRetry, "kubelet", func() { w.startPod(p) })
		return
	}
	w.setPodStatus(p, corev1.PodRunning, corev1.ContainerState{})
	process := w.spawn("runner#"+strconv.Itoa(w.api.Version()), func(t *task) {
		if code := (&runner{client: client{w, t, true}, pod: p}).main(); t.sleep(w.lag()) {
			w.endPod(p, code)
		}
	})
	if p.process = process; w.chance(w.faults.kill) {
		w.after(w.upTo(longestEngine), "kubelet", func() { w.kill(p, process) })
	}
}

// kill ends a process at once. Then the kubelet reports it, the node vanishes, or the same pod starts again.
func (w *world) kill(p *pod, process *task) {
	if p.ended || p.process != process {
		return
	}
	w.logf("kills %s", process.name)
	process.dead, p.process = true, nil
	w.engineKilled(process)
	switch choice := w.IntN(3); {
	case choice == 0 && !p.signalled:
		w.after(w.lag(), "kubelet", func() { w.startPod(p) })
	case choice == 1:
		w.losePod(p)
	default:
		w.endPod(p, 137)
	}
}

func (w *world) endPod(p *pod, code int32) {
	phase := corev1.PodSucceeded
	if p.exitCode = code; code != 0 {
		phase = corev1.PodFailed
	}
	w.setPodStatus(p, phase, corev1.ContainerState{
		Terminated: &corev1.ContainerStateTerminated{ExitCode: code, Reason: "Ended", Message: p.answer},
	})
	w.forgetPod(p)
}

func (w *world) losePod(p *pod) {
	if !p.ended {
		p.exitCode = 1
		w.must(w.api.Delete(w.ctx, &corev1.Pod{ObjectMeta: named(p.name)}))
		w.forgetPod(p)
	}
}

// reapPod lets a pod go that has been deleted and has no process.
func (w *world) reapPod(name string) {
	if stored, _ := w.api.Peek("Pod", namespace, name).(*corev1.Pod); stored != nil && stored.DeletionTimestamp != nil {
		released := *stored
		released.Finalizers = nil
		w.must(w.api.Update(w.ctx, &released))
	}
}

func (w *world) forgetPod(p *pod) {
	p.ended = true
	delete(w.pods, p.name)
	w.reapPod(p.name)
	w.after(w.lag(), "job-controller", func() {
		// Before Kubernetes 1.31 a Job could finish while one of its pods was still running.
		if !w.hastyJobs && slices.ContainsFunc(p.job.pods, func(other *pod) bool { return !other.ended }) {
			return
		}
		end := batchv1.JobCondition{Type: batchv1.JobComplete, Status: corev1.ConditionTrue}
		if slices.ContainsFunc(p.job.pods, func(other *pod) bool { return other.exitCode != 0 }) {
			end.Type, end.Reason = batchv1.JobFailed, batchv1.JobReasonBackoffLimitExceeded
		}
		w.editJob(p.job, func(status *batchv1.JobStatus) {
			status.StartTime, status.Active, status.Conditions = new(metav1.NewTime(w.now())), 0,
				[]batchv1.JobCondition{end}
		})
	})
}
