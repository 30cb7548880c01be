package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/magos-serverless/magos/shared/operate/explain"
)

var explainedKinds = map[string]string{
	"workspace": explain.KindWorkspace, "ws": explain.KindWorkspace, "project": explain.KindProject,
	"rollout":     explain.KindRollout,
	"variableset": explain.KindVariableSet, "varset": explain.KindVariableSet, "claimsource": explain.KindClaimSource,
	"workspaceset": explain.KindWorkspaceSet, "notifier": explain.KindNotifier,
	"pullrequest": explain.KindPullRequest, "pr": explain.KindPullRequest, "preview": explain.KindPreview,
	"operation": explain.KindOperation,
}

func newWhyCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "why [KIND/]NAME",
		Short:   "Say what started the last run, what blocks the next, and what to do",
		Example: "  magos why network\n  magos why rollout/platform\n  magos why pr/12",
	}
	onCluster(command, func(ctx context.Context, s *session, args []string) error {
		word, name, hasKind := strings.Cut(args[0], "/")
		if !hasKind {
			word, name = "workspace", args[0]
		}
		kind, known := explainedKinds[strings.ToLower(word)]
		if !known || name == "" || strings.Contains(name, "/") {
			return fmt.Errorf("cannot explain %q: give NAME, or workspace, project, rollout, "+
				"variableset, workspaceset, claimsource, notifier, operation, pr or preview, a slash and the name",
				args[0])
		}
		why, err := s.Why(ctx, kind, s.namespace, name)
		if err != nil {
			return err
		}
		return s.show(why, func() { s.explanation(why) })
	}).withWorkspace().withOutput()
	return command
}

func (p *printer) explanation(why explain.Explanation) {
	p.say(cmp.Or(stateColours[why.State], bold), "%s %s/%s: %s (%s)", why.Kind, why.Namespace, why.Name,
		why.State.Label(), cmp.Or(why.Reason, "no status"))
	p.field("Meaning", why.Meaning)
	p.field("Message", why.Message)
	p.field("Change", why.Change)
	p.field("Steps", strings.Join(why.Steps, "\n"))
	if run := why.LastRun; run != nil {
		facts := run.ID + ", " + cmp.Or(string(run.Result), string(run.Stage))
		if run.Commit != "" {
			facts += ", at commit " + explain.ShortCommit(run.Commit)
		}
		p.field("Last run", facts)
		p.field("Trigger", fmt.Sprintf("%s (%s).", run.Cause, run.Trigger))
		p.field("Probe", run.Probe)
	}
	for _, finding := range why.Findings {
		p.field("Finding", finding.String())
	}
	p.cost(why.Cost)
	if !strings.Contains(why.Message, why.Follows.String()) {
		p.field("Follows", why.Follows.String())
	}
	p.field("Next", why.Next)
	p.field("Reads", strings.Join(why.Reads, "\n"))
	for _, tool := range why.Tools {
		p.field("Tool", tool)
	}
	if why.Frozen != nil && !strings.Contains(why.Message, why.Frozen.String()) {
		p.field("Frozen", why.Frozen.String())
	}
	for _, warning := range why.Warnings {
		p.field("Warning", warning)
	}
	p.field("Review", strings.Join(why.NotReleased, "\n"))
	p.field("Remedy", why.Remedy)
	p.field("Try", strings.Join(why.Commands, "\n"))
}
