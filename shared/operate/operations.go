package operate

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/operate/explain"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

// Ask creates an Operation in the person's own name. A Push comes with its state. While the same request of theirs is
// open, as after an answer that was lost, it returns that one.
func (o *Operator) Ask(
	ctx context.Context, ws *api.Workspace, spec api.OperationSpec, state []byte,
) (_ *api.Operation, isRepeat bool, err error) {
	if err := cmp.Or(checkOperation(spec), mayOperate(ws, spec.Type)); err != nil {
		return nil, false, err
	}
	if spec.RequestedBy, err = o.User(ctx); err != nil {
		return nil, false, fmt.Errorf("find out who asks: %w", err)
	}
	spec.Workspace = ws.Name
	asked, _ := json.Marshal(spec) // API values always encode.
	request, suffix := shorthash.Of(string(asked), string(state)), strings.ToLower(rand.Text())
	if spec.Type != api.OperationRead { // Each reader deletes its own.
		earlier, err := o.Operations(ctx, ws.Namespace, ws.Name)
		if open := openRequest(ws, earlier, request); open != nil || unlessForbidden(err) != nil {
			return open, open != nil, err
		}
		if err == nil {
			suffix = nameOfRequest(earlier, request)
		}
	}
	operation := &api.Operation{Spec: spec}
	operation.Namespace = ws.Namespace
	operation.Annotations = map[string]string{
		api.AnnotationAskedAt: time.Now().UTC().Format("2006-01-02T15:04:05.000000000Z"),
		api.AnnotationRequest: request,
	}
	// The name is chosen here because the state is stored under it first.
	operation.GenerateName = names.Run(ws.Name, strings.ToLower(string(spec.Type))) + "-"
	operation.Name = operation.GenerateName + suffix[:8]
	if err = o.createOperation(ctx, operation, state); apierrors.IsAlreadyExists(err) {
		return operation, true, o.Client.Get(ctx, ws.Namespace, operation.Name, operation)
	}
	return operation, false, inPlainWords(err)
}

// openRequest is the Operation that makes this request and may yet be carried out, or nil.
func openRequest(ws *api.Workspace, operations []api.Operation, request string) *api.Operation {
	for i, operation := range operations {
		runID := operation.Status.RunID
		isEnding := runID != "" && runID == ws.Status.CurrentRunID &&
			(!ws.Status.Run.Open() || ws.Annotations[api.AnnotationRejected] == runID)
		if operation.Annotations[api.AnnotationRequest] == request && operation.Status.Result == "" && !isEnding {
			return &operations[i]
		}
	}
	return nil
}

// nameOfRequest is the same for two that are sent at once, so the API server takes only one. It is another once
// that one exists.
func nameOfRequest(operations []api.Operation, request string) string {
	parts := []string{request}
	for _, operation := range operations {
		if operation.Annotations[api.AnnotationRequest] == request {
			parts = append(parts, string(operation.UID))
		}
	}
	slices.Sort(parts)
	return shorthash.Of(parts...)
}

func (o *Operator) createOperation(ctx context.Context, operation *api.Operation, state []byte) (err error) {
	namespace := operation.Namespace
	if state != nil {
		meta := metav1.ObjectMeta{
			Namespace: namespace, Labels: names.RunLabels(operation.Spec.Workspace, operation.Name),
		}
		operation.Spec.State, err = artifact.PutFor(ctx, o.Client, operation.Name, meta, artifact.PushedState, state,
			artifact.MaxSize)
		if err != nil {
			return fmt.Errorf("store the state: %w", err)
		}
	}
	if err := o.Client.Create(ctx, operation); IsOutage(err) || apierrors.IsAlreadyExists(err) {
		return err // The Operation may exist, and need its state.
	} else if err != nil {
		return cmp.Or(err, artifact.Delete(ctx, o.Client, namespace, operation.Spec.State))
	}
	owned, _ := json.Marshal(map[string]any{"metadata": map[string]any{"ownerReferences": kube.OwnedBy(operation)}})
	for index := range int(cmp.Or(operation.Spec.State, &api.Artifact{}).Chunks) {
		chunk := metav1.ObjectMeta{Namespace: namespace, Name: artifact.ChunkName(operation.Spec.State, index)}
		// The functions delete it when the Operation ends. An owner only sees to one that is withdrawn.
		_ = o.Client.Patch(ctx, &corev1.Secret{ObjectMeta: chunk}, owned)
	}
	return nil
}

func mayOperate(ws *api.Workspace, kind api.OperationType) error {
	switch hold := ws.Status.Recovery.Hold; {
	case kind == api.OperationRead:
		return nil
	case ws.DeletionTimestamp != nil:
		return refuse("%s is being deleted", ws.Name)
	case ws.IsRemoved():
		return refuseRemoved(ws)
	case hold != nil && (hold.Rescued != nil || !kind.ReplacesState()):
		return refuseHeld(ws)
	default:
		return nil
	}
}

// Operations lists a namespace's or, with a name, one Workspace's, the newest first.
func (o *Operator) Operations(ctx context.Context, namespace, workspace string) ([]api.Operation, error) {
	var list api.OperationList
	query := kube.Query{Namespace: namespace}
	if workspace != "" {
		query.Fields = "spec.workspace=" + workspace
	}
	err := o.Client.List(ctx, query, &list)
	slices.SortStableFunc(list.Items, func(a, b api.Operation) int {
		return b.CreationTimestamp.Compare(a.CreationTimestamp.Time)
	})
	return list.Items, err
}

// awaitOperation reads an Operation again until done says so, or it has ended.
func (o *Operator) awaitOperation(ctx context.Context, operation *api.Operation, done func() (bool, error)) error {
	return wait.PollUntilContextCancel(ctx, pollInterval/2, true, func(ctx context.Context) (bool, error) {
		if err := o.Client.Get(ctx, operation.Namespace, operation.Name, operation); err != nil {
			return false, err
		}
		if operation.Status.Result != "" {
			return true, nil
		}
		return done()
	})
}

// ReadState has a runner pull a Workspace's state from whichever backend it is in. It is a statefile.Pulled, in clear
// text.
func (o *Operator) ReadState(ctx context.Context, ws *api.Workspace) ([]byte, error) {
	operation, _, err := o.Ask(ctx, ws, api.OperationSpec{Type: api.OperationRead}, nil)
	if err != nil {
		return nil, err
	}
	// The copy goes with it. If this fails, a sweep deletes it.
	defer func() { _ = o.Client.Delete(context.WithoutCancel(ctx), operation) }()
	if err := o.awaitOperation(ctx, operation, func() (bool, error) {
		if operation.Status.Reason == "" && time.Since(operation.CreationTimestamp.Time) > neglectAfter {
			return false, errors.New("no function has taken up the request to read the state: run magos check")
		}
		return false, nil
	}); err != nil {
		return nil, err
	}
	if operation.Status.Reason != api.ReasonStateRead {
		return nil, fmt.Errorf("the state could not be read: %s", operation.Status.Message)
	}
	var run api.Run
	if err := o.Client.Get(ctx, ws.Namespace, names.Run(ws.Name, operation.Status.RunID), &run); err != nil {
		return nil, err
	}
	return artifact.Read(ctx, o.Client, ws.Namespace, artifact.StateCopy, run.Status.StateCopy)
}

// stateEdits lists the runs whose edit of the state can be rolled back, the newest first.
func (o *Operator) stateEdits(ctx context.Context, ws *api.Workspace) ([]api.Run, error) {
	runs, err := o.Runs(ctx, ws)
	return slices.DeleteFunc(runs, func(run api.Run) bool {
		report := cmp.Or(run.Status.Apply, &api.Report{})
		return run.Status.StateCopy == nil || run.Spec.Operation == nil || report.Pod == "" ||
			report.Verdict == api.VerdictFrozen || report.Verdict == api.VerdictRefused
	}), err
}

// RollbackTo describes a rollback to a version or, with none, to the state from before the latest edit.
func (o *Operator) RollbackTo(ctx context.Context, ws *api.Workspace, version string) (api.OperationSpec, error) {
	spec := api.OperationSpec{Type: api.OperationRollback, Version: version}
	if _, unnumbered := strconv.Atoi(version); unnumbered == nil {
		return spec, nil
	}
	edit, err := o.FindStateEdit(ctx, ws, version)
	if err != nil {
		return spec, err
	}
	if spec.Version = edit.Spec.ID; version == "" && edit.Status.Apply.Verdict != api.VerdictSucceeded {
		return spec, refuse("the latest edit, run %s, may have written nothing: "+
			"name a version from magos state versions", edit.Spec.ID)
	}
	return spec, nil
}

// FindStateEdit finds the edit that the run with this ID made or, with none, the latest.
func (o *Operator) FindStateEdit(ctx context.Context, ws *api.Workspace, runID string) (*api.Run, error) {
	edits, err := o.stateEdits(ctx, ws)
	if at := slices.IndexFunc(edits, func(run api.Run) bool { return runID == "" || run.Spec.ID == runID }); at >= 0 {
		return &edits[at], nil
	}
	return nil, cmp.Or(err, error(Missing(fmt.Sprintf(
		"no state from before such an edit of %s is kept: magos state versions lists those that are", ws.Name))))
}

// AwaitTurn returns when a run has taken an Operation up, when it has ended without one, or when it needs a person.
func (o *Operator) AwaitTurn(ctx context.Context, operation *api.Operation, note func(string)) error {
	f := follower{}
	return o.awaitOperation(ctx, operation, func() (bool, error) {
		ws, err := o.Workspace(ctx, operation.Namespace, operation.Spec.Workspace)
		if err != nil || operation.Status.RunID != "" {
			return true, err
		}
		if status := ws.Status.Reason + ": " + ws.Status.Message; ws.Status.NextOperation != "" && status != f.shown {
			f.shown = status
			note(status)
		}
		// An ordinary plan makes way, and another Operation's does not.
		behind := ws.Status.AwaitingApproval != nil && ws.Status.Run.Operation != nil &&
			ws.Status.Run.Operation.UID != operation.UID && !explain.Decided(ws, ws.Status.CurrentRunID)
		return behind || f.blocked(ws), nil
	})
}
