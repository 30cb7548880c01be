package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/magos-serverless/magos/internal/workingcopy"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/planview"
	"github.com/magos-serverless/magos/shared/operate/explain"
)

// planLocally sends a working copy, follows its preview, and removes it however that ends.
func (s *session) planLocally(ctx context.Context, ws *api.Workspace, dir string, timeout time.Duration) error {
	progress := s.printer
	if s.format != "" {
		progress = newPrinter(s.command.ErrOrStderr())
	}
	if err := s.MayPlanLocally(ctx, ws); err != nil {
		return err
	}
	bundle, err := workingcopy.Pack(ctx, dir, ws.Spec.Source.Path)
	if err != nil {
		return err
	}
	progress.bundle(bundle)
	if timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, timeout)
		defer cancel()
	}
	plan, err := s.SendLocalPlan(ctx, ws, bundle.Pack)
	if err == nil {
		err = s.followLocalPlan(ctx, plan, progress)
	}
	if left := s.WithdrawLocalPlan(ctx, plan); left != nil {
		progress.say(yellow, "LocalPlan %s is left to expire: %s", plan.Name, explain.Line(left.Error()))
	}
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		progress.say(yellow, "Gave the plan up after %s.", timeout)
		return exitTimedOut
	}
	return err
}

func (p *printer) bundle(bundle *workingcopy.Bundle) {
	some := func(files []string) string {
		const shown = 5
		if len(files) > shown {
			return fmt.Sprintf("%s and %d more", strings.Join(files[:shown], ", "), len(files)-shown)
		}
		return strings.Join(files, ", ")
	}
	p.note(fmt.Sprintf("Sending %s, %d KiB.", explain.Count(bundle.Files, "file"), len(bundle.Pack)>>10+1))
	if len(bundle.Untracked) > 0 {
		p.note("Not tracked by git, and sent: " + some(bundle.Untracked))
	}
	if len(bundle.FromIndex) > 0 {
		p.note("Marked skip-worktree or assume-unchanged, and sent without your edits: " + some(bundle.FromIndex))
	}
	if len(bundle.LeftOut) > 0 {
		p.say(yellow, "Left out for size, so the plan is wrong if it reads them: %s",
			explain.Line(some(bundle.LeftOut)))
	}
}

func (s *session) followLocalPlan(ctx context.Context, asked *api.LocalPlan, progress *printer) error {
	log := &logWriter{printer: progress}
	preview, run, err := s.FollowLocalPlan(ctx, asked, log, progress.note)
	if log.flush(); err != nil {
		return err
	}
	status, found := &preview.Status, preview.Status.Found
	result := struct {
		Reason     string         `json:"reason"`
		Message    string         `json:"message"`
		Plan       *planview.Plan `json:"plan,omitempty"`
		Violations []api.Finding  `json:"violations,omitempty"`
		Cost       *api.Cost      `json:"cost,omitempty"`
	}{Reason: status.Reason, Message: status.Message}
	if found != nil {
		if result.Violations, result.Cost = found.Violations, found.Cost; found.Result == api.ResultNoChanges {
			result.Message = "No changes." // The status names a commit that exists nowhere.
		}
	}
	if found != nil && run != nil && s.format != "" { // As text, the log has shown it.
		if result.Plan, err = s.Plan(ctx, run); err != nil {
			return err
		}
	}
	tone, exit := green, error(nil)
	if explain.StateOfSummary(&status.Summary) == explain.Failed {
		tone, exit = red, exitFailed
	} else if found == nil {
		tone, exit = yellow, exitWaiting
	}
	if err := s.show(result, func() {
		s.findings(result.Violations, result.Cost)
		for line := range strings.Lines(result.Reason + ": " + result.Message) {
			s.say(tone, "%s", explain.Line(strings.TrimSuffix(line, "\n")))
		}
		if found != nil {
			s.say(faint, "This plan of a working copy cannot be applied.")
		}
	}); err != nil {
		return err
	}
	return exit
}
