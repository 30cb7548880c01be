package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/magos-serverless/magos/internal/local/programs"
	"github.com/magos-serverless/magos/internal/runner/engine"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/model/discovery"
	"github.com/magos-serverless/magos/shared/model/rendering"
)

type discoverFlags struct {
	discovery.Options
	// spec holds what the flags say. They win over the template.
	spec                                    api.WorkspaceSpec
	namespace, template, terragrunt, output string
	rollout                                 bool
	workspaces                              []string
}

func newDiscoverCommand() *cobra.Command {
	var flags discoverFlags
	command := &cobra.Command{
		Use:   "discover [CHECKOUT]",
		Short: "Print a read-only Workspace for each root module and Terragrunt unit of a checkout",
		Long: `Find the root modules and Terragrunt units of a checkout, and print a Workspace for each, with
policy: observe. It follows atlantis.yaml when there is one, needs no cluster, and changes no file.

Atlantis's commands become steps, which run even with that policy: read them before you apply the output.
What was skipped, and what has no equivalent, goes to standard error. With any error nothing is printed.`,
		Example: `  magos discover --project platform | kubectl apply -f -
  magos discover --path 'envs/*' --template template.yaml
  magos discover --workspaces 'apps/*=dev,prod'`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return flags.discover(command.Context(), append(args, ".")[0], command.OutOrStdout(), command.ErrOrStderr())
		},
	}
	set, spec := command.Flags(), &flags.spec
	set.StringVarP(&flags.output, "output", "o", "yaml", "yaml, or json for a List")
	set.StringVarP(&flags.namespace, "namespace", "n", "", "namespace of the Workspaces (default none)")
	set.StringVar(&spec.ProjectRef.Name, "project", "", `Project of the Workspaces (default "default")`)
	set.StringVar(&spec.Source.RepoURL, "repo-url", "", "address of the repository (default that of the remote origin)")
	set.StringVar(&spec.Source.TargetRevision, "revision", "",
		"branch to follow (default origin's HEAD, or the current)")
	set.StringVar((*string)(&spec.Terraform.Engine), "engine", "",
		"terraform or opentofu, where the repository does not say (default terraform)")
	set.StringVar(&spec.Terraform.Version, "engine-version", "",
		"the engine's version, where the repository does not say (default as for magos render)")
	set.StringVar(&flags.terragrunt, "terragrunt-version", "",
		"Terragrunt's version, where the repository does not say (default "+programs.TerragruntVersion+")")
	set.StringVar(&spec.ServiceAccountName, "service-account", "", "account of the runner pods")
	set.StringVar(&flags.template, "template", "", "file with the metadata and spec that each Workspace starts from")
	set.StringArrayVar(&flags.Paths, "path", nil, "take only the roots in or under folders that match this pattern")
	set.StringArrayVar(&flags.Exclude, "exclude", nil, "leave out the folders that match this pattern")
	set.StringArrayVar(&flags.workspaces, "workspaces", nil,
		"`PATTERN=NAME,NAME` lists the named workspaces of the roots in or under those folders")
	set.BoolVar(&flags.rollout, "rollout", false, "print a Rollout with the order of atlantis.yaml, and no Workspaces")
	return command
}

func (f *discoverFlags) discover(ctx context.Context, dir string, stdout, stderr io.Writer) error {
	git := func(args ...string) string { return askGit(ctx, dir, args...) }
	withSlashes(f.Paths, f.Exclude)
	if below := git("rev-parse", "--show-prefix"); below != "" {
		if dir = git("rev-parse", "--show-toplevel"); len(f.Paths) == 0 {
			f.Paths = []string{below}
		}
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	template, err := f.readTemplate(git)
	if err != nil {
		return err
	}
	warnOfFlatLinks(ctx, stderr, dir)
	for _, text := range f.workspaces {
		listed, err := discovery.ParseWorkspaces(text)
		if err != nil {
			return fmt.Errorf("--workspaces: %w", err)
		}
		f.Overrides = append(f.Overrides, listed)
	}
	template.Overrides = f.Overrides
	f.Ignored, f.Steps = ignoredIn(ctx, dir), true
	findings := discovery.Find(root.FS(), f.Options)
	result := findings.Render(template)
	writeProblems(stderr, result)
	steps := 0
	for _, rendered := range result.Workspaces {
		order, _ := strconv.Atoi(rendered.Workspace.Labels[api.LabelSetOrder]) // Most have none.
		steps, rendered.Workspace.Annotations = max(steps, order), maps.Clone(template.Metadata.Annotations)
	}
	switch {
	case result.Errors() > 0:
		return exitStatus(1)
	case len(result.Workspaces) == 0:
		return fmt.Errorf("found no root module or Terragrunt unit in %s", dir)
	case f.rollout:
		return writeRollout(stdout, template, result)
	case steps > 0:
		_, _ = fmt.Fprintf(stderr, "atlantis.yaml orders the roots in %d groups: --rollout prints that order.\n", steps)
	}
	if f.output == "json" {
		return result.WriteJSON(stdout)
	}
	return result.WriteYAML(stdout)
}

func (f *discoverFlags) readTemplate(git func(...string) string) (template discovery.Template, err error) {
	if f.template != "" {
		var written api.WorkspaceTemplate
		text, err := os.ReadFile(f.template)
		if err == nil {
			err = yaml.UnmarshalStrict(text, &written)
		}
		if err == nil {
			template, err = discovery.ReadTemplate(written)
		}
		if err != nil {
			return template, fmt.Errorf("--template: %w", err)
		}
	}
	template.Namespace, template.Versions = f.namespace, defaultVersions
	spec, given := &template.Spec, f.spec
	spec.ProjectRef.Name = cmp.Or(given.ProjectRef.Name, spec.ProjectRef.Name, "default")
	spec.ServiceAccountName = cmp.Or(given.ServiceAccountName, spec.ServiceAccountName)
	spec.Terraform.Engine = cmp.Or(given.Terraform.Engine, spec.Terraform.Engine, api.EngineTerraform)
	spec.Terraform.Version = cmp.Or(given.Terraform.Version, spec.Terraform.Version,
		defaultVersions[spec.Terraform.Engine])
	spec.Terraform.Terragrunt = &api.Terragrunt{Version: cmp.Or(f.terragrunt,
		cmp.Or(spec.Terraform.Terragrunt, &api.Terragrunt{}).Version, programs.TerragruntVersion)}
	spec.Source.RepoURL = given.Source.RepoURL
	// The remote's address may hold a token.
	if origin, err := address.ParseURL(git("remote", "get-url", "origin")); err == nil && spec.Source.RepoURL == "" {
		spec.Source.RepoURL = origin.String()
	}
	spec.Source.TargetRevision = cmp.Or(given.Source.TargetRevision,
		strings.TrimPrefix(git("symbolic-ref", "--short", "refs/remotes/origin/HEAD"), "origin/"),
		git("symbolic-ref", "--short", "HEAD"))
	_, engineFault := engine.ExactVersion(spec.Terraform.Version)
	_, terragruntFault := engine.ExactVersion(spec.Terraform.Terragrunt.Version)
	switch {
	case defaultVersions[spec.Terraform.Engine] == "":
		return template, fmt.Errorf("--engine must be opentofu or terraform, and is %q", spec.Terraform.Engine)
	case f.output != "yaml" && f.output != "json":
		return template, fmt.Errorf("--output must be yaml or json, and is %q", f.output)
	case spec.Source.RepoURL == "" || spec.Source.TargetRevision == "":
		return template, errors.New("git names no remote origin or no branch here: pass --repo-url and --revision")
	}
	return template, cmp.Or(engineFault, terragruntFault)
}

func writeRollout(w io.Writer, template discovery.Template, result rendering.Result) error {
	project := template.Spec.ProjectRef.Name
	rollout := api.Rollout{
		TypeMeta:   metav1.TypeMeta{APIVersion: api.GroupVersion.String(), Kind: "Rollout"},
		ObjectMeta: metav1.ObjectMeta{Namespace: template.Namespace, Name: project},
	}
	rollout.Spec.ProjectRef = project
	var orders []int
	for _, rendered := range result.Workspaces {
		order, err := strconv.Atoi(rendered.Workspace.Labels[api.LabelSetOrder])
		if err != nil {
			return fmt.Errorf("atlantis.yaml gives %s no place in an order", rendered.Workspace.Spec.Source.Path)
		}
		orders = append(orders, order)
	}
	for _, order := range slices.Compact(slices.Sorted(slices.Values(orders))) {
		rollout.Spec.Strategy.Steps = append(rollout.Spec.Strategy.Steps, api.RolloutStep{
			Name:     "group-" + strconv.Itoa(order),
			Selector: metav1.LabelSelector{MatchLabels: map[string]string{api.LabelSetOrder: strconv.Itoa(order)}},
		})
	}
	text, err := yaml.Marshal(rollout)
	if err == nil {
		_, err = w.Write(text)
	}
	return err
}
