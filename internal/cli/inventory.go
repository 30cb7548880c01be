package cli

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/magos-serverless/magos/shared/operate"
	"github.com/magos-serverless/magos/shared/operate/explain"
)

const (
	defaultResourceRows = 100
	// namedPlaces is how many Workspaces a line of text names.
	namedPlaces = 5
)

func newInventoryCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "inventory",
		Short: "Find which Workspace owns a resource, and who uses each provider, module and engine",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(newResourcesCommand(),
		newComponentsCommand("providers", "hashicorp/aws"), newComponentsCommand("modules", "vpc"),
		newComponentsCommand("engines", "terraform 1.5"))
	return command
}

func newResourcesCommand() *cobra.Command {
	var search operate.ResourceSearch
	var output export
	command := &cobra.Command{
		Use:   "resources [TEXT]",
		Short: "Find resources by address, type, ID, ARN or name",
		Example: `  magos inventory resources -A sg-0123456789abcdef0
  magos inventory resources aws_db_instance orders
  magos inventory resources -A --twice`,
	}
	output.addTo(onCluster(command, func(ctx context.Context, s *session, args []string) error {
		if search.Text = strings.Join(args, " "); output.format == "" && !command.Flags().Changed("limit") {
			search.Limit = defaultResourceRows
		}
		if search.Limit < 0 {
			return fmt.Errorf("--limit must be 0, for all, or more, not %d", search.Limit)
		}
		stocks, err := s.Stocks(ctx, s.namespace)
		if err != nil {
			return err
		}
		found, err := search.Among(ctx, stocks)
		if err != nil {
			return err
		}
		notes := newPrinter(command.ErrOrStderr())
		defer notes.gaps(found.Gaps)
		if found.Matches > len(found.Resources) {
			defer notes.note(fmt.Sprintf("These are the first %d of %d. --limit 0 gives all.", search.Limit,
				found.Matches))
		}
		return output.show(s, found, func() { s.resources(found) })
	}).withAllNamespaces())
	command.Flags().BoolVar(&search.OnlyTwice, "twice", false, "only objects that more than one Workspace manages")
	command.Flags().IntVar(&search.Limit, "limit", 0, "only the first (default 100 for text, and all for an export)")
	return command
}

func (s *session) resources(found operate.FoundResources) {
	if len(found.Resources) == 0 {
		s.nothingMatches("resource")
		if note := found.WithheldNote(); note != "" {
			s.say(faint, "%s", note)
		}
		return
	}
	var rows []row
	for _, r := range found.Resources {
		var remarks []string
		tone := plain
		for _, other := range r.AlsoManagedBy {
			remarks, tone = append(remarks, "also managed by "+s.nameOf(other.Place)+" as "+other.Address), red
		}
		if r.OnlyObserved {
			remarks = append(remarks, "only observed")
		}
		if r.Withheld {
			remarks = append(remarks, "an identifier is withheld")
		}
		rows = append(rows, row{tone, []string{
			s.nameOf(r.Place), r.Address, cmp.Or(r.ID, r.ARN), r.Name, strings.Join(remarks, "; "),
		}})
	}
	s.table([]string{"WORKSPACE", "ADDRESS", "ID", "NAME", "NOTE"}, rows)
}

func newComponentsCommand(plural, example string) *cobra.Command {
	var output export
	kind := operate.ComponentKinds[plural]
	command := &cobra.Command{
		Use: plural + " [TEXT]", Short: "List the " + plural + " by version, with who uses each",
		Example: "  magos inventory " + plural + " -A " + example,
	}
	output.addTo(onCluster(command, func(ctx context.Context, s *session, args []string) error {
		stocks, err := s.Stocks(ctx, s.namespace)
		if err != nil {
			return err
		}
		found := operate.FindComponents(stocks, kind, strings.Join(args, " "))
		defer newPrinter(command.ErrOrStderr()).gaps(found.Gaps)
		return output.show(s, found, func() { s.components(string(kind), found.Components) })
	}).withAllNamespaces())
	return command
}

func (s *session) components(kind string, components []operate.UsedComponent) {
	if len(components) == 0 {
		s.nothingMatches(kind)
		return
	}
	var rows []row
	for _, c := range components {
		var users []string
		for _, user := range c.UsedBy[:min(len(c.UsedBy), namedPlaces)] {
			users = append(users, s.nameOf(user))
		}
		if more := len(c.UsedBy) - len(users); more > 0 {
			users = append(users, fmt.Sprintf("and %d more, which -o csv lists", more))
		}
		rows = append(rows,
			row{plain, []string{
				c.Name, cmp.Or(c.Version, "-"), strconv.Itoa(len(c.UsedBy)), strings.Join(users, ", "),
			}})
	}
	s.table([]string{strings.ToUpper(kind), "VERSION", "WORKSPACES", "USED BY"}, rows)
}

func (s *session) nameOf(place operate.Place) string {
	if s.allNamespaces {
		return place.String()
	}
	return place.Workspace
}

func (s *session) nothingMatches(what string) {
	if s.allNamespaces {
		s.say(plain, "No %s matches in any namespace.", what)
	} else {
		s.say(plain, "No %s matches in %s. -A looks in all.", what, s.scope())
	}
}

func (p *printer) gaps(gaps []operate.Gap) {
	for _, gap := range gaps[:min(len(gaps), namedPlaces)] {
		p.note(explain.Line(fmt.Sprintf("%s may be missing here. %s", gap.Place, gap.Why)))
	}
	if more := len(gaps) - namedPlaces; more > 0 {
		p.note(fmt.Sprintf("So may %s, which -o json lists.", explain.Count(more, "more Workspace")))
	}
}
