package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/magos-serverless/magos/shared/platform/spreadsheet"
)

// export is the -o of a command whose result is exported.
type export struct{ format string }

func (e *export) addTo(s *session) {
	s.command.Flags().StringVarP(&e.format, "output", "o", "", "json, yaml or csv, instead of text")
	s.suggest("output", "json", "yaml", "csv")
	s.command.PreRunE = func(*cobra.Command, []string) error {
		if !slices.Contains([]string{"", "json", "yaml", "csv"}, e.format) {
			return fmt.Errorf("--output must be json, yaml or csv, not %q", e.format)
		}
		return nil
	}
}

func (e *export) show(s *session, result spreadsheet.Table, text func()) error {
	if s.format = e.format; e.format == "csv" {
		return result.WriteCSV(s.command.OutOrStdout())
	}
	return s.show(result, text)
}
