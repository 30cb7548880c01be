package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/operate"
	"github.com/magos-serverless/magos/shared/operate/explain"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

func (s *session) groups(ctx context.Context) ([]explain.Group, error) {
	waiting, err := s.Workspaces(ctx, kube.Query{Namespace: s.namespace, Labels: api.LabelAwaitingApproval + "=true"})
	return explain.Groups(waiting), err
}

func newApprovalsCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "approvals", Short: "Show the waiting plans, identical ones together and outliers first",
		Args: cobra.NoArgs,
	}
	onCluster(command, func(ctx context.Context, s *session, _ []string) error {
		groups, err := s.groups(ctx)
		if err != nil {
			return err
		}
		return s.show(groups, func() {
			if len(groups) == 0 {
				s.say(plain, "No plan waits for approval in %s.", s.scope())
			}
			for _, group := range groups {
				s.showGroup(ctx, group)
			}
		})
	}).withOutput().withAllNamespaces()
	return command
}

func (s *session) showGroup(ctx context.Context, group explain.Group) {
	s.say(bold, "Group %s: %s%s", group.ID, explain.Count(len(group.Members), "Workspace"),
		map[bool]string{true: " (outlier)"}[group.Outlier])
	if plan, err := s.PlanOf(ctx, group); err != nil {
		s.say(red, "The plan has %s, but it cannot be shown: %s", group.Summary, err)
	} else {
		s.plan(plan)
	}
	s.findings(group.Violations, nil)
	s.field("Caution", group.Caution)
	var members []string
	for _, member := range group.Members {
		members = append(members, fmt.Sprintf("%s/%s, run %s", member.Namespace, member.Name, member.RunID))
	}
	s.field("Members", strings.Join(members, "\n"))
	if first := group.Members[0]; group.Outdated != nil {
		s.field("Outdated", group.Outdated.String())
		s.field("Approve", fmt.Sprintf("magos approve %s --run %s --acknowledge -n %s", first.Name, first.RunID,
			first.Namespace))
		s.say(plain, "")
		return
	}
	flags := " -A"
	if s.namespace != "" {
		flags = " -n " + s.namespace
	}
	if explain.AsksForApproval(group.Violations) {
		flags += " --acknowledge"
	}
	s.field("Approve", "magos approve --group "+group.ID+flags)
	s.say(plain, "")
}

func (s *session) approveGroup(ctx context.Context, id string, acknowledged bool) error {
	groups, err := s.groups(ctx)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(groups, func(group explain.Group) bool { return group.ID == id })
	if i < 0 {
		return fmt.Errorf("no group %s waits in %s: its members have changed, so run magos approvals again", id,
			s.scope())
	}
	s.field("Caution", groups[i].Caution)
	refused := 0
	for _, verdict := range s.ApproveAll(ctx, groups[i].Members, acknowledged) {
		if verdict.Error == "" {
			s.say(green, "Approved run %s of %s/%s.", verdict.RunID, verdict.Namespace, verdict.Name)
			continue
		}
		refused++
		outcome := "Not approved"
		if operate.IsOutage(verdict.Cause) {
			outcome = "Not known, so look at magos approvals"
		}
		s.say(red, "%s: %s/%s: %s", outcome, verdict.Namespace, verdict.Name, explain.Line(verdict.Error))
	}
	if refused > 0 {
		return fmt.Errorf("not approved: %d of %d", refused, len(groups[i].Members))
	}
	return nil
}
