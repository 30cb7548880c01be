package runner

import (
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"strings"

	"github.com/hashicorp/go-version"
	"github.com/zclconf/go-cty/cty"

	"github.com/magos-serverless/magos/internal/runner/cliargs"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// abilities say where an engine takes variables, apart from a plan. It refuses -var-file anywhere else.
type abilities struct {
	// loadsWithVariables is for modules' addresses, and opensStateWithVariables for backends and encryption.
	loadsWithVariables, opensStateWithVariables bool
	// appliesWithVariables is for ephemeral ones. Such an engine compares the rest with the saved plan's.
	appliesWithVariables bool
	importsByVariables   bool
}

func abilitiesOf(engine api.Engine, release string) abilities {
	parsed, err := version.NewVersion(release)
	since := func(first string) bool {
		return err == nil && parsed.Core().GreaterThanOrEqual(version.Must(version.NewVersion(first)))
	}
	if engine == api.EngineOpenTofu {
		return abilities{
			loadsWithVariables: since("1.8"), opensStateWithVariables: since("1.8"),
			appliesWithVariables: since("1.10"), importsByVariables: since("1.7"),
		}
	}
	return abilities{
		loadsWithVariables: since("1.15"), appliesWithVariables: since("1.10"), importsByVariables: since("1.7"),
	}
}

// refusesVarFiles is what an engine says, before it does anything, if it takes no -var-file with a saved plan.
const refusesVarFiles = "Can't set variables when applying a saved plan"

// applyPlan applies the plan file with its variables, in whichever way the engine takes them.
func (r *runner) applyPlan(ctx context.Context, work *workingCopy, outputs *heldOutput) error {
	if work.engine.abilities.appliesWithVariables {
		files, err := work.VarFiles()
		if err == nil {
			err = work.engine.apply(ctx, r.path(planFile), files, outputs)
		}
		if failure, ok := errors.AsType[*engineError](err); !ok ||
			!strings.HasPrefix(failure.Error(), "Error: "+refusesVarFiles) {
			return err
		}
		r.log.Printf("Applying without var files, since the plan holds their values")
	}
	if err := r.passKeys(work); err != nil {
		return err
	}
	return work.engine.apply(ctx, r.path(planFile), nil, outputs)
}

// passKeys gives an apply without var files what it may need to decrypt its plan and its state.
func (r *runner) passKeys(work *workingCopy) error {
	if encryption, err := r.encryptionInputs(work.Module); encryption == "" {
		return err
	}
	values, err := work.Strings()
	declared, declarationsErr := work.Declarations()
	maps.DeleteFunc(values, func(name, _ string) bool {
		kind := declared.Variables[name].Type
		return kind != cty.NilType && !kind.IsPrimitiveType() // TF_VAR_ would be parsed.
	})
	return cmp.Or(err, declarationsErr, passVariables(values))
}

// withVariables is for a command that loads the configuration, and for which terraform-exec has no -var-file.
func (d *driver) withVariables(command func() error) error {
	if !d.abilities.loadsWithVariables {
		return command()
	}
	files, err := d.varFiles()
	if err != nil {
		return err
	}
	return cliargs.WithVarFiles(files, command)
}

// withVariablesForState is the same for a command that only opens the backend.
func (d *driver) withVariablesForState(command func() error) error {
	if !d.abilities.opensStateWithVariables {
		return command()
	}
	return d.withVariables(command)
}

func (d *driver) runWithVariables(data io.Writer, command func() error) error {
	return d.run(data, func() error { return d.withVariables(command) })
}
