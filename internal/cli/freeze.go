package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/freeze"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/operate"
	"github.com/magos-serverless/magos/shared/operate/explain"
	"github.com/magos-serverless/magos/shared/platform/settings"
)

// freezeScope is a Project, a namespace or the whole install.
type freezeScope struct {
	project string
	system  *string
}

func (f *freezeScope) addTo(command *cobra.Command) {
	command.Flags().StringVar(&f.project, "project", "", "one Project, and not the whole namespace")
	f.system = systemNamespaceFlag(command)
	command.Flags().Lookup("all-namespaces").Usage = "the whole install"
	command.MarkFlagsMutuallyExclusive("project", "all-namespaces")
}

func (f *freezeScope) namespace(s *session) string { return cmp.Or(s.namespace, *f.system) }

func newFreezeCommand() *cobra.Command {
	var scope freezeScope
	command := &cobra.Command{
		Use: "freeze --reason TEXT [--project P | -A] [--until END]", Args: cobra.NoArgs,
		Short: "Stop the applies of a Project, a namespace or the whole install",
		Example: "  magos freeze --reason 'incident 42' --until 4h\n  magos freeze -A --reason 'year end'\n" +
			"  magos freeze --list",
	}
	reason := command.Flags().String("reason", "", "why, for those whose plans wait")
	until := command.Flags().String("until", "", "its `END`: a span such as 4h or 2d, or a time (default: none)")
	list := command.Flags().Bool("list", false, "only list the Freezes in force")
	onCluster(command, func(ctx context.Context, s *session, _ []string) error {
		if *list {
			return s.listFreezes(ctx)
		}
		end, err := operate.EndOfFreeze(*until, time.Now())
		if err != nil {
			return err
		}
		made, err := s.Freeze(ctx, scope.namespace(s),
			api.FreezeSpec{Project: scope.project, Reason: *reason, Until: end})
		if err != nil {
			return err
		}
		return s.show(made, func() { s.say(plain, "%s", freeze.Describe(made, *scope.system)) })
	}).withOutput().withAllNamespaces()
	scope.addTo(command)
	command.MarkFlagsOneRequired("reason", "list")
	command.MarkFlagsMutuallyExclusive("reason", "list")
	return command
}

func (s *session) listFreezes(ctx context.Context) error {
	all, err := s.Freezes(ctx, s.namespace)
	if err != nil {
		return err
	}
	if unseen, err := s.UnseenFreezes(ctx); err != nil {
		return err
	} else if unseen != "" {
		newPrinter(s.command.ErrOrStderr()).note(unseen)
	}
	return s.show(append([]api.Freeze{}, all...), func() {
		if len(all) == 0 {
			s.say(plain, "No Freeze is in force in %s.", s.scope())
		}
		for _, f := range all {
			s.say(plain, "%s/%s: %s", f.Namespace, f.Name,
				explain.Line(freeze.Describe(&f, settings.InstallNamespace).String()))
		}
	})
}

// noteFreezes writes to the standard error, so that a table stays a table.
func (s *session) noteFreezes(ctx context.Context) error {
	all, err := s.Freezes(ctx, s.namespace)
	for _, f := range all {
		newPrinter(s.command.ErrOrStderr()).note(freeze.Describe(&f, settings.InstallNamespace).String())
	}
	return err
}

func newUnfreezeCommand() *cobra.Command {
	var scope freezeScope
	command := &cobra.Command{
		Use: "unfreeze [FREEZE] [--project P | -A]", Args: cobra.MaximumNArgs(1),
		Short: "Lift the Freeze of a Project, a namespace or the whole install",
	}
	onCluster(command, func(ctx context.Context, s *session, args []string) error {
		namespace := scope.namespace(s)
		all, err := freeze.List(ctx, s.Client, namespace, namespace)
		all = slices.DeleteFunc(all, func(f api.Freeze) bool {
			if len(args) > 0 {
				return f.Name != args[0]
			}
			return f.Spec.Project != scope.project || freeze.IsOver(&f, time.Now())
		})
		switch {
		case err != nil:
			return err
		case len(all) == 0:
			return errors.New("there is no such Freeze: magos freeze --list shows those in force")
		case len(all) > 1:
			return fmt.Errorf("there are %d such Freezes: name one from magos freeze --list", len(all))
		}
		if err := s.Lift(ctx, namespace, all[0].Name); err != nil {
			return err
		}
		s.say(plain, "Lifted the Freeze of %s.", freeze.Describe(&all[0], *scope.system).Where())
		return s.noteFreezes(ctx)
	}).withAllNamespaces()
	scope.addTo(command)
	return command
}

func newOverrideFreezeCommand() *cobra.Command {
	var waiting waitFlags
	command := &cobra.Command{
		Use: "override-freeze NAME --run ID", Short: "Let one run apply in spite of any freeze, on record",
	}
	run := command.Flags().String("run", "", "the run's `ID`, as magos why gives it")
	onCluster(command, func(ctx context.Context, s *session, args []string) error {
		ws, err := s.OverrideFreeze(ctx, explain.WaitingPlan{Namespace: s.namespace, Name: args[0], RunID: *run})
		if err != nil {
			return err
		}
		s.say(green, "Let run %s of %s/%s through.", *run, ws.Namespace, ws.Name)
		return waiting.follow(ctx, s, ws,
			operate.Following{Number: ws.Status.Run.Number, Phases: []string{names.JobApply}})
	}).withWorkspace()
	waiting.addTo(command)
	_ = command.MarkFlagRequired("run") // The flag exists.
	return command
}
