//go:build bench

package bench_test

import (
	"context"
	"encoding/json"
	"sync"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/runjob"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/routes"
	"github.com/magos-serverless/magos/test/support/fleet"
	"github.com/magos-serverless/magos/test/support/harness"
)

// startFloor runs a bare client that answers each new Workspace with the three unavoidable writes, and reads nothing.
// Its Job is the real one, so the Job controller has the same work after it as after the functions.
func startFloor(h *harness.H) (stop func()) {
	const workers, backlog = 32, 10_000
	client, added := h.ClientFor(h.AsFunction(routes.Workspace)), make(chan []byte, backlog)
	require.NoError(h.T, runjob.EnsureAccess(h.T.Context(), client, &api.Run{ObjectMeta: h.Meta("floor")},
		runprotocol.Plan))
	var running sync.WaitGroup
	for range workers {
		running.Go(func() {
			for object := range added {
				var ws api.Workspace
				assert.NoError(h.T, json.Unmarshal(object, &ws))
				assert.NoError(h.T, threeWrites(h.T.Context(), h, client, &ws))
			}
		})
	}
	stopWatching := fleet.Watch(h, &api.Workspace{}, func(change kube.Change) {
		if change.Verb == kube.VerbAdd {
			added <- change.Object
		}
	})
	return func() { stopWatching(); close(added); running.Wait() }
}

// fanOutFloor lists the namespace's Workspaces, and makes the same three writes for each.
func fanOutFloor(h *harness.H) time.Duration {
	ctx, client := h.T.Context(), h.ClientFor(h.AsFunction(routes.Workspace))
	require.NoError(h.T, runjob.EnsureAccess(ctx, client, &api.Run{ObjectMeta: h.Meta("floor")}, runprotocol.Plan))
	jobs, stop := fleet.WatchJobs(h)
	defer stop()
	defer awaitPods(h, jobs)
	began := time.Now()
	var list api.WorkspaceList
	require.NoError(h.T, client.List(ctx, kube.Query{Namespace: h.Namespace}, &list))
	fleet.Each(h, list.Items, func(ws api.Workspace) error { return threeWrites(ctx, h, client, &ws) })
	return jobs.Await(len(list.Items)).Seen.Sub(began)
}

func threeWrites(ctx context.Context, h *harness.H, client kube.Client, ws *api.Workspace) error {
	if err := kube.EditMetadata(ctx, client, ws, func(meta *metav1.ObjectMeta) {
		meta.Finalizers, meta.Annotations["floor"] = []string{api.Finalizer}, "true"
	}); err != nil {
		return err
	}
	id := names.RunID(ws.UID, 2)
	ws.Status.CurrentRunID = id
	ws.Status.MarkWaiting(api.PhasePlanning, api.ReasonPlanStarted, "Planning.")
	if err := client.UpdateStatus(ctx, ws); err != nil {
		return err
	}
	run := &api.Run{
		ObjectMeta: h.Meta(names.Run(ws.Name, id)), Spec: api.RunSpec{
			Workspace: ws.Name, ID: id, Kind: api.RunReconcile, RunConfig: api.RunConfig{WorkspaceSpec: ws.Spec},
		},
	}
	job, err := runjob.Build(run, names.JobPlan, runjob.Options{Settings: h.Settings})
	if err != nil {
		return err
	}
	return client.Create(ctx, job)
}
