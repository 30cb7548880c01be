package simulation

import (
	"fmt"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/variables"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

const (
	mainProject, otherProject = "main", "other"
	// secretName also names the Secret's key, the variable and the VariableSet.
	secretName = "token"
	policyKind = "ValidatingPolicy"
	steps      = 3
)

// fleet is what people have set up.
type fleet struct {
	members                        []*member
	ordered, orderedLate, policies bool
	// checks are those that every Project has now.
	checks     []api.Step
	projectCap int32
	// units is true when the members are Terragrunt units, and rewired once their dependencies have changed.
	units, rewired bool
	// readsStates makes those units plain modules that use terraform_remote_state.
	readsStates bool
	// adopting is true when the infrastructure is there from the start.
	adopting          bool
	projectWasDeleted bool
	// secret is the current value. No value comes twice.
	secret string
	// optionalSecret fleets may run without the Secret. It went at secretWent, and was away for longestAbsence at most.
	optionalSecret             bool
	secretWent, longestAbsence time.Duration
}

// member is a Workspace's name, with its infrastructure. Both outlive the object.
type member struct {
	// unmerged is the plan of a pull request whose apply was the last to begin.
	unmerged                      *plan
	name, project, path, stateKey string
	// step is -1 outside a Rollout.
	step                                     int
	producer                                 *member
	usesSecret, gated, destroys, onlyWatches bool
	size                                     string

	deployed deployment
	// drifted is true when any plan would find changes.
	drifted bool
	// had holds the commits, modules and secret values that were ever wholly applied.
	had    map[any]bool
	engine engine

	// outputs are all that its infrastructure has ever put out.
	outputs map[string]bool
	// approvedRoot is the root of a set whose code a person last let apply here.
	approvedRoot  string
	wentSuspended bool
	// serial counts the saves of its state.
	serial int64
	// untracked is true after an apply that was killed or whose state was not saved, and restored after its state came
	// from a backup. Each lasts until the next apply.
	untracked, restored bool
	// backendRefuses fails the next save, and imageMoved has any plan replace what is deployed.
	backendRefuses, imageMoved bool
	// hasSucceeded is true once a run has, for the infrastructure that there is now.
	hasSucceeded bool
	// These are about the present object. The two moments are versions of the API server.
	createdAt, deletedAt            int
	touched, renamed, reportedReads bool
	// lostRuns are the names of its Runs that a person deleted.
	lostRuns map[string]bool
	// edited is true from an edit of the state until a full run has made the state its own.
	edited, fullRunFailed bool
	// paths are the folders that it has applied from, and failedApplies counts those since its inputs last changed.
	paths         map[string]bool
	failedApplies int32
}

func newMember(name string, step int) *member {
	return &member{
		name: name, project: mainProject, path: modulePaths[0], step: step, usesSecret: true, size: "s0",
		had: map[any]bool{}, paths: map[string]bool{}, outputs: map[string]bool{}, lostRuns: map[string]bool{},
	}
}

func threeSteps() []*member {
	return []*member{newMember("dev", 0), newMember("staging", 1), newMember("prod", 2)}
}

func (w *world) randomFleet() fleet {
	f := fleet{ordered: w.chance(0.35), orderedLate: w.chance(0.2), policies: w.chance(0.4), adopting: w.chance(0.6)}
	if f.ordered {
		if f.members = threeSteps(); w.chance(0.25) {
			f.members = append(f.members, newMember("extra", w.IntN(2)))
		}
	} else {
		f.optionalSecret = w.chance(0.3)
		f.members = []*member{newMember("net", -1), newMember("app", -1), newMember("solo", -1)}[:pick(&w.scheduler, 1,
			1, 2, 2, 3)]
	}
	for _, m := range f.members {
		m.path, m.usesSecret = pick(&w.scheduler, modulePaths...), w.chance(0.7)
		m.gated, m.destroys, m.onlyWatches = w.chance(0.25), w.chance(0.5), w.chance(0.2)
		if m.name == "solo" {
			m.project = otherProject
		}
		// Lists are sorted by name, and the earlier steps and the producers must not always come first.
		m.name = pick(&w.scheduler, "a-", "b-", "c-") + m.name
	}
	if len(f.members) > 1 {
		if w.chance(0.4) {
			f.members[1].producer = f.members[0]
		}
		w.settings.MaxRunners, f.projectCap = pick[int32](&w.scheduler, 0, 0, 1, 2),
			pick[int32](&w.scheduler, 0, 0, 0, 1)
	}
	return f
}

func named(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: namespace, Name: name} }

func (w *world) create(obj kube.Object) { w.must(w.api.Create(w.ctx, obj)) }

func (w *world) install(f fleet) {
	w.fleet = f
	w.logf("caps: %d overall, %d in the Project", w.settings.MaxRunners, w.projectCap)
	w.create(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}})
	w.create(definition("workspaces"))
	w.create(definition("projects"))
	w.rotate()
	source := &api.VariableSource{
		SecretKeyRef: &api.KeyRef{NameRef: api.NameRef{Name: secretName}, Key: secretName, Optional: w.optionalSecret},
	}
	w.create(&api.VariableSet{
		ObjectMeta: named(secretName), Spec: api.VariableSetSpec{
			Variables: []api.Variable{{Name: secretName, ValueFrom: source}},
		},
	})
	if w.chance(0.8) {
		w.must(variables.Refresh(w.ctx, w.api, namespace, secretName))
	}
	if w.ordered && w.orderedLate {
		w.after(w.upTo(time.Minute), "user", w.createRollout)
	} else if w.ordered {
		w.createRollout()
	}
	if w.policies {
		w.togglePolicy(denied)
		w.togglePolicy(audited)
	}
	for _, m := range w.members {
		if w.adopting {
			m.deploy(w.wanted(m))
		}
		w.ensureProject(m.project)
		w.createWorkspace(m)
	}
}

// definition stands for a kind's CRD. The API server holds that until its objects are gone.
func definition(plural string) *metav1.PartialObjectMetadata {
	return &metav1.PartialObjectMetadata{
		TypeMeta:   metav1.TypeMeta{APIVersion: "apiextensions.k8s.io/v1", Kind: "CustomResourceDefinition"},
		ObjectMeta: metav1.ObjectMeta{Name: plural + ".magosproject.io", Finalizers: []string{"simulation/instances"}},
	}
}

func (w *world) createRollout() {
	order := &api.Rollout{ObjectMeta: named(mainProject), Spec: api.RolloutSpec{ProjectRef: mainProject}}
	for step := range steps {
		name := strconv.Itoa(step)
		order.Spec.Strategy.Steps = append(order.Spec.Strategy.Steps,
			api.RolloutStep{Name: name, Selector: metav1.LabelSelector{MatchLabels: map[string]string{"step": name}}})
	}
	w.create(order)
}

func (w *world) ensureProject(name string) {
	if old := w.api.Peek("Project", namespace, name); old != nil && old.GetDeletionTimestamp() == nil {
		return
	} else if old != nil { // It waits for members that are meant to stay.
		w.must(w.api.Patch(w.ctx, old, []byte(`{"metadata":{"finalizers":null}}`)))
	}
	project := &api.Project{ObjectMeta: named(name)}
	if name == mainProject {
		project.Spec.MaxRunners = w.projectCap
	}
	if w.forge != nil {
		project.Spec.PullRequests = pullRules()
		project.Spec.PullRequests.ApplyBeforeMerge = w.appliesEarly
	}
	if w.dayTwo != nil && w.dayTwo.needsTwo {
		project.Spec.Approvals = &api.Approvals{Count: 2}
	}
	if project.Spec.Steps = w.checks; w.policies && !w.usesChecks() {
		project.Spec.Validation = &api.Validation{PolicySelector: &metav1.LabelSelector{}}
	}
	w.create(project)
}

func (w *world) createWorkspace(m *member) {
	ws := &api.Workspace{ObjectMeta: named(m.name), Spec: api.WorkspaceSpec{
		ProjectRef: api.NameRef{Name: m.project}, Source: api.Source{
			RepoURL: repoURL, TargetRevision: "main", Path: m.path,
		},
		AutoApply: new(!m.gated), DiscardStalePlan: w.chance(0.3), Policy: api.PolicyFullControl,
		DeletionPolicy: api.DeletionRetain, Values: w.valuesOf(m), StateKey: m.stateKey,
	}}
	ws.Labels = map[string]string{"step": strconv.Itoa(m.step)}
	if m.usesSecret {
		ws.Spec.VariableSetRef = []api.NameRef{{Name: secretName}}
	}
	if m.destroys {
		ws.Spec.DeletionPolicy = api.DeletionDestroy
	}
	if m.onlyWatches {
		ws.Spec.Sync = &api.Sync{Policy: api.PolicyObserve}
	}
	if w.units && !w.readsStates {
		ws.Spec.Terraform.Terragrunt = &api.Terragrunt{Version: "1.0.6"}
		ws.Spec.Source.TargetRevision = pick(&w.scheduler, "main", "HEAD", branch)
	}
	w.create(ws)
	m.noteCreation(w.api.Version())
}

func (m *member) noteCreation(version int) {
	m.createdAt, m.touched, m.renamed, m.reportedReads = version, false, false, false
	clear(m.lostRuns)
}

func (m *member) deploy(d deployment) { m.deployed, m.outputs[d.output()] = d, true }

func (w *world) valuesOf(m *member) *runtime.RawExtension {
	if m.producer == nil || w.units {
		return &runtime.RawExtension{Raw: fmt.Appendf(nil, `{"size":%q}`, m.size)}
	}
	return &runtime.RawExtension{
		Raw: fmt.Appendf(nil, `{"input":"${{ tfworkspace:%s:outputs.%s }}","size":%q}`, m.producer.name,
			outputName, m.size),
	}
}

func (w *world) togglePolicy(finds flaw) {
	if w.usesChecks() {
		w.toggleCheck(finds)
		return
	}
	policy := &unstructured.Unstructured{}
	policy.SetAPIVersion("policies.kyverno.io/v1")
	policy.SetKind(policyKind)
	policy.SetName(string(finds))
	if w.api.Delete(w.ctx, policy) != nil {
		w.create(policy)
	}
}
