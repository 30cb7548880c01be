package advance

import (
	"cmp"
	"context"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/magos-serverless/magos/internal/artifact"
	"github.com/magos-serverless/magos/internal/inputs"
	"github.com/magos-serverless/magos/internal/kube"
	"github.com/magos-serverless/magos/internal/names"
	"github.com/magos-serverless/magos/internal/runjob"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// keptChecks is how many uneventful drift checks stay in the history, apart from the real runs.
const keptChecks = 2

// record copies an ended run's outcome to its Run, after removing what only an open run needs.
// It comes before any decision, so no later run can start and leave this one unrecorded.
func (s *Stepper) record(ctx context.Context, f *facts) error {
	if f.run == nil || f.ws.Status.Run.Open() || f.run.Status.Result != "" {
		return nil
	}
	run := f.run
	for _, jobType := range []string{names.JobPlan, names.JobApply, names.JobDestroy} {
		report := run.Status.Apply
		if jobType == names.JobPlan {
			report = run.Status.Plan
		}
		if report != nil && report.Verdict == api.VerdictCancelled {
			if err := s.remove(ctx, &batchv1.Job{ObjectMeta: metav1.ObjectMeta{Namespace: run.Namespace, Name: names.Job(run.Name, jobType)}}); err != nil {
				return err
			}
		}
	}
	// Plans and rescued states hold secrets. A runner names them, so only names that it could have made are believed.
	var spent []*api.Artifact
	if plan := run.Status.SavedPlan; plan != nil && strings.Contains(plan.Name, run.Spec.ID) {
		spent = append(spent, plan)
	}
	if rescued := run.Spec.Restore; rescued != nil && run.Status.Restored {
		spent = append(spent, rescued)
	}
	for _, ref := range spent {
		if err := artifact.Delete(ctx, s.env.Client, run.Namespace, ref); err != nil {
			return err
		}
	}
	run.Status.Outcome = *f.ws.Status.Run.Outcome
	return kube.IgnoreNotFound(s.env.Client.UpdateStatus(ctx, run))
}

// Settle attends to a Run that was listed without a result. If it is its Workspace's latest, the step records it
// in time. Otherwise a slow replica wrote it again after it had been pruned or its Workspace deleted, and it goes.
func (s *Stepper) Settle(ctx context.Context, run *api.Run) error {
	ws, err := kube.Find[api.Workspace](ctx, s.env.Client, run.Namespace, run.Spec.Workspace)
	if err != nil {
		return err
	}
	if ws != nil && ws.Status.CurrentRunID == run.Spec.ID {
		return s.Advance(ctx, ws.Namespace, ws.Name)
	}
	if managed, err := Manages(ctx, s.env, run.Namespace); !managed {
		return err
	}
	// It may have been recorded since it was listed. One that was released may hold the only account of an apply.
	if run, err = kube.Find[api.Run](ctx, s.env.Client, run.Namespace, run.Name); run == nil || run.Status.Result != "" || run.Spec.Apply != nil {
		return err
	}
	if err := s.remove(ctx, &batchv1.Job{ObjectMeta: metav1.ObjectMeta{Namespace: run.Namespace, Name: names.Job(run.Name, names.JobPlan)}}); err != nil {
		return err
	}
	return s.remove(ctx, run)
}

func (s *Stepper) remove(ctx context.Context, obj kube.Object) error {
	return kube.IgnoreNotFound(s.env.Client.Delete(ctx, obj))
}

func (s *Stepper) listHistory(ctx context.Context, ws *api.Workspace) (runs api.RunList, jobs batchv1.JobList, err error) {
	query := kube.Query{Namespace: ws.Namespace, Labels: api.LabelWorkspace + "=" + names.Label(ws.Name)}
	if err = s.env.Client.List(ctx, query, &runs); err == nil {
		err = s.env.Client.List(ctx, query, &jobs)
	}
	runs.Items = slices.DeleteFunc(runs.Items, func(run api.Run) bool { return run.Spec.WorkspaceUID != ws.UID })
	return runs, jobs, err
}

// pruneHistory removes earlier runs' finished Jobs, and the Runs past the limit.
func (s *Stepper) pruneHistory(ctx context.Context, f *facts) error {
	runs, jobs, err := s.listHistory(ctx, f.ws)
	if err != nil {
		return err
	}
	earlier := slices.DeleteFunc(runs.Items, func(run api.Run) bool { return run.Spec.Number >= f.ws.Status.Run.Number })
	for i, job := range jobs.Items {
		if jobEnd(&job) != nil && slices.ContainsFunc(earlier, func(run api.Run) bool { return run.Spec.ID == job.Labels[api.LabelRunID] }) {
			if err := s.remove(ctx, &jobs.Items[i]); err != nil {
				return err
			}
		}
	}
	for _, run := range surplusRuns(earlier, &f.ws.Status, f.settings.RunHistory) {
		if err := s.remove(ctx, &run); err != nil {
			return err
		}
	}
	return nil
}

// surplusRuns counts uneventful drift checks apart, so that they never push a real run out.
func surplusRuns(runs []api.Run, status *api.WorkspaceStatus, limit int) (surplus []api.Run) {
	slices.SortFunc(runs, func(a, b api.Run) int { return cmp.Compare(b.Spec.Number, a.Spec.Number) })
	room := map[bool]int{false: limit, true: keptChecks}
	for _, run := range runs {
		uneventful := run.Spec.Trigger == api.TriggerScheduled && run.Status.Result != api.ResultApplied && run.Status.Result != api.ResultFailed
		needed := run.Spec.ID == inputs.DestroyBasis(status) || (status.Recovery.Hold != nil && run.Spec.ID == status.Recovery.Hold.RunID)
		if room[uneventful]--; room[uneventful] < 0 && !needed {
			surplus = append(surplus, run)
		}
	}
	return surplus
}

// release removes what the garbage collector would not, and then the finalizer. State is never removed.
func (s *Stepper) release(ctx context.Context, f *facts) error {
	ws := f.ws
	runs, jobs, err := s.listHistory(ctx, ws)
	if err != nil {
		return err
	}
	var leftovers []kube.Object
	for i, job := range jobs.Items {
		if slices.ContainsFunc(runs.Items, func(run api.Run) bool { return run.Spec.ID == job.Labels[api.LabelRunID] }) || job.Labels[api.LabelRunID] == ws.Status.CurrentRunID {
			leftovers = append(leftovers, &jobs.Items[i])
		}
	}
	for i := range runs.Items {
		leftovers = append(leftovers, &runs.Items[i])
	}
	outputs, err := kube.FindMetadata(ctx, s.env.Client, api.KindSecret, ws.Namespace, names.Outputs(ws.Name))
	if err != nil {
		return err
	}
	// A slow replica must not take what belongs to a new Workspace of the same name. What it has listed is ours
	// if the Workspace is still this version now.
	if current, err := kube.Find[api.Workspace](ctx, s.env.Client, ws.Namespace, ws.Name); current == nil || current.ResourceVersion != ws.ResourceVersion {
		return cmp.Or(err, errMoved)
	}
	if outputs != nil && outputs.Labels[api.LabelManagedBy] == api.ManagedBy && outputs.Labels[api.LabelWorkspace] == names.Label(ws.Name) {
		leftovers = append(leftovers, &corev1.Secret{ObjectMeta: outputs.ObjectMeta})
	}
	for _, obj := range leftovers {
		if err := s.remove(ctx, obj); err != nil {
			return err
		}
	}
	if err := runjob.RevokeAccess(ctx, s.env.Client, ws); err != nil {
		return err
	}
	message := "Deleted. Its infrastructure and state are kept."
	if last := ws.Status.Run; last != nil && last.Destroy && last.Result().Succeeded() {
		message = "Deleted. Its infrastructure was destroyed."
	}
	if err := kube.EditMetadata(ctx, s.env.Client, ws, func(meta *metav1.ObjectMeta) {
		meta.Finalizers = slices.DeleteFunc(meta.Finalizers, func(name string) bool { return name == api.Finalizer })
	}); err != nil {
		return kube.IgnoreNotFound(err)
	}
	Event(ctx, s.env, ws, corev1.EventTypeNormal, "Deleted", message)
	return nil
}
