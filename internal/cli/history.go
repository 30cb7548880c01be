package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/validation"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/history"
	"github.com/magos-serverless/magos/shared/operate/explain"
)

const defaultHistoryRows = 100

func newHistoryCommand() *cobra.Command {
	var search history.Search
	var since, until string
	var output export
	command := &cobra.Command{
		Use:   "history [NAME]",
		Short: "Search what was applied, approved and asked for, also of Workspaces that are gone",
		Example: `  magos history --resource aws_db_instance.main
  magos history network --since 30d --by dana
  magos history -A --since 2026-01-01 --until 2026-03-31 -o csv`,
		Args: cobra.MaximumNArgs(1),
	}
	s := onCluster(command, func(ctx context.Context, s *session, args []string) error {
		search.Namespace, search.Workspace = s.namespace, append(args, "")[0]
		switch err := search.Between(since, until, time.Now()); {
		case err != nil:
			return err
		case search.Workspace != "" && len(validation.IsDNS1123Subdomain(search.Workspace)) > 0:
			return fmt.Errorf("%q is not a Workspace's name: to search for a resource, use --resource",
				search.Workspace)
		case output.format == "" && !command.Flags().Changed("limit"):
			search.Limit = defaultHistoryRows
		}
		found, err := search.Find(ctx, s.Client)
		if err != nil {
			return err
		}
		notes := newPrinter(command.ErrOrStderr())
		if found.More {
			notes.note(fmt.Sprintf("These are the newest %d. --limit 0 gives all.", search.Limit))
		}
		if found.Unsearchable > 0 {
			notes.note(fmt.Sprintf("%s changed more than they list, and may have changed it too.",
				explain.Count(found.Unsearchable, "record")))
		}
		entries := append(history.Entries{}, found.Entries...)
		return output.show(s, entries, func() { s.history(entries, s.allNamespaces) })
	}).withWorkspace().withAllNamespaces()
	flags := command.Flags()
	flags.StringVar(&since, "since", "", "a date, a time, or a span such as 12h or 30d (default 400d)")
	flags.StringVar(&until, "until", "", "the same, for the end (default now)")
	flags.StringVar(&search.By, "by", "", "a part of the name of who acted or approved")
	flags.StringVar(&search.Resource, "resource", "",
		"the address of a resource or a module that was changed, or one word in it")
	flags.IntVar(&search.Limit, "limit", 0, "only the newest (default 100 for the table, and all for an export)")
	output.addTo(s)
	return command
}

func (p *printer) history(entries []history.Entry, withNamespace bool) {
	if len(entries) == 0 {
		p.say(plain, "No record matches.")
		return
	}
	var rows []row
	for _, e := range entries {
		name, colour := cmp.Or(e.Workspace, "(a Freeze)"), plain
		if withNamespace {
			name = e.Namespace + "/" + name
		}
		if e.Result != "" && !e.Result.Succeeded() {
			colour = yellow
		}
		rows = append(rows, row{colour, []string{
			e.Time.UTC().Format(time.DateTime), name, string(e.Action), e.Who(), string(e.Result),
			explain.ShortCommit(e.Commit), e.RunID(), changesOf(e) + gravestOf(e.Record),
		}})
	}
	p.table([]string{"TIME (UTC)", "WORKSPACE", "ACTION", "WHO", "RESULT", "COMMIT", "RUN", "CHANGES"}, rows)
}

// changesOf names what a search matched, so that nobody takes the row for another resource's.
func changesOf(e history.Entry) string {
	const named = 3
	switch {
	case e.Workspace == history.OfFreezes:
		return e.What()
	case len(e.Matched) > named:
		return fmt.Sprintf("%s and %d more", strings.Join(e.Matched[:named], ", "), len(e.Matched)-named)
	case len(e.Matched) > 0:
		return strings.Join(e.Matched, ", ")
	default:
		return fmt.Sprintf("%.80s", e.What())
	}
}

func newTestNotifierCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "test-notifier NAME", Short: "Have a Notifier send a test message from the cluster",
		Args: cobra.ExactArgs(1),
	}
	timeout := command.Flags().Duration("timeout", 2*time.Minute, "how long to wait for the result")
	onCluster(command, func(ctx context.Context, s *session, args []string) error {
		ctx, cancel := context.WithTimeout(ctx, *timeout)
		defer cancel()
		notifier, err := s.TestNotifier(ctx, s.namespace, args[0])
		if err != nil {
			return err
		}
		if s.say(plain, "%s", notifier.Status.Message); notifier.Status.Reason != api.ReasonDelivered {
			return exitFailed
		}
		return nil
	})
	return command
}
