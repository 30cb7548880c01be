package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/operate"
	"github.com/magos-serverless/magos/shared/operate/explain"
)

// watchInterval paces list --watch. Listing again needs no right beyond list, and survives a restart of the API server.
const watchInterval = 2 * time.Second

type listFlags struct {
	selection
	state, search string
	watch         bool
}

func newListCommand() *cobra.Command {
	var flags listFlags
	command := &cobra.Command{
		Use: "list", Aliases: []string{"ls"}, Short: "List Workspaces, and what each is doing", Args: cobra.NoArgs,
	}
	s := onCluster(command, flags.list).withOutput().withAllNamespaces()
	flags.addTo(command)
	command.Flags().StringVar(&flags.state, "state", "", "only those in this state: "+strings.Join(stateNames(), ", "))
	command.Flags().StringVar(&flags.search, "search", "",
		"only those with each of these `WORDS` in their row, their message or their Secrets' names")
	command.Flags().BoolVarP(&flags.watch, "watch", "w", false, "keep printing those that change")
	s.suggest("state", stateNames()...)
	return command
}

func stateNames() (names []string) {
	for _, state := range explain.States {
		names = append(names, string(state))
	}
	return names
}

// listed is one Workspace in the list.
type listed struct {
	Namespace string        `json:"namespace"`
	Name      string        `json:"name"`
	Project   string        `json:"project"`
	State     explain.State `json:"state"`
	Drifted   bool          `json:"drifted,omitempty"`
	Suspended bool          `json:"suspended,omitempty"`
	Follows   int64         `json:"followsPullRequest,omitempty"`
	Phase     api.Phase     `json:"phase,omitempty"`
	Reason    string        `json:"reason,omitempty"`
	Message   string        `json:"message,omitempty"`
	RunID     string        `json:"runID,omitempty"`
	Commit    string        `json:"commit,omitempty"`
	Updated   metav1.Time   `json:"updated,omitzero"`
}

func (l listed) key() string { return l.Namespace + "/" + l.Name }

func (f *listFlags) read(ctx context.Context, s *session) ([]listed, error) {
	workspaces, err := s.Workspaces(ctx, f.query(s.namespace))
	items := []listed{}
	for i := range workspaces {
		ws, status := &workspaces[i], &workspaces[i].Status
		if !explain.SearchFor(f.search).Finds(append(explain.WordsOf(ws), operate.SecretsOf(ws)...)...) {
			continue
		}
		if states := explain.StatesOf(ws); f.state == "" || slices.Contains(states, explain.State(f.state)) {
			items = append(items, listed{
				Namespace: ws.Namespace, Name: ws.Name, Project: ws.Spec.ProjectRef.Name, State: states[0],
				Drifted: slices.Contains(states, explain.Drifted), Suspended: ws.Spec.Suspend,
				Follows: cmp.Or(status.Follows, &api.Following{}).Number,
				Phase:   status.Phase, Reason: status.Reason, Message: status.Message, RunID: status.CurrentRunID,
				Commit:  cmp.Or(status.Run, &api.RunProgress{}).Commit,
				Updated: *cmp.Or(status.LastReconcileTime, &metav1.Time{}),
			})
		}
	}
	return items, err
}

// columns leaves out the first, the namespace, when there is only one.
func (s *session) columns(cells ...string) []string {
	if s.allNamespaces {
		return cells
	}
	return cells[1:]
}

func ago(t metav1.Time) string {
	if t.IsZero() {
		return ""
	}
	return explain.Relative(t.Time, time.Now())
}

func (s *session) listRow(item listed) row {
	state := string(item.State)
	if item.Drifted && item.State != explain.Drifted {
		state += "," + string(explain.Drifted)
	}
	if item.Suspended && item.State != explain.Suspended {
		state += "," + string(explain.Suspended)
	}
	if item.Follows != 0 {
		state += fmt.Sprint(",pr/", item.Follows)
	}
	return row{stateColours[item.State], s.columns(
		item.Namespace, item.Name, item.Project, state, item.Reason, item.RunID,
		explain.ShortCommit(item.Commit), ago(item.Updated))}
}

func (f *listFlags) list(ctx context.Context, s *session, _ []string) error {
	if f.state != "" && !slices.Contains(stateNames(), f.state) {
		return fmt.Errorf("--state must be one of %s", strings.Join(stateNames(), ", "))
	}
	items, err := f.read(ctx, s)
	switch {
	case err != nil:
		return err
	case f.watch && s.format != "":
		return f.follow(ctx, s, nil, nil)
	case s.format != "":
		return s.encode(s.format, items)
	case len(items) == 0 && !f.watch:
		s.say(plain, "No Workspace matches in %s.", s.scope())
		return nil
	}
	if err := s.noteFreezes(ctx); err != nil {
		return err
	}
	var rows []row
	for _, item := range items {
		rows = append(rows, s.listRow(item))
	}
	shown := s.table(s.columns("NAMESPACE", "NAME", "PROJECT", "STATE", "REASON", "RUN", "COMMIT", "UPDATED"), rows)
	if f.watch {
		return f.follow(ctx, s, shown, items)
	}
	return nil
}

// follow prints each change, as a row of shown or, without one, as a document.
func (f *listFlags) follow(ctx context.Context, s *session, shown *table, before []listed) error {
	for {
		now, err := f.read(ctx, s)
		if err != nil {
			return err
		}
		for _, item := range changes(before, now) {
			if shown != nil {
				shown.add(s.listRow(item))
				continue
			}
			if s.format == "yaml" {
				s.say(plain, "---")
			}
			if err := s.encode(s.format, item); err != nil {
				return err
			}
		}
		before = now
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(watchInterval):
		}
	}
}

// changes are the items that are new or different, and then those that have left the list.
func changes(before, now []listed) (changed []listed) {
	earlier := map[string]listed{}
	for _, item := range before {
		earlier[item.key()] = item
	}
	for _, item := range now {
		if earlier[item.key()] != item {
			changed = append(changed, item)
		}
		delete(earlier, item.key())
	}
	for _, item := range before {
		if _, gone := earlier[item.key()]; gone {
			changed = append(changed,
				listed{Namespace: item.Namespace, Name: item.Name, Project: item.Project, State: "gone"})
		}
	}
	return changed
}
