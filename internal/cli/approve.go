package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/operate"
	"github.com/magos-serverless/magos/shared/operate/explain"
)

const verdictFlagUsage = "`ID` of the run whose plan you have read (default: show the waiting plan, and ask)"

type approveFlags struct {
	waitFlags
	run, group  string
	acknowledge bool
}

func newApproveCommand() *cobra.Command {
	var flags approveFlags
	command := &cobra.Command{
		Use:   "approve (NAME | --group ID)",
		Short: "Approve a waiting plan, or a group of identical ones",
		Long: `Approve a waiting plan, or a group of identical ones from magos approvals.

An approval is for one run. If another plan has taken its place, nothing is approved.`,
		Example: "  magos approve network\n  magos approve network --run r7-3f9a1c20be --wait\n  magos approve " +
			"--group g-5d41402abc4b2a76 -A",
		Args: cobra.MaximumNArgs(1),
	}
	onCluster(command, flags.approve).withWorkspace().withAllNamespaces()
	command.Flags().StringVar(&flags.run, "run", "", verdictFlagUsage)
	command.Flags().StringVar(&flags.group, "group", "", "`ID` of a group that magos approvals has shown")
	command.Flags().BoolVar(&flags.acknowledge, "acknowledge", false,
		"approve in spite of Audit violations, or of the plan being outdated")
	flags.addTo(command)
	command.MarkFlagsMutuallyExclusive("group", "run")
	command.MarkFlagsMutuallyExclusive("group", "wait")
	return command
}

func (f *approveFlags) approve(ctx context.Context, s *session, args []string) error {
	if f.group != "" && len(args) == 0 {
		return s.approveGroup(ctx, f.group, f.acknowledge)
	}
	if f.group != "" || len(args) == 0 || s.allNamespaces {
		return errors.New("name one Workspace, or give --group; -A goes only with --group")
	}
	ws, err := s.Workspace(ctx, s.namespace, args[0])
	if err != nil {
		return err
	}
	plan, err := s.choosePlan(ctx, ws, f.run, "approve")
	if err != nil {
		return err
	}
	acknowledged := operate.Acknowledged{Violations: f.acknowledge, Outdated: f.acknowledge}
	if f.run == "" {
		// Someone who was asked has acknowledged what they were shown, and no more.
		acknowledged = operate.Acknowledged{
			Violations: true, Outdated: f.acknowledge || ws.Status.AwaitingApproval.Outdated != nil,
		}
	} else if ws.Spec.Suspend {
		s.say(yellow, explain.SuspendedApproval)
	}
	if ws, err = s.Approve(ctx, plan, acknowledged); err != nil {
		return err
	}
	s.say(green, "Approved run %s of %s/%s.", plan.RunID, ws.Namespace, ws.Name)
	if more := int(ws.Status.AwaitingApproval.Needed) - 1; more > 0 {
		s.say(yellow, "It needs %s.", explain.Count(more, "more approver"))
	}
	if waits := explain.AfterApproval(ws); waits != "" {
		s.say(yellow, "It does not apply yet, and waits for %s.", waits)
	}
	if frozen := ws.Status.Frozen; frozen != nil && f.run != "" {
		s.say(yellow, "%s", explain.Line(frozen.String()))
	}
	return f.follow(ctx, s, ws, operate.Following{Number: ws.Status.Run.Number, Phases: []string{names.JobApply}})
}

func newRejectCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "reject NAME", Short: "End a run that has not begun to apply",
		Long: "End a run that has not begun to apply, even one that is approved, frozen or suspended.\n\n" +
			"If the command succeeds, that run applies nothing.",
	}
	run := command.Flags().String("run", "", verdictFlagUsage)
	onWorkspace(command, func(ctx context.Context, s *session, ws *api.Workspace) error {
		plan, err := s.choosePlan(ctx, ws, *run, "reject")
		if err != nil {
			return err
		}
		if err = s.Reject(ctx, plan); err == nil {
			s.say(plain, "Rejected run %s of %s/%s. It applies nothing.", plan.RunID, plan.Namespace, plan.Name)
		}
		return err
	})
	return command
}

// choosePlan returns the plan that was named or, with no run ID, the one that the person was shown and said yes to.
func (s *session) choosePlan(ctx context.Context, ws *api.Workspace, runID, verb string) (explain.WaitingPlan, error) {
	chosen := explain.WaitingPlan{Namespace: s.namespace, Name: ws.Name, RunID: runID}
	if runID != "" {
		return chosen, nil
	}
	waiting := ws.Status.AwaitingApproval
	switch {
	case waiting == nil && verb == "approve":
		return chosen, fmt.Errorf("no plan of %s is waiting for approval; magos why says what it is doing", ws.Name)
	case !ws.Status.Run.Open() || ws.Status.Run.IsProbe():
		return chosen, fmt.Errorf("%s has no run to reject; magos withdraw takes back a queued Operation", ws.Name)
	}
	chosen.RunID = ws.Status.CurrentRunID
	if ws.Status.Run.Stage == api.StagePlanning {
		s.say(plain, "Run %s of %s has no plan yet.", chosen.RunID, ws.Name)
	} else if err := s.showWaiting(ctx, ws); err != nil {
		return chosen, err
	}
	despite := ""
	if waiting != nil && waiting.Outdated != nil {
		despite += ", which is outdated"
	}
	if explain.AsksForApproval(ws.Status.PolicyViolations) {
		despite += ", which has the violations above"
	}
	s.say(bold, "\nType yes to %s run %s%s:", verb, chosen.RunID, despite)
	answers := make(chan string, 1)
	go func() {
		answer, _ := bufio.NewReader(s.command.InOrStdin()).ReadString('\n') // No answer is a no.
		answers <- strings.TrimSpace(answer)
	}()
	select {
	case <-ctx.Done():
	case answer := <-answers:
		if answer == "yes" {
			return chosen, nil
		}
	}
	return chosen, fmt.Errorf("nothing was changed; to %s without being asked, add --run %s", verb, chosen.RunID)
}

func (s *session) showWaiting(ctx context.Context, ws *api.Workspace) error {
	run, err := s.Run(ctx, ws, ws.Status.CurrentRunID)
	if err != nil {
		return err
	}
	plan, err := s.Plan(ctx, run)
	if err != nil {
		return err
	}
	s.runHeading(ws, run)
	s.plan(plan)
	s.findings(ws.Status.PolicyViolations, ws.Status.Cost)
	if ws.Status.AwaitingApproval != nil {
		s.cautions(ws)
	} else {
		s.field("Status", ws.Status.Message)
	}
	return nil
}

func (p *printer) cautions(ws *api.Workspace) {
	p.field("Caution", explain.Caution(ws))
	p.field("Approval", explain.Approvers(ws))
	if outdated := ws.Status.AwaitingApproval.Outdated; outdated != nil {
		p.field("Outdated", outdated.String())
	}
}
