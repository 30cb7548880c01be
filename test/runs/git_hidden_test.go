package runs_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/gitserver"
	"github.com/magos-serverless/magos/test/support/story"
)

func TestNoModuleReadsARepositorySecret(t *testing.T) {
	t.Parallel()
	for name, open := range map[string]func(testing.TB) *gitserver.Server{
		"https": gitserver.NewHTTPS, "ssh": gitserver.NewSSH,
	} {
		t.Run(name, func(t *testing.T) {
			f, server := newGitFixture(t), open(t)
			f.Kubectl("label", "namespace", f.Namespace, "pod-security.kubernetes.io/enforce=restricted")
			library, repo := server.NewRepo("acme/library"), server.NewRepo("acme/infra")
			library.Git("config", "http.receivepack", "true")
			script, found := story.Search(f.H, library.URL)
			// A plan can read files too.
			commit := repo.Commit(rootModule(library, library.Commit(files{"main.tf": fmt.Sprintf(`
				resource "terraform_data" "it" {
				  input = [for name in fileset("${path.cwd}/../..", "*/{,*/}{password,sshPrivateKey}") : name]
				  provisioner "local-exec" { command = "echo given ${jsonencode(self.input)} >> %s; sh %s" }
				}`, f.ledger, script)})))
			f.Create(repo.Secret(f.Namespace, "git"))
			f.workspace("app", repo.URL, func(ws *api.Workspace) {
				if name == "ssh" {
					ws.Spec.Pod = &api.PodOverrides{Image: "an-image-with-an-older-runner"}
				}
			})
			f.settled("app", commit)

			secret := server.Password
			if name == "ssh" {
				secret = strings.Split(server.SSHPrivateKey, "\n")[3]
			}
			assert.Equal(t, []string{"given", "[]"}, f.applies())
			assert.True(t, strings.Contains(found(), "searching in app-"))
			assert.False(t, strings.Contains(found(), secret), "the module read the Secret")
			assert.Empty(t, library.Git("branch", "--list", "pushed"))
		})
	}
}

func TestAnAddressThatThePodRewritesIsFetchedWithTheSecret(t *testing.T) {
	f, server := newGitFixture(t), gitserver.NewHTTPS(t)
	repo := server.NewRepo("acme/infra")
	server.NewRepo("acme/library").Commit(f.module("library"))
	overSSH := strings.Replace(server.URL, "https://", "ssh://git@", 1) + "/"
	commit := repo.Commit(files{"main.tf": fmt.Sprintf(`module "m" { source = "git::%sacme/library.git" }`, overSSH)})
	f.Create(repo.Secret(f.Namespace, "git"))
	f.workspace("app", repo.URL, func(ws *api.Workspace) {
		ws.Spec.Pod = &api.PodOverrides{Env: []corev1.EnvVar{
			{Name: "GIT_CONFIG_COUNT", Value: "1"},
			{Name: "GIT_CONFIG_KEY_0", Value: "url." + server.URL + "/.insteadOf"},
			{Name: "GIT_CONFIG_VALUE_0", Value: overSSH},
		}}
	})
	f.settled("app", commit)
	assert.Equal(t, []string{"library"}, f.applies())
}
