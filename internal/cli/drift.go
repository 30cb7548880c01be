package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/magos-serverless/magos/shared/operate"
	"github.com/magos-serverless/magos/shared/operate/explain"
)

func newDriftCommand() *cobra.Command {
	var output export
	command := &cobra.Command{
		Use:   "drift [NAME]",
		Short: "List each drifted resource, since when and what differs, and when each Workspace was last checked",
		Example: `  magos drift -A
  magos drift network -o json`,
		Args: cobra.MaximumNArgs(1),
	}
	output.addTo(onCluster(command, func(ctx context.Context, s *session, args []string) error {
		stocks, err := s.DriftedStocks(ctx, s.namespace)
		if err != nil {
			return err
		}
		if len(args) > 0 {
			stocks = slices.DeleteFunc(stocks, func(stock operate.Stock) bool {
				return stock.Workspace.Name != args[0]
			})
			if len(stocks) == 0 {
				return fmt.Errorf("there is no Workspace %q in %s", args[0], s.scope())
			}
		}
		now := time.Now()
		fleet := operate.DriftOf(stocks, now)
		return output.show(s, fleet, func() { s.drift(fleet, now) })
	}).withWorkspace().withAllNamespaces())
	return command
}

func (s *session) drift(fleet operate.FleetDrift, now time.Time) {
	if len(fleet) == 0 {
		s.say(plain, "There is no Workspace in %s.", s.scope())
		return
	}
	var rows []row
	for _, one := range fleet {
		checked := "never"
		if one.LastChecked != nil {
			checked = explain.Relative(one.LastChecked.Time, now)
		}
		rows = append(rows,
			row{stateColours[one.State.Tone()], []string{s.nameOf(one.Place), one.State.Label(), checked, one.Note}})
	}
	s.table([]string{"WORKSPACE", "DRIFT", "LAST CHECKED", "NOTE"}, rows)
	for _, one := range fleet {
		if len(one.Resources) > 0 {
			s.say(bold, "\n%s", s.nameOf(one.Place))
		}
		for _, drift := range one.Resources {
			s.say(magenta, "%3s %s  (%s, first seen %s)", explain.Sign(drift.Action), explain.Line(drift.Address),
				operate.DriftVerb(drift), explain.Relative(drift.Since, now))
			s.planRows("      ", operate.DriftRows(drift))
			s.omitted(drift.OmittedAttributes, "more attribute")
		}
		s.omitted(one.Omitted, "more resource")
	}
	var totals []string
	counts := fleet.Counts()
	for _, state := range operate.DriftStates {
		if counts[state] > 0 {
			totals = append(totals, fmt.Sprintf("%d %s", counts[state], strings.ToLower(state.Label())))
		}
	}
	s.say(bold, "\nWorkspaces: %s.", strings.Join(totals, ", "))
}
