package runner

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/magos-serverless/magos/internal/runner/backend"
	"github.com/magos-serverless/magos/internal/runner/cliargs"
	"github.com/magos-serverless/magos/internal/runner/job"
	"github.com/magos-serverless/magos/internal/runner/rootmodule"
	"github.com/magos-serverless/magos/internal/runner/source"
	"github.com/magos-serverless/magos/internal/runner/toolchain"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
)

func takeSecrets(_ context.Context, w *work) error {
	// The engine prints an import's ID before any plan can tell that it is a password.
	w.Log.Doubtful.Add(w.Operation().ImportID)
	// The handover is erased even if it could not be read.
	return cmp.Or(w.TakeHandover(), w.secrets.LearnFromPod(), w.EraseHandover())
}

func confirmCurrent(ctx context.Context, w *work) error {
	return runprotocol.ConfirmCurrent(ctx, w.Client, w.Run, w.Phase)
}

func confirmGuard(ctx context.Context, w *work) error    { return w.ConfirmGuard(ctx) }
func confirmMayWrite(ctx context.Context, w *work) error { return w.ConfirmMayWrite(ctx) }
func openRotations(ctx context.Context, w *work) error   { return w.rotations.Open(ctx) }

func readFlags(_ context.Context, w *work) (err error) {
	w.flags, err = cliargs.Take(w.Env)
	return err
}

func findEngine(ctx context.Context, w *work) (err error) {
	w.tools, err = toolchain.Open(ctx, w.Job, w.flags)
	return err
}

func fetchSource(ctx context.Context, w *work) (err error) {
	w.source, err = source.Fetch(ctx, w.Job, w.tools)
	return err
}

func openModule(ctx context.Context, w *work) error {
	dir, err := w.driver.startPlan(ctx)
	if err != nil {
		return err
	}
	return openModuleIn(w, dir)
}

func openModuleIn(w *work, dir string) (err error) {
	if w.module, err = rootmodule.Open(w.TreePath(), dir, w.Workspace().Terraform.Engine, w.Env); err != nil {
		return err
	}
	w.Env[toolchain.EnvDataDir] = rootmodule.EngineDataDir(w.TreePath())
	w.engine = w.tools.In(w.module)
	w.backend = &backend.Session{Job: w.Job, Module: w.module, Engine: w.engine, Secrets: w.secrets}
	return nil
}

// surveyModule finds what the module can read, before the runner adds anything to it.
func surveyModule(_ context.Context, w *work) (err error) {
	if err := w.driver.checkModule(); err != nil {
		return err
	}
	if w.survey, err = w.module.Survey(); err != nil {
		return err
	}
	w.survey.AddInputs(&w.Run.Spec.RunConfig)
	return w.driver.useSurvey()
}

// configureModule writes the Workspace's files, providers and backend into the root module.
func configureModule(_ context.Context, w *work) error {
	spec := w.Workspace()
	stateKey := names.WrittenStateKey(names.StateKey(w.Run.Spec.Workspace, spec))
	if err := cmp.Or(checkSourceSelection(w), w.module.ForgetEngineData(),
		checkSelection(w.Job, w.Env["TF_WORKSPACE"], "TF_WORKSPACE"), w.module.AddFiles(spec.Files)); err != nil {
		return err
	}
	secrets, err := w.module.AddProviders(w.Run.Spec.Providers, stateKey)
	if err != nil {
		return err
	}
	w.PassVariables(secrets)
	cluster, err := clusterSettings(w.Job, w.module)
	if err != nil {
		return err
	}
	config, err := w.module.SetBackend(rootmodule.BackendOrder{
		Spec: spec.Backend, ProviderConfig: w.Run.Spec.Backend, Namespace: w.Run.Namespace, StateKey: stateKey,
		Cluster: cluster,
	})
	if w.backend.Config = config; config.Warning != "" {
		w.Warn("%s", config.Warning)
	}
	// Terragrunt passes the settings of a unit's own backend as flags too, so there only the default one is guarded.
	flagsMayRepeatSettings := spec.Terraform.Terragrunt != nil && !config.Default
	if err != nil || flagsMayRepeatSettings {
		return err
	}
	return w.flags.CheckBackend(config.Settings)
}

// clusterSettings lead the kubernetes backend to the runner's own cluster. A plan stores them, so they must also
// hold in the apply pod: in local mode, each pod puts a link to its kubeconfig in the same place.
func clusterSettings(j *job.Job, module *rootmodule.Module) (map[string]any, error) {
	kubeconfig := j.Env["KUBECONFIG"]
	if kubeconfig == "" {
		return map[string]any{"in_cluster_config": true}, nil
	}
	link, err := filepath.Rel(module.Path(), j.Scratch("kubeconfig"))
	if err != nil {
		return nil, err
	}
	return map[string]any{"config_path": link}, os.Symlink(kubeconfig, j.Scratch("kubeconfig"))
}

// checkSelection refuses a workspace that was chosen behind the Workspace's back. The engine would not see the
// choice, and so would plan against another state.
func checkSelection(j *job.Job, chosen, how string) error {
	if chosen == "" || chosen == cmp.Or(j.Workspace().Terraform.Workspace, api.DefaultWorkspace) {
		return nil
	}
	return fmt.Errorf("%s selects the workspace %q: set terraform.workspace to that name", how, chosen)
}

// checkSourceSelection lets terraform.workspace win, as workspace select would. A destroy keeps to what was applied.
func checkSourceSelection(w *work) error {
	if w.Workspace().Terraform.Workspace != "" || w.Run.Spec.Kind == api.RunDestroy {
		return nil
	}
	return checkSelection(w.Job, w.module.SelectedInSource(), "the source's .terraform/environment")
}

func setVariables(_ context.Context, w *work) error     { return w.variables.Set(w.module, nil) }
func initialise(ctx context.Context, w *work) error     { return w.backend.Init(ctx) }
func awaitCommand(_ context.Context, w *work) error     { return w.driver.awaitCommand() }
func completeModule(ctx context.Context, w *work) error { return w.driver.completeModule(ctx) }

func checkState(ctx context.Context, w *work) (err error) {
	w.state, err = w.backend.CheckState(ctx)
	return err
}
