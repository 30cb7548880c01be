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

// Holder is a Workspace, or the Run of a preview, that has a slot.
type Holder struct {
	Preview   bool   `json:"preview,omitempty"`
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
	return kube.Retry(maxAttempts, kube.LostRace, func() error {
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
		return write(ctx, lease)
	})
}

func holderFor(ws *api.Workspace, projectCap int32) Holder {
	return Holder{
		Namespace: ws.Namespace, Name: ws.Name, Project: ws.Spec.ProjectRef.Name, ProjectCap: projectCap,
		Version: ws.ResourceVersion,
	}
}

func (h Holder) is(other Holder) bool {
	return h.Preview == other.Preview && h.Namespace == other.Namespace && h.Name == other.Name
}

func (h Holder) sharesProject(other Holder) bool {
	return h.Namespace == other.Namespace && h.Project == other.Project
}

func (l *Ledger) find(wanted Holder) int { return slices.IndexFunc(l.Holders, wanted.is) }

// Full reports whether the overall cap is reached.
func (l *Ledger) Full() bool {
	return l.limit > 0 && len(l.Holders) >= int(l.limit)
}

// HasRoom reports whether one that waits could take a slot, as far as the holders know its Project's cap.
func (l *Ledger) HasRoom(wanted Holder) bool {
	for _, holder := range l.Holders {
		if holder.sharesProject(wanted) {
			wanted.ProjectCap = holder.ProjectCap
		}
	}
	return l.fits(wanted)
}

// fits leaves the last slot of each cap to real runs, unless there is only one.
func (l *Ledger) fits(wanted Holder) bool {
	within := func(limit int32, counts func(Holder) bool) bool {
		var all, previews int32
		for _, holder := range l.Holders {
			if counts(holder) {
				if all++; holder.Preview {
					previews++
				}
			}
		}
		return limit == 0 || (all < limit && (!wanted.Preview || previews < max(limit-1, 1)))
	}
	return within(l.limit, func(Holder) bool { return true }) && within(wanted.ProjectCap, wanted.sharesProject)
}

// Acquire takes a slot for a run that is about to be committed on this version of the Workspace.
func (p *Pool) Acquire(ctx context.Context, ws *api.Workspace, projectCap int32, priority Priority) (bool, error) {
	return p.acquire(ctx, holderFor(ws, projectCap), priority)
}

// acquire leaves free slots to those that wait at a higher priority.
func (p *Pool) acquire(ctx context.Context, wanted Holder, priority Priority) (acquired bool, err error) {
	var ahead []Holder
	for _, higher := range Priorities[:slices.Index(Priorities, priority)] {
		// A list is slow, so it stays out of the race for the Lease, and is spared when there is no slot anyway.
		ledger, err := p.Read(ctx)
		if err != nil || (ledger.find(wanted) < 0 && !ledger.fits(wanted)) {
			return false, err
		}
		waiting, err := p.Waiting(ctx, higher)
		if err != nil {
			return false, err
		}
		for _, other := range waiting {
			ahead = append(ahead, other.Holder)
		}
	}
	err = p.edit(ctx, func(ledger *Ledger) (bool, error) {
		if at := ledger.find(wanted); at >= 0 {
			if acquired = true; wanted.Preview {
				return false, nil
			}
			newer, err := resourceversion.CompareResourceVersion(wanted.Version, ledger.Holders[at].Version)
			ledger.Holders[at].Version = wanted.Version
			return newer > 0, err
		}
		reserved := Ledger{Holders: slices.Clone(ledger.Holders), limit: ledger.limit}
		for _, other := range ahead {
			if other.sharesProject(wanted) {
				other.ProjectCap = wanted.ProjectCap
			}
			if !other.is(wanted) && reserved.find(other) < 0 && reserved.HasRoom(other) {
				reserved.Holders = append(reserved.Holders, other)
			}
		}
		acquired = reserved.fits(wanted)
		ledger.Holders = append(ledger.Holders, wanted)
		return acquired, nil
	})
	return acquired && err == nil, err
}

// Release frees a Workspace's slot unless it has a Job or may be about to commit one. It reads the ledger before
// the Workspace, so a slow caller cannot free a slot that was taken again meanwhile.
func (p *Pool) Release(ctx context.Context, namespace, name string) (released bool, err error) {
	return p.release(ctx, namespace, name, "")
}

// ReleaseAbandoned is Release for a Workspace that still shows a Job which has ended, while it stays at this version.
func (p *Pool) ReleaseAbandoned(ctx context.Context, ws *api.Workspace) error {
	_, err := p.release(ctx, ws.Namespace, ws.Name, ws.ResourceVersion)
	return err
}

func (p *Pool) release(ctx context.Context, namespace, name, abandonedVersion string) (released bool, err error) {
	err = p.edit(ctx, func(ledger *Ledger) (bool, error) {
		released = false
		at := ledger.find(Holder{Namespace: namespace, Name: name})
		if at < 0 {
			return false, nil
		}
		ws, err := kube.Find[api.Workspace](ctx, p.Client, namespace, name)
		if err != nil || (ws != nil && ws.ResourceVersion != abandonedVersion &&
			(ws.Status.Run.HasJob() || ws.ResourceVersion == ledger.Holders[at].Version)) {
			return false, err
		}
		ledger.Holders, released = slices.Delete(ledger.Holders, at, at+1), true
		return true, nil
	})
	return released && err == nil, err
}
