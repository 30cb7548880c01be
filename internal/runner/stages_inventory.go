package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/magos-serverless/magos/internal/runner/rootmodule"
	"github.com/magos-serverless/magos/internal/runner/stock"
	"github.com/magos-serverless/magos/internal/statefile"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/changelist"
	"github.com/magos-serverless/magos/shared/model/inventory"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// inventoryTimeout keeps an outage from holding up the verdict for the sake of a record.
const inventoryTimeout = 2 * time.Minute

func plansWholeModule(w *work) bool { return w.Run.Spec.Kind == api.RunReconcile }

// keepPlannedInventory leaves the components alone while those of the plan may yet be rejected.
func keepPlannedInventory(ctx context.Context, w *work) error {
	return keepInventory(ctx, w, func(ctx context.Context, kept *api.Inventory) error {
		if w.state.Managed() == 0 && kept.ResourceVersion == "" && hasSomethingToApply(w) {
			return errNothingToKeep
		}
		earlier, _ := inventory.UnpackDrift(kept.Drift) // A damaged list is replaced.
		kept.Drift = inventory.PackDrift(inventory.DriftAfter(w.readable, earlier, time.Now()))
		listInstances(ctx, w, kept, false)
		if hasSomethingToApply(w) && len(kept.Components) > 0 {
			return nil
		}
		return listComponents(w, kept)
	})
}

// thenKeepInventory follows an apply however it ends, since one that fails may have made resources too.
func thenKeepInventory(stages ...stage) stage {
	return func(ctx context.Context, w *work) error {
		failure := inOrder(stages...)(ctx, w)
		// An interrupted pod needs its last seconds for the verdict.
		if w.state == nil || ctx.Err() != nil {
			return failure
		}
		return cmp.Or(failure, keepInventory(ctx, w, func(ctx context.Context, kept *api.Inventory) error {
			if failure == nil {
				kept.Drift = driftAfterApply(w, kept.Drift)
			}
			rewroteAll := w.Run.Spec.Operation == nil && statefile.MarksSchemas(w.Workspace().Terraform.Version)
			listInstances(ctx, w, kept, rewroteAll)
			return listComponents(w, kept)
		}))
	}
}

// driftAfterApply is none, unless an Operation applied only a part of the module.
func driftAfterApply(w *work, before api.PackedList) api.PackedList {
	if w.Run.Spec.Operation == nil {
		return api.PackedList{}
	}
	drift, err := inventory.UnpackDrift(before)
	if err != nil || w.Operation().Type == api.OperationRefresh {
		return before
	}
	changes, _ := changelist.Unpack(w.Run.Status.Planned())
	changed := map[string]bool{}
	for _, change := range changes {
		_, address, _ := changelist.Split(change)
		changed[address] = true
	}
	after := inventory.PackDrift(slices.DeleteFunc(drift, func(one inventory.Drift) bool {
		return changed[one.Address]
	}))
	after.Count, after.Omitted = after.Count+before.Omitted, after.Omitted+before.Omitted
	return after
}

// listInstances asks the providers what is sensitive, which costs a start of each, only for an identifier that is new
// and whose marks the state may lack.
func listInstances(ctx context.Context, w *work, kept *api.Inventory, marksAreComplete bool) {
	state := *w.state.State
	known, _ := inventory.UnpackResources(kept.Resources) // A damaged list is replaced.
	found := stock.Resources(&state, w.Log.Secrets.String)
	packed := inventory.PackResources(found)
	if !marksAreComplete && stock.AddsIdentifiers(found[:packed.Count-packed.Omitted], known) {
		state.Schema = w.engine.Schema(ctx)
		packed = inventory.PackResources(stock.Resources(&state, w.Log.Secrets.String))
	}
	kept.Resources = packed
}

func listComponents(w *work, kept *api.Inventory) error {
	spec := w.Workspace()
	lock, lockErr := w.engine.Lock()
	modules, err := w.module.CalledModules()
	if root := w.driver.rootSource() + spec.Source.Module; root != "" {
		// The folders that the root module calls are then those of a copy.
		isLocal := func(module rootmodule.CalledModule) bool { return strings.HasPrefix(module.Source, "./") }
		modules = append(slices.DeleteFunc(modules, isLocal), rootmodule.CalledModule{Source: root})
	}
	all := stock.Components(spec, lock, modules, w.Log.Secrets.String)
	kept.Components = all[:min(len(all), api.MaxComponents)]
	kept.OmittedComponents = int32(len(all) - len(kept.Components))
	return errors.Join(lockErr, err)
}

var errNothingToKeep = errors.New("the apply will write the first Inventory")

// keepInventory writes what edit changes. A fault only warns, but has a probe ask for a real run.
func keepInventory(ctx context.Context, w *work, edit func(context.Context, *api.Inventory) error) error {
	ctx, cancel := context.WithTimeout(ctx, inventoryTimeout)
	defer cancel()
	switch err := editInventory(ctx, w, edit); {
	case err == nil || errors.Is(err, errNothingToKeep):
	case w.IsProbe():
		return fmt.Errorf("%w, and the Inventory is not known to be current", runprotocol.ErrMustWrite)
	default:
		w.Warn("The Inventory could not be written, so magos inventory and magos drift may be behind: %v", err)
	}
	return nil
}

func editInventory(ctx context.Context, w *work, edit func(context.Context, *api.Inventory) error) error {
	order := &w.Run.Spec
	stored, err := kube.Find[api.Inventory](ctx, w.Client, w.Run.Namespace, order.Workspace)
	if err != nil {
		return err
	}
	kept := &api.Inventory{WorkspaceUID: order.OwnerUID}
	if stored != nil && stored.WorkspaceUID == order.OwnerUID {
		kept = stored.DeepCopy()
	}
	if err := edit(ctx, kept); err != nil {
		return err
	}
	if kept.HasDrift = kept.Drift.Count > 0; equality.Semantic.DeepEqual(kept, stored) {
		return nil
	}
	kept.Namespace, kept.Name = w.Run.Namespace, order.Workspace
	kept.OwnerReferences = kube.OwnedBy(
		&api.Workspace{ObjectMeta: metav1.ObjectMeta{Name: order.Workspace, UID: order.OwnerUID}})
	metav1.SetMetaDataLabel(&kept.ObjectMeta, api.LabelManagedBy, api.ManagedBy)
	metav1.SetMetaDataLabel(&kept.ObjectMeta, api.LabelWorkspace, names.Label(order.Workspace))
	if stored == nil {
		return w.Client.Create(ctx, kept)
	}
	kept.ResourceVersion = stored.ResourceVersion
	return w.Client.Update(ctx, kept)
}
