package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/magos-serverless/magos/internal/local/programs"
	"github.com/magos-serverless/magos/internal/runner/engine"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/claimfile"
	"github.com/magos-serverless/magos/shared/model/rendering"
	"github.com/magos-serverless/magos/shared/operate/explain"
	"github.com/magos-serverless/magos/shared/platform/shorten"
)

const maxExplainedRunes = 60

var defaultVersions = map[api.Engine]string{
	api.EngineOpenTofu: programs.TofuVersion, api.EngineTerraform: programs.TerraformVersion,
}

type renderFlags struct {
	claimfile.Options
	output, root          string
	autoApply, allowEmpty bool
}

func newRenderCommand() *cobra.Command {
	var flags renderFlags
	command := &cobra.Command{
		Use:   "render PATH...",
		Short: "Render claim files into Workspaces, without a cluster",
		Long: `Render TFWorkspaceClaim files, or folders of them, into a Workspace for each claim and variant.

Warnings and errors go to standard error. With any error nothing is printed, so that a
tool which applies the output never takes a missing Workspace for a removed one.`,
		Example: `  magos render claims/ --project platform | kubectl apply -f -
  magos render claims/bucket.yaml --explain`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, paths []string) error {
			for _, path := range paths {
				warnOfFlatLinks(command.Context(), command.ErrOrStderr(), path)
				warnOfLineEnds(command.Context(), command.ErrOrStderr(), path)
			}
			return flags.render(paths, command.OutOrStdout(), command.ErrOrStderr())
		},
	}
	set := command.Flags()
	set.StringVarP(&flags.output, "output", "o", "yaml", "yaml, or json for a List")
	set.StringVarP(&flags.Namespace, "namespace", "n", "", "namespace of the Workspaces (default none)")
	set.StringVar(&flags.Project, "project", "default", "Project of the Workspaces")
	set.StringVar((*string)(&flags.Terraform.Engine), "engine", string(api.EngineOpenTofu), "opentofu or terraform")
	set.StringVar(&flags.Terraform.Version, "engine-version", "",
		fmt.Sprintf("exact version of the engine (default %s for opentofu, %s for terraform)", programs.TofuVersion,
			programs.TerraformVersion))
	set.StringVar(&flags.ServiceAccountName, "service-account", "",
		"account of the runner pods (default "+api.DefaultServiceAccount+")")
	set.BoolVar(&flags.autoApply, "auto-apply", true, "apply each plan without waiting for approval")
	set.StringVar(&flags.root, "root", "",
		"the repository's root, outside which no file is read (default the nearest folder with .git)")
	set.BoolVar(&flags.Strict, "strict", false, "treat warnings as errors")
	set.BoolVar(&flags.Explain, "explain", false, "show where each merged value came from, instead of the Workspaces")
	set.BoolVar(&flags.allowEmpty, "allow-empty", false, "succeed when there is no claim")
	return command
}

// complete checks the flags and fills in those that depend on others.
func (f *renderFlags) complete() (err error) {
	defaultVersion, known := defaultVersions[f.Terraform.Engine]
	switch {
	case !known:
		return fmt.Errorf("--engine must be opentofu or terraform, and is %q", f.Terraform.Engine)
	case f.output != "yaml" && f.output != "json":
		return fmt.Errorf("--output must be yaml or json, and is %q", f.output)
	case len(validation.IsDNS1123Subdomain(f.Project)) > 0:
		return fmt.Errorf("--project must be a Project's name, and is %q", f.Project)
	case f.Terraform.Version == "":
		f.Terraform.Version = defaultVersion
	}
	if !f.autoApply {
		f.AutoApply = new(false)
	}
	f.Terraform.Version, err = engine.ExactVersion(f.Terraform.Version)
	return err
}

func (f *renderFlags) render(paths []string, stdout, stderr io.Writer) error {
	if err := f.complete(); err != nil {
		return err
	}
	var trees []claimfile.Tree
	for _, path := range paths {
		tree, root, err := claimfile.OpenTree(path, f.root)
		if err != nil {
			return err
		}
		defer func() { _ = root.Close() }()
		trees = append(trees, tree)
	}
	result := claimfile.Render(f.Options, trees...)
	writeProblems(stderr, result)
	switch {
	case result.Errors() > 0:
		return exitStatus(1)
	case result.Claims == 0 && !f.allowEmpty:
		return fmt.Errorf("found no document of kind %s in %s (folders are searched for .yaml and .yml files): "+
			"pass --allow-empty if that is intended",
			claimfile.Kind, strings.Join(paths, ", "))
	case f.Explain:
		return writeOrigins(stdout, result)
	case f.output == "json":
		return result.WriteJSON(stdout)
	default:
		return result.WriteYAML(stdout)
	}
}

// writeProblems puts the errors last, where the eye falls.
func writeProblems(w io.Writer, result rendering.Result) {
	for _, problem := range slices.Concat(result.Problems[result.Errors():], result.Problems[:result.Errors()]) {
		_, _ = fmt.Fprintln(w, explain.Printable(strings.TrimPrefix(problem.String(), ": ")))
	}
}

func writeOrigins(w io.Writer, result rendering.Result) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	// The table holds its rows until Flush, which reports any failure to write.
	_, _ = fmt.Fprintln(table, "WORKSPACE\tFIELD\tVALUE\tFROM\tAT")
	for _, rendered := range result.Workspaces {
		for _, origin := range rendered.Origins {
			value := shorten.ToRunes(origin.Value, maxExplainedRunes, shorten.Ellipsis)
			var cells []string
			for _, cell := range []any{rendered.LogicalName(), origin.Path, value, origin.From, origin.At} {
				cells = append(cells, explain.Line(fmt.Sprint(cell)))
			}
			_, _ = fmt.Fprintln(table, strings.Join(cells, "\t"))
		}
	}
	return table.Flush()
}
