package runner

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/hashicorp/terraform-exec/tfexec"

	"github.com/magos-serverless/magos/internal/runner/rootmodule"
	"github.com/magos-serverless/magos/internal/runner/savedplan"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/shared/model/planview"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/model/tfconfig"
)

const (
	planFile   = "plan"
	envDataDir = "TF_DATA_DIR"
)

// workingCopy is a root module that is ready for the engine.
type workingCopy struct {
	*rootmodule.Module
	engine  *driver
	backend rootmodule.Backend
	// place says where the state is, once init has run.
	place api.StateInfo
	// isNew is true while the named workspace does not exist, or a preview must not open the backend.
	isNew bool
	// manifest gathers what the apply must know, and planLimit is how large the saved plan may be.
	manifest    savedplan.Manifest
	planLimit   int
	isEncrypted bool
	// changes are the plan's, unmasked.
	changes planChanges
	// planJSON is the whole plan, and unitText a Terragrunt unit's configuration.
	planJSON, unitText []byte
	// changingOutputs are those that the plan gives another value.
	changingOutputs []string
}

func (r *runner) openWorkingCopy(ctx context.Context, tools *toolchain, dir string) (work *workingCopy, err error) {
	work = &workingCopy{}
	if work.Module, err = rootmodule.Open(r.treePath(), dir, r.workspace().Terraform.Engine); err != nil {
		return nil, err
	}
	if work.engine, err = tools.newDriver(ctx, work.Path()); err != nil {
		return nil, err
	}
	work.engine.unlocked, work.engine.varFiles = r.isPreview(), work.VarFiles
	work.engine.abilities = abilitiesOf(r.workspace().Terraform.Engine, tools.version)
	return work, os.Setenv(envDataDir, rootmodule.EngineDataDir(r.treePath()))
}

func (r *runner) plan(ctx context.Context) error {
	tools, err := r.openToolchain(ctx)
	if err != nil {
		return err
	}
	defer tools.close()
	fetched, err := r.fetch(ctx, tools)
	if err != nil {
		return err
	}
	if r.workspace().Terraform.Terragrunt != nil {
		return r.planUnit(ctx, tools, fetched)
	}
	work, err := r.openWorkingCopy(ctx, tools, fetched.dir)
	if err != nil {
		return err
	}
	if err := r.prepare(work, fetched); errors.Is(err, tfconfig.ErrSyntax) {
		// The backend is unknown, so the engine must not open one. It is run only for its account of the fault.
		return cmp.Or(work.engine.run(nil, func() error { return work.engine.tf.Init(ctx, tfexec.Backend(false)) }),
			err)
	} else if err != nil {
		return err
	}
	if err := r.initialise(ctx, work); err != nil {
		return err
	}
	if err := r.widenForDownloadedModules(ctx, work, &fetched); err != nil {
		return err
	}
	work.manifest.Paths = fetched.paths
	return r.planModule(ctx, work, fetched)
}

// prepare checks the source, notes what it depends on, and then adds the Workspace's inputs.
func (r *runner) prepare(work *workingCopy, fetched source) error {
	// A destroy removes what the engine alone once made, and a module address names a module, not a unit.
	if r.run.Spec.Kind != api.RunDestroy && r.workspace().Source.Module == "" {
		if err := work.RefuseTerragrunt(); err != nil {
			return err
		}
	}
	survey, err := work.Survey()
	if err != nil {
		return err
	}
	survey.AddInputs(&r.run.Spec.RunConfig)
	r.noteUse(work, survey, fetched)
	if err := fetched.removeEscapingLinks(r.treePath()); err != nil {
		return err
	}
	if err := fetched.checkGaps(survey); err != nil {
		return err
	}
	if err := work.ForgetEngineData(); err != nil {
		return err
	}
	if err := r.configure(work); err != nil {
		return err
	}
	return cmp.Or(r.setVariables(work.Module, nil), r.flags.CheckBackend(work.backend.Settings))
}

// planModule plans a module that init has prepared, and saves the plan if there is one to apply.
func (r *runner) planModule(ctx context.Context, work *workingCopy, fetched source) error {
	current, err := r.checkState(ctx, work)
	if err != nil {
		return err
	}
	switch operation := r.operation(); {
	case operation.Type == api.OperationRead:
		return r.offerState(ctx, work, current)
	case operation.Type.EditsState():
		return r.planEdit(ctx, work, fetched, current)
	case operation.Type == api.OperationImport:
		if err := r.addImport(work); err != nil {
			return err
		}
	}
	if err := r.asNewIfMissing(ctx, work, func() error { return r.makePlan(ctx, work) }); err != nil {
		return err
	}
	if r.run.Status.ChangesDigest, err = r.changesDigest(work.changes); err != nil {
		return err
	}
	if r.isPreview() {
		return r.offerPlannedOutputs(ctx, work)
	}
	if err := r.rememberSecrets(ctx, current, work.changes); err != nil {
		return err
	}
	endsHere := r.nothingToApply() && r.run.Spec.Operation == nil
	if endsHere {
		if err := r.rewriteEncryptedState(ctx, work); err != nil {
			return err
		}
	}
	switch err := r.judgeSecrets(ctx, work, current); {
	case err != nil:
		return err
	case endsHere:
		return r.publishOutputs(ctx, work, current)
	case r.nothingToApply():
		return nil
	}
	// An apply that fails early, or is partial, leaves what the state holds now.
	work.manifest.StateSize = max(work.manifest.StateSize,
		packedSize([]json.RawMessage{[]byte(current.text)}, work.isEncrypted))
	return r.savePlan(ctx, work, fetched.baseline)
}

// nothingToApply reports a plan without changes, or one that the policy only observes.
func (r *runner) nothingToApply() bool {
	return !r.run.Status.Summary.HasChanges || r.run.Spec.Policy.Observes()
}

// makePlan plans, and records what people and policies make of the plan.
func (r *runner) makePlan(ctx context.Context, work *workingCopy) error {
	var changes bool
	engine, diff := work.engine, &heldOutput{from: diffStart}
	defer diff.release(r.log)
	err := r.unlocking(ctx, engine, func() (err error) {
		changes, err = engine.plan(ctx, r.path(planFile), r.planOptions(), diff)
		return err
	})
	if err != nil {
		return err
	}
	planJSON, err := engine.show(ctx, r.path(planFile))
	if err != nil {
		return err
	}
	readable, err := r.readablePlan(planJSON)
	if err != nil {
		return err
	}
	if err := work.noteChanges(planJSON); err != nil {
		return err
	}
	r.learnFrom(readable)
	diff.release(r.log)
	if err := r.recordPlan(ctx, readable, planJSON, changes && !readable.OnlyReads()); err != nil ||
		r.nothingToApply() {
		return err
	}
	work.planLimit, err = r.checkStateSize(ctx, work, planJSON)
	return err
}

// learnFrom masks the secrets that only a plan reveals.
func (r *runner) learnFrom(readable *planview.Plan) {
	r.superseded, r.copied = readable.Superseded(r.known.finder.String), readable.CopiedSecrets()
	r.treatAsSecret(r.superseded...)
	r.secrets.Add(r.copied...)
}

// recordPlan stores what people and policies make of a plan, which may have changes that it does not list.
func (r *runner) recordPlan(ctx context.Context, readable *planview.Plan, planJSON []byte, hasChanges bool) error {
	readable.Redact(r.secrets.String)
	if r.run.Spec.Operation != nil {
		r.run.Status.Operation = r.operation().Masked(r.secrets.String)
	}
	summary := readable.Summary()
	summary.HasChanges = summary.HasChanges || hasChanges
	r.run.Status.Summary = &summary
	r.run.Status.Changes, r.run.Status.MoreChanges = readable.Changes()
	if err := r.checkPolicies(ctx, r.run.Spec.Policies, planJSON); err != nil || !summary.HasChanges {
		return err
	}
	text, err := json.Marshal(readable)
	if err == nil {
		r.run.Status.ReadablePlan, err = artifact.Put(ctx, r.client, r.run, artifact.ReadablePlan, text)
	}
	if err != nil {
		return fmt.Errorf("store the readable plan: %w", err)
	}
	return nil
}

func (r *runner) savePlan(ctx context.Context, work *workingCopy, baseline savedplan.Baseline) error {
	manifest := work.manifest
	manifest.Dir, manifest.Backend, manifest.Sensitive = work.Dir(), work.backend, r.copied
	manifest.Ephemeral, manifest.Variables = r.run.Status.EphemeralVariables, environment(runprotocol.VariablePrefix)
	for _, name := range manifest.Ephemeral {
		delete(manifest.Variables, name)
	}
	secrets, err := r.lastingSecrets()
	for _, secret := range append(secrets, r.superseded...) {
		manifest.Secrets = append(manifest.Secrets, []byte(secret))
	}
	plan, readErr := os.ReadFile(r.path(planFile))
	if err := errors.Join(err, readErr); err != nil {
		return err
	}
	if manifest.PrivateFiles, err = work.PrivateFiles(); err != nil {
		return err
	}
	packed, err := savedplan.Pack(manifest, plan, r.treePath(), baseline)
	if err == nil {
		r.run.Status.SavedPlan, err = r.storePlan(ctx, packed, work.planLimit)
	}
	if err != nil {
		return fmt.Errorf("save the plan: %w", err)
	}
	r.log.Printf("Saved the plan: %s", r.run.Status.Summary)
	return nil
}
