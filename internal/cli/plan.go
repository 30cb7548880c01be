package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/judge"
	"github.com/magos-serverless/magos/shared/model/planview"
	"github.com/magos-serverless/magos/shared/operate/explain"
)

func newPlanCommand() *cobra.Command {
	var id string
	command := &cobra.Command{Use: "plan NAME", Short: "Show a run's plan by resource, destructive changes first"}
	onWorkspace(command, func(ctx context.Context, s *session, ws *api.Workspace) error {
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
			s.plan(plan)
			s.findings(judge.Findings(run), run.Status.Cost())
			if waiting.RunID != "" {
				s.cautions(ws)
			}
		})
	}).withOutput()
	command.Flags().StringVar(&id, "run", "", "the run's `ID` (default: the latest)")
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

func (p *printer) plan(plan *planview.Plan) {
	for _, resource := range plan.Resources {
		what := string(resource.Action)
		if notes := explain.Notes(resource); notes != "" {
			what += ": " + notes
		}
		p.say(actionColours[resource.Action], "%3s %s  (%s)", explain.SignOf(resource),
			explain.Line(resource.Address), explain.Line(what))
		for _, attribute := range resource.Attributes {
			note := ""
			if attribute.ForcesReplacement {
				note = "  # forces replacement"
			}
			p.change(explain.ActionOn(attribute.Before, attribute.After), attribute.Path, attribute.Before,
				attribute.After, note)
		}
		p.omitted(resource.OmittedAttributes, "more attribute")
	}
	p.omitted(plan.OmittedResources, "more resource")
	if len(plan.Outputs) > 0 {
		p.say(bold, "    Outputs")
	}
	for _, output := range plan.Outputs {
		p.change(output.Action, output.Name, output.Before, output.After, "")
	}
	p.omitted(plan.OmittedOutputs, "more output")
	if plan.Totals.HasChanges {
		p.say(bold, "\nPlan: %s.", plan.Totals)
	} else {
		p.say(green, "No changes.")
	}
}

func (p *printer) change(action planview.Action, path string, before, after planview.Value, note string) {
	if lines := planview.Lines(before, after); lines != nil {
		p.say(plain, "      %s %s =%s", explain.Sign(action), explain.Line(path), note)
		tones := map[rune]colour{planview.MarkAdded: green, planview.MarkRemoved: red, planview.MarkNote: faint}
		for _, line := range lines {
			p.say(tones[rune(line[0])], "          %s %s", line[:1], explain.Line(line[1:]))
		}
		return
	}
	values := after.String()
	if before.Kind != "" {
		values = before.String() + " -> " + values
	}
	p.say(plain, "      %s %s = %s%s", explain.Sign(action), explain.Line(path), explain.Line(values), note)
}

func (p *printer) omitted(count int, what string) {
	if count > 0 {
		p.say(faint, "      %s left out for size; magos logs has them", explain.Count(count, what))
	}
}
