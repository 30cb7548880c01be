package console_test

import (
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/rollout"
	"github.com/magos-serverless/magos/test/support/story"
)

func TestApplyingIsOfferedOnlyWhereNothingStopsIt(t *testing.T) {
	f := newFixture(t).seeded("")
	b := f.browserOf(f.Config)
	for name, edit := range map[string]func(*api.WorkspaceStatus){
		"free":      func(*api.WorkspaceStatus) {},
		"suspended": func(*api.WorkspaceStatus) {},
		"frozen":    func(s *api.WorkspaceStatus) { s.Frozen = &api.Frozen{Scope: "namespace n", Reason: "incident"} },
		"two":       func(s *api.WorkspaceStatus) { s.AwaitingApproval.Needed = 2 },
	} {
		ws := f.seed(waitingPlan(name, smallPlan))
		f.Edit(ws, func() { ws.Spec.Suspend = name == "suspended" })
		f.restate(name, func(status *api.WorkspaceStatus) {
			status.AwaitingApproval.Summary.Digest = name
			edit(status)
		})
		b.look("approve-"+name, f.path(name))
		assert.Equal(t, name == "free", b.text("#approve") == "Approve and apply", name)
	}
	b.open("/approvals?namespace=" + f.Namespace)
	assert.Equal(t, "free|frozen|suspended|two", b.text(".group h2"))
	assert.Equal(t, "Approve and apply|Approve|Approve|Approve", b.text(".group .primary"))
}

func TestARolloutShowsWhichMemberLacksTheCommit(t *testing.T) {
	f := newFixture(t).seeded("")
	f.seedFleet([]sample{{name: "a", step: "canary"}, {name: "b", step: "staging"}, {name: "c", step: "production"}})
	const older = "0123456789abcdef"
	var members []api.Workspace
	for _, member := range [][2]string{{"a", seededCommit}, {"b", older}, {"c", older}} {
		f.restate(member[0], func(status *api.WorkspaceStatus) {
			status.Run.Commit, status.LastSuccess = member[1], &api.Success{Commit: member[1], CheckedCommit: member[1]}
		})
		members = append(members, *f.workspace(member[0]))
	}
	var order api.Rollout
	f.Get("shop", &order)
	order.Status, _ = rollout.Progress(&order, members)
	require.NoError(t, f.Client.UpdateStatus(t.Context(), &order))
	b := f.browserOf(f.Config)
	b.look("rollout-behind", "/rollouts?namespace="+f.Namespace)
	assert.Contains(t, b.text(".rollout"), "Step staging is waiting for b")
	assert.Equal(t, "4be1c07d|01234567|01234567", b.text(".commit"))
	assert.Equal(t, "1 of 1|0 of 1|0 of 1", b.text(".step h3 + span"))
}

func TestAnOperationsPageSpeaksOfTheOperation(t *testing.T) {
	f := newFixture(t)
	f.gated("app", oneResource)
	story.Annotate(f.H, "app", api.AnnotationRejected, f.parked("app", 1))
	story.AwaitEnd(f.H, "app", 1)
	target := func() {
		f.clientOf(f.Config).post(f.path("app")+"/operations",
			url.Values{"type": {"Target"}, "address": {"terraform_data.first"}})
	}
	b := f.browserOf(f.Config)

	target()
	story.Annotate(f.H, "app", api.AnnotationRejected, f.parked("app", 2))
	story.AwaitEnd(f.H, "app", 2)
	b.open(f.path("app"))
	assert.Contains(t, b.text("#applying"), "is not planned again")

	target()
	story.Annotate(f.H, "app", api.AnnotationApproved, f.parked("app", 3))
	story.AwaitEnd(f.H, "app", 3)
	b.look("applied-operation", f.path("app"))
	assert.Contains(t, b.text("#why h2"), "an Operation, which ended as Applied")

	target()
	story.AwaitEnd(f.H, "app", 4)
	b.open(f.path("app"))
	assert.Contains(t, b.text("#planning"), "The Operation found nothing to do")
}
