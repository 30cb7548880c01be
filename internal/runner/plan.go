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
)

const planFile = "plan"

// workingCopy is a root module that is ready for the engine.
type workingCopy struct {
	*rootmodule.Module
	engine   *driver
	backend  rootmodule.Backend
	baseline savedplan.Baseline
	// planLimit is how large the saved plan may be.
	planLimit int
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
	work := &workingCopy{}
	if work.Module, err = rootmodule.Open(r.treePath(), fetched.dir, r.workspace().Terraform.Engine); err != nil {
		return err
	}
	defer func() { _ = work.Close() }()
	if work.engine, err = tools.newDriver(ctx, work.Path()); err != nil {
		return err
	}
	if err := r.prepare(work, fetched); errors.Is(err, rootmodule.ErrSyntax) {
		// The backend is unknown, so the engine must not open one. It is run only for its account of the fault.
		return cmp.Or(work.engine.run(nil, func() error { return work.engine.tf.Init(ctx, tfexec.Backend(false)) }),
			err)
	} else if err != nil {
		return err
	}
	if err := r.serveState(work); err != nil {
		return err
	}
	if err := r.unlocking(ctx, work.engine, func() error {
		return work.engine.init(ctx, work.backend, true)
	}); err != nil {
		return err
	}
	current, err := r.checkState(ctx, work)
	if err != nil {
		return err
	}
	if err := r.makePlan(ctx, work); err != nil {
		return err
	}
	if err := r.rememberSecrets(ctx, current); err != nil {
		return err
	}
	if !r.run.Status.Summary.HasChanges || r.run.Spec.Policy.Level() == 0 {
		if err := r.rewriteEncryptedState(ctx, work); err != nil {
			return err
		}
		return r.publishOutputs(ctx, current)
	}
	return r.savePlan(ctx, work)
}

// prepare checks the source, notes what it depends on, and then adds the Workspace's inputs.
func (r *runner) prepare(work *workingCopy, fetched source) error {
	// A destroy removes what the engine alone once made, and a module address names a module, not a unit.
	if r.run.Spec.Work() != api.RunDestroy && r.workspace().Source.Module == "" {
		if err := work.RefuseTerragrunt(); err != nil {
			return err
		}
	}
	survey, err := work.Survey()
	if err != nil {
		return err
	}
	if checkout := fetched.checkout; checkout != nil {
		r.run.Status.DefaultRef = checkout.DefaultRef
		if r.run.Status.Tree, err = checkout.Digest([]string{"."}); err != nil {
			return err
		}
		if paths := survey.Watched(&r.run.Spec.RunConfig); paths != nil {
			if digest, err := checkout.Digest(paths); err != nil {
				r.log.Printf("Every commit will start a run, because the module's paths cannot be compared: %v", err)
			} else {
				r.run.Status.Watch = &api.Watch{Paths: paths, Digest: digest}
			}
		}
		if work.baseline, err = savedplan.NewBaseline(r.treePath(), checkout.Commit); err != nil {
			return err
		}
	}
	if err := work.RemoveEscapingLinks(); err != nil {
		return err
	}
	if work.backend, err = r.configure(work.Module); work.backend.Warning != "" {
		r.warn("%s", work.backend.Warning)
	}
	if err != nil {
		return err
	}
	return r.flags.CheckBackend(work.backend.Settings)
}

// makePlan plans, and records what people and policies make of the plan.
func (r *runner) makePlan(ctx context.Context, work *workingCopy) error {
	var changes bool
	engine, diff := work.engine, &heldOutput{from: diffStart}
	defer diff.release(r.log)
	err := r.unlocking(ctx, engine, func() (err error) {
		changes, err = engine.plan(ctx, r.path(planFile), r.run.Spec.Work(), diff)
		return err
	})
	if err != nil {
		return err
	}
	planJSON, err := engine.show(ctx, r.path(planFile))
	if err != nil {
		return err
	}
	readable, err := planview.Parse(planJSON)
	if err != nil {
		return err
	}
	r.superseded, r.copied = readable.Superseded(r.known.finder.String), readable.CopiedSecrets()
	r.treatAsSecret(r.superseded...)
	r.secrets.Add(r.copied...)
	diff.release(r.log)
	readable.Redact(r.secrets.String)
	summary := readable.Summary()
	summary.HasChanges = summary.HasChanges || (changes && !readable.OnlyReads())
	r.run.Status.Summary = &summary
	if err := r.checkPolicies(ctx, r.run.Spec.Policies, planJSON); err != nil {
		return err
	}
	if !summary.HasChanges {
		return nil
	}
	if r.run.Spec.Policy.Level() > 0 {
		if work.planLimit, err = r.checkStateSize(ctx, work, planJSON); err != nil {
			return err
		}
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

func (r *runner) savePlan(ctx context.Context, work *workingCopy) error {
	manifest := savedplan.Manifest{
		Dir: work.Dir(), Backend: work.backend, Sensitive: r.copied,
		Ephemeral: r.run.Status.EphemeralVariables, Variables: environment(runprotocol.VariablePrefix),
	}
	for _, name := range manifest.Ephemeral {
		delete(manifest.Variables, name)
	}
	secrets, err := r.lastingSecrets()
	for _, secret := range append(secrets, r.superseded...) {
		manifest.Secrets = append(manifest.Secrets, []byte(secret))
	}
	plan, readErr := os.ReadFile(r.path(planFile))
	if err := errors.Join(err, readErr, work.Remove(rootmodule.EphemeralValuesFile)); err != nil {
		return err
	}
	packed, err := savedplan.Pack(manifest, plan, r.treePath(), work.baseline)
	if err == nil {
		r.run.Status.SavedPlan, err = r.storePlan(ctx, packed, work.planLimit)
	}
	if err != nil {
		return fmt.Errorf("save the plan: %w", err)
	}
	r.log.Printf("Saved the plan: %s", r.run.Status.Summary)
	return nil
}
