package operate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/operate/explain"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/routes"
)

// asleepTooLong is three ticks.
const asleepTooLong = 3 * time.Minute

const eventsRemedy = `See "Events have stopped" in the runbook.`

// events looks for the traces that pings leave anyway. A heartbeat of their own would be a write at rest.
func (c checker) events(ctx context.Context) (Grade, string, error) {
	slept, err := c.scheduleAsleepSince(ctx)
	if err != nil {
		return "", "", err
	}
	workspaces, err := c.allWorkspaces()
	if err != nil {
		return "", "", err
	}
	grade, message := gradeEvents(slept, workspaces, time.Now())
	if c.Probe == 0 || grade == Fail {
		return grade, message, nil
	}
	probed, result, err := c.probe(ctx)
	if probed == Pass && grade == Warn {
		return Warn, result + " " + message, err
	}
	return probed, result, err
}

// scheduleAsleepSince is when Knative last scaled the schedule function to zero. It is the zero time while that is
// awake, without Knative, and for someone who may not look.
func (c checker) scheduleAsleepSince(ctx context.Context) (since time.Time, _ error) {
	var revisions struct{ Items []part }
	path := kube.Path(knativeService.GroupVersion().WithKind("Revision"), c.SystemNamespace)
	request := c.Client.Raw().Get().AbsPath(path).Param("labelSelector", "serving.knative.dev/service="+routes.Schedule)
	if err := decode(request.Do(ctx), &revisions); err != nil && !apierrors.IsForbidden(err) {
		return time.Time{}, kube.IgnoreNotFound(err)
	}
	for _, revision := range revisions.Items {
		active := meta.FindStatusCondition(revision.Status.Conditions, "Active")
		if active != nil && active.Status != metav1.ConditionFalse {
			return time.Time{}, nil
		}
		if active != nil && active.LastTransitionTime.After(since) {
			since = active.LastTransitionTime.Time
		}
	}
	return since, nil
}

func gradeEvents(slept time.Time, workspaces []api.Workspace, now time.Time) (Grade, string) {
	if !slept.IsZero() && now.Sub(slept) > asleepTooLong {
		return Fail, fmt.Sprintf("Events have stopped: a ping should wake the schedule function every minute, and it "+
			"went to sleep %s. %s", explain.Relative(slept, now), eventsRemedy)
	}
	heard, late := slept, ""
	for i := range workspaces {
		ws := &workspaces[i]
		if began := pingedAt(ws); began.After(heard) {
			heard = began
		}
		if due := explain.RoutineDue(ws); due != nil && now.Sub(due.Time) > neglectAfter && !mayBeHeldBack(ws) {
			late = fmt.Sprintf("a drift check or retry of %s was due %s", ws.Name, explain.Relative(due.Time, now))
		}
	}
	switch recent := now.Sub(heard) <= neglectAfter; {
	case late != "" && !recent:
		return Fail, fmt.Sprintf("Events seem to have stopped: %s, and no ping has started a run here lately. %s",
			late, eventsRemedy)
	case late != "":
		return Warn, fmt.Sprintf("Pings have arrived lately, but %s. Ask magos why.", late)
	case recent:
		return Pass, fmt.Sprintf("A ping was at work %s.", explain.Relative(heard, now))
	default:
		return Unknown, "Nothing here has been due lately. With --probe, an empty Project is made and removed to see " +
			"that events reach the functions."
	}
}

// pingedAt is when a Workspace's latest run started or ended, if only a ping starts such a run.
func pingedAt(ws *api.Workspace) time.Time {
	routine := slices.Contains([]api.Trigger{api.TriggerScheduled, api.TriggerRetry}, ws.Status.CurrentRunTrigger)
	if !routine || ws.Status.LastReconcileTime == nil {
		return time.Time{}
	}
	return ws.Status.LastReconcileTime.Time
}

// mayBeHeldBack reports what rightly delays a run that is due, and leaves the last result on show.
func mayBeHeldBack(ws *api.Workspace) bool {
	return ws.Labels[api.LabelQueued] != "" || ws.Labels[api.LabelInRollout] != "" ||
		ws.Annotations[api.AnnotationExecutionAllowed] != "true" || len(ws.Status.MissingSources) > 0 ||
		ws.DeletionTimestamp != nil
}

// probe proves the whole way from a change to a function and back. A Project without members starts nothing.
func (c checker) probe(ctx context.Context) (_ Grade, _ string, err error) {
	project := &api.Project{ObjectMeta: metav1.ObjectMeta{Namespace: c.Namespace, GenerateName: "magos-check-"}}
	if err := c.Client.Create(ctx, project); err != nil {
		return "", "", err
	}
	defer func() { err = errors.Join(err, c.Client.Delete(context.WithoutCancel(ctx), project)) }()
	began := time.Now()
	err = wait.PollUntilContextTimeout(ctx, pollInterval/5, c.Probe, true, func(context.Context) (bool, error) {
		err := c.Client.Get(ctx, project.Namespace, project.Name, project)
		return project.Status.IsReady(), err
	})
	if wait.Interrupted(err) {
		return Fail, fmt.Sprintf("No function handled a new Project within %s. They are not running, get no events, "+
			"or do not manage namespace %s.", c.Probe, c.Namespace), nil
	}
	return Pass, fmt.Sprintf("A new Project was handled in %.1fs.", time.Since(began).Seconds()), err
}
