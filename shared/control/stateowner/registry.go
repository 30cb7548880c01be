package stateowner

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

const (
	labelRecord    = "magosproject.io/state-owner"
	labelOrigin    = "magosproject.io/state-origin"
	labelNamespace = "magosproject.io/state-namespace"
	// annotationRecord is not where format 2 looks, so its replicas stop rather than drop what they do not know.
	annotationRecord = "magosproject.io/state-record"
)

// Registry holds the records.
type Registry struct {
	Client    kube.Client
	Namespace string
}

// LeaseName names a place's record.
func LeaseName(place string) string { return "magos-state-" + place }

func recordOf(lease *coordinationv1.Lease) (*Record, error) {
	text, isCurrent := lease.Annotations[annotationRecord]
	record := &Record{Version: lease.ResourceVersion}
	if renewed := lease.Spec.RenewTime; renewed != nil {
		record.Written = renewed.Time
	}
	var err error
	if isCurrent {
		err = json.Unmarshal([]byte(text), record)
	} else {
		err = record.readFormat2(lease)
	}
	if err != nil {
		return nil, fmt.Errorf("the Lease %s/%s no longer says who owns its state: delete it", lease.Namespace,
			lease.Name)
	}
	return record, nil
}

// Find returns a place's record, or nil.
func (r Registry) Find(ctx context.Context, place string) (*Record, error) {
	lease, err := kube.Find[coordinationv1.Lease](ctx, r.Client, r.Namespace, LeaseName(place))
	if lease == nil {
		return nil, err
	}
	return recordOf(lease)
}

// Owner returns the other Workspace that has a place, or nil. The record is what Find returned.
func (r Registry) Owner(
	ctx context.Context, ws *api.Workspace, state *api.StateInfo, record *Record,
) (*api.Workspace, error) {
	if record != nil && record.UID != "" && record.UID != ws.UID && record.CanBeTrue(ws.Namespace, state) {
		holder, err := kube.Find[api.Workspace](ctx, r.Client, record.Namespace, record.Workspace)
		if record.HeldBy(holder) {
			return holder, nil
		}
		return nil, err
	}
	if record != nil && record.UID != "" { // A restore writes a record that names no owner.
		return nil, nil
	}
	others, err := r.WithLineage(ctx, "", state.Lineage)
	for i := range others {
		if Precedes(&others[i], ws, state.Place) {
			return &others[i], nil
		}
	}
	return nil, err
}

// WithLineage lists the Workspaces whose state is this one or a copy of it.
func (r Registry) WithLineage(ctx context.Context, namespace, lineage string) ([]api.Workspace, error) {
	if lineage == "" {
		return nil, nil
	}
	var found api.WorkspaceList
	err := r.Client.List(ctx, kube.Query{Namespace: namespace, Fields: "status.state.lineage=" + lineage}, &found)
	return found.Items, err
}

// From lists the records of the states whose resources came from one origin.
func (r Registry) From(ctx context.Context, origin string) ([]*Record, error) {
	return r.list(ctx, labelOrigin+"="+origin)
}

// In lists the records and notes of one namespace's states.
func (r Registry) In(ctx context.Context, namespace string) ([]*Record, error) {
	earlier, err := r.InFormat2(ctx)
	if err != nil {
		return nil, err
	}
	// These are listed last, so one that is migrated in between is seen twice and never missed.
	records, err := r.list(ctx, labelNamespace+"="+namespace)
	return append(records, slices.DeleteFunc(earlier, func(old *Record) bool { return old.Namespace != namespace })...),
		err
}

// Empty lists the records of the states that track nothing.
func (r Registry) Empty(ctx context.Context) ([]*Record, error) {
	return r.list(ctx, labelRecord+",!"+labelOrigin)
}

func (r Registry) list(ctx context.Context, selector string) (records []*Record, _ error) {
	var leases coordinationv1.LeaseList
	if err := r.Client.List(ctx, kube.Query{Namespace: r.Namespace, Labels: selector}, &leases); err != nil {
		return nil, err
	}
	for i := range leases.Items {
		record, err := recordOf(&leases.Items[i])
		if err != nil {
			return nil, err
		}
		records = append(records, record)
	}
	return records, nil
}

// Write stores a record, on condition of its Version.
func (r Registry) Write(ctx context.Context, record *Record, now time.Time) error {
	lease := &coordinationv1.Lease{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: r.Namespace, Name: LeaseName(record.Place), ResourceVersion: record.Version,
			Labels: map[string]string{
				api.LabelManagedBy: api.ManagedBy, labelRecord: "true", labelNamespace: record.Namespace,
			},
			Annotations: map[string]string{annotationRecord: record.encode()},
		},
		Spec: coordinationv1.LeaseSpec{
			HolderIdentity: new(record.Holder()), RenewTime: new(metav1.NewMicroTime(now)),
		},
	}
	kube.SetOrDelete(lease.Labels, labelOrigin, record.Origin)
	if record.Version == "" {
		return r.Client.Create(ctx, lease)
	}
	return r.Client.Update(ctx, lease)
}

// Remove deletes a record, unless it has been written since it was read.
func (r Registry) Remove(ctx context.Context, record *Record) error {
	return r.Client.DeleteUnchanged(ctx, &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{
		Namespace: r.Namespace, Name: LeaseName(record.Place), ResourceVersion: record.Version,
	}})
}

// Raise adds a doubt to the record that is in blank's place, or to blank if there is none.
func (r Registry) Raise(ctx context.Context, blank *Record, doubt api.Doubt, now time.Time) error {
	return kube.Retry(kube.RaceAttempts, kube.LostRace, func() error {
		found, err := r.Find(ctx, blank.Place)
		if err != nil {
			return err
		}
		record := *cmp.Or(found, blank)
		recovery := api.Recovery{Doubts: record.Doubts}
		recovery.Raise(doubt)
		record.Doubts = recovery.Doubts
		return r.Write(ctx, &record, now)
	})
}
