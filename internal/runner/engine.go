package runner

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-exec/tfexec"

	"github.com/magos-serverless/magos/internal/runner/cliargs"
	"github.com/magos-serverless/magos/internal/runner/engine"
	"github.com/magos-serverless/magos/internal/runner/rootmodule"
	"github.com/magos-serverless/magos/internal/statefile"
)

// driver runs the engine's commands in one folder.
type driver struct {
	tf    *tfexec.Terraform
	log   *journal
	flags cliargs.Flags
	// parallelism is the Workspace's, or zero.
	parallelism int
	// unlocked plans without the state lock.
	unlocked bool
	// upgrade lets init pass over the lock file.
	upgrade   bool
	abilities abilities
	// varFiles returns the arguments of -var-file.
	varFiles func() ([]string, error)
}

// engineError is a failed command. It reads as the engine's own diagnostic.
type engineError struct {
	stderr string
	cause  error
}

var (
	// decoration is the colour and the frame around the diagnostics of commands that take no -no-color here.
	decoration     = regexp.MustCompile(`(?m)^(\x1b\[[0-9;]*m)*[╷│╵](\x1b\[[0-9;]*m)* ?|\x1b\[[0-9;]*m`)
	firstError     = regexp.MustCompile(`(?m)^Error[: ]`)
	repeatedBreaks = regexp.MustCompile(`\n{3,}`)
)

func (e *engineError) Error() string {
	text := strings.TrimSpace(e.stderr)
	if at := firstError.FindStringIndex(text); at != nil {
		text = text[at[0]:]
	}
	if text == "" {
		return strings.TrimSpace(e.cause.Error())
	}
	return repeatedBreaks.ReplaceAllString(text, "\n\n")
}

func (e *engineError) Unwrap() error { return e.cause }

// printable replaces the error that terraform-exec returns when an interruption meets a command that has not
// failed. It wraps nothing, and panics when asked for its text.
func printable(err error) error {
	if errors.Is(err, context.Canceled) && errors.Unwrap(err) == nil {
		return context.Canceled
	}
	return err
}

// undecorated relies on terraform-exec, which writes whole lines.
type undecorated struct{ to io.Writer }

func (u undecorated) Write(line []byte) (int, error) {
	_, err := u.to.Write(decoration.ReplaceAll(line, nil))
	return len(line), err
}

// run sends a command's output to the log or, when it is data that may hold any secret, to data alone.
func (d *driver) run(data io.Writer, command func() error) error {
	stdout, stderr := d.log.Stream(), d.log.Stream()
	if data == nil {
		data = undecorated{stdout}
	}
	var diagnostics bytes.Buffer
	d.tf.SetStdout(data)
	d.tf.SetStderr(undecorated{io.MultiWriter(&diagnostics, stderr)})
	err := command()
	_, _ = stdout.Flush(), stderr.Flush() // The log takes every write.
	if err != nil {
		return &engineError{stderr: diagnostics.String(), cause: printable(err)}
	}
	return nil
}

// locking runs a command that takes the state lock. An engine that fails in good order exits with 1.
func (d *driver) locking(command func() error) error {
	err := d.run(nil, command)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() != 1 {
		return fmt.Errorf("the engine ended abruptly, as when it runs out of memory, and %w: %w", errUntracked, err)
	}
	return err
}

func (d *driver) init(ctx context.Context, backend rootmodule.Backend, downloadModules bool) error {
	options := []tfexec.InitOption{tfexec.Get(downloadModules), tfexec.Upgrade(d.upgrade && downloadModules)}
	for _, file := range append(slices.Clone(backend.Files), backend.SettingsFile) {
		if file != "" {
			options = append(options, tfexec.BackendConfig(file))
		}
	}
	err := d.run(nil, func() error {
		return d.withVariables(func() error { return d.tf.Init(ctx, options...) })
	})
	switch {
	case err == nil:
		return nil
	case strings.Contains(err.Error(), "state migration"):
		return fmt.Errorf("the source holds a terraform.tfstate: push it to the backend with magos state push, "+
			"and remove it from the source: %w", err)
	case backend.Type == rootmodule.BackendKubernetes && strings.Contains(err.Error(), "is forbidden"):
		return fmt.Errorf("a kubernetes backend with settings of its own lists the namespace's Secrets, which the "+
			"pod's ServiceAccount may not: use the default backend, or bind the ClusterRole magos-state-backend to "+
			"an account of this Workspace's own: %w", err)
	default:
		return err
	}
}

func (d *driver) parallelismOf(command string) *tfexec.ParallelismOption {
	return tfexec.Parallelism(cmp.Or(d.parallelism, d.flags.Parallelism(command)))
}

// holding is locking for a command whose last words are held back.
func (d *driver) holding(end *heldOutput, command func() error) error {
	return d.locking(func() error {
		progress := d.log.Stream()
		defer func() { _ = progress.Flush() }() // The log takes every write.
		end.progress = progress
		d.tf.SetStdout(undecorated{end})
		return command()
	})
}

func (d *driver) plan(
	ctx context.Context, planFile string, options []tfexec.PlanOption, diff *heldOutput,
) (changes bool, _ error) {
	files, err := d.varFiles()
	if err != nil {
		return false, err
	}
	for _, file := range files {
		options = append(options, tfexec.VarFile(file))
	}
	err = d.holding(diff, func() (err error) {
		changes, err = d.tf.Plan(ctx, append(options, tfexec.Out(planFile), d.parallelismOf("plan"),
			tfexec.Lock(!d.unlocked), tfexec.LockTimeout(d.flags.LockTimeout("plan")))...)
		return err
	})
	return changes, err
}

// show returns the plan's JSON as the engine wrote it, since policies may use fields that no library knows.
func (d *driver) show(ctx context.Context, planFile string) ([]byte, error) {
	var planJSON bytes.Buffer
	err := d.runWithVariables(&planJSON, func() error {
		_, err := d.tf.ShowPlanFile(ctx, planFile, tfexec.JSONNumber(true))
		return err
	})
	return planJSON.Bytes(), err
}

func (d *driver) apply(ctx context.Context, planFile string, varFiles []string, outputs *heldOutput) error {
	options := []tfexec.ApplyOption{
		tfexec.DirOrPlan(planFile), d.parallelismOf("apply"), tfexec.LockTimeout(d.flags.LockTimeout("apply")),
	}
	for _, file := range varFiles {
		options = append(options, tfexec.VarFile(file))
	}
	return d.holding(outputs, func() error { return d.tf.Apply(ctx, options...) })
}

// pullState returns nothing when there is no state.
func (d *driver) pullState(ctx context.Context) ([]byte, error) {
	var pulled string
	if err := d.runWithVariables(io.Discard, func() (err error) {
		pulled, err = d.tf.StatePull(ctx)
		return err
	}); err != nil {
		return nil, err
	}
	return statefile.Document(pulled)
}

// pushState does not force, so the engine refuses to overwrite a newer or an unrelated state.
func (d *driver) pushState(ctx context.Context, file string) error {
	return d.locking(func() error {
		return d.withVariables(func() error { return d.tf.StatePush(ctx, file, tfexec.Lock(true)) })
	})
}

func (d *driver) unlock(ctx context.Context, id string) error {
	return d.run(nil, func() error {
		return d.withVariablesForState(func() error { return d.tf.ForceUnlock(ctx, id) })
	})
}

// newDriver prepares the engine to run in dir.
func (t *toolchain) newDriver(ctx context.Context, dir string) (*driver, error) {
	tf, err := tfexec.NewTerraform(dir, t.program)
	if err != nil {
		return nil, err
	}
	// An interrupted engine is never killed from here: it has the pod's whole grace period to save its state.
	if err := tf.SetWaitDelay(0); err != nil {
		return nil, err
	}
	// A folder's name proves nothing. terraform-exec would also ask before its first command, and log the answer.
	reported, _, err := tf.Version(ctx, false)
	if err != nil {
		return nil, printable(err)
	}
	if err := engine.ConfirmVersion(t.program, reported.String(), t.version); err != nil {
		return nil, err
	}
	if t.debugLog != nil {
		err = errors.Join(tf.SetLog(os.Getenv("TF_LOG")), tf.SetLogCore(os.Getenv("TF_LOG_CORE")),
			tf.SetLogProvider(os.Getenv("TF_LOG_PROVIDER")), tf.SetLogPath(t.debugLog.Name()))
	}
	return &driver{tf: tf, log: t.log, flags: t.flags, parallelism: t.parallelism}, err
}
