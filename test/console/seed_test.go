package console_test

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/planview"
)

// Changes as an engine's JSON plan gives them.
const (
	smallPlan = `{"address": "aws_instance.web", "mode": "managed", "change": {"actions": ["update"],
		"before": {"instance_type": "t3.small", "tags": {}}, "after": {"instance_type": "t3.medium",
			"tags": {"team": "payments"}}}}`
	riskyPlan = smallPlan + `,
	{"address": "aws_db_instance.orders", "mode": "managed", "action_reason": "replace_because_cannot_update",
		"change": {"actions": ["delete", "create"],
		"before": {"storage_encrypted": false, "password": "a", "endpoint": "orders.internal:5432"},
			"after": {"storage_encrypted": true, "password": "b"},
		"after_unknown": {"endpoint": true}, "before_sensitive": {"password": true},
			"after_sensitive": {"password": true}, "replace_paths": [["storage_encrypted"]]}},
	{"address": "aws_kms_key.orders", "mode": "managed", "change": {"actions": ["create"],
		"after": {"enable_key_rotation": true}, "after_unknown": {"arn": true}}}`

	seededCommit = "4be1c07d52aa9f0e4be1c07d52aa9f0e4be1c07d"
	seededLog    = "magos: planning with OpenTofu\nInitializing the backend...\n\n  ~ resource \"aws_instance\" " +
		"\"web\" {\n      + team = \"payments\"\n    }\n"
)

// seeded makes another namespace, which the functions leave alone.
func (f *fixture) seeded(name string) *fixture {
	other := *f.H
	other.Namespace = cmp.Or(name, "s-"+strings.ToLower(rand.Text()[:10]))
	require.NoError(f.t, f.Client.Create(f.t.Context(), &corev1.Namespace{
		ObjectMeta: metav1.ObjectMeta{Name: other.Namespace, Labels: map[string]string{seededLabel: "true"}},
	}))
	return &fixture{&other, f.t}
}

// sample is a Workspace with the status that the functions would have given it.
type sample struct {
	name, project, step string
	// uses names a Workspace whose output it takes, and variantOf its claim's parent.
	uses, variantOf string
	reason, message string
	changes         string
	// drift is as changes are, and printed is the engine's text.
	drift, printed string
	violations     []api.Finding
	// runs counts the Runs to write. Most of a large fleet needs none.
	runs int64
}

func waitingPlan(name, changes string) sample {
	return sample{name: name, reason: api.ReasonPlanSucceeded, changes: changes, runs: 1}
}

func (s sample) workspace(namespace string) *api.Workspace {
	ws := &api.Workspace{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: s.name, Labels: map[string]string{}},
		Spec: api.WorkspaceSpec{
			ProjectRef: api.NameRef{Name: cmp.Or(s.project, "shop")}, Suspend: s.reason == api.ReasonSuspended,
			Source: api.Source{
				RepoURL: "https://git.example.com/acme/infra.git", TargetRevision: "main", Path: "stacks/" + s.name,
			},
			Terraform: api.Terraform{Engine: api.EngineOpenTofu, Version: "1.11.5"},
		},
	}
	if s.step != "" {
		ws.Labels["step"], ws.Labels[api.LabelInRollout] = s.step, "true"
	}
	if s.changes != "" {
		ws.Labels[api.LabelAwaitingApproval] = "true"
	}
	if s.variantOf != "" {
		ws.Annotations = map[string]string{api.AnnotationVariantOf: s.variantOf}
	}
	if s.uses != "" {
		values := map[string]string{"region": "eu-west-1"}
		for _, producer := range strings.Fields(s.uses) {
			values[strings.ReplaceAll(producer, "-", "_")+"_id"] = "${{ tfworkspace:" + producer + ":outputs.id }}"
		}
		raw, _ := json.Marshal(values)
		ws.Spec.Values = &runtime.RawExtension{Raw: raw}
	}
	return ws
}

func (s sample) status(ws *api.Workspace, plan *planview.Plan) {
	now, status, number := metav1.NewTime(time.Now().Add(-4*time.Minute)), &ws.Status, max(s.runs, 1)
	reason, message := cmp.Or(s.reason, api.ReasonApplySucceeded),
		cmp.Or(s.message, "Applied commit 4be1c07d52aa: 1 to update.")
	status.ObservedGeneration, status.CurrentRunID, status.CurrentRunTrigger = ws.Generation,
		names.RunID(ws.UID, number), api.TriggerRevision
	status.LastReconcileTime, status.State, status.PolicyViolations = &now, &api.StateInfo{Resources: 14}, s.violations
	status.Run = &api.RunProgress{
		Number: number, Stage: api.StageEnded, Commit: seededCommit,
		Outcome: &api.Outcome{Result: api.ResultApplied, Reason: reason, Message: message},
	}
	switch reason {
	case api.ReasonPlanSucceeded:
		status.Run.Stage, status.Run.Outcome = api.StagePlanned, nil
		status.AwaitingApproval = &api.AwaitingApproval{RunID: status.CurrentRunID, Summary: plan.Summary(), Since: now}
		status.MarkWaiting(api.PhasePlanned, reason, "The plan has "+plan.Summary().String()+".")
	case api.ReasonPlanStarted:
		status.Run.Stage, status.Run.Outcome = api.StagePlanning, nil
		status.MarkWaiting(api.PhasePlanning, reason,
			"Run "+status.CurrentRunID+" is planning the changes (trigger: revision).")
	case api.ReasonPlanFailed:
		status.Run.Outcome.Result = api.ResultFailed
		status.MarkFailed(api.PhaseFailed, reason, message)
	case api.ReasonAwaitingRollout, api.ReasonAwaitingDependency:
		status.Run.Outcome.Reason = api.ReasonApplySucceeded
		status.MarkWaiting(api.PhasePending, reason, message)
	default:
		status.MarkReady(api.PhaseApplied, reason, message)
	}
}

func (f *fixture) seed(s sample) *api.Workspace {
	ws, err := f.trySeed(f.t.Context(), s)
	require.NoError(f.t, err)
	return ws
}

func (f *fixture) trySeed(ctx context.Context, s sample) (*api.Workspace, error) {
	plan, err := planview.ParseShown(fmt.Appendf(nil,
		`{"format_version": "1.2", "resource_changes": [%s], "resource_drift": [%s]}`,
		cmp.Or(s.changes, smallPlan), s.drift), s.printed)
	if err != nil {
		return nil, err
	}
	ws := s.workspace(f.Namespace)
	if err := f.Client.Create(ctx, ws); err != nil {
		return nil, err
	}
	s.status(ws, plan)
	for number := range s.runs {
		if err := f.seedRun(ctx, ws, number+1, plan); err != nil {
			return nil, err
		}
	}
	return ws, f.Client.UpdateStatus(ctx, ws)
}

func (f *fixture) seedRun(ctx context.Context, ws *api.Workspace, number int64, plan *planview.Plan) (err error) {
	id := names.RunID(ws.UID, number)
	run := &api.Run{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: ws.Namespace, Name: names.Run(ws.Name, id), Labels: names.RunLabels(ws.Name, id),
		},
		Spec: api.RunSpec{
			Workspace: ws.Name, OwnerUID: ws.UID, ID: id, Number: number, Policy: api.PolicyFullControl,
			Kind: api.RunReconcile, RunConfig: api.RunConfig{WorkspaceSpec: ws.Spec},
			Trigger: []api.Trigger{
				api.TriggerRevision, api.TriggerScheduled, api.TriggerVariables, api.TriggerManual,
			}[(ws.Status.Run.Number-number)%4],
		},
	}
	if run.Spec.Trigger == api.TriggerVariables {
		run.Spec.Apply = &api.ApplyOrder{Approval: &api.Approval{Time: metav1.Now(), Approver: "on-call"}}
	}
	if err := f.Client.Create(ctx, run); err != nil {
		return err
	}
	report := &api.Report{
		Pod: "gone", Verdict: api.VerdictSucceeded, StartTime: new(metav1.NewTime(time.Now().Add(-12 * time.Second))),
		EndTime: new(metav1.Now()),
	}
	run.Status = api.RunStatus{Plan: report, Commit: ws.Status.Run.Commit, Summary: new(plan.Summary()),
		Subject: "Encrypt the orders database", Author: "platform-team"}
	log := seededLog
	switch latest := id == ws.Status.CurrentRunID; {
	case latest && ws.Status.Reason == api.ReasonPlanFailed:
		report.Verdict, run.Status.Summary, log = api.VerdictFailed, nil, log+ws.Status.Run.Outcome.Message+"\n"
	case latest && ws.Status.Run.Open():
		run.Status.Violations = ws.Status.PolicyViolations
	case run.Spec.Trigger == api.TriggerScheduled:
		run.Status.Result, run.Status.Summary = api.ResultNoChanges, &api.PlanSummary{}
	default:
		run.Status.Apply, run.Status.Outcome = report, api.Outcome{
			Result: api.ResultApplied, Message: "Applied commit 4be1c07d52aa: 1 to update.",
		}
	}
	if report.Log, err = artifact.Put(ctx, f.Client, run, artifact.PlanLog, []byte(log)); err != nil {
		return err
	}
	if run.Status.Summary != nil && run.Status.Summary.HasChanges {
		readable, _ := json.Marshal(plan)
		if run.Status.ReadablePlan, err = artifact.Put(ctx, f.Client, run, artifact.ReadablePlan,
			readable); err != nil {
			return err
		}
	}
	return f.Client.UpdateStatus(ctx, run)
}

// restate edits a seeded Workspace's status.
func (f *fixture) restate(name string, edit func(*api.WorkspaceStatus)) {
	ws := f.workspace(name)
	edit(&ws.Status)
	require.NoError(f.t, f.Client.UpdateStatus(f.t.Context(), ws))
}
