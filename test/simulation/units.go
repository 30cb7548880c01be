package simulation

import (
	"errors"
	"fmt"
	"slices"
	"time"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// needsOutputs is the invariant of Terragrunt units, besides converges.
const needsOutputs = "no unit applies without its dependency's real outputs"

var errAwaiting = errors.New("the unit lacks its dependency's outputs")

// simulateUnits is simulate for Terragrunt units. No spec names their dependencies, which only a runner can find.
func simulateUnits(seed uint64, removed sabotage, tracing bool) *world {
	return simulateLinked(fleet{units: true}, seed, removed, tracing)
}

// simulateReaders is simulateUnits for plain modules that read each other's states.
func simulateReaders(seed uint64, removed sabotage, tracing bool) *world {
	return simulateLinked(fleet{units: true, readsStates: true}, seed, removed, tracing)
}

func simulateLinked(f fleet, seed uint64, removed sabotage, tracing bool) *world {
	w := newWorld(seed, tracing)
	defer w.close()
	w.sabotage = removed
	w.installUnits(f)
	w.runFor(pick(&w.scheduler, 0, w.upTo(3*time.Minute)))
	w.amidFaults(func() { w.work(pick(&w.scheduler, (*world).rewire, (*world).rewire, (*world).resize)) })
	w.mend()
	w.settle()
	return w
}

func (w *world) installUnits(f fleet) {
	f.policies, f.adopting = w.chance(0.2), w.chance(0.4)
	for _, folder := range []string{"a", "b", "c"}[:pick(&w.scheduler, 2, 2, 3)] {
		// Lists are sorted by name, and the producers must not always come first.
		m := newMember(pick(&w.scheduler, "x-", "y-", "z-")+folder, -1)
		m.path, m.usesSecret, m.gated, m.destroys = folder, w.chance(0.3), w.chance(0.25), w.chance(0.5)
		f.members = append(f.members, m)
	}
	w.settings.MaxRunners = pick[int32](&w.scheduler, 0, 0, 1, 2)
	w.fleet, w.git = f, newRepository()
	w.git.head = w.git.commitWith(func(modules map[string]module, version int) {
		for i, m := range f.members {
			modules[m.path] = module{version: version, root: m.path}
			if i > 0 {
				modules[m.path] = module{version: version, root: m.path, needs: f.members[w.IntN(i)].path}
			}
		}
	})
	w.followDependencies()
	w.install(f)
}

// rewire gives the units other dependencies. A commit has no cycle, but it may reverse what the statuses still hold.
func (w *world) rewire(*member) {
	w.rewired = true
	w.push(w.git.commitWith(func(modules map[string]module, version int) {
		choices := []string{""}
		for _, i := range w.Perm(len(w.members)) {
			folder, needs := w.members[i].path, pick(&w.scheduler, choices...)
			if modules[folder].needs != needs {
				modules[folder] = module{version: version, root: folder, needs: needs}
			}
			choices = append(choices, folder)
		}
	}))
}

// followDependencies gives each unit the producer that the branch now names.
func (w *world) followDependencies() {
	for _, m := range w.members {
		m.producer = w.unitIn(w.git.head.modules[m.path].needs)
	}
}

func (w *world) unitIn(folder string) *member {
	if at := slices.IndexFunc(w.members, func(m *member) bool { return m.path == folder }); at >= 0 {
		return w.members[at]
	}
	return nil
}

// readDependency stops as the real runner does: to report dependencies other than those it was given, and when there
// are no outputs to be had.
func (r *runner) readDependency(folder string) (input string, _ error) {
	spec, found := &r.run.Spec, api.Dependencies{}
	if folder != "" {
		found = api.Dependencies{Units: []string{folder}, Outputs: []string{outputName}}
	}
	switch input = r.pod.input; {
	case r.sabotage == noDependencyReport:
		return input, nil
	case !found.Equal(spec.Dependencies):
		r.run.Status.Dependencies = &found
		return "", fmt.Errorf("%w: it now depends on %v", errAwaiting, found.Units)
	case folder == "":
		return "", nil
	case len(spec.Producers) == 0: // No Workspace runs the dependency, so Terragrunt reads its state.
		if deployed := r.unitIn(folder).deployed; deployed != (deployment{}) {
			input = deployed.output()
		}
	case spec.Producers[0].Wait != "":
		return "", fmt.Errorf("%w: %s", errAwaiting, spec.Producers[0].Wait)
	}
	if input == "" {
		return "", fmt.Errorf("%w: %s has none", errAwaiting, folder)
	}
	return input, nil
}

// readState is a terraform_remote_state, which fails the plan while the state lacks the output.
func (r *runner) readState(folder string) (input string, _ error) {
	if folder == "" {
		return "", nil
	}
	producer := r.unitIn(folder)
	if r.sabotage != noDependencyReport {
		r.run.Status.StateReads = []api.StateRead{{Place: producer.place(), Outputs: []string{outputName}}}
	}
	if producer.deployed == (deployment{}) {
		return "", fmt.Errorf("the state of %s has no output %q", folder, outputName)
	}
	return producer.deployed.output(), nil
}

func (w *world) checkOutputs(p *plan) {
	if folder := p.wanted.module.needs; folder != "" && !w.unitIn(folder).outputs[p.wanted.input] {
		w.violate(needsOutputs, "run %s of %s has %q, which %s never put out", p.runID, p.member.name, p.wanted.input,
			folder)
	}
}

// mayHaveNewerOutputs reports a reader that had to take its producer's first outputs for a change, and has yet to
// apply them.
func (w *world) mayHaveNewerOutputs(ws *api.Workspace) bool {
	return w.readsStates && ws.Status.LastSuccess.Inputs.Dependencies != ws.Status.Run.Inputs.Dependencies
}

// isUnknownReader reports one that was deleted before its first plan could say which states it reads.
func (w *world) isUnknownReader(m *member) bool { return w.readsStates && !m.reportedReads }

func (r *runner) noteReportedReads() {
	if len(r.run.Status.StateReads) > 0 && r.alive(r.member) && !r.run.Spec.IsForPullRequest() {
		r.member.reportedReads = true
	}
}
