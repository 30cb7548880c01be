package cli

import (
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/operate"
	"github.com/magos-serverless/magos/shared/operate/explain"
)

// waitFlags let a command that sets a run going stay to see how it ends.
type waitFlags struct {
	wait    bool
	timeout time.Duration
}

func (f *waitFlags) addTo(command *cobra.Command) {
	command.Flags().BoolVar(&f.wait, "wait", false,
		"follow the run, and exit with 2 if it fails or 3 if it needs a person")
	command.Flags().DurationVar(&f.timeout, "timeout", 0, "with --wait, exit with 4 after this long; the run goes on")
}

func (p *printer) note(text string) { p.say(cyan, "> %s", explain.Line(text)) }

// follow waits, if it was asked to, and turns the run's end into the exit status.
func (f *waitFlags) follow(ctx context.Context, s *session, ws *api.Workspace, following operate.Following) error {
	if !f.wait {
		return nil
	}
	return f.limited(ctx, s, ws, func(ctx context.Context) error { return s.follow(ctx, ws, following) })
}

func (f *waitFlags) limited(
	ctx context.Context, s *session, ws *api.Workspace, wait func(context.Context) error,
) error {
	if f.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, f.timeout)
		defer cancel()
	}
	err := wait(ctx)
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		s.say(yellow, "Stopped waiting after %s. The request stands: magos why %s -n %s", f.timeout, ws.Name,
			ws.Namespace)
		return exitTimedOut
	}
	return err
}

func (s *session) follow(ctx context.Context, ws *api.Workspace, following operate.Following) error {
	log := &logWriter{printer: s.printer}
	following.Log, following.Note = log, s.note
	ending, err := s.Follow(ctx, ws, following)
	log.flush()
	switch {
	case err != nil:
		return err
	case ending.Workspace == nil:
		s.say(green, "%s has been deleted.", ws.Name)
		return nil
	case ending.Outcome != nil && ending.Outcome.Result.Succeeded():
		s.say(green, "%s", ending.Outcome.Message)
		return nil
	}
	why := explain.Workspace(ending.Workspace, nil, time.Now())
	if ending.Outcome != nil && ending.Outcome.Reason != why.Reason {
		s.say(red, "%s: %s", ending.Outcome.Result, explain.Line(ending.Outcome.Message))
	}
	s.say(plain, "")
	s.explanation(why)
	if ending.Outcome != nil || why.State == explain.Failed {
		return exitFailed
	}
	return exitWaiting
}
