package console_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/test/support/story"
)

func TestAskingForARunDiscardsNothingUnseenAndIsAnswered(t *testing.T) {
	f := newFixture(t).seeded("")
	ws := f.seed(sample{name: "app", reason: api.ReasonPlanSucceeded, changes: smallPlan, runs: 2})
	older := names.RunID(ws.UID, 1)
	b, c := f.browserOf(f.Config), f.clientOf(f.Config)
	for _, path := range []string{"/runs/" + older, "/variables"} {
		b.open(f.path("app") + path)
		b.assertAbsent("#reconcile")
	}
	assert.Equal(t, http.StatusConflict, c.post(f.path("app")+"/reconcile", url.Values{"run": {older}}).status)
	assert.Empty(t, f.workspace("app").Annotations)
	assert.Contains(t, c.get(f.path("app")+"/operations").body, "An Operation discards the waiting plan")
	assert.Equal(t, http.StatusConflict,
		c.post(f.path("app")+"/operations", url.Values{"type": {"Refresh"}, "run": {older}}).status)

	held := f.seed(sample{name: "held", reason: api.ReasonAwaitingRollout, message: heldBack})
	b.open(f.path("held"))
	b.eval(doubleClick)
	b.await("#requested", "A run has been asked for. It starts when nothing holds it any more. "+heldBack)
	assert.Equal(t, "1", b.eval("sessionStorage.posts"))
	asked := f.workspace("held").ResourceVersion
	assert.Equal(t, http.StatusOK,
		c.post(f.path("held")+"/reconcile", url.Values{"run": {held.Status.CurrentRunID}}).status)
	assert.Equal(t, asked, f.workspace("held").ResourceVersion, "a repeat asks for no second run")
}

const doubleClick = `(() => {
	const send = fetch;
	sessionStorage.posts = 0;
	window.fetch = (address, options) => {
		if (options.method === "POST") sessionStorage.posts++;
		return send(address, options);
	};
	for (const _ of [1, 2]) document.getElementById("reconcile").click();
})()`

func TestOpenPagesStayTrue(t *testing.T) {
	f := newFixture(t).seeded("")
	ws := f.seed(sample{name: "app", reason: api.ReasonPlanFailed, message: engineError})
	f.grant("viewer", "magos-view")
	b := f.browserOf(f.Config)
	b.open(f.path("app") + "/variables")

	f.Create(story.Secret(f.H, "app-outputs", "long", strings.Repeat("word ", 1000)))
	f.restate("app", func(status *api.WorkspaceStatus) { status.Outputs = []api.Output{{Name: "long"}} })
	b.await("#outputs", "Only the first 4,000 characters are shown")
	b.photograph("outputs")
	forViewer := f.clientOf(f.As("viewer")).get(f.path("app") + "/variables").body
	assert.Contains(t, forViewer, "Only the names are shown")
	assert.NotContains(t, forViewer, "remark callout")
	f.restate("app", func(status *api.WorkspaceStatus) {
		status.Inherited.Settings = []api.Setting{{Name: "pod.env[REGION]", From: api.LayerProject}}
	})
	b.await("#settings", "pod.env[REGION]")

	t.Log("a failed Workspace that is suspended shows and counts as both, and the keyboard stays on the button")
	b.do(chromedp.Focus(chromedp.CSS("#suspend")), chromedp.KeyEvent(kb.Enter))
	b.await("h1 .pill", "Failed|Suspended")
	assert.Equal(t, "resume", b.eval("document.activeElement.id"))
	assert.Equal(t, "false", b.eval(`document.getElementById("resume").dispatchEvent(
		new MouseEvent("click", {detail: 2, bubbles: true, cancelable: true}))`), "a double click does not undo it")
	b.open("/?state=suspended&namespace=" + f.Namespace)
	assert.Equal(t, "1|1|app", b.text("#tile-failed b, #tile-suspended b, .fleet .name"))

	b.open(f.path("app"))
	story.Delete(f.H, ws)
	b.await("#problem", "has no Workspace app")
}

func TestARotationAndTheUsersOfOutputsCanBeFound(t *testing.T) {
	f := newFixture(t).seeded("")
	secret := story.Secret(f.H, "database-password", "password", "old")
	f.Create(secret, story.Secret(f.H, "store-5f2a9c-outputs", "url", "x"))
	old := secret.ResourceVersion
	f.Edit(secret, func() { secret.Data["password"] = []byte("new") })
	for name, version := range map[string]string{"behind": old, "ahead": secret.ResourceVersion} {
		f.seed(sample{name: name})
		f.restate(name, func(status *api.WorkspaceStatus) {
			status.LastSuccess = &api.Success{Inputs: api.Inputs{
				Sources: []api.SourceVersion{{Kind: api.KindSecret, Name: secret.Name, Version: version}},
			}}
			status.Secrets = []api.SecretEvidence{{Secret: secret.Name, Version: version, Verdict: api.SecretCurrent}}
		})
	}
	b, within := f.browserOf(f.Config), "?namespace="+f.Namespace
	b.look("secrets", "/secrets"+within)
	assert.Equal(t, "behind|Old|ahead|Current", b.text("tbody a, tbody .pill"))
	f.seed(sample{name: "unrelated"})
	b.look("rotation", "/"+within+"&q=database-pass")
	assert.Equal(t, "ahead|behind|Old Secret", b.text(".fleet .name, .old-secret"))
	b.open(f.path("behind"))
	assert.Contains(t, b.text(".old-secret"), "an old version of Secret database-password")

	t.Log("a doubt shows where it is, and is confirmed under the person's name")
	f.restate("ahead", func(status *api.WorkspaceStatus) {
		status.Secrets = []api.SecretEvidence{{
			Secret: secret.Name, Key: "password", Version: secret.ResourceVersion, Rotation: 2,
			Verdict: api.SecretUnconfirmed, Resources: []string{"aws_ssm_parameter.password"},
		}}
	})
	b.look("unconfirmed", "/secrets"+within)
	assert.Equal(t, "behind|Old|ahead|Unconfirmed", b.text("tbody a, tbody .pill"))
	assert.Contains(t, b.text(".where"), "aws_ssm_parameter.password")
	b.click(".confirm-secret")
	f.Eventually("the confirmation", func() bool {
		return strings.HasPrefix(f.workspace("ahead").Annotations[api.SignedBy(api.AnnotationConfirmSecret)],
			"database-password/password@2/")
	})

	t.Log("an output that is used through a VariableSet, and a variant")
	for name, logical := range map[string]string{"store-5f2a9c": "store", "store-eu-77b01d": "store-eu"} {
		ws := f.seed(sample{name: name, variantOf: map[string]string{"store-eu": "store"}[logical]})
		f.Edit(ws, func() {
			metav1.SetMetaDataAnnotation(&ws.ObjectMeta, api.AnnotationExternalName, logical)
			metav1.SetMetaDataAnnotation(&ws.ObjectMeta, api.AnnotationClaimRef, "TFWorkspaceClaim/shop-store")
			ws.Labels = map[string]string{inputs.AliasLabels(ws)[0]: "true"}
		})
	}
	f.Create(story.Set(f.H, "store", story.FromSecret("store_url", "store-5f2a9c-outputs", "url")))
	consumer := f.workspace("unrelated")
	f.Edit(consumer, func() { consumer.Spec.VariableSetRef = story.Refs("store") })
	b.look("variants", "/graph"+within)
	assert.Equal(t, "url of store is used by unrelated", b.text(".uses li"))
	assert.Equal(t, "store|store-eu|unrelated", b.text(".node text:not(.note)"))
	b.open(f.path("store-eu-77b01d"))
	assert.Equal(t, "shop-store|store", b.text("#claim, #parent a"))
}
