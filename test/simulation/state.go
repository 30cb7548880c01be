package simulation

import (
	"cmp"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/statestore"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

func (m *member) key() string { return cmp.Or(m.stateKey, m.name) }

// describeState reports the member's state, as the real runner does after init and after an apply.
func (r *runner) describeState() {
	key := r.member.key()
	state := &api.StateInfo{Backend: api.BackendDefault, Place: r.member.place()}
	if r.member.deployed != (deployment{}) {
		state.Lineage, state.Serial, state.Resources = shorthash.Of("lineage", key), r.member.serial, 1
	}
	r.run.Status.State = state
}

func (m *member) place() string { return shorthash.Of("place", m.key()) }

// hasAccount stands in for RBAC, which the API server here lacks.
func (r *runner) hasAccount() bool {
	return r.api.Peek("ServiceAccount", namespace, names.RunAccount(r.run.Name)) != nil
}

// saveState uses the real store, so that the functions have something to keep a copy of.
func (r *runner) saveState() error {
	if !r.hasAccount() && !r.task.dead {
		r.violate(keepsItsAccount, "%s cannot save its state", r.run.Name)
	}
	if r.member.backendRefuses {
		r.member.backendRefuses, r.member.untracked, r.member.drifted = false, true, true
		r.run.Status.RescuedState = &api.Artifact{Store: api.StoreSecret, Name: r.run.Name + "-rescued", Chunks: 1}
		return errors.New("the backend did not take the state")
	}
	r.member.serial++
	r.describeState()
	head, err := statestore.For(r.client, namespace, r.member.key()).Open(r.ctx)
	if err != nil {
		return err
	}
	return head.Save(r.ctx, fmt.Appendf(nil, "%+v", r.member.deployed), "")
}

// checkState is for the start of a plan. The model's states are never emptied behind the product's back.
func (r *runner) checkState() error {
	if r.describeState(); r.run.Spec.Restore != nil {
		r.run.Status.Restored, r.member.untracked = true, false
	}
	if found := r.run.Status.State; found.Resources > 0 && r.run.Spec.ExpectedState.Unlike(found) != "" {
		return errStateChanged
	}
	return nil
}

// stateLeftover finds a state without a copy, or a run's account that outlives its run.
func (w *world) stateLeftover() string {
	copies := map[string]bool{}
	for _, obj := range w.api.All("Secret") {
		if obj.GetNamespace() == systemNamespace {
			copies[string(obj.(*corev1.Secret).Data["state"])] = true
		}
	}
	for _, obj := range w.api.All("Secret") {
		if statestore.SuffixOf(obj.GetName()) != "" && !copies[string(obj.(*corev1.Secret).Data["tfstate"])] {
			return "the state " + obj.GetName() + " has no copy"
		}
	}
	for _, account := range w.api.All("ServiceAccount") {
		name := account.GetName()
		if name != api.DefaultServiceAccount && name != api.PreviewServiceAccount && !w.isOfABasis(account) {
			return "the account " + account.GetName() + " outlives its run"
		}
	}
	return ""
}
