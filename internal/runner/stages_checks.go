package runner

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/magos-serverless/magos/internal/runner/redact"
	"github.com/magos-serverless/magos/internal/runner/steps"
	"github.com/magos-serverless/magos/internal/step"
	"github.com/magos-serverless/magos/internal/step/report"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

func hasChecks(w *work) bool { return len(w.stepsAt(api.AfterPlan)) > 0 }

// checksEmptyPlan is false for a drift check, unless it is to see whether a check still blocks.
func checksEmptyPlan(w *work) bool {
	return hasChecks(w) && (w.Run.Spec.Trigger != api.TriggerScheduled || w.Run.Spec.ChecksEmptyPlan)
}

// copySourceToChecks comes before any step or module has run, so that none can hide a file from a check, or leave a
// secret in one.
func copySourceToChecks(_ context.Context, w *work) error {
	err := w.source.RemoveEscapingLinks()
	for _, index := range w.stepsAt(api.AfterPlan) {
		if err == nil {
			err = w.links[index].SendSource(os.DirFS(w.TreePath()))
		}
		for _, file := range w.Workspace().Files {
			// One that would be outside the source fails the run later.
			if name := path.Join(".", w.source.Dir, file.Destination); err == nil && filepath.IsLocal(name) {
				err = w.links[index].SendFile(path.Join(step.SourceDir, name), 0o644,
					strings.NewReader(file.Content+string(file.BinaryContent)))
			}
		}
	}
	if err != nil {
		return fmt.Errorf("copy the source for the checks: %w", err)
	}
	return nil
}

// keepingCheckedFiles runs a step, and fails if it is the Workspace's own and makes the configuration differ from the
// copy that a Project's check has. The check cannot be given the new files, since a step may have decrypted them. A
// destroy is let through, since it has the steps of the last apply, which nobody can edit.
func keepingCheckedFiles(w *work, preparing api.RunStep, run func() error) error {
	at := slices.IndexFunc(w.Run.Spec.Steps,
		func(check api.RunStep) bool { return check.IsProjectsCheck() && check.CanHold() })
	if at < 0 || !hasChecks(w) || preparing.Project != "" || w.Run.Spec.Kind == api.RunDestroy {
		return run()
	}
	tree, withTerragrunt := os.DirFS(w.TreePath()), w.Workspace().Terraform.Terragrunt != nil
	before, err := steps.ReadConfiguration(tree, withTerragrunt)
	if err == nil {
		err = run()
	}
	if err != nil {
		return err
	}
	after, err := steps.ReadConfiguration(tree, withTerragrunt)
	if file, check := before.FirstDifference(after), w.Run.Spec.Steps[at]; err == nil && file != "" {
		return fmt.Errorf("step %s added, changed or removed %s, which check %s of Project %s would not see: "+
			"commit that file, put it in the Workspace's files, or have the Project run the step",
			preparing.Name, file, check.Name, check.Project)
	}
	return err
}

// checkRun is one check of one plan.
type checkRun struct {
	api.RunStep
	planJSON []byte
	outcome  step.Outcome
	took     time.Duration
}

// runChecks runs them side by side, and leaves it to the functions to decide what follows from a finding.
func runChecks(ctx context.Context, w *work) error {
	status := &w.Run.Status
	if status.ChecksSkipped = hasChecks(w) && !hasChanges(w) && !checksEmptyPlan(w); status.ChecksSkipped {
		return nil
	}
	if hasChecks(w) {
		if err := askChecks(ctx, w); err != nil {
			return err
		}
	}
	if status.FindingKeys = report.Keys(status.Violations); w.Run.Spec.IsForPullRequest() {
		report.MarkExisting(status.Violations, w.Run.Spec.Preview.FindingKeys)
	}
	status.Violations = report.Listed(status.Violations)
	return nil
}

func askChecks(ctx context.Context, w *work) error {
	plan, err := report.OpenPlan(w.planJSON)
	if err != nil {
		return err
	}
	masked := sync.OnceValue(func() []byte { return plan.ForCheck(w.Log.Secrets.String) })
	whole := sync.OnceValue(func() []byte { return plan.ForCheck(nil) })
	var checks []*checkRun
	var running sync.WaitGroup
	for _, index := range w.stepsAt(api.AfterPlan) {
		check, link, began := &checkRun{RunStep: w.Run.Spec.Steps[index]}, w.links[index], time.Now()
		checks = append(checks, check)
		w.Log.Printf("Running check %s", check.Name)
		running.Go(func() {
			if check.Allows(api.AllowSensitiveValues) {
				check.planJSON = whole()
			} else {
				check.planJSON = masked()
			}
			_ = link.SendFile(step.PlanFile, 0o600, bytes.NewReader(check.planJSON)) // Memory can be read.
			check.outcome = link.Run(ctx, steps.Start{Module: w.source.Dir, Overrides: describeRun(w)}, check.Timeout())
			check.took = time.Since(began)
		})
	}
	if running.Wait(); ctx.Err() != nil {
		return ctx.Err() // An interrupted check says nothing of the plan.
	}
	tree, err := os.OpenRoot(w.TreePath())
	if err != nil {
		return err
	}
	var sensitive redact.Redactor
	if slices.ContainsFunc(checks, func(check *checkRun) bool { return check.Allows(api.AllowSensitiveValues) }) {
		sensitive.Add(plan.Sensitive()...)
	}
	mask := func(text string) string { return w.Log.Doubtful.String(sensitive.String(w.Log.Secrets.String(text))) }
	for _, check := range checks {
		subject := &report.Subject{PlanJSON: check.planJSON, Source: tree.FS(), Module: w.source.Dir}
		verdict := report.Read(check.RunStep, check.outcome, subject, mask)
		logOutput(w, []byte(mask(string(check.outcome.Output))))
		recordVerdict(w, check, verdict)
	}
	return tree.Close()
}

func recordVerdict(w *work, check *checkRun, verdict report.Verdict) {
	status := &w.Run.Status
	w.Log.Printf("Check %s took %s. Findings: %d", check.Name, check.took.Round(time.Millisecond),
		len(verdict.Findings))
	for _, finding := range verdict.Findings {
		w.Log.Printf("%s", finding)
	}
	if status.Violations = append(status.Violations, verdict.Findings...); verdict.Cost != nil {
		w.Log.Printf("Cost: %s", verdict.Cost)
		status.Costs = append(status.Costs, *verdict.Cost)
	}
}
