package console_test

import (
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/story"
)

func TestAnApproverMayApproveAndDoNothingElse(t *testing.T) {
	f := newFixture(t)
	f.gated("app", oneResource)
	f.grant("approver", "view")
	f.grant("approver", "magos-approve")
	run := f.parked("app", 1)

	for _, patch := range []string{
		`{"spec": {"autoApply": true}}`, `{"spec": {"suspend": true}}`, `{"spec": {"projectRef": {"name": "other"}}}`,
		`{"metadata": {"labels": {"step": "first"}}}`, `{"metadata": {"finalizers": null}}`,
		`{"metadata": {"ownerReferences": [{"apiVersion": "v1", "kind": "Pod", "name": "x", "uid": "x"}]}}`,
		`{"metadata": {"annotations": {"magosproject.io/reconcile-request": "now"}}}`,
		`{"metadata": {"annotations": {"magosproject.io/execution-allowed": null}}}`,
		`{"metadata": {"annotations": {"magosproject.io/override-freeze": "` + run + `"}}}`,
		`{"metadata": {"annotations": {"magosproject.io/approved": "` + run + `", "note": "x"}}}`,
	} {
		refusal, _ := f.TryKubectl("", "patch", "workspace", "app", "--as", "approver", "--type", "merge", "-p", patch)
		assert.Contains(t, refusal, "magos-approval", patch)
	}
	for _, line := range []string{
		"delete workspace app", `patch project app --type merge -p {"spec":{"description":"x"}}`,
		`patch workspace app --subresource status --type merge -p {"status":{"reason":"x"}}`,
	} {
		refusal, _ := f.TryKubectl("", append(strings.Fields(line), "--as", "approver")...)
		assert.Contains(t, refusal, "forbidden", line)
	}
	c := f.clientOf(f.As("approver"))
	for _, path := range []string{f.path("app") + "/suspend", f.path("app") + "/operations", "/freezes"} {
		form := url.Values{"type": {"Refresh"}, "namespace": {f.Namespace}, "reason": {"x"}}
		form.Set("run", story.AwaitGate(f.H, "app"))
		assert.Equal(t, http.StatusForbidden, c.post(path, form).status, path)
	}

	b := f.browserOf(f.As("approver"))
	b.open(f.path("app"))
	b.await("#progress", "Needs approval")
	b.assertAbsent("#suspend")
	b.click("#approve")
	b.await("#progress", "Applied")

	t.Log("an editor freezes and asks for an Operation, and the approver rejects it")
	f.grant("editor", "edit")
	editor := f.clientOf(f.As("editor"))
	assert.Contains(t, editor.post("/freezes", url.Values{
		"namespace": {f.Namespace}, "reason": {"<b>incident</b>"}, "until": {"4h"},
	}).body, "by editor: &#34;&lt;b&gt;incident")
	assert.Contains(t, editor.get("/?namespace="+f.Namespace).body, "are frozen until")
	ask := func(form url.Values) int { return editor.post(f.path("app")+"/operations", form).status }
	assert.Equal(t, http.StatusBadRequest, ask(url.Values{"type": {"Replace"}}))
	assert.Equal(t, http.StatusOK, ask(url.Values{"type": {"Replace"}, "address": {"terraform_data.first"}}))
	f.parked("app", 2)
	b.open(f.path("app"))
	b.await("#frozen", "<b>incident</b>")
	b.await("#run", "editor asked for replace terraform_data.first")
	b.click("#reject")
	b.await("#progress", "Rejected")
	b.open(f.path("app") + "/operations")
	b.await("#operations", "rejected by approver")
	b.photograph("operations")
	b.look("freezes", "/freezes?namespace="+f.Namespace)
	b.assertAbsent("main button")

	t.Log("kubectl alone approves, and the plan applies when the freeze is lifted")
	ask(url.Values{"type": {"Replace"}, "address": {"terraform_data.first"}})
	f.Kubectl("annotate", "workspace", "app", "--as", "approver", api.AnnotationApproved+"="+f.parked("app", 3))
	story.AwaitReason(f.H, "app", api.ReasonFrozen)
	assert.Contains(t, f.clientOf(f.Config).get(f.path("app")).body, `id="override"`)
	assert.NotContains(t, editor.get(f.path("app")).body, `id="override"`)
	lift := regexp.MustCompile(`/freezes/[^"]+/lift`).FindString(editor.get("/freezes?namespace=" + f.Namespace).body)
	assert.Regexp(t, `(?s)No Freeze is in force.*ask for the role magos-see-freezes`, editor.post(lift, nil).body)
	assert.Equal(t, api.ResultApplied, story.AwaitEnd(f.H, "app", 3).Status.Run.Result())

	t.Log("the editor finds the state from before that, and the approver is told why there is none to see")
	b.open(f.path("app") + "/state")
	assert.Contains(t, b.text("#versions .remark.muted"), "which viewers do not read")
	b = f.browserOf(f.As("editor"))
	b.open(f.path("app") + "/operations")
	b.click("#ask")
	b.await("#notice", "Not done")
	b.look("state", f.path("app")+"/state")
	b.click("#versions button")
	b.await("#operations", "roll")
}
