package simulation

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

const outputName = "id"

var (
	errRefused      = errors.New("the policies object")
	errStateChanged = errors.New("the state is an older one")
	errNoVerdict    = errors.New("the runner gives up")
)

// runner follows the real runner's steps around a model engine. Its reservation and its report are the real code.
type runner struct {
	client
	pod    *pod
	run    *api.Run
	member *member
	// started is the version of the API server at which the process began.
	started int
}

func (r *runner) main() (exitCode int32) {
	if r.started = r.api.Version(); r.pod.job.Labels[api.LabelProbe] != "" {
		return r.probe()
	}
	runName, _ := names.RunOfJob(r.pod.job.Name)
	phase := runprotocol.PhaseOfJob(r.pod.job.Labels[api.LabelJobType])
	report := api.Report{
		Pod: r.pod.name, Host: r.pod.name, Process: r.task.name, StartTime: new(metav1.NewTime(r.now())),
	}
	var err error
	if r.sabotage == noReservation {
		r.run = &api.Run{}
		err = r.Get(r.ctx, namespace, runName, r.run)
	} else if r.run, err = runprotocol.Reserve(r.ctx, r.client, namespace, runName, phase, report); errors.Is(err,
		runprotocol.ErrNotOurs) {
		r.logf("does nothing: %v", err)
		return 0
	}
	if err != nil {
		return 1
	}
	r.member = r.memberFor(r.run.Spec.Workspace, &r.run.Spec.WorkspaceSpec)
	if err = runprotocol.ConfirmCurrent(r.ctx, r.client, r.run, phase); err == nil && phase == runprotocol.Apply {
		err = r.apply()
	} else if err == nil && r.run.Spec.IsForPullRequest() {
		err = r.preview()
	} else if err == nil {
		err = r.plan()
	}
	if errors.Is(err, errNoVerdict) {
		return 1
	}
	report.Verdict = api.VerdictSucceeded
	if err != nil {
		exitCode, report.Verdict, report.Message = 1, api.VerdictFailed, err.Error()
		if errors.Is(err, errRefused) {
			report.Verdict = api.VerdictRefused
		} else if errors.Is(err, runprotocol.ErrFrozen) {
			report.Verdict = api.VerdictFrozen
		} else if errors.Is(err, errStateChanged) {
			report.Verdict = api.VerdictStateChanged
		} else if errors.Is(err, errAwaiting) {
			exitCode, report.Verdict = 0, api.VerdictAwaiting
		}
	}
	if runprotocol.Report(r.ctx, r.client, r.run, phase, &report) != nil {
		return 1
	}
	r.noteReportedReads()
	return exitCode
}

// runEngine takes a while. A signal usually makes it fail.
func (r *runner) runEngine(applying *plan) error {
	if r.task.dead {
		return errDead
	}
	if r.run.Spec.Basis != nil {
		return r.runProbesEngine()
	}
	r.engineStarted(r.member, engine{r.task, r.run.Name, applying})
	span := r.upTo(longestEngine)
	if r.chance(r.faults.slowEngine) {
		span += time.Minute
	}
	if !r.task.sleep(span) {
		return errDead
	}
	r.member.engine = engine{}
	if r.pod.signalled && r.chance(0.8) {
		return errors.New("interrupted")
	}
	return nil
}

func (r *runner) plan() error {
	spec, status, m := &r.run.Spec, &r.run.Status, r.member
	p := &plan{member: m, runID: spec.ID, commit: r.git.head, destroy: spec.Kind == api.RunDestroy}
	if spec.Files != nil {
		var err error
		if p.commit, err = r.givenCommit(); err != nil {
			r.violate(keepsUnmerged, "the files of run %s are gone: %v", spec.ID, err)
			return err
		}
	} else if spec.Commit != "" {
		p.commit = r.git.byID[spec.Commit]
	}
	if len(spec.Variables) > 0 && r.pod.secret == "" {
		return errors.New("the source of a variable went just as the run started")
	}
	p.path = spec.WorkspaceSpec.Source.Path
	status.Commit, status.DefaultRef = cmp.Or(p.commit.head, p.commit.id), branch
	if !p.destroy && spec.Operation == nil {
		if err := r.readModule(p); err != nil {
			return err
		}
	}
	if err := r.checkState(); err != nil {
		return err
	}
	if spec.Operation != nil {
		return r.planOperation(p)
	}
	r.logf("plans %s %s at %.4s: %+v", m.name, spec.ID, p.commit.id, p.wanted)
	status.Watch = &api.Watch{Paths: []string{p.path}}
	status.Tree = p.commit.id
	p.text = planText(m, p.wanted)
	status.ChangesDigest = shorthash.Of(p.text)
	status.Watch.Digest, _ = p.commit.Digest(status.Watch.Paths)
	if err := r.runEngine(nil); err != nil {
		return err
	}
	if p.wanted.module.flaw == failsPlan {
		return errors.New("the module is invalid")
	}
	status.Summary, status.Violations = &api.PlanSummary{}, evaluate(spec.Policies, p)
	r.runChecks(p, m.deployed != p.wanted || m.drifted)
	r.reportSecrets(p)
	switch {
	case m.deployed == p.wanted && !m.drifted:
		m.reached(p)
		return r.publishOutputs()
	case p.destroy:
		status.Summary.Delete = 1
	case p.wanted.module.flaw == emptied:
		status.Summary.Delete, status.Summary.LeavesNothing = 1, true
	case m.deployed == deployment{}:
		status.Summary.Create, status.Changes = 1, []string{"create terraform_data." + p.wanted.module.root}
	case m.deployed.module.root != p.wanted.module.root:
		status.Summary.Create, status.Summary.Delete = 1, 1
	case !m.paths[p.path] || m.imageMoved:
		status.Summary.Replace = 1
	default:
		status.Summary.Update = 1
	}
	if status.Summary.HasChanges = true; spec.Policy.Level() == 0 {
		return r.publishOutputs()
	}
	if spec.Basis != nil {
		return nil
	}
	p.checksDrift = spec.Trigger == api.TriggerScheduled && m.deployed == p.wanted && m.imageMoved
	return r.save(p)
}

// readModule finds what the plan's folder asks for.
func (r *runner) readModule(p *plan) (err error) {
	content, exists := p.commit.modules[p.path]
	if !exists {
		r.run.Status.LacksRoot = true
		return errors.New("the folder is not in the repository")
	}
	var values struct{ Size string }
	r.must(json.Unmarshal(r.run.Spec.WorkspaceSpec.Values.Raw, &values))
	if p.wanted = (deployment{content, r.pod.secret, values.Size, r.pod.input}); r.readsStates {
		p.wanted.input, err = r.readState(content.needs)
	} else if r.units {
		p.wanted.input, err = r.readDependency(content.needs)
	}
	return err
}

func evaluate(policies []api.Policy, p *plan) []api.Finding {
	found := p.wanted.module.flaw
	if !slices.ContainsFunc(policies, func(policy api.Policy) bool { return policy.Name == string(found) }) {
		return nil
	}
	return []api.Finding{{Policy: string(found), Action: effects[found]}}
}

func (r *runner) save(p *plan) error {
	if !r.hasAccount() {
		return errors.New("the run's token is void")
	}
	p.digest = strconv.Itoa(len(r.plans) + 1)
	r.planMade(p)
	ref := &api.Artifact{Store: api.StoreSecret, Name: r.run.Name + "-plan-" + p.digest, Chunks: 1, Digest: p.digest}
	chunk := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{
		Namespace: namespace, Name: artifact.ChunkName(ref, 0), Labels: names.RunLabels(r.run.Spec.Workspace, p.runID),
		OwnerReferences: []metav1.OwnerReference{{Kind: "Run", Name: r.run.Name, UID: r.run.UID}},
	}}
	chunk.Labels[artifact.LabelKind] = string(artifact.SavedPlan)
	r.run.Status.SavedPlan = ref
	return kube.IgnoreExists(r.Create(r.ctx, chunk))
}

func (r *runner) apply() error {
	order, status, m := r.run.Spec.Apply, &r.run.Status, r.member
	if order == nil || status.SavedPlan == nil || status.SavedPlan.Digest != order.PlanDigest ||
		r.api.Peek("Secret", namespace, artifact.ChunkName(status.SavedPlan, 0)) == nil {
		return errors.New("the saved plan cannot be used")
	}
	if err := runprotocol.ConfirmNoFreeze(r.ctx, r.client, r.run, r.now()); err != nil {
		return err
	}
	p := r.plans[slices.IndexFunc(r.plans, func(p *plan) bool { return p.digest == order.PlanDigest })]
	if r.checkDayTwo(p, r.started); p.operation != "" {
		return r.applyOperation(p)
	}
	status.Violations = append(evaluate(order.Policies, p), api.FindingsFrom(api.FromCheck, status.Violations)...)
	for _, violation := range evaluate(order.Policies, p) {
		if violation.Action != api.ActionAudit || !slices.Contains(order.Acknowledged, violation) {
			return errRefused
		}
	}
	r.logf("applies %s %s", m.name, p.runID)
	if err := r.runEngine(p); errors.Is(err, errDead) {
		return err
	} else if err != nil || p.wanted.module.flaw == failsApply {
		m.failedApplies++
		r.applyPartly(p)
		return errors.Join(errors.New("the apply failed"), r.saveState())
	}
	m.deploy(p.wanted)
	m.drifted, m.imageMoved = false, false
	if !m.backendRefuses {
		m.reached(p)
	}
	r.reportSecrets(p)
	return errors.Join(r.saveState(), r.publishOutputs())
}

// output is what a deployment offers to its consumers.
func (d deployment) output() string {
	return fmt.Sprintf("%sm%d-%s", d.module.root, d.module.version, d.size)
}

func (r *runner) publishOutputs() error {
	if r.run.Spec.Kind == api.RunDestroy {
		return nil
	}
	secret := &corev1.Secret{Type: runprotocol.OutputsType, ObjectMeta: metav1.ObjectMeta{
		Namespace: namespace, Name: names.Outputs(r.run.Spec.Workspace), OwnerReferences: r.run.OwnerReferences,
		Labels: map[string]string{api.LabelManagedBy: api.ManagedBy, api.LabelWorkspace: r.run.Spec.Workspace},
	}}
	if deployed := r.member.deployed; deployed != (deployment{}) {
		secret.Data = map[string][]byte{outputName: []byte(deployed.output())}
		r.run.Status.Outputs = []api.Output{{Name: outputName, Digest: deployed.output()}}
	}
	if r.run.Spec.Basis != nil {
		return r.compareOutputs(secret)
	}
	err := r.Update(r.ctx, secret)
	if apierrors.IsNotFound(err) {
		err = kube.IgnoreExists(r.Create(r.ctx, secret))
	}
	return err
}
