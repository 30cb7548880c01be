package runner

import (
	"cmp"
	"context"
	"errors"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/tfconfig"
)

// driver is all that differs between the plain engine and Terragrunt. The stages call it in this order, and run the
// engine themselves under either.
type driver interface {
	// startPlan returns the root module's folder. In an apply, startApply stands in its place.
	startPlan(ctx context.Context) (dir string, _ error)
	startApply(ctx context.Context) error
	// checkModule comes before a plan's survey, and useSurvey after it.
	checkModule() error
	useSurvey() error
	// awaitCommand follows init, and returns once the module is due to be planned, applied or read.
	awaitCommand() error
	// completeModule adds to a plan's module what is known only then.
	completeModule(ctx context.Context) error
	// rootSource is the address from which Terragrunt took the root module, or empty.
	rootSource() string
	// finish is always called, with the stages' failure or nil, and returns the work's.
	finish(ctx context.Context, failure error) error
}

// plainDriver takes the source's folder for the root module.
type plainDriver struct {
	*work
	// isReadingModule is true from the survey of a plan until its init has passed.
	isReadingModule bool
}

func (d *plainDriver) startPlan(context.Context) (string, error) { return d.source.Dir, nil }
func (d *plainDriver) startApply(context.Context) error          { return nil }

func (d *plainDriver) rootSource() string { return "" }

func (d *plainDriver) checkModule() error {
	d.isReadingModule = true
	// A destroy removes what the engine alone once made, and a module address names a module, not a unit.
	if d.Run.Spec.Kind == api.RunDestroy || d.Workspace().Source.Module != "" {
		return nil
	}
	return d.module.RefuseTerragrunt()
}

func (d *plainDriver) useSurvey() error {
	if err := d.source.RemoveEscapingLinks(); err != nil {
		return err
	}
	return d.source.CheckGaps(d.survey)
}

func (d *plainDriver) awaitCommand() error {
	d.isReadingModule = false
	return nil
}

func (d *plainDriver) completeModule(ctx context.Context) error {
	return d.source.WidenIfInDoubt(ctx, d.module, d.access)
}

// finish prefers the engine's own account of a fault in the syntax. The backend is then unknown, so none is opened.
func (d *plainDriver) finish(ctx context.Context, failure error) error {
	if d.isReadingModule && errors.Is(failure, tfconfig.ErrSyntax) {
		return cmp.Or(d.engine.InitWithoutBackend(ctx), failure)
	}
	return failure
}
