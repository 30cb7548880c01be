package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/operate"
)

func newOutputsCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "outputs NAME [OUTPUT]", Short: "Print a Workspace's outputs, or one output's bare value",
		Args: cobra.RangeArgs(1, 2),
	}
	reveal := command.Flags().Bool("show-sensitive", false, "print sensitive values too")
	onWorkspace(command, func(ctx context.Context, s *session, ws *api.Workspace) error {
		outputs, err := s.Outputs(ctx, ws, *reveal)
		if err != nil {
			return err
		}
		if name := command.Flags().Arg(1); name != "" {
			return s.showOutput(outputs, name, *reveal)
		}
		var rows []row
		for _, output := range outputs {
			text := output.Text()
			if output.Sensitive && !*reveal {
				text = "(sensitive value)"
			}
			rows = append(rows, row{cells: []string{output.Name, text}})
		}
		return s.show(outputs, func() { s.table([]string{"OUTPUT", "VALUE"}, rows) })
	}).withOutput()
	return command
}

func (s *session) showOutput(outputs []operate.Output, name string, reveal bool) error {
	i := slices.IndexFunc(outputs, func(output operate.Output) bool { return output.Name == name })
	switch {
	case i >= 0 && outputs[i].Sensitive && !reveal:
		return fmt.Errorf("the output %s is sensitive: add --show-sensitive to print it", name)
	case i < 0 || outputs[i].Value == nil:
		return fmt.Errorf("the latest successful run published no output %s", name)
	case s.format != "" || isTerminal(s.out):
		return s.show(outputs[i].Value, func() { s.say(plain, "%s", outputs[i].Text()) })
	default:
		// A pipe or a file gets the exact value.
		_, err := io.WriteString(s.out, outputs[i].Text()+"\n")
		return err
	}
}

func newVariablesCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "variables NAME", Aliases: []string{"vars"},
		Short: "Show where each variable comes from, and what it shadows",
	}
	onWorkspace(command, func(ctx context.Context, s *session, ws *api.Workspace) error {
		found, err := s.Variables(ctx, ws)
		if err != nil {
			return err
		}
		var rows []row
		for _, variable := range found.Variables {
			rows = append(rows, row{
				cells: []string{
					variable.Name, cmp.Or(variable.Set, "spec.values"), variable.Source,
					strings.Join(variable.Shadows, ", "),
				},
			})
		}
		return s.show(found, func() {
			s.table([]string{"VARIABLE", "FROM", "SOURCE", "SHADOWS"}, rows)
			for _, problem := range found.Problems {
				s.field("Problem", problem)
			}
		})
	}).withOutput()
	return command
}

func newSecretsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "secrets [SECRET]",
		Short: "Show who still uses an old version of a Secret",
		Long: "Show which version of each Secret the Workspaces last applied.\n\nIt exits with 3 while any of them " +
			"is not known to have applied the current one.",
		Args: cobra.MaximumNArgs(1),
	}
	onCluster(command, func(ctx context.Context, s *session, _ []string) error {
		secret := command.Flags().Arg(0)
		uses, err := s.SecretUses(ctx, s.namespace, secret)
		if err != nil {
			return err
		}
		// A misspelt name must not read as "nobody needs the old version".
		if secret != "" && len(uses) == 0 {
			return fmt.Errorf("no Workspace in %s has applied any version of a Secret %s", s.scope(), secret)
		}
		var rows []row
		for _, use := range uses {
			tone := yellow
			if use.Current {
				tone = green
			}
			rows = append(rows,
				row{tone, s.columns(use.Namespace, use.Secret, use.Workspace, use.Version(), use.Reason)})
		}
		err = s.show(uses, func() { s.table(s.columns("NAMESPACE", "SECRET", "WORKSPACE", "VERSION", "REASON"), rows) })
		if err == nil && len(uses) > 0 && !uses[0].Current {
			return exitWaiting
		}
		return err
	}).withOutput().withAllNamespaces()
	return command
}
