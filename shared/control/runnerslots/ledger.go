// Package runnerslots caps runner Jobs across replicas and restarts. Its whole state is one Lease, written
// conditionally.
package runnerslots

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	coordinationv1 "k8s.io/api/coordination/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/resourceversion"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

const (
	leaseName         = "magos-runners"
	holdersAnnotation = "magosproject.io/holders"
	// Every writer competes for the one Lease, and each lost race means that a slot has changed hands.
	maxAttempts = 100
)

// Holder is a Workspace that has a slot.
type Holder struct {
	Namespace string `json:"ns"`
	Name      string `json:"name"`
	Project   string `json:"project"`
	// ProjectCap lets others see that the Project is full without reading it.
	ProjectCap int32 `json:"cap,omitempty"`
	// Version is the Workspace's resourceVersion when it took the slot. The run may still be committed
	// as long as the Workspace has that version, so until then the slot cannot be taken back.
	Version string `json:"version"`
}

// Ledger lists the holders.
type Ledger struct {
	Holders []Holder
	limit   int32
	lease   *coordinationv1.Lease
}

// Pool hands out the slots of one install.
type Pool struct {
	Client    kube.Client
	Namespace string
	// Limit is the overall cap, or zero for none.
	Limit int32

	// editing only spares one process lost races against itself.
	editing sync.Mutex
}

// Read returns the ledger as it is now.
func (p *Pool) Read(ctx context.Context) (*Ledger, error) {
	lease, err := kube.Find[coordinationv1.Lease](ctx, p.Client, p.Namespace, leaseName)
	ledger := &Ledger{limit: p.Limit, lease: lease}
	if lease == nil {
		return ledger, err
	}
	if err := json.Unmarshal([]byte(lease.Annotations[holdersAnnotation]), &ledger.Holders); err != nil {
		return nil, fmt.Errorf("cannot read Lease %s/%s, so delete it: %w", p.Namespace, leaseName, err)
	}
	return ledger, nil
}

// edit applies change to a fresh ledger, and writes it when change says so.
func (p *Pool) edit(ctx context.Context, change func(*Ledger) (changed bool, err error)) error {
	p.editing.Lock()
	defer p.editing.Unlock()
	for attempt := 1; ; attempt++ {
		ledger, err := p.Read(ctx)
		if err != nil {
			return err
		}
		if changed, err := change(ledger); err != nil || !changed {
			return err
		}
		write, lease := p.Client.Update, ledger.lease
		if lease == nil {
			write, lease = p.Client.Create, &coordinationv1.Lease{
				ObjectMeta: metav1.ObjectMeta{Namespace: p.Namespace, Name: leaseName},
			}
		}
		holders, _ := json.Marshal(ledger.Holders) // Strings and numbers always encode.
		metav1.SetMetaDataAnnotation(&lease.ObjectMeta, holdersAnnotation, string(holders))
		err = write(ctx, lease)
		if lostRace := apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err); !lostRace ||
			attempt == maxAttempts {
			return err
		}
	}
}

func (l *Ledger) find(namespace, name string) int {
	return slices.IndexFunc(l.Holders, func(holder Holder) bool {
		return holder.Namespace == namespace && holder.Name == name
	})
}

// Full reports whether the overall cap is reached.
func (l *Ledger) Full() bool {
	return l.limit > 0 && len(l.Holders) >= int(l.limit)
}

// HasRoom reports whether a Workspace could take a slot, as far as the holders know its Project's cap.
func (l *Ledger) HasRoom(ws *api.Workspace) bool {
	var projectCap int32
	for _, holder := range l.Holders {
		if holder.Namespace == ws.Namespace && holder.Project == ws.Spec.ProjectRef.Name {
			projectCap = holder.ProjectCap
		}
	}
	return l.fits(ws, projectCap)
}

func (l *Ledger) fits(ws *api.Workspace, projectCap int32) bool {
	var inProject int32
	for _, holder := range l.Holders {
		if holder.Namespace == ws.Namespace && holder.Project == ws.Spec.ProjectRef.Name {
			inProject++
		}
	}
	return !l.Full() && (projectCap == 0 || inProject < projectCap)
}

func (l *Ledger) add(ws *api.Workspace, projectCap int32) {
	l.Holders = append(l.Holders,
		Holder{ws.Namespace, ws.Name, ws.Spec.ProjectRef.Name, projectCap, ws.ResourceVersion})
}

// Acquire takes a slot for a run that is about to be committed on this version of the Workspace.
// A routine run leaves free slots to the urgent ones that wait.
func (p *Pool) Acquire(
	ctx context.Context, ws *api.Workspace, projectCap int32, priority Priority,
) (acquired bool, err error) {
	var urgent []api.Workspace
	if priority == Routine {
		// A list is slow, so it stays out of the race for the Lease, and is spared when there is no slot anyway.
		ledger, err := p.Read(ctx)
		if err != nil || (ledger.find(ws.Namespace, ws.Name) < 0 && !ledger.fits(ws, projectCap)) {
			return false, err
		}
		if urgent, err = p.Waiting(ctx, Urgent); err != nil {
			return false, err
		}
	}
	err = p.edit(ctx, func(ledger *Ledger) (bool, error) {
		if at := ledger.find(ws.Namespace, ws.Name); at >= 0 {
			acquired = true
			newer, err := resourceversion.CompareResourceVersion(ws.ResourceVersion, ledger.Holders[at].Version)
			ledger.Holders[at].Version = ws.ResourceVersion
			return newer > 0, err
		}
		reserved := Ledger{Holders: slices.Clone(ledger.Holders), limit: ledger.limit}
		for i := range urgent {
			other := &urgent[i]
			if (other.Namespace != ws.Namespace || other.Name != ws.Name) &&
				reserved.find(other.Namespace, other.Name) < 0 && reserved.HasRoom(other) {
				reserved.add(other, 0)
			}
		}
		acquired = reserved.fits(ws, projectCap)
		ledger.add(ws, projectCap)
		return acquired, nil
	})
	return acquired && err == nil, err
}

// Release frees a Workspace's slot unless it has a Job or may be about to commit one. It reads the ledger before
// the Workspace, so a slow caller cannot free a slot that was taken again meanwhile.
func (p *Pool) Release(ctx context.Context, namespace, name string) (released bool, err error) {
	err = p.edit(ctx, func(ledger *Ledger) (bool, error) {
		released = false
		at := ledger.find(namespace, name)
		if at < 0 {
			return false, nil
		}
		ws, err := kube.Find[api.Workspace](ctx, p.Client, namespace, name)
		if err != nil || (ws != nil && (ws.Status.Run.HasJob() || ws.ResourceVersion == ledger.Holders[at].Version)) {
			return false, err
		}
		ledger.Holders, released = slices.Delete(ledger.Holders, at, at+1), true
		return true, nil
	})
	return released && err == nil, err
}
