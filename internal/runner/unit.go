package runner

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/magos-serverless/magos/internal/runner/cliargs"
	"github.com/magos-serverless/magos/internal/runner/engine"
	"github.com/magos-serverless/magos/internal/runner/rootmodule"
	"github.com/magos-serverless/magos/internal/runner/savedplan"
	"github.com/magos-serverless/magos/internal/runner/terragrunt"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/model/valueref"
)

// stateCommand has Terragrunt prepare a unit without the hooks of a plan or an apply.
var stateCommand = []string{"state", "pull"}

func (r *runner) openUnit(ctx context.Context, tools *toolchain, order terragrunt.Order) (*terragrunt.Unit, error) {
	spec := r.workspace().Terraform
	program, err := r.locate(ctx, engine.Terragrunt, spec.Terragrunt.Version, runprotocol.EnvTerragruntMirror)
	if err != nil {
		return nil, err
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	// In local mode the runner is a command of the CLI. The last argument is the Job's type.
	order.Runner = append([]string{self}, os.Args[1:len(os.Args)-1]...)
	order.Program, order.Version, order.Engine = program, spec.Terragrunt.Version, tools.program
	order.Tree, order.Scratch, order.Log = r.treePath(), r.path("terragrunt"), r.log.Stream
	order.DataDir = rootmodule.EngineDataDir(r.treePath())
	order.Workspace, order.Known = spec.NamedWorkspace(), r.run.Spec.Dependencies
	return terragrunt.Open(ctx, order)
}

// unitSources gathers the outputs that the pod has been given for each of the unit's dependencies.
func (r *runner) unitSources() (map[string]terragrunt.Source, error) {
	sources := map[string]terragrunt.Source{}
	for _, unit := range r.run.Spec.Dependencies.Units {
		sources[unit] = terragrunt.Source{Foreign: true}
	}
	for _, producer := range r.run.Spec.Producers {
		source := terragrunt.Source{Wait: producer.Wait, Outputs: map[string]json.RawMessage{}}
		for _, resolved := range r.run.Spec.References {
			ref := valueref.Reference{Kind: valueref.KindUnit, Name: producer.Unit, Key: resolved.Secret.Key}
			var err error
			switch {
			case resolved.Reference != ref.String():
			case resolved.Null:
				source.Nulls = append(source.Nulls, ref.Key)
			default:
				if source.Outputs[ref.Key], err = r.lookUp(ref); err != nil {
					return nil, err
				}
			}
		}
		sources[producer.Unit] = source
	}
	return sources, nil
}

// adoptCall gives the engine the variables and flags that Terragrunt would have. Variable Sets still win.
func (r *runner) adoptCall(call terragrunt.Call) (cliargs.UnitFlags, error) {
	for name, value := range call.Env {
		inSet := slices.ContainsFunc(r.run.Spec.Variables, func(variable api.Variable) bool {
			return runprotocol.VariablePrefix+variable.Name == name
		})
		if inSet || cliargs.IsVariable(name) || name == envDataDir || strings.HasPrefix(name, "MAGOS_") {
			continue
		}
		if name == "AWS_SECRET_ACCESS_KEY" || name == "AWS_SESSION_TOKEN" { // Terragrunt has assumed a role.
			r.secrets.Add(value)
		}
		if err := os.Setenv(name, value); err != nil {
			return cliargs.UnitFlags{}, err
		}
	}
	keepsBackend := r.run.Spec.Backend == nil && cmp.Or(r.workspace().Backend, &api.Backend{}).Type == ""
	return r.flags.AddUnit(call.Command, call.Words, call.Env, keepsBackend)
}

// applyUnit has Terragrunt evaluate the unit again for the sake of its hooks and credentials. What is applied, and
// with which files, is still the saved plan's to say.
func (r *runner) applyUnit(ctx context.Context, tools *toolchain, saved *savedplan.Saved) error {
	if err := r.relayGit(); err != nil {
		r.log.Printf("Terragrunt has no credentials for git: %v", err)
	}
	unit, err := r.openUnit(ctx, tools, terragrunt.Order{Dir: saved.Unit, Sources: saved.UnitSources, Settled: true})
	if err != nil {
		return err
	}
	defer unit.Close()
	command := []string{"apply", r.path(planFile)}
	if r.run.Spec.Kind == api.RunDestroy {
		command = []string{"destroy", "-auto-approve"}
	} else if r.worksOnState() {
		command = stateCommand
	}
	// The unit's hooks for an apply may change things too.
	if err := r.confirmMayWrite(ctx); err != nil {
		return err
	}
	var work *workingCopy
	applied, err := unit.Run(ctx, func(call terragrunt.Call) (err error) {
		isInit := call.Command == "init"
		if !isInit {
			call.Command = "apply"
		}
		if _, err := r.adoptCall(call); err != nil {
			return err
		}
		if work == nil {
			// Terragrunt has copied and generated files again, over some that the plan had changed.
			if err := saved.Restore(r.treePath()); err != nil {
				return err
			}
			if work, err = r.reopen(ctx, tools, saved); err != nil {
				return err
			}
		}
		if isInit {
			return nil
		}
		return r.applyModule(ctx, work, saved)
	}, command...)
	if applied && err != nil {
		return fmt.Errorf("the plan was applied, and then came this from %w", err)
	}
	return err
}
