package simulation

import (
	"context"
	"errors"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// faults are probabilities. The zero value is a perfect world.
type faults struct {
	// Of each event on its way to each function.
	drop, repeat, delay float64
	// Of each request to the API server or to git. Only a write crashes or loses its answer.
	stall, crash, refuse, loseAnswer float64
	// crashAt is no probability, but the number of the one write before which a function crashes.
	crashAt int
	// Of each event given to the sink.
	sinkDown float64
	// Of each call of the forge.
	forgeDown float64
	// Of each pod.
	slowStart, slowEngine, duplicate, kill, deleteJob, deleteRun float64
}

// randomFaults leaves each kind out of many schedules, because one fault often hides what another would do.
func randomFaults(s *scheduler) faults {
	rate := func(highest float64) float64 { return pick(s, 0, 0, highest/4, highest) }
	return faults{
		drop: pick(s, 0, 0.1, 0.5, 0.8, 1), repeat: rate(0.2), delay: rate(0.4),
		stall: pick(s, 0, 0.04, 0.12, 0.25), crash: rate(0.15), refuse: rate(0.03), loseAnswer: rate(0.12),
		slowStart: rate(0.5), slowEngine: rate(0.6), duplicate: rate(0.6), kill: rate(0.3), deleteJob: rate(0.3),
		deleteRun: rate(0.1), sinkDown: pick(s, 0, 0, 0.2, 1),
	}
}

// sabotage takes a safeguard away, to show that the simulation notices.
type sabotage string

const (
	intact             sabotage = ""
	noConditionalWrite sabotage = "conditional-write"
	noReservation      sabotage = "reservation"
	noSweep            sabotage = "sweep"
	noDependencyReport sabotage = "dependency-report"
	noStateRecords     sabotage = "state-records"
)

const (
	longestStall = 4 * time.Minute
	// maxRequests is many times what any schedule needs.
	maxRequests = 100_000
)

var (
	errDead        = errors.New("the process has died")
	errUnavailable = apierrors.NewServiceUnavailable("injected")
	errTimeout     = apierrors.NewTimeoutError("injected after the write", 0)
)

// client is a task's faulty connection to the API server.
type client struct {
	*world
	task *task
	// runner is true for a client that, like the runner's, repeats a request through an outage.
	runner bool
}

// pause lets others go first, and reports whether the task is still alive.
func (c client) pause(stall float64) bool {
	if c.requests++; c.requests > maxRequests {
		c.violate(goesQuiet, "%d requests were made", c.requests)
	}
	switch {
	case c.task.dead || c.violation != nil:
		return false
	case c.chance(stall):
		c.logf("stalls")
		return c.task.wait(c.stall)
	case c.chance(c.stickiness):
		return true
	default:
		return c.task.sleep(0)
	}
}

// stall ends after others have made some writes, so that the task wakes in the thick of their work.
func (w *world) stall(resume func()) {
	resumed := false
	once := func() {
		if !resumed {
			resumed = true
			resume()
		}
	}
	version := w.api.Version() + 1 + w.IntN(pick(&w.scheduler, 4, 15, 50))
	w.stalled[version] = append(w.stalled[version], once)
	w.schedule(w.upTo(longestStall), once)
}

func (c client) read(do func() error) error {
	for c.pause(c.faults.stall / 4) {
		if !c.chance(c.faults.refuse) {
			return do()
		}
		if c.logf("a read fails"); !c.runner {
			return errUnavailable
		}
	}
	return errDead
}

func (c client) write(obj kube.Object, do func(kube.Object) error) (err error) {
	for c.pause(c.faults.stall) {
		c.writes++
		switch {
		case !c.runner && (c.chance(c.faults.crash) || c.writes == c.faults.crashAt):
			c.logf("crashes")
			c.task.dead = true
			return errDead
		case c.chance(c.faults.refuse):
			c.logf("a write fails")
			err = errUnavailable
		case c.chance(c.faults.loseAnswer):
			_ = do(obj.DeepCopyObject().(kube.Object))
			c.logf("a write's answer is lost")
			err = errTimeout
		default:
			return do(obj)
		}
		if !c.runner {
			return err
		}
	}
	return errDead
}

func (c client) Get(ctx context.Context, namespace, name string, into kube.Object) error {
	return c.read(func() error { return c.api.Get(ctx, namespace, name, into) })
}

func (c client) List(ctx context.Context, query kube.Query, into kube.ObjectList) error {
	if _, events := into.(*corev1.EventList); events {
		return nil
	}
	if _, records := into.(*coordinationv1.LeaseList); records && c.sabotage == noStateRecords {
		return nil
	}
	return c.read(func() error { return c.api.List(ctx, query, into) })
}

// Create throws Events away. The model kubelet reports trouble on the pod itself.
func (c client) Create(ctx context.Context, obj kube.Object) error {
	if _, event := obj.(*corev1.Event); event {
		c.writes++
		return nil
	}
	return c.write(obj, func(obj kube.Object) error { return c.api.Create(ctx, obj) })
}

func (c client) Update(ctx context.Context, obj kube.Object) error {
	return c.write(obj, func(obj kube.Object) error { return c.api.Update(ctx, obj) })
}

func (c client) UpdateStatus(ctx context.Context, obj kube.Object) error {
	return c.write(obj, func(obj kube.Object) error {
		if ws, ok := obj.(*api.Workspace); ok && c.sabotage == noConditionalWrite && c.workspace(ws.Name) != nil {
			ws.ResourceVersion = c.workspace(ws.Name).ResourceVersion
		}
		return c.api.UpdateStatus(ctx, obj)
	})
}

func (c client) Patch(ctx context.Context, obj kube.Object, patch []byte) error {
	return c.write(obj, func(obj kube.Object) error { return c.api.Patch(ctx, obj, patch) })
}

func (c client) Delete(ctx context.Context, obj kube.Object) error {
	return c.write(obj, func(obj kube.Object) error { return c.api.Delete(ctx, obj) })
}

func (c client) DeleteUnchanged(ctx context.Context, obj kube.Object) error {
	return c.write(obj, func(obj kube.Object) error { return c.api.DeleteUnchanged(ctx, obj) })
}
