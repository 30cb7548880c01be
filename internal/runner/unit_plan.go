package runner

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/magos-serverless/magos/internal/runner/cliargs"
	"github.com/magos-serverless/magos/internal/runner/rootmodule"
	"github.com/magos-serverless/magos/internal/runner/terragrunt"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/model/tfconfig"
)

// unitPlan is the plan of a Terragrunt unit, on its way from one of Terragrunt's calls to the next.
type unitPlan struct {
	*runner
	tools   *toolchain
	fetched source
	unit    *terragrunt.Unit
	// work and survey are set by the first call.
	work   *workingCopy
	survey *rootmodule.Survey
}

func (r *runner) planUnit(ctx context.Context, tools *toolchain, fetched source) (err error) {
	order := terragrunt.Order{Dir: path.Clean("./" + fetched.dir), Actions: []string{"plan"}}
	command := []string{"plan", "-out=" + r.path(planFile)}
	switch {
	case r.worksOnState():
		command, order.Actions, order.Settled = stateCommand, nil, r.operation().Type == api.OperationRead
	case r.run.Spec.Kind == api.RunDestroy:
		// With this flag, Terragrunt enforces prevent_destroy.
		command, order.Actions, order.Settled = append(command, "-destroy"), []string{"destroy"}, true
	case !r.run.Spec.OnlyObserves():
		order.Actions = append(order.Actions, "apply")
	}
	if order.Sources, err = r.unitSources(); err != nil {
		return err
	}
	if err := fetched.removeEscapingLinks(r.treePath()); err != nil {
		return err
	}
	p := &unitPlan{runner: r, tools: tools, fetched: fetched}
	if p.unit, err = r.openUnit(ctx, tools, order); err != nil {
		return err
	}
	defer p.unit.Close()
	_, err = p.unit.Run(ctx, func(call terragrunt.Call) error { return p.handle(ctx, call) }, command...)
	if awaiting, ok := errors.AsType[*terragrunt.Awaiting](err); ok {
		r.run.Status.Dependencies = awaiting.Found
	}
	return err
}

func (p *unitPlan) handle(ctx context.Context, call terragrunt.Call) error {
	flags, err := p.adoptCall(call)
	if err != nil {
		return err
	}
	if p.work == nil {
		if err := p.prepare(ctx, call, flags); err != nil {
			return err
		}
	}
	if call.Command == "init" {
		return nil
	}
	if selected := p.work.Selected(); selected != api.DefaultWorkspace && p.work.backend.Type != "cloud" {
		err = p.checkSelection(selected, "a hook")
	}
	variables, unreadable := p.variablesOf(flags)
	if err := cmp.Or(err, unreadable,
		p.checkSelection(os.Getenv("TF_WORKSPACE"), "the unit's TF_WORKSPACE")); err != nil {
		return err
	}
	p.completeSurvey(call, variables)
	if err := cmp.Or(p.fetched.checkGaps(p.survey), p.setVariables(p.work.Module, variables)); err != nil {
		return err
	}
	p.work.manifest.Unit, p.work.manifest.UnitSources = p.unit.Dir, p.unit.Sources
	if err := p.planModule(ctx, p.work, p.fetched); err != nil || flags.Out == "" {
		return err
	}
	plan, err := os.ReadFile(p.path(planFile))
	return cmp.Or(err, os.WriteFile(p.inModule(flags.Out), plan, 0o600))
}

// prepare runs init, so that the unit's hooks find what they expect.
func (p *unitPlan) prepare(ctx context.Context, call terragrunt.Call, flags cliargs.UnitFlags) (err error) {
	if p.work, err = p.openWorkingCopy(ctx, p.tools, call.Dir); err != nil {
		return err
	}
	if p.survey, err = p.work.Survey(); err != nil {
		return err
	}
	if selected := p.work.Selected(); selected != api.DefaultWorkspace {
		err = p.checkSelection(selected, "a hook")
	}
	if err := cmp.Or(err, p.work.ForgetEngineData()); err != nil {
		return err
	}
	p.survey.AddInputs(&p.run.Spec.RunConfig)
	if err := p.configure(p.work); err != nil {
		return err
	}
	// Terragrunt passes the settings of a unit's own backend as flags too, so only the default one is guarded.
	if p.work.backend.Default {
		err = p.flags.CheckBackend(p.work.backend.Settings)
	}
	if err := cmp.Or(err, p.setVariables(p.work.Module, nil)); err != nil {
		return err
	}
	p.work.engine.upgrade = flags.Upgrade
	for _, file := range flags.Files {
		p.unit.ReadsFile(p.inModule(file))
	}
	return p.initialise(ctx, p.work)
}

func (p *unitPlan) inModule(file string) string {
	if filepath.IsAbs(file) {
		return file
	}
	return p.work.Path(file)
}

func (p *unitPlan) variablesOf(flags cliargs.UnitFlags) (sources []rootmodule.VarSource, _ error) {
	for _, flag := range flags.Variables {
		kind, given, _ := strings.Cut(flag, "=")
		if name, value, _ := strings.Cut(given, "="); kind == "var" {
			sources = append(sources, rootmodule.VarSource{Name: name, Text: []byte(value)})
			continue
		}
		text, err := os.ReadFile(p.inModule(given))
		if err != nil {
			return nil, fmt.Errorf("read a var file of the unit's extra_arguments: %w", err)
		}
		p.unit.ReadsFile(p.inModule(given))
		sources = append(sources, rootmodule.VarSource{Name: given, Text: text, IsFile: true})
	}
	return sources, nil
}

// completeSurvey leads from Terragrunt's copy back to the repository, and adds what the unit's configuration read.
func (p *unitPlan) completeSurvey(call terragrunt.Call, variables []rootmodule.VarSource) {
	// An input may be a path, which the module then reads.
	for name, value := range call.Env {
		if strings.HasPrefix(name, runprotocol.VariablePrefix) {
			variables = append(variables, rootmodule.VarSource{Text: []byte(value)})
		}
	}
	for _, variable := range variables {
		if _, err := os.Stat(string(variable.Text)); err == nil && filepath.IsAbs(string(variable.Text)) {
			p.unit.ReadsFile(string(variable.Text))
		} else {
			p.survey.AddText(variable.Text,
				tfconfig.ClimbsOut(variable.Text) || bytes.Contains(variable.Text, []byte(p.unit.Tree)))
		}
	}
	reads := p.unit.Reads()
	p.work.unitText = reads.Text
	p.survey.Trace(call.Package, reads.Packages)
	p.survey.AddPaths(reads.Paths)
	p.survey.AddText(reads.Text, reads.Opaque)
	p.noteUse(p.work, p.survey, p.fetched)
}
