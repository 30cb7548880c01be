package pullrequest

import (
	"context"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/magos-serverless/magos/functions/pullrequest/decide"
	"github.com/magos-serverless/magos/shared/control/execution"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

const maxAttempts = 20

// sequel is what an attempt asks for next.
type sequel int

const (
	rest sequel = iota
	again
	againWithForge
)

// attempts goes on until the PullRequest has come as far as it can.
func (h handler) attempts(ctx context.Context, namespace, name string, askForge bool) error {
	for range maxAttempts {
		next, err := h.attempt(ctx, namespace, name, askForge)
		if isOver(next, err) {
			return err
		}
		askForge = next == againWithForge
	}
	return fmt.Errorf("the PullRequest %s/%s keeps changing", namespace, name)
}

func isOver(next sequel, err error) bool { return !lostRace(err) && (err != nil || next == rest) }

func lostRace(err error) bool {
	return kube.LostRace(err) || apierrors.IsNotFound(err) || errors.Is(err, execution.ErrMoved)
}

// scope is what the stages of one attempt share.
type scope struct {
	*record
	runs    runs
	ns      *namespaceSnapshot
	origin  *origin
	contact decide.Contact
	now     time.Time
}

func (h handler) attempt(ctx context.Context, namespace, name string, askForge bool) (sequel, error) {
	if names.IsLocalPlan(name) {
		return h.attemptLocal(ctx, namespace, name)
	}
	record, err := readRecord(ctx, h.env.Client, namespace, name)
	if record == nil {
		return rest, err
	}
	ns, err := h.readNamespace(ctx, namespace)
	if ns == nil {
		return rest, err
	}
	return h.attemptWith(ctx, h.scopeOf(record, ns), askForge)
}

// attemptWith is the whole course: follow the forge, make the previews or follow the merge, and tell the forge.
func (h handler) attemptWith(ctx context.Context, s *scope, askForge bool) (sequel, error) {
	if !s.ns.HasForge(s.pr.Spec.RepoURL) {
		return rest, s.forget(ctx)
	}
	if decide.IsPaused(&s.pr.Status, s.now) {
		s.contact = decide.Away
	} else if askForge || decide.IsInDoubt(&s.pr.Status, s.now) {
		s.contact = followForge(ctx, s)
		if err := s.commit(ctx); err != nil {
			return againWithForge, err
		}
	}

	progress, err := h.work(ctx, s)
	if progress.Wait == decide.ForForge && s.contact == decide.Unasked {
		return againWithForge, err
	} else if err != nil {
		return rest, err
	}
	if next, err := h.followApplies(ctx, s, progress); next != rest || err != nil {
		return next, err
	}
	return h.report(ctx, s, progress)
}

func (h handler) scopeOf(r *record, ns *namespaceSnapshot) *scope {
	return &scope{record: r, runs: h.runs, ns: ns, origin: &origin{ns: ns, pr: r.pr, now: h.env.Now}, now: h.env.Now()}
}

func (h handler) work(ctx context.Context, s *scope) (progress decide.Progress, err error) {
	switch {
	case s.pr.Status.Merge != nil:
		return followMerge(ctx, s, h.advancer)
	case s.ns.NeedsNoPreviews(s.pr):
		progress.Ended, err = true, s.runs.discard(ctx, s.record, s.sorted())
	default:
		progress, err = makePreviews(ctx, s)
	}
	if kube.IsRefusal(err) { // As from a quota. The forge must still be told.
		s.origin.fail(ctx, err)
		return progress, nil
	}
	return progress, err
}

func (h handler) report(ctx context.Context, s *scope, progress decide.Progress) (sequel, error) {
	status := &s.pr.Status
	others, err := gatherOthers(ctx, s)
	if err != nil {
		return rest, err
	}
	situation := decide.Situation{
		Ended: progress.Ended, Outdated: progress.Wait != decide.NoWait || s.origin.fault != nil,
		ConsoleURL: h.env.Settings.ConsoleURL, Others: others,
	}
	if s.ns.ledger != nil {
		situation.TakesCommands, situation.FollowedElsewhere = true, s.ns.FollowedElsewhere(s.ns.ledger.Entries, s.pr)
	}
	report := decide.ReportOn(s.pr, s.sorted(), situation)
	report.Mark(status)
	if telling := report.Due(status, s.contact, s.now); telling != nil {
		return again, tell(ctx, s, report, telling) // Others may leave the telling to this replica meanwhile.
	}
	s.endOutage()
	if (progress.Ended && report.IsTold(status)) || decide.IsGivenUp(status) {
		return rest, leave(ctx, s, others)
	}
	status.ObservedGeneration = s.pr.Generation
	report.Mark(status)
	if report.Settled {
		if err := removeBundles(ctx, s); err != nil {
			return rest, err
		}
	}
	status.AtRest = report.IsAtRest(status)
	if progress.Again {
		return again, s.commit(ctx)
	}
	return rest, s.commit(ctx)
}

// endOutage does so if the forge has answered, and nothing has failed since.
func (s *scope) endOutage() {
	if s.contact == decide.Confirmed && s.origin.fault == nil {
		s.pr.Status.Outage = nil
	}
}
