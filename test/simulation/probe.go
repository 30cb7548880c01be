package simulation

import (
	"bytes"
	"errors"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// probe is main for a probe. Its order and its answer are the real code.
func (r *runner) probe() (exitCode int32) {
	job := r.pod.job
	order, basis, err := runprotocol.OpenProbe(r.ctx, r.client, namespace, job.OwnerReferences[0].Name,
		job.Labels[api.LabelRunID])
	if errors.Is(err, runprotocol.ErrNotOurs) {
		return 0
	}
	if err != nil || r.api.Peek("ServiceAccount", namespace, names.ProbeAccount(basis.Name)) == nil {
		return 1
	}
	r.run, r.member = order, r.memberFor(order.Spec.Workspace, &order.Spec.WorkspaceSpec)
	r.pod.answer = runprotocol.AnswerOf(order, basis, r.plan()).String()
	r.logf("answers %s", r.pod.answer)
	return 0
}

// runProbesEngine is not counted, since it may still be stopping when the run that overtook it starts.
func (r *runner) runProbesEngine() error {
	if !r.task.sleep(r.upTo(longestEngine)) {
		return errDead
	}
	return nil
}

func (r *runner) compareOutputs(wanted *corev1.Secret) error {
	stored, _ := r.api.Peek("Secret", namespace, wanted.Name).(*corev1.Secret)
	if stored == nil || !maps.EqualFunc(stored.Data, wanted.Data, bytes.Equal) {
		return runprotocol.ErrMustWrite
	}
	return nil
}

// isOfABasis reports the account of the probes that repeat a Workspace's last success.
func (w *world) isOfABasis(account kube.Object) bool {
	ws := w.workspace(account.GetLabels()[api.LabelWorkspace])
	return ws != nil && ws.Status.LastSuccess != nil &&
		account.GetName() == names.ProbeAccount(names.Run(ws.Name, ws.Status.LastSuccess.RunID))
}

// deleteJob spares a probe that has ended, since that deletion is the receipt for its events.
func (w *world) deleteJob(j *job) {
	if j.Labels[api.LabelProbe] == "" || !slices.ContainsFunc(j.pods, func(p *pod) bool { return p.ended }) {
		_ = w.api.Delete(w.ctx, j.Job) // It may be gone.
	}
}
