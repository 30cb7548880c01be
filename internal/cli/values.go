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
		Short: "Show where each variable and each default comes from, and what it shadows",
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
			s.settings(found.Settings)
			for _, problem := range found.Problems {
				s.field("Problem", problem)
			}
		})
	}).withOutput()
	return command
}

func (p *printer) settings(settings []api.Setting) {
	var rows []row
	for _, setting := range settings {
		var shadows []string
		for _, layer := range setting.Shadows {
			shadows = append(shadows, string(layer))
		}
		rows = append(rows, row{cells: []string{setting.Name, string(setting.From), strings.Join(shadows, ", ")}})
	}
	if rows != nil {
		p.say(plain, "")
		p.table([]string{"SETTING", "FROM", "SHADOWS"}, rows)
	}
}
