//go:build upgrade

package upgrade_test

import (
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/gitserver"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/story"
)

const (
	// The password is marked as secret nowhere but by its source.
	restingModule = `
variable "password" {}
resource "terraform_data" "database" { input = length(var.password) }
output "address" { value = { host = "db", port = 5432 } }`
	consumerModule = `
variable "address" {}
resource "terraform_data" "client" { input = var.address }
output "port" { value = var.address.port }`
	claimFile = `
kind: TFWorkspaceClaim
name: bucket
providers:
  terraform:
    name: bucket
    tfStateKey: 5f0c1c1e-8d55-4d0e-9a53-0c6f6f0f7b11
    source: Inline
    policy: full-control
    module: resource "terraform_data" "bucket" {}
`
)

// estate is a namespace with a Workspace in each state that an upgrade may find.
type estate struct {
	*harness.H
	// journal has what the Workspaces that wait for approval have applied and destroyed.
	journal story.Journal
	// rendered is the name of the claim's Workspace.
	rendered string
}

// newEstate returns once every Workspace has come to rest.
func newEstate(h *harness.H, labels map[string]string) *estate {
	e := &estate{H: h, journal: story.NewJournal(h)}
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: h.Namespace, Labels: labels}}
	require.NoError(h.T, h.Client.Create(h.T.Context(), namespace))
	repo := gitserver.NewRepo(h.T)
	repo.Commit(map[string]string{"resting/main.tf": restingModule, "claims/bucket.yaml": claimFile})
	h.Create(story.Project(h))
	e.addProducerAndConsumer(repo)
	e.addRollout()
	h.Create(
		gated(story.Inline(h, "waiting", e.journal.Resource(`"waiting"`))),
		story.Inline(h, "failed", `resource "terraform_data" "x" {`),
		&api.ClaimSource{ObjectMeta: h.Meta("claims"), Spec: api.ClaimSourceSpec{
			RepoURL: repo.URL, TargetRevision: "main", Path: "claims",
			ProjectRef: api.NameRef{Name: story.ProjectName}, Terraform: story.Engines[0],
		}},
	)
	doomed := e.addDoomed("doomed")
	story.Delete(h, doomed)

	harness.Await(h, "claims", "to be rendered", func(s *api.ClaimSource) bool { return s.Status.IsReady() })
	var rendered api.WorkspaceList
	h.List(api.LabelClaimSource, &rendered)
	require.Len(h.T, rendered.Items, 1)
	e.rendered = rendered.Items[0].Name
	for _, name := range []string{"resting", "consumer", "first", e.rendered} {
		h.AwaitPhase(name, api.PhaseApplied)
	}
	for _, name := range []string{"waiting", "second", "doomed"} {
		story.AwaitGate(h, name)
	}
	story.AwaitReason(h, "third", api.ReasonAwaitingRollout)
	story.AwaitReason(h, "failed", api.ReasonPlanFailed)
	return e
}

func gated(ws *api.Workspace) *api.Workspace {
	ws.Spec.AutoApply = new(false)
	return ws
}

// addProducerAndConsumer gives the producer an input of every kind, and fields whose types are Kubernetes' own.
func (e *estate) addProducerAndConsumer(repo *gitserver.Repo) {
	resting := story.Git(e.H, "resting", repo.URL)
	resting.Spec.Source.Path, resting.Spec.VariableSetRef = "resting", story.Refs("database")
	resting.Spec.Pod = &api.PodOverrides{
		Env:         []corev1.EnvVar{{Name: "REGION", Value: "north"}},
		Tolerations: []corev1.Toleration{{Key: "dedicated", Operator: corev1.TolerationOpExists}},
		Resources: &corev1.ResourceRequirements{
			Limits: corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("1Gi")},
		},
	}
	consumer := story.Inline(e.H, "consumer", consumerModule)
	consumer.Spec.Terraform = story.Engines[1]
	consumer.Spec.Values = &runtime.RawExtension{
		Raw: []byte(`{"address":"${{ tfworkspace:resting:outputs.address }}"}`),
	}
	e.Create(
		story.Secret(e.H, "database", "password", "correct horse"),
		story.Set(e.H, "database", story.FromSecret("password", "database", "password")),
		resting, consumer,
	)
}

// addRollout adds one that is under way: its first step is done, its second waits for approval, and so its third waits.
func (e *estate) addRollout() {
	const project = "ordered"
	order := &api.Rollout{ObjectMeta: e.Meta(project), Spec: api.RolloutSpec{ProjectRef: project}}
	steps := []string{"first", "second", "third"}
	for _, name := range steps {
		selector := metav1.LabelSelector{MatchLabels: map[string]string{"step": name}}
		order.Spec.Strategy.Steps = append(order.Spec.Strategy.Steps, api.RolloutStep{Name: name, Selector: selector})
	}
	e.Create(order, &api.Project{ObjectMeta: e.Meta(project)})
	for _, name := range steps {
		ws := story.Inline(e.H, name, `resource "terraform_data" "x" {}`)
		ws.Labels, ws.Spec.ProjectRef.Name, ws.Spec.AutoApply = map[string]string{"step": name}, project,
			new(name != "second")
		e.Create(ws)
	}
}

// addDoomed applies a Workspace whose deletion destroys it, after an approval.
func (e *estate) addDoomed(name string) *api.Workspace {
	ws := gated(story.Inline(e.H, name, e.journal.Resource(`"`+name+`"`)))
	ws.Spec.DeletionPolicy = api.DeletionDestroy
	e.Create(ws)
	e.approve(name)
	return e.AwaitPhase(name, api.PhaseApplied)
}

func (e *estate) approve(name string) (runID string) {
	runID = story.AwaitGate(e.H, name)
	story.Annotate(e.H, name, api.AnnotationApproved, runID)
	return runID
}

// standing is what an upgrade must leave as it is.
type standing struct {
	Generation    int64
	Phase         api.Phase
	Reason, RunID string
	Inputs        api.Inputs
	PlanDigest    string
	Waiting       *api.AwaitingApproval
	LastSuccess   *api.Success
	Outputs       []api.Output
	State         *api.StateInfo
}

func (e *estate) standings() map[string]standing {
	var list api.WorkspaceList
	e.List("", &list)
	all := map[string]standing{}
	for _, ws := range list.Items {
		status := ws.Status
		found := standing{
			Generation: ws.Generation, Phase: status.Phase, Reason: status.Reason, RunID: status.CurrentRunID,
			Waiting: status.AwaitingApproval, LastSuccess: status.LastSuccess, Outputs: status.Outputs,
			State: status.State,
		}
		// A replica of format 1 drops these. The Run still has them, or the next run finds them again.
		if success := status.LastSuccess; success != nil {
			success.Tree, success.DefaultRef = "", ""
		}
		if waiting := status.AwaitingApproval; waiting != nil {
			waiting.Summary.LeavesNothing, waiting.BeyondReview = false, false
		}
		if state := status.State; state != nil {
			state.Backend, state.Place = "", ""
		}
		if status.Run != nil {
			found.Inputs, found.PlanDigest = status.Run.Inputs, status.Run.PlanDigest
		}
		all[ws.Name] = found
	}
	return all
}

// reconsider returns once the running functions have decided about every Workspace. A new drift interval shows that,
// as it is written with the rest of the decision and is no reason to run.
func (e *estate) reconsider(interval string) {
	for name := range e.standings() {
		story.Annotate(e.H, name, api.AnnotationReconcileInterval, interval)
		harness.Await(e.H, name, "a check every "+interval, func(ws *api.Workspace) bool {
			return ws.Status.Schedule == "every "+interval
		})
	}
}
