package runner

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/magos-serverless/magos/internal/runner/cliargs"
	"github.com/magos-serverless/magos/internal/runner/environ"
	"github.com/magos-serverless/magos/internal/runner/steps"
	"github.com/magos-serverless/magos/internal/runner/toolchain"
	"github.com/magos-serverless/magos/internal/step"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
)

// maxLastWords is how much of a failed step's output a status quotes.
const maxLastWords = 1000

func (w *work) stepsAt(when api.StepTime) []int { return runprotocol.StepsAt(w.Run, w.Phase, when) }

func hasPreparingSteps(w *work) bool { return len(w.stepsAt(api.BeforeInit)) > 0 }

// preparesDownload is for source.module, whose download may need what a step provides.
func preparesDownload(w *work) bool { return hasPreparingSteps(w) && w.Workspace().Source.Module != "" }
func preparesSource(w *work) bool   { return hasPreparingSteps(w) && !preparesDownload(w) }

// describeRun is what every step is told.
func describeRun(w *work) environ.Env {
	return environ.Env{
		step.EnvNamespace: w.Run.Namespace, step.EnvProject: w.Workspace().ProjectRef.Name,
		step.EnvWorkspace: w.Run.Spec.Workspace, step.EnvRunID: w.Run.Spec.ID, step.EnvKind: string(w.Run.Spec.Kind),
		step.EnvJob: runprotocol.KindOf(w.Run, w.Phase).Type, step.EnvCommit: w.Run.Status.Commit,
	}
}

// runBesideModule runs a step that has the module's files and the engine's environment.
func runBesideModule(ctx context.Context, w *work, index int, start steps.Start) step.Outcome {
	own := w.Run.Spec.Steps[index]
	start.Defaults = maps.Clone(w.Env)
	maps.DeleteFunc(start.Defaults, func(name, _ string) bool { return strings.HasPrefix(name, step.EnvPrefix) })
	inherited := []string{"HOME"}
	if own.Image == "" {
		inherited = append(inherited, "PATH") // It leads to the git that answers as in a clone.
	}
	for _, variable := range cmp.Or(w.Workspace().Pod, &api.PodOverrides{}).Env {
		if variable.Name != "PATH" {
			inherited = append(inherited, variable.Name)
		}
	}
	for _, name := range slices.AppendSeq(inherited, maps.Keys(w.secrets.Prepared)) {
		if value, isSet := w.Env[name]; isSet && !step.Declares(own.Step, name) {
			start.Overrides[name] = value
		}
	}
	if own.When == api.AfterApply { // The module could write in the folders of the engine's.
		delete(start.Defaults, "PATH")
		delete(start.Overrides, "PATH")
	}
	w.Log.Printf("Running step %s", own.Name)
	return w.links[index].Run(ctx, start, own.Timeout())
}

func logOutput(w *work, output []byte) {
	stream := w.Log.Stream()
	if len(output) > 0 {
		_, _ = stream.Write(append(bytes.TrimRight(output, "\n"), '\n')) // The log takes every write.
	}
	_ = stream.Flush()
}

// stepFailure is nil after a success.
func stepFailure(w *work, name string, outcome step.Outcome) error {
	if outcome.Failure() == "" {
		return nil
	}
	words := strings.TrimSpace(w.Log.Secrets.String(string(outcome.Output)))
	if words != "" {
		words = ":\n" + words[max(0, len(words)-maxLastWords):]
	}
	return fmt.Errorf("step %s %s%s", name, outcome.Failure(), words)
}

func prepareDownload(ctx context.Context, w *work) error {
	if err := os.MkdirAll(w.Scratch("steps"), 0o755); err != nil {
		return err
	}
	return runPreparingSteps(ctx, w, w.Scratch("steps"), ".")
}

// prepareSource counts what the steps read as read by the plan.
func prepareSource(ctx context.Context, w *work) error {
	if err := w.source.RemoveEscapingLinks(); err != nil {
		return err
	}
	defer w.access.Keep()
	return eachPreparingStep(w, func(index int) error {
		return keepingCheckedFiles(w, w.Run.Spec.Steps[index], func() error {
			return w.observe(func() error { return runPreparingStep(ctx, w, index, w.TreePath(), w.source.Dir) })
		})
	})
}

func runPreparingSteps(ctx context.Context, w *work, source, module string) error {
	return eachPreparingStep(w, func(index int) error { return runPreparingStep(ctx, w, index, source, module) })
}

func (w *work) stepsPrograms() string { return w.Scratch("bin") }

func eachPreparingStep(w *work, run func(index int) error) error {
	if err := os.MkdirAll(w.stepsPrograms(), 0o755); err != nil {
		return err
	}
	w.Env["PATH"] = w.stepsPrograms() + string(os.PathListSeparator) + w.Env["PATH"]
	for _, index := range w.stepsAt(api.BeforeInit) {
		if err := run(index); err != nil {
			return err
		}
	}
	return nil
}

func runPreparingStep(ctx context.Context, w *work, index int, source, module string) error {
	name := w.Run.Spec.Steps[index].Name
	start := steps.Start{Source: source, Module: module, Overrides: describeRun(w)}
	start.Overrides[step.EnvPrograms] = w.stepsPrograms()
	outcome := runBesideModule(ctx, w, index, start)
	variables, unreadable := step.ParseVariables(outcome.Variables)
	w.secrets.AddPrepared(variables)
	if unreadable != nil { // Its output may hold values that would have been masked.
		return fmt.Errorf("step %s: %w", name, unreadable)
	}
	logOutput(w, outcome.Output)
	return cmp.Or(stepFailure(w, name, outcome), takeVariables(w, name, variables))
}

// takeVariables lets a Variable Set win, as it does over pod.env.
func takeVariables(w *work, stepName string, variables map[string]string) error {
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		isFromASet := func(set api.Variable) bool { return runprotocol.VariablePrefix+set.Name == name }
		isTheRunners := strings.HasPrefix(name, step.EnvPrefix) || name == "KUBECONFIG" || name == toolchain.EnvDataDir
		switch {
		case isTheRunners:
			return fmt.Errorf("step %s sets %s, which is the runner's own: leave it out", stepName, name)
		case cliargs.IsVariable(name) || strings.HasPrefix(name, runprotocol.EnvLogLevel):
			return fmt.Errorf("step %s sets %s, which is read before any step runs: set it in pod.env", stepName, name)
		case slices.ContainsFunc(w.Run.Spec.Variables, isFromASet):
			w.Log.Printf("Step %s sets %s, but a VariableSet wins", stepName, name)
		default:
			w.Env[name] = variables[name]
		}
	}
	return nil
}

// followApply runs the steps after an apply that has begun, however it ended. The verdict is stored first, so that
// nothing which happens to the pod from here on can take it back.
func followApply(ctx context.Context, w *work, failure error) {
	following := w.stepsAt(api.AfterApply)
	if len(following) == 0 || !w.hasBegunToWrite {
		return
	}
	uninterrupted, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
	defer cancel()
	if err := runprotocol.Report(uninterrupted, w.Client, w.Run, w.Phase, giveVerdict(w.Job, failure)); err != nil {
		w.Log.Printf("The verdict will be reported after the steps: %v", err)
	}
	for _, index := range following {
		start := steps.Start{Source: w.TreePath(), Module: w.preparedDir(), Overrides: describeRun(w)}
		start.Overrides[step.EnvSummary] = w.Run.Status.GetSummary().String()
		if start.Overrides[step.EnvResult] = string(api.ResultApplied); failure != nil {
			start.Overrides[step.EnvResult] = string(api.ResultFailed)
		}
		_ = w.links[index].SendFile(step.OutputsFile, 0o600, bytes.NewReader(plainOutputs(w))) // Memory can be read.
		name, outcome := w.Run.Spec.Steps[index].Name, runBesideModule(ctx, w, index, start)
		logOutput(w, outcome.Output)
		if err := stepFailure(w, name, outcome); err != nil {
			w.Run.Status.FailedSteps = append(w.Run.Status.FailedSteps, name)
			w.Warn("After the apply, %v", err)
		}
	}
}

// preparedDir is the folder of an apply in which its steps start: for Terragrunt, the unit's.
func (w *work) preparedDir() string { return cmp.Or(w.saved.Unit, w.saved.Dir) }

// plainOutputs are the published ones that are not sensitive, as JSON.
func plainOutputs(w *work) []byte {
	values := map[string]json.RawMessage{}
	for _, output := range w.Run.Status.Outputs {
		if !output.Sensitive && w.state != nil {
			values[output.Name] = w.state.Outputs[output.Name].Value
		}
	}
	text, _ := json.Marshal(values) // They came from JSON.
	return text
}
