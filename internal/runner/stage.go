package runner

import (
	"context"

	"github.com/magos-serverless/magos/internal/runner/accesslog"
	"github.com/magos-serverless/magos/internal/runner/backend"
	"github.com/magos-serverless/magos/internal/runner/cliargs"
	"github.com/magos-serverless/magos/internal/runner/inputs"
	"github.com/magos-serverless/magos/internal/runner/job"
	"github.com/magos-serverless/magos/internal/runner/masking"
	"github.com/magos-serverless/magos/internal/runner/remotestate"
	"github.com/magos-serverless/magos/internal/runner/rootmodule"
	"github.com/magos-serverless/magos/internal/runner/rotations"
	"github.com/magos-serverless/magos/internal/runner/savedplan"
	"github.com/magos-serverless/magos/internal/runner/source"
	"github.com/magos-serverless/magos/internal/runner/stateedit"
	"github.com/magos-serverless/magos/internal/runner/steps"
	"github.com/magos-serverless/magos/internal/runner/toolchain"
	"github.com/magos-serverless/magos/shared/model/planview"
)

// stage is one step of a kind of work. An error ends the work. An interruption does not by itself, since what an
// apply has done must still be recorded.
type stage func(context.Context, *work) error

func inOrder(stages ...stage) stage {
	return func(ctx context.Context, w *work) error {
		for _, next := range stages {
			if err := next(ctx, w); err != nil {
				return err
			}
		}
		return nil
	}
}

// when asks its condition once the stages before it have run.
func when(condition func(*work) bool, stages ...stage) stage {
	return func(ctx context.Context, w *work) error {
		if !condition(w) {
			return nil
		}
		return inOrder(stages...)(ctx, w)
	}
}

// work is what each stage leaves for those that follow.
type work struct {
	*job.Job
	driver    driver
	secrets   *masking.Secrets
	rotations *rotations.Tracker
	variables *inputs.Variables
	access    *accesslog.Log
	links     steps.Links

	// These come from the stages that prepare the module. A plan has source and survey, and an apply has saved.
	flags   cliargs.Flags
	tools   *toolchain.Toolchain
	source  *source.Source
	survey  *rootmodule.Survey
	saved   *savedplan.Saved
	module  *rootmodule.Module
	engine  *toolchain.Engine
	backend *backend.Session
	state   *backend.State
	// unitText is a Terragrunt unit's configuration.
	unitText []byte

	// These describe the plan, or the edit that stands for one. All that judges a plan reads them. They are unmasked
	// until summarisePlan masks readable.
	planJSON []byte
	readable *planview.Plan
	changes  planChanges
	edit     *stateedit.Edit
	// hasUnlistedChanges is true when the plan may do something that readable does not list.
	hasUnlistedChanges bool
	// stateReads are those of the first plan. isOverlaid is true once a preview has laid planned outputs over them.
	stateReads        []remotestate.Read
	sensitiveInStates []string
	isOverlaid        bool

	// manifest gathers what the apply must know, and planLimit is how large the saved plan may be.
	manifest  savedplan.Manifest
	planLimit int
	// hasBegunToWrite is true once an apply or an edit may have changed something, and hasWritten once all.
	hasBegunToWrite, hasWritten bool
	// heldOutputs are the last words of an apply.
	heldOutputs *toolchain.Held
}

func newWork(j *job.Job, links steps.Links) *work {
	w := &work{Job: j, links: links, secrets: &masking.Secrets{Job: j}, rotations: &rotations.Tracker{Job: j}}
	w.secrets.Add(links.Secrets()...)
	w.variables = &inputs.Variables{Job: j, Rotations: w.rotations}
	w.access = accesslog.New(j.TreePath())
	w.driver = &plainDriver{work: w}
	if j.Workspace().Terraform.Terragrunt != nil {
		w.driver = &unitDriver{work: w}
	}
	return w
}

func (w *work) planFile() string { return w.Scratch("plan") }
