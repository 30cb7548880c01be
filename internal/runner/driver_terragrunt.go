package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"

	"github.com/magos-serverless/magos/internal/runner/cliargs"
	"github.com/magos-serverless/magos/internal/runner/source"
	"github.com/magos-serverless/magos/internal/runner/terragrunt"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
)

// stateCommand has Terragrunt prepare a unit without the hooks of a plan or an apply.
var stateCommand = []string{"state", "pull"}

// unitDriver has Terragrunt evaluate a unit and run its hooks. Terragrunt waits in each of its calls of the engine
// while the stages do what it called for.
type unitDriver struct {
	*work
	unit *terragrunt.Unit
	// call is the one in which Terragrunt waits, and unitFlags are those of its flags that the runner carries out.
	call      terragrunt.Call
	unitFlags cliargs.UnitFlags
	// shadowed is the environment from before the call's variables were added.
	shadowed map[string]string
}

func (d *unitDriver) startPlan(ctx context.Context) (dir string, err error) {
	order := terragrunt.Order{Dir: path.Clean("./" + d.source.Dir), Actions: []string{"plan"}}
	command := []string{"plan", "-out=" + d.planFile()}
	switch {
	case d.WorksOnState():
		command, order.Actions, order.Settled = stateCommand, nil, !editsState(d.Job)
	case d.Run.Spec.Kind == api.RunDestroy:
		// With this flag, Terragrunt enforces prevent_destroy.
		command, order.Actions, order.Settled = append(command, "-destroy"), []string{"destroy"}, true
	case !d.Run.Spec.OnlyObserves():
		order.Actions = append(order.Actions, "apply")
	}
	if order.Sources, err = d.unitSources(); err != nil {
		return "", err
	}
	if err := d.source.RemoveEscapingLinks(); err != nil {
		return "", err
	}
	err = d.observe(func() error {
		if err := d.openUnit(ctx, order); err != nil {
			return err
		}
		return d.adoptCall(d.unit.Start(ctx, command...))
	})
	// Terragrunt has opened every file of the module's package to copy it, and has reported what else it read.
	if err == nil && d.unit.ReportedAllReadsBefore(d.call) {
		d.access.Forget()
	}
	return d.call.Dir, err
}

// startApply has Terragrunt evaluate the unit again for the sake of its hooks and credentials. What is applied, and
// with which files, is still the saved plan's to say.
func (d *unitDriver) startApply(ctx context.Context) error {
	if err := source.RelayGit(d.Job); err != nil {
		d.Log.Printf("Terragrunt has no credentials for git: %v", err)
	}
	err := d.openUnit(ctx, terragrunt.Order{
		Dir: d.saved.Unit, ResolvesLinks: !d.saved.UnitKeepsLinks, Sources: d.saved.UnitSources, Settled: true,
	})
	if err != nil {
		return err
	}
	command := []string{"apply", d.planFile()}
	if d.Run.Spec.Kind == api.RunDestroy {
		command = []string{"destroy", "-auto-approve"}
	} else if d.WorksOnState() {
		command = stateCommand
	}
	// The unit's hooks for an apply may change things too.
	if err := d.ConfirmMayWrite(ctx); err != nil {
		return err
	}
	if err := d.adoptCall(d.unit.Start(ctx, command...)); err != nil {
		return err
	}
	// Terragrunt has copied and generated files again, over some that the plan had changed.
	return d.saved.Restore(d.TreePath())
}

func (d *unitDriver) checkModule() error {
	if selected := d.module.Selected(); selected != api.DefaultWorkspace {
		return checkSelection(d.Job, selected, "a hook")
	}
	return nil
}

// useSurvey notes only what init needs, since the unit's variables come with its command.
func (d *unitDriver) useSurvey() error {
	d.engine.Upgrade = d.unitFlags.Upgrade
	for _, file := range d.unitFlags.Files {
		d.unit.ReadsFile(d.inModule(file))
	}
	return nil
}

// awaitCommand has nothing to wait for when Terragrunt left init out.
func (d *unitDriver) awaitCommand() error {
	if !d.call.IsInit() {
		return nil
	}
	return d.adoptCall(d.unit.Next())
}

func (d *unitDriver) completeModule(context.Context) (err error) {
	if d.backend.Config.Type != "cloud" { // There, init selects the workspace that the block names.
		err = d.checkModule()
	}
	variables, unreadable := d.variablesOf(d.unitFlags)
	err = cmp.Or(err, unreadable, checkSelection(d.Job, d.Env["TF_WORKSPACE"], "the unit's TF_WORKSPACE"),
		d.backend.NameWorkspaceAgain())
	if err != nil {
		return err
	}
	d.completeSurvey(d.call, variables)
	d.manifest.Unit, d.manifest.UnitSources, d.manifest.UnitKeepsLinks = d.unit.Dir, d.unit.Sources, true
	return cmp.Or(d.source.CheckGaps(d.survey), d.variables.Set(d.module, variables))
}

func (d *unitDriver) rootSource() string { return d.unit.ModuleSource() }

// finish lets Terragrunt run the hooks that follow its command.
func (d *unitDriver) finish(_ context.Context, failure error) error {
	if d.unit == nil {
		return failure
	}
	defer d.unit.Close()
	if hooksExpectPlan := d.Phase == runprotocol.Plan && d.unitFlags.Out != ""; hooksExpectPlan && failure == nil {
		planned, err := os.ReadFile(d.planFile())
		failure = cmp.Or(err, os.WriteFile(d.inModule(d.unitFlags.Out), planned, 0o600))
	}
	err := d.unit.Finish(failure)
	if awaiting, ok := errors.AsType[*terragrunt.Awaiting](err); ok && d.Phase == runprotocol.Plan {
		d.Run.Status.Dependencies = awaiting.Found
	}
	if wasApplied := d.Phase == runprotocol.Apply && failure == nil; wasApplied && err != nil {
		return fmt.Errorf("the plan was applied, and then came this from %w", err)
	}
	return err
}
