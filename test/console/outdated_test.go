package console_test

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/gitserver"
)

func TestAnOutdatedPlanTakesAnAcknowledgementAndResumingSaysWhatItApplies(t *testing.T) {
	f, repo := newFixture(t), gitserver.NewRepo(t)
	repo.Commit(map[string]string{"main.tf": oneResource})
	f.gated("app", "", func(spec *api.WorkspaceSpec) {
		spec.Source = api.Source{RepoURL: repo.URL, TargetRevision: "main"}
	})
	run := f.parked("app", 1)
	ws := f.workspace("app")
	f.Edit(ws, func() { ws.Spec.Suspend = true })
	b, plain := f.browserOf(f.Config), f.clientOf(f.Config)
	b.open(f.path("app"))
	b.await("#verdict", "applies whenever someone resumes it")

	repo.Commit(map[string]string{"more.tf": "locals {}"})
	repo.Git("commit", "--amend", "--author", "dev <dev@localhost>", "--message", "Fix <img src=x>")
	newer := repo.Git("rev-parse", "HEAD")
	f.Push(repo.URL, "refs/heads/main", newer)
	b.await("#outdated", newer[:12]+`, "Fix <img src=x>" by "dev"`)
	b.assertAbsent("main img")
	assert.Equal(t, http.StatusConflict,
		plain.post(f.path("app")+"/approve", url.Values{"run": {run}, "acknowledge": {"yes"}}).status)
	assert.Equal(t, http.StatusConflict,
		plain.post("/approvals", url.Values{"plan": {f.Namespace + "/app/" + run}, "outdated": {"yes"}}).status)

	b.open("/approvals?namespace=" + f.Namespace)
	b.await(".group", "approved on its own page")
	b.assertAbsent(".group button")
	b.open(f.path("app"))
	b.click("[name=outdated]")
	b.click("#approve")
	b.await("#heading", "has been approved, and resuming applies it")
	b.await("#resume", "Resume and apply")
}
