package runner

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/magos-serverless/magos/internal/runner/cliargs"
	"github.com/magos-serverless/magos/internal/runner/engine"
	"github.com/magos-serverless/magos/internal/runner/job"
	"github.com/magos-serverless/magos/internal/runner/rootmodule"
	"github.com/magos-serverless/magos/internal/runner/terragrunt"
	"github.com/magos-serverless/magos/internal/runner/toolchain"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/model/tfconfig"
	"github.com/magos-serverless/magos/shared/model/valueref"
)

func (d *unitDriver) openUnit(ctx context.Context, order terragrunt.Order) error {
	spec := d.Workspace().Terraform
	program, err := d.tools.Locate(ctx, engine.Terragrunt, spec.Terragrunt.Version, runprotocol.EnvTerragruntMirror)
	if err != nil {
		return err
	}
	if order.Runner, err = job.OwnCommand(); err != nil {
		return err
	}
	order.Program, order.Version, order.Engine = program, spec.Terragrunt.Version, d.tools.Program
	order.Tree, order.Scratch, order.Log = d.TreePath(), d.Scratch("terragrunt"), d.Log.Stream
	order.DataDir, order.Env = rootmodule.EngineDataDir(d.TreePath()), d.Env
	order.Workspace, order.Known = spec.NamedWorkspace(), d.Run.Spec.Dependencies
	d.unit, err = terragrunt.Open(ctx, order)
	return err
}

// unitSources gathers the outputs that the pod has been given for each of the unit's dependencies.
func (d *unitDriver) unitSources() (map[string]terragrunt.Source, error) {
	sources := map[string]terragrunt.Source{}
	for _, unit := range d.Run.Spec.Dependencies.Units {
		sources[unit] = terragrunt.Source{Foreign: true}
	}
	for _, producer := range d.Run.Spec.Producers {
		given := terragrunt.Source{
			Wait: producer.Wait, Outputs: map[string]json.RawMessage{}, Shapes: map[string]string{},
		}
		for _, resolved := range d.Run.Spec.References {
			ref := valueref.Reference{Kind: valueref.KindUnit, Name: producer.Unit, Key: resolved.Secret.Key}
			var err error
			switch {
			case resolved.Reference != ref.String():
			case resolved.Null:
				given.Nulls = append(given.Nulls, ref.Key)
			default:
				if given.Outputs[ref.Key], err = d.variables.LookUp(ref); err != nil {
					return nil, err
				}
				given.Shapes[ref.Key] = d.variables.ShapeOf(ref)
			}
		}
		sources[producer.Unit] = given
	}
	return sources, nil
}

// adoptCall gives the engine the variables and flags that Terragrunt would have. Variable Sets still win.
func (d *unitDriver) adoptCall(call terragrunt.Call, err error) error {
	if err != nil {
		return err
	}
	// A destroy or a read of the state keeps what init was given, since a unit may name only plan and apply besides.
	if call.Command == "plan" || call.Command == "apply" {
		d.dropCallVariables()
	}
	d.shadowed = maps.Clone(d.Env)
	for name, value := range call.Env {
		inSet := slices.ContainsFunc(d.Run.Spec.Variables, func(variable api.Variable) bool {
			return runprotocol.VariablePrefix+variable.Name == name
		})
		isTheRunners := cliargs.IsVariable(name) || name == toolchain.EnvDataDir || strings.HasPrefix(name, "MAGOS_")
		if inSet || isTheRunners {
			continue
		}
		if name == "AWS_SECRET_ACCESS_KEY" || name == "AWS_SESSION_TOKEN" { // Terragrunt has assumed a role.
			d.Log.Secrets.Add(value)
		}
		d.Env[name] = value
	}
	if d.call = call; d.Phase == runprotocol.Apply && !call.IsInit() {
		call.Command = "apply" // That is what the engine runs for a destroy too.
	}
	keepsBackend := d.Run.Spec.Backend == nil && cmp.Or(d.Workspace().Backend, &api.Backend{}).Type == ""
	d.unitFlags, err = d.flags.AddUnit(call.Command, call.Words, call.Env, keepsBackend)
	return err
}

// dropCallVariables takes back those of the last call, which extra_arguments may have meant for that command alone.
func (d *unitDriver) dropCallVariables() {
	for name, value := range d.call.Env {
		switch own, isOwn := d.shadowed[name]; {
		case d.Env[name] != value:
		case isOwn:
			d.Env[name] = own
		default:
			delete(d.Env, name)
		}
	}
}

func (d *unitDriver) inModule(file string) string {
	if filepath.IsAbs(file) {
		return file
	}
	return d.module.Path(file)
}

func (d *unitDriver) variablesOf(flags cliargs.UnitFlags) (sources []rootmodule.VarSource, _ error) {
	for _, flag := range flags.Variables {
		option, given, _ := strings.Cut(flag, "=")
		if name, value, _ := strings.Cut(given, "="); option == "var" {
			sources = append(sources, rootmodule.VarSource{Name: name, Text: []byte(value)})
			continue
		}
		text, err := os.ReadFile(d.inModule(given))
		if err != nil {
			return nil, fmt.Errorf("read a var file of the unit's extra_arguments: %w", err)
		}
		d.unit.ReadsFile(d.inModule(given))
		sources = append(sources, rootmodule.VarSource{Name: given, Text: text, IsFile: true})
	}
	return sources, nil
}

// completeSurvey leads from Terragrunt's copy back to the repository, and adds what the unit's configuration read.
func (d *unitDriver) completeSurvey(call terragrunt.Call, variables []rootmodule.VarSource) {
	// An input may be a path, which the module then reads.
	for name, value := range call.Env {
		if strings.HasPrefix(name, runprotocol.VariablePrefix) {
			variables = append(variables, rootmodule.VarSource{Text: []byte(value)})
		}
	}
	for _, variable := range variables {
		if _, err := os.Stat(string(variable.Text)); err == nil && filepath.IsAbs(string(variable.Text)) {
			d.unit.ReadsFile(string(variable.Text))
		} else {
			d.survey.AddText(variable.Text,
				tfconfig.ClimbsOut(variable.Text) || bytes.Contains(variable.Text, []byte(d.unit.Tree)))
		}
	}
	reads := d.unit.Reads()
	d.unitText = reads.Text
	d.survey.Trace(call.Package, reads.Packages, d.unit.Dir)
	d.survey.AddPaths(reads.Paths)
	d.survey.AddText(reads.Text, reads.Opaque || len(reads.HookedCommands) > 0)
}
