package pullrequest

import (
	"context"
	"fmt"

	batchv1 "k8s.io/api/batch/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/advance"
	"github.com/magos-serverless/magos/shared/control/runjob"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// readWork reads the Runs that have not ended, and their Jobs, by run ID.
func (p *pass) readWork(ctx context.Context) (map[string]work, error) {
	var runs api.RunList
	var jobs batchv1.JobList
	query := ownedBy(p.namespace, p.pr.Name)
	query.Fields = "status.result="
	if err := p.env.Client.List(ctx, query, &runs); err != nil || len(runs.Items) == 0 {
		return nil, err
	}
	if err := p.env.Client.List(ctx, ownedBy(p.namespace, p.pr.Name), &jobs); err != nil {
		return nil, err
	}
	works := map[string]work{}
	for i, run := range runs.Items {
		works[run.Spec.ID] = work{run: &runs.Items[i]}
	}
	for i, job := range jobs.Items {
		if w, found := works[job.Labels[api.LabelRunID]]; found {
			w.job = &jobs.Items[i]
			works[w.run.Spec.ID] = w
		}
	}
	return works, nil
}

// confirmWork looks again at a run that seems lost, since its runner may have reported meanwhile.
func (p *pass) confirmWork(ctx context.Context, w work) (_ work, err error) {
	if w, err = p.askPods(ctx, w); err == nil && w.run != nil && w.looksLost() {
		w.run, err = kube.Find[api.Run](ctx, p.env.Client, p.namespace, w.run.Name)
	}
	return w, err
}

// askPods adds what only the pods can say: why a runner is slow to start, or that it has ended beside a sidecar.
func (p *pass) askPods(ctx context.Context, w work) (work, error) {
	if w.job == nil || w.verdict() != "" || runjob.End(w.job) != nil {
		return w, nil
	}
	started, counts := w.run.Status.Plan != nil, w.job.Status
	isSlow := !started && p.now.Sub(w.job.CreationTimestamp.Time) > stuckPatience
	if isUnready := started && counts.Ready != nil && *counts.Ready < counts.Active; !isSlow && !isUnready {
		return w, nil
	}
	pods, err := runjob.ListPods(ctx, p.env.Client, p.namespace, w.run.Spec.ID, names.JobPreview)
	if w.runnerEnded = runjob.IsKeptBySidecar(pods); started {
		return w, err
	}
	w.stuckReason, w.stuckText = api.ReasonPodRejected, fmt.Sprintf(
		"Job %s has no pod. Check the previews' ServiceAccount, the quota and the Job's Events.", w.job.Name)
	for i := range pods {
		w.stuckReason, w.stuckText = advance.PodTrouble(&pods[i])
	}
	if w.stuckReason == api.ReasonPodUnschedulable {
		w.stuckReason = "" // A node may come before the time limit.
	}
	return w, err
}
