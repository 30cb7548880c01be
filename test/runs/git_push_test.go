package runs_test

import (
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/reftracker"
	"github.com/magos-serverless/magos/shared/platform/routes"
	"github.com/magos-serverless/magos/test/support/fleet"
	"github.com/magos-serverless/magos/test/support/gitserver"
)

func TestGiteasOwnWebhookDrivesAnApply(t *testing.T) {
	f := newGitFixture(t)
	gitea, clone := gitserver.NewGitea(t), gitserver.NewRepo(t)
	gitea.Post("/user/repos", map[string]any{"name": "infra", "private": true, "default_branch": "main"})
	repoURL := gitea.URL + "/acme/infra.git"
	origin := strings.Replace(repoURL, "//", "//"+url.UserPassword(gitea.Username, gitea.Password).String()+"@", 1)
	first := clone.Commit(f.module("one"))
	clone.Git("push", origin, "main", "main:release")

	credentials := clone.Secret(f.Namespace, "gitea")
	credentials.StringData = files{"repoURL": repoURL, "username": gitea.Username, "password": gitea.Password}
	f.Create(credentials,
		&corev1.Secret{ObjectMeta: f.Meta(api.WebhookSecretName), StringData: files{"gitea": "hook-key\n"}})
	f.workspace("app", gitea.URL+"/Acme/infra/", func(ws *api.Workspace) { ws.Spec.Source.TargetRevision = "release" })
	f.settled("app", first)

	gitea.Post("/repos/acme/infra/hooks", map[string]any{
		"type": "gitea", "active": true, "events": []string{"push", "delete"},
		"config": files{"url": f.HookURL(), "content_type": "form", "secret": "hook-key"},
	})
	second := clone.Commit(f.module("two"))
	clone.Git("push", origin, "main:release")
	assert.Equal(t, api.TriggerRevision, f.settled("app", second).Status.CurrentRunTrigger)

	clone.Git("push", origin, ":release")
	assert.Contains(t, f.warning(reftracker.ReasonRefNotFound), `no branch, tag or commit "release"`)
	assert.EqualValues(t, 2, f.settled("app", second).Status.Run.Number)
	assert.Equal(t, []string{"one", "two"}, f.applies())
}

func TestRepeatedLateAndLostPushesEndAtTheNewestCommit(t *testing.T) {
	f := newGitFixture(t)
	repo := gitserver.NewRepo(t)
	start := repo.Commit(f.module("start"))
	f.workspace("app", repo.URL)
	f.settled("app", start)

	a, b := repo.Commit(f.module("A")), repo.Commit(f.module("B"))
	f.Push(repo.URL, mainRef, b)
	f.Push(repo.URL, mainRef, b)
	f.Eventually("B to be applied", func() bool { return len(f.applies()) > 1 })
	c := repo.Commit(f.module("C"))
	f.Push(repo.URL, mainRef, a)

	assert.EqualValues(t, 3, f.settled("app", c).Status.Run.Number)
	assert.Equal(t, []string{"start", "B", "C"}, f.applies())
}

func TestAPollFindsACommitWithoutAWebhook(t *testing.T) {
	f := newGitFixture(t)
	repo := gitserver.NewRepo(t)
	first := repo.Commit(files{"main.tf": "locals {}"})
	f.workspace("polled", repo.URL, func(ws *api.Workspace) {
		ws.Annotations = files{api.AnnotationGitPollInterval: "2s"}
	})
	f.workspace("other", repo.URL)
	f.settled("polled", first)
	f.settled("other", first)

	second := repo.Commit(f.module("one"))
	require.NoError(t, f.Send(routes.Schedule, fleet.Ping(f.H, false)))
	f.settled("polled", second)
	assert.EqualValues(t, 1, f.settled("other", first).Status.Run.Number)
	assert.Equal(t, []string{"one"}, f.applies())
}

func TestAMissingRefFailsUntilItIsPushed(t *testing.T) {
	f := newGitFixture(t)
	repo := gitserver.NewRepo(t)
	commit := repo.Commit(f.module("one"))
	f.workspace("app", repo.URL, func(ws *api.Workspace) { ws.Spec.Source.TargetRevision = "v1" })
	assert.Contains(t, f.failed("app", 1), `there is no branch, tag or commit "v1"`)
	assert.Empty(t, f.applies())

	repo.AnnotatedTag("v1")
	f.Push(repo.URL, "refs/tags/v1", repo.Git("rev-parse", "v1"))
	f.settled("app", commit)
	assert.Equal(t, []string{"one"}, f.applies())
}

func TestOnlyWorkspacesWhosePathsChangedRun(t *testing.T) {
	f := newGitFixture(t)
	repo := gitserver.NewRepo(t)
	library := repo.NewRepo("acme/library")
	repo.Commit(files{
		"envs/a/main.tf": `module "net" { source = "../../modules/net" }`, "modules/net/main.tf": "",
		"envs/b/main.tf": `module "net" { source = "../../modules/net" }`, "vars/b.tfvars": "",
		"envs/c/main.tf": `module "lib" { source = "../../vendor/lib" }`,
	})
	head := repo.Submodule("vendor", "../library.git", library.Commit(files{"lib/main.tf": ""}))
	f.workspace("a", repo.URL, func(ws *api.Workspace) {
		ws.Spec.Source.Path, ws.Spec.Source.WatchPaths = "envs/a", []string{"scripts"}
	})
	f.workspace("b", repo.URL, func(ws *api.Workspace) {
		ws.Spec.Source.Path, ws.Spec.Terraform.TfvarsPath = "envs/b", "vars/b.tfvars"
	})
	f.workspace("c", repo.URL, func(ws *api.Workspace) { ws.Spec.Source.Path = "envs/c" })

	runs := map[string]int64{}
	ran := func() (names string) {
		for _, name := range []string{"a", "b", "c"} {
			if number := f.settled(name, head).Status.Run.Number; number > runs[name] {
				names += strings.Repeat(name, int(number-runs[name]))
				runs[name] = number
			}
		}
		return names
	}
	assert.Equal(t, "abc", ran())
	for _, c := range []struct{ file, want string }{
		{"README.md", ""}, {"envs/c/more.tf", "c"}, {"modules/net/more.tf", "ab"}, {"vars/b.tfvars", "b"},
		{"scripts/new.sh", "a"}, {"vendor", "c"},
	} {
		if c.file == "vendor" {
			head = repo.Submodule("vendor", "../library.git", library.Commit(files{"lib/main.tf": "# changed"}))
		} else {
			head = repo.Commit(files{c.file: "# changed"})
		}
		f.Push(repo.URL, mainRef, head)
		assert.Equal(t, c.want, ran(), c.file)
	}
}
