package pullrequest

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"log/slog"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/magos-serverless/magos/functions/pullrequest/decide"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/execution"
	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

var errFilesDamaged = errors.New("the files that were sent are incomplete or damaged: run the command again")

// localScope is a scope whose one Preview is a LocalPlan's. It has no forge, and its PullRequest is never written.
type localScope struct {
	*scope
	plan *api.LocalPlan
}

// attemptLocal is attempt for a LocalPlan.
func (h handler) attemptLocal(ctx context.Context, namespace, name string) (sequel, error) {
	client := h.env.Client
	if managed, err := h.env.Manages(ctx, namespace); !managed {
		return rest, err
	}
	var previews api.PreviewList
	if err := client.List(ctx, ownedBy(namespace, name), &previews); err != nil {
		return rest, err
	}
	plan, err := kube.Find[api.LocalPlan](ctx, client, namespace, name)
	if err != nil {
		return rest, err
	}
	r := &record{client: client, previews: map[string]*api.Preview{}}
	for i, preview := range previews.Items {
		r.previews[preview.Spec.Workspace] = &previews.Items[i]
		if plan == nil || plan.DeletionTimestamp != nil || !belongsTo(&preview, plan) {
			return again, h.runs.discard(ctx, r, r.sorted())
		}
	}
	if plan == nil || plan.DeletionTimestamp != nil {
		return rest, h.runs.freeSlots(ctx) // The garbage collector may have taken its Run first.
	}
	r.pr = decide.AsPullRequest(plan)
	s := localScope{&scope{record: r, runs: h.runs, now: h.env.Now()}, plan}
	if decide.IsAbandoned(plan, s.preview(), s.now) {
		return again, client.Delete(ctx, plan)
	}
	if s.preview() == nil {
		last := &metav1.PartialObjectMetadata{}
		last.SetGroupVersionKind(kube.KindOf(&api.LocalPlanPart{}))
		if err := client.Get(ctx, namespace, names.LocalPlanPart(name, plan.Spec.Parts()-1), last); err != nil {
			return rest, kube.IgnoreNotFound(err)
		}
	}
	return h.previewLocally(ctx, s)
}

func (s localScope) preview() *api.Preview { return s.previews[s.plan.Spec.Workspace] }

// previewLocally is makePreviews for one Preview that has nothing upstream.
func (h handler) previewLocally(ctx context.Context, s localScope) (_ sequel, err error) {
	open, steps, err := observeAll(ctx, s.scope)
	if err != nil {
		return rest, err
	}
	step := &decide.Step{}
	if len(steps) > 0 {
		step = steps[0]
	}
	if step.NeedsIntent() {
		if s.ns, err = h.readNamespace(ctx, s.plan.Namespace); s.ns == nil {
			return rest, err
		}
		if err := s.intend(ctx, step, steps); err != nil {
			return rest, err
		}
	}
	if err := s.store(ctx, step); err != nil {
		return rest, err
	}
	if step.Status.Unfinished() && step.MayStart(s.ns.GroundsOf(s.pr, step.Spec), s.now) {
		if err := s.start(ctx, step); err != nil || !step.Status.Unfinished() {
			return again, err // One that could not start leaves a Run to close.
		}
	}
	if err := s.runs.settle(ctx, s.record, open); err != nil || step.Status.Unfinished() {
		return rest, err
	}
	return rest, s.removeFiles(ctx)
}

func (s localScope) intend(ctx context.Context, step *decide.Step, observed []*decide.Step) error {
	world, name := newProposal(s.ns, s.pr, observed), s.plan.Spec.Workspace
	step.Spec = api.PreviewSpec{PullRequest: s.plan.Name, Workspace: name, Cause: api.CauseLocal}
	subject := decide.Subject{
		Namespace: s.ns.Namespace, PullRequest: s.pr, Proposed: world.workspaces, Workspace: world.workspaces[name],
		Spec: step.Spec,
	}
	if subject.Workspace != nil {
		step.Spec.Project = subject.Workspace.Spec.ProjectRef.Name
	}
	if intent, isRuledOut := subject.RuledOutLocally(); isRuledOut {
		step.Refuse(intent)
		return nil
	}
	facts, err := gatherInputs(ctx, s.ns, world, subject)
	if err != nil {
		return err
	}
	step.Intent = subject.IntendLocally(facts)
	step.Reconcile(subject, decide.BaseFacts{}, decide.Confirmed)
	step.NoteGrounds(s.ns.GroundsOf(s.pr, step.Spec), s.now)
	return nil
}

// store gives the Preview no label of its Workspace, by which reviews and merges find theirs.
func (s localScope) store(ctx context.Context, step *decide.Step) error {
	if step.Stored == nil {
		step.Stored = &api.Preview{Spec: step.Spec, ObjectMeta: metav1.ObjectMeta{
			Namespace: s.plan.Namespace, Name: names.Preview(s.plan.Name, step.Spec.Workspace),
			OwnerReferences: kube.OwnedBy(s.plan), Labels: labelsOf(s.pr, api.LabelManagedBy, api.ManagedBy),
		}}
		if err := s.client.Create(ctx, step.Stored); err != nil {
			return err
		}
		slog.InfoContext(ctx, "planning a working copy", "workspace", step.Spec.Workspace,
			"by", s.plan.Spec.RequestedBy)
		if s.previews[step.Spec.Workspace] = step.Stored; step.Status.Unfinished() {
			step.NameRun()
		}
	}
	return s.runs.commit(ctx, step)
}

// start is startAll with the files that were sent.
func (s localScope) start(ctx context.Context, step *decide.Step) error {
	if step.Job.Run == nil {
		files, err := s.storeFiles(ctx)
		if errors.Is(err, errFilesDamaged) {
			step.Fail(err)
		} else if setback, unknown := execution.SetbackOf(err); unknown != nil {
			return unknown
		} else if setback.Lasts {
			step.Job.Setback = setback
		} else if err != nil {
			return err
		} else if err := createRun(ctx, s.scope, step, files); err != nil {
			return err
		}
		step.Observe(s.now)
	}
	hasSlot, err := takeSlots(ctx, s.scope, []*decide.Step{step})
	if err != nil {
		return err
	} else if hasSlot[step] {
		return s.runs.launch(ctx, step)
	}
	return s.runs.commit(ctx, step)
}

// storeFiles copies the parts into Secrets, which a pod can mount. It opens nothing that they hold.
func (s localScope) storeFiles(ctx context.Context) (*api.Artifact, error) {
	var pack []byte
	for index := range s.plan.Spec.Parts() {
		part, err := kube.Find[api.LocalPlanPart](ctx, s.client, s.plan.Namespace,
			names.LocalPlanPart(s.plan.Name, index))
		if part == nil || len(part.Spec.Data) > api.LocalPlanPartSize {
			return nil, cmp.Or(err, errFilesDamaged)
		}
		pack = append(pack, part.Spec.Data...)
	}
	if sum := sha256.Sum256(pack); hex.EncodeToString(sum[:]) != s.plan.Spec.Digest {
		return nil, errFilesDamaged
	}
	return artifact.PutFor(ctx, s.client, s.plan.Name, metav1.ObjectMeta{
		Namespace: s.plan.Namespace, OwnerReferences: kube.OwnedBy(s.plan),
		Labels: labelsOf(s.pr, api.LabelRunID, s.plan.Name),
	}, artifact.Source, pack, artifact.MaxSize)
}

// removeFiles does not wait for the LocalPlan to go, since nothing more is planned from them.
func (s localScope) removeFiles(ctx context.Context) error {
	query := ownedBy(s.plan.Namespace, s.plan.Name)
	chunks, err := kube.ListMetadata(ctx, s.client, &corev1.Secret{}, query)
	for _, chunk := range chunks {
		err = errors.Join(err, kube.IgnoreNotFound(s.client.Delete(ctx, &corev1.Secret{ObjectMeta: chunk})))
	}
	parts, unlisted := kube.ListMetadata(ctx, s.client, &api.LocalPlanPart{}, query)
	for _, part := range parts {
		err = errors.Join(err, kube.IgnoreNotFound(s.client.Delete(ctx, &api.LocalPlanPart{ObjectMeta: part})))
	}
	return errors.Join(err, unlisted)
}
