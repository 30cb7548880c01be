package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/magos-serverless/magos/internal/runner/environ"
	"github.com/magos-serverless/magos/internal/trial"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/operate/explain"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

type policyTestFlags struct {
	project, module string
	files, mounts   []string
}

func newPolicyCommand() *cobra.Command {
	var flags policyTestFlags
	test := &cobra.Command{
		Use:   "test PLAN.json",
		Short: "Run a Project's policies and checks against a plan's JSON, on this machine",
		Long: `Run a Project's policies and checks against the output of show -json, and change nothing.

An object in a --filename takes the place of the cluster's. If the Project is in one, no cluster is asked.
The checks' commands run on this machine with your rights, from your PATH and not from their images.

It exits with 0 if the plan passes, 2 if it is blocked, and 3 if it would wait for approval.`,
		Example: `  magos policy test plan.json --project platform -f new-rule.yaml
  magos policy test plan.json -f project.yaml --module envs/prod --mount /rules=policy`,
		Args: cobra.ExactArgs(1),
	}
	onCluster(test, flags.test).withOutput().connectsItself = true
	set := test.Flags()
	set.StringVar(&flags.project, "project", "", "the Project's `NAME` (default: the one in the files)")
	set.StringArrayVarP(&flags.files, "filename", "f", nil,
		"`FILE` with a Project, ValidatingPolicies, ConfigMaps or Secrets to use in place of the cluster's")
	set.StringVar(&flags.module, "module", "",
		"the root module's `FOLDER`; each check gets a copy of its checkout (default: an empty source)")
	set.StringArrayVar(&flags.mounts, "mount", nil,
		"`PATH=FOLDER` gives the checks a folder of this machine in place of what they have at that path")
	command := &cobra.Command{Use: "policy", Short: "Try a Project's rules before they hold a run"}
	command.AddCommand(test)
	return command
}

func (f *policyTestFlags) test(ctx context.Context, s *session, args []string) (err error) {
	drafts := &trial.Drafts{}
	t := trial.Trial{Reader: drafts, Env: environ.OfProcess()}
	if t.PlanJSON, err = readText(args[0]); err != nil {
		return err
	}
	if t.Mounts, err = f.readMounts(); err != nil {
		return err
	}
	if t.Project, err = f.findProject(ctx, s, drafts); err != nil {
		return err
	}
	if err := checksRunOn(runtime.GOOS, t.Project); err != nil {
		return err
	}
	if f.module != "" {
		dir := cmp.Or(askGit(ctx, f.module, "rev-parse", "--show-toplevel"), f.module)
		root, err := os.OpenRoot(dir)
		if err != nil {
			return fmt.Errorf("--module: %w", err)
		}
		defer func() { _ = root.Close() }()
		t.Source = trial.SourceIn(root, ignoredIn(ctx, dir))
		t.Module = askGit(ctx, f.module, "rev-parse", "--show-prefix")
	}
	result, err := t.Run(ctx)
	if err != nil {
		return err
	}
	notes := newPrinter(s.command.ErrOrStderr())
	for _, name := range drafts.Names(api.PolicyKind.Kind) {
		if !slices.Contains(result.CheckedBy, name) {
			notes.say(yellow, "Policy %s was not tried, since the Project's selectors do not match its labels.",
				explain.Line(name))
		}
	}
	if f.module == "" && slices.ContainsFunc(t.Project.Spec.Steps, api.Step.IsCheck) {
		notes.say(yellow, "The checks got an empty source. If one reads the module, pass --module.")
	}
	return s.verdictOfTrial(result)
}

func (f *policyTestFlags) readMounts() (map[string]string, error) {
	mounts := map[string]string{}
	for _, mount := range f.mounts {
		at, folder, _ := strings.Cut(mount, "=")
		if !path.IsAbs(at) || path.Clean(at) == "/" || folder == "" {
			return nil, fmt.Errorf("--mount must be like /rules=policy, and is %q", mount)
		}
		target, err := filepath.Abs(folder)
		if err == nil {
			_, err = os.Stat(target)
		}
		if err != nil {
			return nil, fmt.Errorf("--mount: %w", err)
		}
		mounts[path.Clean(at)] = target
	}
	return mounts, nil
}

// findProject reads the files, and connects only if the Project is not in them.
func (f *policyTestFlags) findProject(ctx context.Context, s *session, drafts *trial.Drafts) (*api.Project, error) {
	for _, file := range f.files {
		if err := drafts.Read(file); err != nil {
			return nil, err
		}
	}
	name, drafted := f.project, drafts.Names(trial.KindProject)
	if name == "" && len(drafted) == 1 {
		name = drafted[0]
	}
	if name == "" {
		return nil, errors.New("name the Project with --project, or pass a file that holds one with --filename")
	}
	if !slices.Contains(drafted, name) {
		if err := s.connect(); err != nil {
			return nil, err
		}
		drafts.Cluster = s.Client
	}
	project, err := kube.Find[api.Project](ctx, drafts, s.namespace, name)
	if err == nil && project == nil {
		err = fmt.Errorf("there is no Project %s in %s", name, s.scope())
	}
	return project, err
}

func (s *session) verdictOfTrial(result trial.Result) error {
	tone, verdict := explain.Ready, "The plan passes."
	var status error
	switch explain.FindingsTone(result.Findings...) {
	case explain.Failed:
		tone, verdict, status = explain.Failed, "The plan would be blocked.", exitFailed
	case explain.Approval:
		tone, verdict, status = explain.Approval, "The plan would wait for approval.", exitWaiting
	}
	return cmp.Or(s.show(result, func() {
		s.field("Checked by", strings.Join(result.CheckedBy, ", "))
		s.findings(result.Findings, result.Cost)
		s.say(stateColours[tone], "%s", verdict)
	}), status)
}
