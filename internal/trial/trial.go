// Package trial runs a Project's policies and checks against a plan's JSON on a person's machine.
package trial

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/magos-serverless/magos/internal/local/podrunner"
	"github.com/magos-serverless/magos/internal/runner/environ"
	"github.com/magos-serverless/magos/internal/runner/policy"
	"github.com/magos-serverless/magos/internal/runner/redact"
	"github.com/magos-serverless/magos/internal/step"
	"github.com/magos-serverless/magos/internal/step/report"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/control/judge"
	"github.com/magos-serverless/magos/shared/model/planview"
	"github.com/magos-serverless/magos/shared/operate/explain"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// networkVariables are what a check that may use the network gets of the person's environment, besides PATH.
var networkVariables = []string{
	"HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy", "NO_PROXY", "no_proxy", "SSL_CERT_FILE", "SSL_CERT_DIR",
}

// Trial is one plan before one Project.
type Trial struct {
	// Reader has the policies, and the checks' ConfigMaps and Secrets.
	Reader   kube.Reader
	Project  *api.Project
	PlanJSON []byte
	// Source may be nil. Module is the root module's folder in it.
	Source fs.FS
	Module string
	// Mounts lead from a path in the checks' containers to a file or folder of this machine.
	Mounts map[string]string
	// Env is the person's environment.
	Env environ.Env
}

// Result is what a run with this plan would report.
type Result struct {
	CheckedBy []string      `json:"checkedBy"`
	Findings  []api.Finding `json:"findings,omitempty"`
	Cost      *api.Cost     `json:"cost,omitempty"`
}

// Run gives an error where the trial could not be made. A check that fails has a finding, as in a run.
func (t Trial) Run(ctx context.Context) (Result, error) {
	summary, err := summarise(t.PlanJSON)
	if err != nil {
		return Result{}, err
	}
	plan, err := report.OpenPlan(t.PlanJSON)
	if err != nil {
		return Result{}, err
	}
	rules, run := inputs.RulesOf(t.Project), &api.Run{}
	policies, fault, err := rules.Policies(ctx, t.Reader)
	switch {
	case err != nil:
		return Result{}, err
	case fault != "":
		return Result{}, errors.New(fault)
	case len(policies)+len(rules.Config.Steps) == 0:
		return Result{}, fmt.Errorf("the Project %s selects no policy and has no check, so there is nothing to try",
			t.Project.Name)
	}
	run.Spec.RunConfig, run.Spec.Policies, run.Status.Summary = rules.Config, policies, &summary

	var sensitive redact.Redactor
	sensitive.Add(plan.Sensitive()...)
	for _, finding := range policy.Evaluate(ctx, policies, t.PlanJSON) {
		finding.Message = sensitive.String(finding.Message)
		run.Status.Violations = append(run.Status.Violations, finding)
	}
	for _, check := range run.Spec.Steps {
		verdict, err := t.ask(ctx, check, plan, sensitive.String)
		if err != nil {
			return Result{}, fmt.Errorf("check %s: %w", check.Name, err)
		}
		if run.Status.Violations = append(run.Status.Violations, verdict.Findings...); verdict.Cost != nil {
			run.Status.Costs = append(run.Status.Costs, *verdict.Cost)
		}
	}
	findings := slices.SortedStableFunc(slices.Values(judge.Findings(run)), api.ByGravity)
	return Result{explain.CheckedBy(run), findings, run.Status.Cost()}, ctx.Err()
}

// summarise refuses a state's JSON, which show prints when it is given no plan, and which would pass every rule.
func summarise(planJSON []byte) (api.PlanSummary, error) {
	var parts struct {
		Planned json.RawMessage `json:"planned_values"`
		Changes json.RawMessage `json:"resource_changes"`
	}
	if json.Unmarshal(planJSON, &parts) != nil || len(parts.Planned)+len(parts.Changes) == 0 {
		return api.PlanSummary{}, errors.New("the file is not a plan's JSON: " +
			"run plan -out=FILE, and pass what show -json FILE prints")
	}
	readable, err := planview.Parse(planJSON)
	if err != nil {
		return api.PlanSummary{}, err
	}
	return readable.Summary(), nil
}

// ask gives the check its own copies, in a folder that does not outlast it.
func (t Trial) ask(
	ctx context.Context, check api.RunStep, plan *report.Plan, maskSensitive func(string) string,
) (_ report.Verdict, err error) {
	dir, err := os.MkdirTemp("", "magos-check-")
	if err != nil {
		return report.Verdict{}, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	placed, err := podrunner.PlaceCheck(ctx, t.Reader, t.Project.Namespace, check.Step, filepath.Join(dir, "mounts"),
		t.Mounts)
	if err != nil {
		return report.Verdict{}, err
	}
	var secrets redact.Redactor
	secrets.Add(placed.Secrets...)
	hide := secrets.String
	if check.Allows(api.AllowSensitiveValues) {
		hide = nil
	}
	subject := &report.Subject{PlanJSON: plan.ForCheck(hide), Source: t.Source, Module: t.Module}
	source := filepath.Join(dir, step.SourceDir)
	err = errors.Join(os.Mkdir(source, 0o700), os.WriteFile(filepath.Join(dir, step.PlanFile), subject.PlanJSON, 0o600))
	if err == nil && t.Source != nil {
		err = os.CopyFS(source, t.Source)
	}
	if err != nil {
		return report.Verdict{}, fmt.Errorf("copy the plan and the source: %w", err)
	}
	order := step.Order{Step: check.Step, Dir: dir, Module: t.Module, Env: t.environment(check.Step, placed.Env)}
	order.Step.Command = placed.Command
	mask := func(text string) string { return maskSensitive(secrets.String(text)) }
	return report.Read(check, step.Run(ctx, order), subject, mask), nil
}

func (t Trial) environment(check api.Step, own map[string]string) environ.Env {
	env := environ.Env{"PATH": t.Env["PATH"]}
	for _, name := range networkVariables {
		if t.Env[name] != "" && check.Allows(api.AllowNetwork) {
			env[name] = t.Env[name]
		}
	}
	maps.Copy(env, own)
	maps.Copy(env, environ.Env{
		step.EnvNamespace: t.Project.Namespace, step.EnvProject: t.Project.Name, step.EnvJob: "plan",
		step.EnvKind: string(api.RunReconcile), step.EnvWorkspace: "", step.EnvRunID: "", step.EnvCommit: "",
	})
	return env
}
