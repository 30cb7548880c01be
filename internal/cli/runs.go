package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/operate"
	"github.com/magos-serverless/magos/shared/operate/explain"
)

// pastRun is one run in the history.
type pastRun struct {
	ID          string           `json:"id"`
	Number      int64            `json:"number"`
	Started     metav1.Time      `json:"started"`
	Trigger     api.Trigger      `json:"trigger"`
	Cause       string           `json:"cause"`
	Commit      string           `json:"commit,omitempty"`
	Summary     *api.PlanSummary `json:"summary,omitempty"`
	Approver    string           `json:"approver,omitempty"`
	PullRequest string           `json:"pullRequest,omitempty"`
	*api.Outcome
}

func newRunsCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "runs NAME", Short: "List a Workspace's runs, the newest first",
	}
	onWorkspace(command, func(ctx context.Context, s *session, ws *api.Workspace) error {
		runs, err := s.Runs(ctx, ws)
		if err != nil {
			return err
		}
		history, rows := []pastRun{}, []row{}
		for i := range runs {
			run, changes := &runs[i], ""
			progress := explain.ProgressOf(ws, run)
			past := pastRun{
				ID: run.Spec.ID, Number: run.Spec.Number, Started: run.CreationTimestamp, Trigger: run.Spec.Trigger,
				Commit:  run.Status.Commit,
				Cause:   explain.CauseOf(run, runs),
				Summary: run.Status.Summary, Outcome: progress.Outcome, PullRequest: explain.PullRequestOf(run),
				Approver: explain.Approver(ws, run),
			}
			if past.Summary != nil && past.Summary.HasChanges {
				changes = past.Summary.String()
			}
			history = append(history, past)
			rows = append(rows, row{stateColours[progress.State], []string{
				past.ID, ago(past.Started), progress.Label, past.Cause, explain.ShortCommit(past.Commit),
				past.Approver, changes,
			}})
		}
		return s.show(history, func() {
			s.table([]string{"RUN", "STARTED", "RESULT", "CAUSE", "COMMIT", "APPROVER", "CHANGES"}, rows)
		})
	}).withOutput()
	return command
}

func newLogsCommand() *cobra.Command {
	var id, phase string
	var follow bool
	command := &cobra.Command{Use: "logs NAME", Short: "Print a run's logs, live or after its pods have gone"}
	s := onWorkspace(command, func(ctx context.Context, s *session, ws *api.Workspace) error {
		phases := operate.Phases
		if phase != "" {
			if phases = []string{phase}; !slices.Contains(operate.Phases, phase) {
				return fmt.Errorf("--phase must be plan or apply, not %q", phase)
			}
		}
		run, err := s.Run(ctx, ws, id)
		if err != nil {
			return err
		}
		log := &logWriter{printer: s.printer}
		defer log.flush()
		if follow {
			notes := newPrinter(command.ErrOrStderr())
			_, err := s.Follow(ctx, ws,
				operate.Following{Number: run.Spec.Number, Phases: phases, Log: log, Note: notes.note})
			return err
		}
		for i, phase := range phases {
			if i > 0 && operate.ReportOf(run, phase) == nil {
				break
			}
			if err := s.Log(ctx, run, phase, operate.LogOptions{}, log); err != nil {
				return err
			}
		}
		return nil
	})
	command.Flags().StringVar(&id, "run", "", "the run's `ID` (default: the latest)")
	command.Flags().StringVar(&phase, "phase", "", "plan or apply (default: both)")
	command.Flags().BoolVarP(&follow, "follow", "f", false, "go on until the run ends or needs a person")
	s.suggest("phase", operate.Phases...)
	return command
}
