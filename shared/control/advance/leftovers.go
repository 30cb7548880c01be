package advance

import (
	"context"
	"errors"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/migrate"
	"github.com/magos-serverless/magos/shared/control/runjob"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/parallel"
)

// SweepLeftovers does what release would have done, had a Workspace's finalizer not been removed by hand. It also
// brings the copies of states up to date, and ends the rights that nothing needs any more.
func (a *Advancer) SweepLeftovers(ctx context.Context) error {
	memo := kube.NewMemo(a.env.Client)
	managed := func(namespace string) (bool, error) { return a.env.ManagesAsRead(ctx, memo, namespace) }
	return errors.Join(a.vault.KeepAll(ctx, managed), a.removeOwnerless(ctx, managed), a.revokeSpentAccounts(ctx),
		migrate.Records(ctx, a.owners, managed), runjob.RemoveSharedRights(ctx, a.env.Client, managed))
}

// removeOwnerless lists the Workspaces last, so whatever it has listed before them and finds no owner for has none.
func (a *Advancer) removeOwnerless(ctx context.Context, managed func(string) (bool, error)) error {
	client := a.env.Client
	var runs, outputs []metav1.ObjectMeta
	// The garbage collector sees to those that have an owner reference.
	unowned := func(into *[]metav1.ObjectMeta) func(metav1.ObjectMeta) {
		return func(meta metav1.ObjectMeta) {
			if len(meta.OwnerReferences) == 0 {
				*into = append(*into, meta)
			}
		}
	}
	byLabel, published := map[[2]string]types.UID{}, map[[2]string]bool{}
	records, err := a.owners.Empty(ctx)
	if err := errors.Join(err,
		kube.EachMetadata(ctx, client, &api.Run{}, kube.Query{}, unowned(&runs)),
		kube.EachMetadata(ctx, client, &corev1.Secret{}, kube.Query{Fields: "type=" + string(runprotocol.OutputsType)},
			unowned(&outputs)),
		kube.EachMetadata(ctx, client, &api.Workspace{}, kube.Query{}, func(ws metav1.ObjectMeta) {
			byLabel[[2]string{ws.Namespace, names.Label(ws.Name)}] = ws.UID
			published[[2]string{ws.Namespace, names.Outputs(ws.Name)}] = true
		}),
	); err != nil {
		return err
	}
	var problems []error
	sweep := func(meta metav1.ObjectMeta, remove func() error) {
		ours, err := managed(meta.Namespace)
		if ours {
			err = remove()
		}
		problems = append(problems, err)
	}
	for _, run := range runs {
		if !isRunOf(byLabel[[2]string{run.Namespace, run.Labels[api.LabelWorkspace]}], run.Labels[api.LabelRunID]) {
			sweep(run, func() error { return a.removeOwnerlessRun(ctx, run) })
		}
	}
	for _, secret := range outputs {
		if !published[[2]string{secret.Namespace, secret.Name}] {
			sweep(secret, func() error { return client.DeleteUnchanged(ctx, &corev1.Secret{ObjectMeta: secret}) })
		}
	}
	for _, record := range records {
		if byLabel[[2]string{record.Namespace, names.Label(record.Workspace)}] != record.UID &&
			!record.HoldsAnything() {
			problems = append(problems, a.owners.Remove(ctx, record))
		}
	}
	return errors.Join(problems...)
}

func isRunOf(workspace types.UID, runID string) bool {
	return names.RunID(workspace, names.RunNumber(runID)) == runID
}

// removeOwnerlessRun asks again, since the labels that led here can be edited.
func (a *Advancer) removeOwnerlessRun(ctx context.Context, listed metav1.ObjectMeta) error {
	run, err := kube.Find[api.Run](ctx, a.env.Client, listed.Namespace, listed.Name)
	if run == nil {
		return err
	}
	ws, err := kube.Find[api.Workspace](ctx, a.env.Client, run.Namespace, run.Spec.Workspace)
	if err != nil || (ws != nil && ws.UID == run.Spec.WorkspaceUID) {
		return err
	}
	if working, err := a.hasLivePod(ctx, run.Namespace, run.Spec.ID); working || err != nil {
		return err
	}
	for _, phase := range []runprotocol.Phase{runprotocol.Plan, runprotocol.Apply} {
		job := metav1.ObjectMeta{Namespace: run.Namespace, Name: names.Job(run.Name, phase.JobType(run.Spec.Work()))}
		if err := a.remove(ctx, &batchv1.Job{ObjectMeta: job}); err != nil {
			return err
		}
	}
	return a.remove(ctx, run)
}

func (a *Advancer) hasLivePod(ctx context.Context, namespace, runID string) (bool, error) {
	var pods corev1.PodList
	err := a.env.Client.List(ctx, kube.Query{Namespace: namespace, Labels: api.LabelRunID + "=" + runID}, &pods)
	return slices.ContainsFunc(pods.Items, runnerWorks), err
}

// revokeSpentAccounts is for the accounts that record did not reach: the Run or the Workspace was deleted, or a slow
// replica made the account again.
func (a *Advancer) revokeSpentAccounts(ctx context.Context) error {
	accounts, err := kube.ListMetadata(ctx, a.env.Client, &corev1.ServiceAccount{},
		kube.Query{Labels: runjob.AccountSelector})
	if err != nil {
		return err
	}
	return parallel.ForEach(ctx, accounts, func(account *metav1.ObjectMeta) error {
		name, runID := account.Annotations[runjob.AnnotationWorkspace], account.Labels[api.LabelRunID]
		if account.Name != names.RunAccount(names.Run(name, runID)) {
			return nil
		}
		if len(account.OwnerReferences) > 0 { // A preview's is needed for as long as its Run has no result.
			run, err := kube.Find[api.Run](ctx, a.env.Client, account.Namespace, names.Run(name, runID))
			if err != nil || (run != nil && run.Status.Result == "") {
				return err
			}
		}
		ws, err := kube.Find[api.Workspace](ctx, a.env.Client, account.Namespace, name)
		if err != nil || (ws != nil && ws.Status.CurrentRunID == runID && ws.Status.Run.Open()) {
			return err
		}
		if working, err := a.hasLivePod(ctx, account.Namespace, runID); working || err != nil {
			return err
		}
		return runjob.RevokeAccess(ctx, a.env.Client, account.Namespace, names.Run(name, runID))
	})
}
