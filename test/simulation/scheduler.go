// Package simulation runs the real functions and the runner's real protocol against models of all else, on one
// goroutine and a virtual clock. A seed fixes the fleet, what people do, the faults and every interleaving.
package simulation

import (
	"cmp"
	"fmt"
	"iter"
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"time"
)

var epoch = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

// scheduler picks at random among all that could happen now, and moves the clock only when nothing can.
type scheduler struct {
	*rand.Rand
	elapsed time.Duration
	ready   []func()
	timers  []timer // The earliest is last.
	// actor is who runs now, for the trace.
	actor string
	// busy counts the tasks that have not ended.
	busy          int
	workers, free []*worker

	tracing   bool
	trace     []string
	violation *violation
}

type timer struct {
	at   time.Duration
	fire func()
}

// violation is a broken invariant. The first one ends the schedule.
type violation struct{ invariant, detail string }

func (v *violation) Error() string { return v.invariant + ": " + v.detail }

func (s *scheduler) err() error {
	if s.violation == nil {
		return nil
	}
	return s.violation
}

func (s *scheduler) now() time.Time { return epoch.Add(s.elapsed) }

func (s *scheduler) chance(probability float64) bool {
	return probability > 0 && s.Float64() < probability
}

// upTo is a whole number of seconds, often few.
func (s *scheduler) upTo(limit time.Duration) time.Duration {
	return time.Duration(s.IntN(s.IntN(int(limit/time.Second)+1)+1)) * time.Second
}

func pick[T any](s *scheduler, choices ...T) T { return choices[s.IntN(len(choices))] }

func (s *scheduler) logf(format string, args ...any) {
	if s.tracing {
		s.trace = append(s.trace,
			fmt.Sprintf("%s %-16s ", s.now().Format(time.TimeOnly), s.actor)+fmt.Sprintf(format, args...))
	}
}

func (s *scheduler) violate(invariant, format string, args ...any) {
	if s.violation == nil {
		s.violation = &violation{invariant, fmt.Sprintf(format, args...)}
		s.logf("VIOLATION %v", s.violation)
	}
}

// after has actor do something, in one step, once delay has passed.
func (s *scheduler) after(delay time.Duration, actor string, do func()) {
	s.schedule(delay, func() {
		s.actor = actor
		do()
	})
}

func (s *scheduler) schedule(delay time.Duration, fire func()) {
	if delay == 0 {
		s.ready = append(s.ready, fire)
		return
	}
	at, _ := slices.BinarySearchFunc(s.timers, s.elapsed+delay, func(t timer, at time.Duration) int {
		return cmp.Compare(at, t.at)
	})
	s.timers = slices.Insert(s.timers, at, timer{s.elapsed + delay, fire})
}

// runFor lets time pass, and returns early on a violation.
func (s *scheduler) runFor(span time.Duration) {
	for end := s.elapsed + span; s.violation == nil; {
		last := len(s.timers) - 1
		switch {
		case last >= 0 && s.timers[last].at <= s.elapsed:
			s.ready, s.timers = append(s.ready, s.timers[last].fire), s.timers[:last]
		case len(s.ready) > 0:
			at := s.IntN(len(s.ready))
			fire := s.ready[at]
			s.ready = slices.Delete(s.ready, at, at+1)
			fire()
		case last >= 0 && s.timers[last].at <= end:
			s.elapsed = s.timers[last].at
		default:
			s.elapsed = end
			return
		}
	}
}

// task is a process: a function's request or a runner. Others act whenever it sleeps.
type task struct {
	*worker
	name string
	// dead is set by a crash or a kill. The code runs on to its end, but can no longer touch anything.
	dead bool
	body func(*task)
}

// worker is a coroutine. Tasks share them, as growing a fresh stack would cost more than most tasks do.
type worker struct {
	scheduler *scheduler
	current   *task
	yield     func(struct{}) bool
	resume    func()
	stop      func()
}

func (s *scheduler) spawn(name string, body func(*task)) *task {
	if len(s.free) == 0 {
		s.free = append(s.free, s.newWorker())
	}
	t := &task{worker: s.free[len(s.free)-1], name: name, body: body}
	s.free, t.current = s.free[:len(s.free)-1], t
	s.busy++
	s.schedule(0, t.resume)
	return t
}

func (s *scheduler) newWorker() *worker {
	w := &worker{scheduler: s}
	next, stop := iter.Pull(func(yield func(struct{}) bool) {
		defer func() {
			if cause := recover(); cause != nil {
				s.violate(noPanic, "%v\n%s", cause, debug.Stack())
			}
		}()
		for w.yield = yield; ; {
			w.current.body(w.current)
			s.busy--
			s.free = append(s.free, w)
			if !yield(struct{}{}) {
				return
			}
		}
	})
	w.stop, w.resume = stop, func() {
		s.actor = w.current.name
		next()
	}
	s.workers = append(s.workers, w)
	return w
}

// wait hands arrange the function that resumes the task, and reports whether it is still alive afterwards.
func (t *task) wait(arrange func(resume func())) bool {
	if !t.dead {
		if arrange(t.resume); !t.yield(struct{}{}) {
			t.dead = true
		}
	}
	return !t.dead
}

func (t *task) sleep(span time.Duration) bool {
	return t.wait(func(resume func()) { t.scheduler.schedule(span, resume) })
}

func (s *scheduler) close() {
	s.tracing = false
	for _, w := range s.workers {
		w.stop()
	}
}
