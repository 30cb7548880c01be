package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/judge"
	"github.com/magos-serverless/magos/shared/model/planview"
	"github.com/magos-serverless/magos/shared/operate/explain"
)

func newPlanCommand() *cobra.Command {
	var id, dir string
	var timeout time.Duration
	command := &cobra.Command{
		Use: "plan NAME", Short: "Show a run's plan by resource, destructive changes first, or plan a working copy",
	}
	onWorkspace(command, func(ctx context.Context, s *session, ws *api.Workspace) error {
		if command.Flags().Changed("local") {
			return s.planLocally(ctx, ws, dir, timeout)
		} else if timeout != 0 {
			return errors.New("--timeout goes only with --local")
		}
		run, err := s.Run(ctx, ws, id)
		if err != nil {
			return err
		}
		plan, err := s.Plan(ctx, run)
		if err != nil {
			return err
		}
		waiting := ws.Status.AwaitingApproval
		if waiting == nil || waiting.RunID != run.Spec.ID {
			waiting = &api.AwaitingApproval{}
		}
		return s.show(struct {
			RunID      string         `json:"runID"`
			Commit     string         `json:"commit,omitempty"`
			Plan       *planview.Plan `json:"plan"`
			Violations []api.Finding  `json:"violations,omitempty"`
			Cost       *api.Cost      `json:"cost,omitempty"`
			Outdated   *api.Outdated  `json:"outdated,omitempty"`
		}{run.Spec.ID, run.Status.Commit, plan, judge.Findings(run), run.Status.Cost(), waiting.Outdated}, func() {
			s.runHeading(ws, run)
			if s.plan(plan); !plan.Totals.HasChanges && run.Spec.Operation != nil {
				s.say(plain, "%s", strings.TrimPrefix(explain.NoChanges(run), "No changes. "))
			}
			s.findings(judge.Findings(run), run.Status.Cost())
			if waiting.RunID != "" {
				s.cautions(ws)
			}
		})
	}).withOutput()
	command.Flags().StringVar(&id, "run", "", "the run's `ID` (default: the latest)")
	command.Flags().StringVar(&dir, "local", "",
		"plan the working copy in `DIR` as a preview, and exit with 2 if that fails or 3 if it cannot be made yet")
	command.Flags().DurationVar(&timeout, "timeout", 0,
		"with --local, give the plan up and exit with 4 after this long")
	command.MarkFlagsMutuallyExclusive("run", "local")
	return command
}

func (p *printer) runHeading(ws *api.Workspace, run *api.Run) {
	commit := ""
	if run.Status.Commit != "" {
		commit = " at commit " + explain.Line(explain.ShortCommit(run.Status.Commit))
	}
	p.say(bold, "Run %s of %s/%s%s: %s\n", run.Spec.ID, ws.Namespace, ws.Name, commit,
		explain.ProgressOf(ws, run).Label)
	if run.Status.Subject != "" {
		p.say(plain, "%s", explain.Line(strings.TrimSpace(
			fmt.Sprintf("%q by %s %s", run.Status.Subject, run.Status.Author, explain.CommitPage(run)))))
	}
	if link := explain.PullRequestOf(run); link != "" {
		p.say(plain, "From %s\n", explain.Line(link))
	}
}

var actionColours = map[planview.Action]colour{
	planview.ActionDelete: red, planview.ActionReplace: red, planview.ActionForget: red, planview.ActionUpdate: yellow,
	planview.ActionCreate: green, planview.ActionImport: magenta, planview.ActionMove: magenta,
	planview.ActionRead: cyan, planview.ActionInvoke: red,
}

// noteWidth is how much of a line a note takes.
const noteWidth = 100

func (p *printer) plan(plan *planview.Plan) {
	for i, section := range explain.PlanSections(plan) {
		if i > 0 {
			p.say(plain, "")
		}
		if section.Title != "" {
			p.say(bold, "%s", section.Title)
		}
		for _, entry := range section.Entries {
			p.planEntry(entry, section.IsPast)
		}
	}
	p.omitted(plan.OmittedResources+plan.OmittedDrift, "more resource")
	if len(plan.Outputs) > 0 {
		p.say(bold, "    Outputs")
	}
	p.planRows("      ", explain.OutputRows(plan.Outputs))
	p.omitted(plan.OmittedOutputs, "more output")
	if plan.Totals.HasChanges {
		p.say(bold, "\nPlan: %s.", plan.Totals)
	} else {
		p.say(green, "No changes.")
	}
	for _, warning := range plan.Warnings {
		p.say(yellow, "\n%s", explain.Line(explain.WarningTitle(warning)))
		if places := explain.WarningPlaces(warning); places != "" {
			p.say(faint, "  in %s", explain.Line(places))
		}
		if warning.Detail != "" {
			p.say(plain, "  %s", explain.Line(warning.Detail))
		}
	}
	p.omitted(plan.OmittedWarnings, "more warning")
}

func (p *printer) planEntry(entry explain.PlanEntry, isPast bool) {
	what, tone := string(entry.Action), actionColours[entry.Action]
	if notes := explain.Notes(entry.Resource); notes != "" {
		what += ": " + notes
	}
	if isPast {
		what, tone = "has changed", magenta
	}
	p.say(tone, "%3s %s  (%s)", explain.SignOf(entry.Resource), explain.Line(entry.Address), explain.Line(what))
	p.planRows("      ", entry.Rows)
	if note := entry.UnknownNote(noteWidth); note != "" {
		p.say(faint, "        %s", explain.Line(note))
	}
	p.omitted(entry.OmittedAttributes, "more attribute")
}

func (p *printer) planRows(indent string, rows []explain.PlanRow) {
	tones := map[rune]colour{planview.MarkAdded: green, planview.MarkRemoved: red, planview.MarkNote: faint}
	for _, row := range rows {
		start, note := fmt.Sprintf("%s%s %s =", indent, explain.Sign(row.Action), explain.Line(row.Path)), ""
		if row.ForcesReplacement {
			note = "  # forces replacement"
		}
		switch lines := row.Lines(); {
		case row.Fields != nil:
			p.say(plain, "%s {%s", start, note)
			p.planRows(indent+"    ", row.Fields)
			p.say(plain, "%s  }", indent)
		case lines != nil:
			p.say(plain, "%s%s", start, note)
			for _, line := range lines {
				p.say(tones[rune(line[0])], "%s    %s %s", indent, line[:1], explain.Line(line[1:]))
			}
		default:
			p.say(plain, "%s %s%s", start, explain.Line(row.Values()), note)
		}
	}
}

func (p *printer) omitted(count int, what string) {
	if count > 0 {
		p.say(faint, "      %s left out for size; magos logs has them", explain.Count(count, what))
	}
}
