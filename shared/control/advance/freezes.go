package advance

import (
	"context"
	"errors"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/history"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// RecordFreezes brings the History up to date with the Freezes of a namespace or, with none, of all. Then it deletes
// those that are spent.
func (a *Advancer) RecordFreezes(ctx context.Context, namespace string) error {
	var pages api.HistoryList
	var freezes api.FreezeList
	query := kube.Query{Namespace: namespace, Labels: api.LabelWorkspace + "=" + history.OfFreezes}
	if err := a.env.Client.List(ctx, query, &pages); err != nil {
		return err
	}
	if err := a.env.Client.List(ctx, kube.Query{Namespace: namespace}, &freezes); err != nil {
		return err
	}
	all := map[string]freezeFacts{}
	for _, page := range pages.Items {
		f := all[page.Namespace]
		f.records = append(f.records, page.Records...)
		all[page.Namespace] = f
	}
	for _, object := range freezes.Items {
		f := all[object.Namespace]
		f.freezes = append(f.freezes, object)
		all[object.Namespace] = f
	}
	var problems []error
	memo := kube.NewMemo(a.env.Client)
	for _, namespace := range slices.Sorted(maps.Keys(all)) {
		problems = append(problems, a.recordFreezesOf(ctx, memo, namespace, all[namespace]))
	}
	return errors.Join(problems...)
}

func (a *Advancer) recordFreezesOf(ctx context.Context, memo *kube.Memo, namespace string, f freezeFacts) (err error) {
	f.now, f.system = a.env.Now(), a.env.Settings.SystemNamespace
	managed, err := a.env.ManagesAsRead(ctx, memo, namespace)
	if err != nil {
		return err
	}
	if f.vouched, err = isBound(ctx, memo, authorsPolicy); err != nil {
		return err
	}
	days := a.env.Settings.HistoryDays
	for _, record := range f.unrecorded() {
		hasExpired := days > 0 && record.Time.Time.Before(f.now.AddDate(0, 0, -days))
		if hasExpired || (!managed && namespace != f.system) {
			continue
		}
		if err := history.Append(ctx, a.env.Client, namespace, history.OfFreezes, record); err != nil &&
			!apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause) {
			return err
		}
	}
	for i := range f.freezes {
		if isSpent(&f.freezes[i], f.now) {
			err = errors.Join(err, a.env.Client.DeleteUnchanged(ctx, &f.freezes[i]))
		}
	}
	return err
}
