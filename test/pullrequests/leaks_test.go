package pullrequests_test

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/test/support/forges"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/story"
	"github.com/magos-serverless/magos/test/support/testtools"
)

func TestAPreviewGetsOnlyWhatItsProjectNames(t *testing.T) {
	t.Parallel()
	const module = "variable \"password\" { default = \"\" }\n"
	p := begin(t, forges.NewLocal(t, "github"), api.PullRequests{}, files{"app/main.tf": module, "net/main.tf": empty})
	p.Create(story.Secret(p.H, "db", "key", "strong"), story.Secret(p.H, "db-read", "key", "weak"),
		&corev1.ServiceAccount{ObjectMeta: p.Meta("deployer")})
	app, net := p.Root("app"), p.Root("net")
	app.Spec.Values, net.Spec.ServiceAccountName = values(`{"password": "${{ secret:db.key }}"}`), "deployer"
	create(p, app, net)
	assert.Regexp(t, `previews of app fail.*Secret db.*pullRequests.secrets.*credentials: Workspace`, magos(p, "check"))

	// The size of a value gets past the masking.
	number, _ := p.Propose("feature", files{
		"app/out.tf": `output "size" { value = nonsensitive(sensitive("${length(var.password)} letters")) }`,
		"net/out.tf": resource("var.undeclared"),
	}, "failure")
	p.AwaitComment(number, "Failed or blocked: 2 of 2", "Secret db", "pullRequests.secrets",
		"pullRequests.credentials: Workspace", "ServiceAccount deployer", "pullRequests.serviceAccountName")
	accounts := func() string {
		return p.Kubectl("get", "runs", "-l", api.LabelPullRequest, "-o",
			"jsonpath={.items[*].spec.workspaceSpec.plan.serviceAccountName}")
	}
	assert.Equal(t, api.PreviewServiceAccount, accounts(), "and app has no run")

	project := &api.Project{ObjectMeta: p.Meta(story.ProjectName)}
	p.Edit(project, func() { project.Spec.PullRequests.Secrets = []api.SecretReplacement{replacing("db", "db-read")} })
	p.Forge.Say(number, forges.Reviewer, "magos plan")
	p.AwaitComment(number, "4 letters")
	assert.Regexp(t, `previews of net go without ServiceAccount deployer`, magos(p, "check"))

	p.Edit(project, func() { project.Spec.PullRequests = &api.PullRequests{Credentials: api.CredentialsWorkspace} })
	p.Forge.Say(number, forges.Reviewer, "magos plan")
	assert.NotContains(t, p.AwaitComment(number, "6 letters", "Failed or blocked: 1 of 2").Body, "pullRequests.")
	assert.Empty(t, accounts())
}

func TestNoCodeReadsTheForgesTokenOrTheReviewKey(t *testing.T) {
	t.Parallel()
	forge := forges.NewLocal(t, "github")
	library, foreign := forge.NewRepo("acme/library"), forge.NewRepo("other/library")
	library.Commit(files{"main.tf": "variable \"given\" {}\n" + resource("var.given")})
	foreign.Commit(files{"main.tf": empty})
	library.Git("config", "http.receivepack", "true")
	h := harness.New(t)
	script, found := story.Search(h, forge.URL+"/acme/library.git")
	unit := func(owner, given string) files {
		return files{"app/terragrunt.hcl": fmt.Sprintf(`
terraform {
  source = "git::%s/%s/library.git//.?ref=main"
  before_hook "search" {
    commands = ["plan", "apply"]
    execute  = ["sh", %q]
  }
}
inputs = { given = %q }`, forge.URL, owner, script, given)}
	}
	forge.Push("main", unit("acme", "old"))
	p := story.Previewing(h, forge, story.Project(h), api.PullRequests{ApproveByReview: true})
	secret := &corev1.Secret{ObjectMeta: p.Meta("forge")}
	p.Edit(secret, func() { secret.Data["url"] = []byte(forge.URL + "/acme") })
	p.Listen()
	ws := gated(p.Root("app"))
	ws.Spec.Terraform = api.Terraform{
		Engine: api.EngineOpenTofu, Version: testtools.TofuVersion,
		Terragrunt: &api.Terragrunt{Version: testtools.TerragruntVersion},
	}
	createApproved(p, ws)
	token := forge.Secret()["token"]
	assert.False(t, strings.Contains(found(), token), "a real run read the token")

	number, _ := p.Propose("feature", unit("acme", "new"), "success")
	p.AwaitComment(number, `"old" -> "new"`)
	assert.NotEmpty(t, p.Previews()[0].Status.Found.Identity.Changes, "the runner had the key")
	var key corev1.Secret
	p.Get(names.ReviewKey, &key)
	notes := found()
	assert.Contains(t, notes, "cloned in "+names.Run("app", p.Previews()[0].Status.RunID))
	for what, value := range map[string][]byte{"token": []byte(token), "key": key.Data[runprotocol.ReviewKeyKey]} {
		assert.False(t, strings.Contains(notes, string(value)), "the %s was read", what)
		assert.False(t, strings.Contains(notes, base64.StdEncoding.EncodeToString(value)), "the %s was read", what)
	}
	assert.Empty(t, library.Git("branch", "--list", "pushed"))

	t.Log("the token opens nothing outside the Secret's url for a preview")
	p.AwaitStatus(number, forge.Push("feature", unit("other", "new")), "failure")
	assert.Zero(t, strings.Count(p.AwaitComment(number, "Failed").Body, token))
}

func TestWithApproveByReviewNoCommitAppliesUnreviewed(t *testing.T) {
	t.Parallel()
	forge := forges.NewLocal(t, "github")
	module := func(text string) files {
		return files{"app/main.tf": "variable \"given\" {}\n" + resource(`"`+text+` ${var.given}"`)}
	}
	p := begin(t, forge, api.PullRequests{ApproveByReview: true, Credentials: api.CredentialsWorkspace},
		module("first"))
	password := story.Secret(p.H, "db", "key", "password-one")
	ws := p.Root("app")
	ws.Spec.VariableSetRef = story.Refs("all")
	p.Create(password, story.Set(p.H, "all", story.FromSecret("given", "db", "key")), ws)
	waits := func(run int64) {
		t.Helper()
		waiting := harness.Await(p.H, "app", "the plan", func(ws *api.Workspace) bool {
			return ws.Status.Run != nil && ws.Status.Run.Number == run && ws.Status.Run.Stage != api.StagePlanning
		})
		if !assert.Equal(t, api.ReasonAwaitingReview, waiting.Status.Reason) {
			t.FailNow()
		}
	}
	waits(1)
	approve(p, "app")

	t.Log("a rotation applies by itself, even beside a commit that changes nothing here")
	forge.SendHooksTo("")
	forge.Push("main", files{"README": "text"})
	p.Edit(password, func() { password.Data["key"] = []byte("password-two") })
	assert.Equal(t, api.ResultApplied, story.AwaitEnd(p.H, "app", 2).Status.Run.Result())

	t.Log("but not when it picks up a commit that was pushed directly")
	forge.Push("main", module("direct"))
	p.Edit(password, func() { password.Data["key"] = []byte("password-three") })
	waits(3)
	assert.Contains(t, magos(p, "why", "app"), "magos approve app")
	approve(p, "app")

	p.Listen()
	number, _ := p.Propose("feature", module("merged"), "success")
	forge.Merge(number)
	waits(4)
	p.AwaitComment(number, "Waits for approval", "Nobody with write access")
}
