package simulation

import (
	"fmt"
	"slices"
	"strings"
	"time"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/shared/model/following"
)

// The invariants of applying before the merge. That no Workspace stays held is a part of converges.
const (
	keepsUnmerged = "no run undoes an unmerged apply without approval"
	followsOne    = "no Workspace follows two pull requests"
)

// simulateEarlyApplies is simulatePulls for people who comment "magos apply". Each pull request has gone at its end.
func simulateEarlyApplies(seed uint64, removed sabotage, tracing bool) *world {
	w := newWorld(seed, tracing)
	defer w.close()
	w.sabotage, w.appliesEarly = removed, true
	w.installWithForge()

	w.amidFaults(func() {
		w.faults.forgeDown = pick(&w.scheduler, 0, 0, 0.05, 0.3)
		for range 1 + w.IntN(2) {
			w.after(w.upTo(time.Minute), "user", w.playEarlyApply)
		}
		w.runFor(20 * time.Minute)
	})
	for _, p := range w.forge.pulls {
		if w.chance(0.5) {
			w.mergeOnce(p)
		}
		w.closeUnmerged(p)
	}
	w.runFor(time.Minute)
	w.mend()
	w.settle()
	return w
}

var earlyActions = []func(*world, *pull){
	(*world).pushToPull, (*world).askToApply, (*world).askToApply, (*world).askToApply,
	func(w *world, p *pull) { w.say(p, pick(&w.scheduler, author, reader), "magos apply") },
	func(w *world, p *pull) { w.say(p, author, "magos apply "+pick(&w.scheduler, w.members...).name) },
	func(w *world, p *pull) { w.say(p, pick(&w.scheduler, author, reader), "magos unlock") },
	func(w *world, _ *pull) { w.push(w.git.addCommit(sound, pick(&w.scheduler, modulePaths...))) },
	func(w *world, _ *pull) { w.rotate() },
	func(w *world, _ *pull) { w.requestRun(pick(&w.scheduler, w.members...)) },
	func(w *world, _ *pull) {
		w.annotate(pick(&w.scheduler, w.members...), api.AnnotationReconcileInterval, "2m")
	},
	func(w *world, _ *pull) { w.review(pick(&w.scheduler, w.members...), w.chance(0.7)) },
	(*world).closeUnmerged, (*world).mergeOnce, (*world).mergeOnce, (*world).recreateAMember,
}

// playEarlyApply opens a pull request and sets its course, which ends within 19 minutes.
func (w *world) playEarlyApply() {
	p := w.openPull()
	if p.Fork {
		w.after(time.Minute, "user", func() { w.command(p, reviewer) })
	}
	w.askToApply(p)
	span := w.upTo(5 * time.Minute)
	for range w.IntN(7) {
		span += w.upTo(pick(&w.scheduler, 10*time.Second, 2*time.Minute))
		act := pick(&w.scheduler, earlyActions...)
		w.after(span, "user", func() {
			if p.mergedHead == "" {
				act(w, p)
			}
		})
	}
}

// recreateAMember brings one back only once it has gone, as a GitOps tool would.
func (w *world) recreateAMember(*pull) {
	m := pick(&w.scheduler, w.members...)
	if !w.alive(m) {
		return
	}
	w.delete(m)
	var bringBack func()
	bringBack = func() {
		if w.workspace(m.name) == nil {
			w.createWorkspace(m)
		} else if !w.alive(m) {
			w.after(20*time.Second, "user", bringBack)
		}
	}
	w.after(20*time.Second, "user", bringBack)
}

// askToApply waits, as people do, until the previews are shown.
func (w *world) askToApply(p *pull) {
	switch {
	case p.Closed || p.mergedHead != "":
	case w.forge.statuses[p.Head] != api.CheckSuccess:
		w.after(20*time.Second, "user", func() { w.askToApply(p) })
	default:
		w.after(time.Second+w.upTo(20*time.Second), "user", func() {
			w.approve(p, reviewer)
			w.say(p, author, "magos apply")
		})
	}
}

func (w *world) say(p *pull, user, text string) {
	w.logf("%s says %s on %d", user, text, p.Number)
	w.addComment(p, user, text)
	if user != reader && strings.HasPrefix(text, "magos apply") {
		p.askedHeads = append(p.askedHeads, p.Head)
	}
	p.wasUnlocked = p.wasUnlocked || (user != reader && text == "magos unlock")
	w.announcePull(p)
}

func (w *world) mergeOnce(p *pull) {
	if p.mergedHead == "" {
		w.mergePull(p)
	}
}

func (w *world) closeUnmerged(p *pull) {
	if p.mergedHead == "" && !p.Closed {
		p.Closed = true
		w.announcePull(p)
	}
}

// givenCommit is the merge that a real run's pod is given in place of a commit.
func (r *runner) givenCommit() (*commit, error) {
	id, err := artifact.Read(r.ctx, r.api, namespace, artifact.Source, r.run.Spec.Files)
	return r.git.byID[string(id)], err
}

// pullOf is nil for a plan of the base.
func (w *world) pullOf(p *plan) *pull {
	if p.commit == nil || p.commit.head == "" {
		return nil
	}
	return w.forge.pulls[w.forge.byHead[p.commit.head].Number-1]
}

// wasAskedFor reports a plan that a reviewer saw and approved, on a head for which a writer commented "magos apply".
func (w *world) wasAskedFor(p *plan) bool {
	from := w.pullOf(p)
	return from != nil && slices.Contains(from.askedHeads, p.commit.head) &&
		slices.ContainsFunc(from.reviews, func(v verdict) bool {
			return v.Author.Name == reviewer && v.Commit == p.commit.head && strings.Contains(v.seen, p.text)
		})
}

// checkUnmerged comes as an apply begins.
func (w *world) checkUnmerged(p *plan) {
	m, from := p.member, w.pullOf(p)
	if last := m.unmerged; last != nil {
		holder, base := w.pullOf(last), p.commit
		if from != nil {
			base = p.commit.base
		}
		hasItsMerge := holder.merge != nil &&
			slices.Index(w.git.history, base) >= slices.Index(w.git.history, holder.merge)
		isItsOwn := from == holder && (p.commit == last.commit || w.wasAskedFor(p))
		switch isHeld := !holder.Closed && holder.mergedHead == "" && !holder.wasUnlocked; {
		case isHeld && from != holder:
			w.violate(followsOne, "run %s of %s is not of pull request %d", p.runID, m.name, holder.Number)
		case !p.approved && !isItsOwn && !hasItsMerge:
			w.violate(keepsUnmerged, "run %s of %s undoes pull request %d", p.runID, m.name, holder.Number)
		}
	}
	if m.unmerged = nil; from != nil {
		m.unmerged = p
	}
}

// holdsARunsFiles reports a Secret that goes only once that Run has.
func (w *world) holdsARunsFiles(name string) bool {
	for _, run := range w.api.All("Run") {
		if files := run.(*api.Run).Spec.Files; files != nil && strings.HasPrefix(name, files.Name+"-") {
			return true
		}
	}
	return false
}

// stillHeld finds what should have gone with the pull requests.
func (w *world) stillHeld() string {
	if !w.appliesEarly {
		return ""
	}
	// An apply whose end is unknown may have built what no empty plan of the base would show.
	shouldGo := func(doubt api.Doubt) bool { return doubt.Reason != api.ReasonInterrupted }
	for _, m := range w.members {
		ws := w.workspace(m.name)
		if ws != nil && (ws.Status.Follows != nil || slices.ContainsFunc(ws.Status.Recovery.Doubts, shouldGo)) {
			return fmt.Sprintf("%s is still held: %v %v", m.name, ws.Status.Follows, ws.Status.Recovery.Doubts)
		}
	}
	if ledger, err := following.Read(w.ctx, w.api, namespace); err != nil || len(ledger.Entries) > 0 {
		return fmt.Sprintf("the record is not empty: %v %v", ledger, err)
	}
	return ""
}
