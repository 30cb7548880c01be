package console_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/story"
)

func TestARemovedRootIsDestroyedOrLetGoFromItsPage(t *testing.T) {
	f := newFixture(t)
	f.gated("app", oneResource)
	story.Annotate(f.H, "app", api.AnnotationApproved, f.parked("app", 1))
	ws := f.AwaitPhase("app", api.PhaseApplied)
	f.Kubectl("label", "workspace", "app", api.LabelWorkspaceSet+"=all")
	story.Annotate(f.H, "app", api.AnnotationClaimRemoved, "0123456789abcdef")

	f.grant("reader", "view")
	reader := f.clientOf(f.As("reader"))
	assert.NotContains(t, reader.get(f.path("app")).body, `id="removal"`)
	assert.Equal(t, http.StatusForbidden, reader.post(f.path("app")+"/destroy", nil).status)

	f.grant("editor", "edit")
	b := f.browserOf(f.As("editor"))
	b.open(f.path("app"))
	b.await("main", "1 resource is left standing")
	b.assertAbsent("#reconcile")
	b.click("#removal summary")
	b.photograph("removed")
	b.click("#destroy")
	f.parked("app", 2)
	b.open(f.path("app"))
	b.await("#progress", "Needs approval")
	b.assertAbsent("#destroy")
	b.click("#removal summary")
	b.click("#forget")
	f.AwaitGone(ws)
	assert.Contains(t, reader.get("/history?namespace="+f.Namespace).body, "Deleted after its root was removed")
}
