package advance

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/execution"
	"github.com/magos-serverless/magos/shared/control/migrate"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// SweepStrays tidies up after crashed and slow replicas, which leave Runs without a result and Jobs without a Run.
func (a *Advancer) SweepStrays(ctx context.Context) error { return a.sweeper().Strays(ctx) }

// CollectProbes takes in the probes that have ended, and reports whether there were any probes.
func (a *Advancer) CollectProbes(ctx context.Context) (bool, error) {
	return a.sweeper().CollectProbes(ctx)
}

func (a *Advancer) sweeper() execution.Sweeper {
	return execution.Sweeper{Env: a.env, Advance: a.Advance}
}

// SweepLeftovers does what release would have done, had a Workspace's finalizer not been removed by hand. It also
// brings the copies of states up to date, and ends the rights that nothing needs any more.
func (a *Advancer) SweepLeftovers(ctx context.Context) error {
	memo := kube.NewMemo(a.env.Client)
	managed := func(namespace string) (bool, error) { return a.env.ManagesAsRead(ctx, memo, namespace) }
	return errors.Join(a.vault.KeepAll(ctx, managed), a.removeOwnerless(ctx, managed), a.sweeper().Accounts(ctx),
		migrate.Sweep(ctx, a.owners, managed))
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
			sweep(run, func() error { return a.sweeper().Ownerless(ctx, run) })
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
