package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/planview"
	"github.com/magos-serverless/magos/shared/operate"
	"github.com/magos-serverless/magos/shared/operate/explain"
)

func newPreviewsCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "previews [PULL-REQUEST [NAME]]", Short: "List the pull requests, one's previews, or show one's plan",
		Example: "  magos previews\n  magos previews 12\n" +
			"  magos previews 12 network\n  magos previews 12 network --log",
		Args: cobra.MaximumNArgs(2),
	}
	showLog := command.Flags().Bool("log", false, "print the preview's log instead of its plan")
	onCluster(command, func(ctx context.Context, s *session, args []string) error {
		if *showLog && len(args) < 2 {
			return errors.New("--log needs a pull request and a Workspace, as in: magos previews 12 network --log")
		}
		if len(args) == 0 {
			return s.listPullRequests(ctx)
		}
		pr, err := s.PullRequest(ctx, s.namespace, args[0])
		switch {
		case err != nil:
			return err
		case len(args) == 1:
			return s.listPreviews(ctx, pr)
		default:
			return s.showPreview(ctx, pr, args[1], *showLog)
		}
	}).withOutput().withAllNamespaces()
	return command
}

func (s *session) listPullRequests(ctx context.Context) error {
	all, err := s.PullRequests(ctx, s.namespace)
	if err != nil {
		return err
	}
	return s.show(append([]api.PullRequest{}, all...), func() {
		if len(all) == 0 {
			s.say(plain, "No pull request is followed. A Project turns previews on with pullRequests.")
			return
		}
		var rows []row
		for _, pr := range all {
			name := pr.Name
			if s.allNamespaces {
				name = pr.Namespace + "/" + name
			}
			rows = append(rows, row{stateColours[explain.StateOfPreview(pr.Status.Summary)], []string{
				name, fmt.Sprintf("%.50s", pr.Status.Title), pr.Status.Author, pr.Status.Reason, pr.Status.URL,
			}})
		}
		s.table([]string{"NAME", "TITLE", "AUTHOR", "REASON", "URL"}, rows)
	})
}

func (s *session) listPreviews(ctx context.Context, pr *api.PullRequest) error {
	previews, err := s.Previews(ctx, pr)
	if err != nil {
		return err
	}
	return s.show(append([]api.Preview{}, previews...), func() {
		s.say(bold, "%s at commit %s: %s", explain.Line(pr.Status.URL), explain.ShortCommit(pr.Status.Head),
			pr.Status.Message)
		for _, problem := range pr.Status.Survey.Problems {
			s.field("Problem", problem)
		}
		s.field("Apply", strings.Join(explain.EarlyApply(pr.Status.Apply), "\n"))
		var rows []row
		for _, preview := range previews {
			rows = append(rows, row{stateColours[explain.StateOfPreview(preview.Status.Summary)], []string{
				preview.Spec.Workspace, string(preview.Spec.Cause), explain.PreviewResult(&preview.Status),
				explain.MergedResult(preview.Status.Merged, false),
			}})
		}
		if len(rows) > 0 {
			s.table([]string{"WORKSPACE", "CAUSE", "PREVIEW", "AFTER THE MERGE"}, rows)
		}
	})
}

func (s *session) showPreview(ctx context.Context, pr *api.PullRequest, workspace string, showLog bool) error {
	preview, run, err := s.Preview(ctx, pr, workspace)
	switch {
	case err != nil:
		return err
	case showLog && run == nil:
		return fmt.Errorf("the preview of %s has no run: %s", workspace, preview.Status.Message)
	case showLog:
		log := &logWriter{printer: s.printer}
		defer log.flush()
		return s.Log(ctx, run, names.JobPlan, operate.LogOptions{}, log)
	}
	var plan *planview.Plan
	if run != nil && preview.Status.Found != nil {
		if plan, err = s.Plan(ctx, run); err != nil {
			return err
		}
	}
	return s.show(struct {
		Preview *api.Preview   `json:"preview"`
		Plan    *planview.Plan `json:"plan,omitempty"`
	}{preview, plan}, func() {
		s.say(bold, "Preview of %s/%s at commit %s", pr.Namespace, workspace, explain.ShortCommit(pr.Status.Head))
		s.field("Message", preview.Status.Message)
		s.field("Upstream", strings.Join(preview.Status.Upstream, ", "))
		s.field("Merged", explain.MergedResult(preview.Status.Merged, false))
		merged := cmp.Or(preview.Status.Merged, &api.MergedRun{})
		s.field("Failure", strings.Join(explain.MergedFailures(merged), "\n"))
		s.field("Held", cmp.Or(merged.Frozen, merged.Held))
		s.field("Review", strings.Join(merged.NotReleased, "\n"))
		if plan != nil {
			s.plan(plan)
			s.findings(preview.Status.Found.Violations, preview.Status.Found.Cost)
		}
	})
}
