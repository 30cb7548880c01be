package runs_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/reftracker"
	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/test/support/gitserver"
	"github.com/magos-serverless/magos/test/support/harness"
)

// rootModule takes its only resource from a private module on the same server.
func rootModule(library *gitserver.Repo, commit string) files {
	return files{"main.tf": fmt.Sprintf(`module "library" { source = "git::%s?ref=%s" }`, library.URL, commit)}
}

func TestAWrongPasswordFailsUntilTheSecretIsFixed(t *testing.T) {
	f := newGitFixture(t)
	server := gitserver.NewHTTPS(t)
	library, repo := server.NewRepo("acme/library"), server.NewRepo("acme/infra")
	first := repo.Commit(rootModule(library, library.Commit(f.module("one"))))
	secret := repo.Secret(f.Namespace, "git")
	secret.Data["password"] = []byte("expired-token")
	f.Create(secret)
	f.workspace("app", repo.URL)
	assert.Contains(t, f.failed("app", 1), "the server refused the repository Secret's username and password")
	assert.Empty(t, f.applies())

	f.Edit(secret, func() { secret.Data["password"] = []byte(server.Password + "\r\n") })
	f.settled("app", first)

	second := repo.Commit(rootModule(library, library.Commit(f.module("two"))))
	f.Push(repo.URL, mainRef, second)
	f.settled("app", second)
	assert.Equal(t, []string{"one", "two"}, f.applies())
	for _, password := range []string{"expired-token", server.Password} {
		assert.NotContains(t, f.Dump(), password)
	}
}

func TestAnSSHHostKeyIsPinnedOnFirstUse(t *testing.T) {
	f := newGitFixture(t)
	server := gitserver.NewSSH(t)
	library, repo := server.NewRepo("acme/library"), server.NewRepo("acme/infra")
	first := repo.Commit(rootModule(library, library.Commit(f.module("one"))))
	f.Create(repo.Secret(f.Namespace, "git"))
	f.workspace("app", repo.URL)
	f.settled("app", first)
	var pin corev1.ConfigMap
	f.Get(address.KnownHostsName(strings.TrimPrefix(server.URL, "ssh://git@")), &pin)
	assert.Equal(t, server.KnownHosts(), pin.Data["known_hosts"])

	server.ChangeHostKey()
	second := repo.Commit(rootModule(library, library.Commit(f.module("two"))))
	f.Push(repo.URL, mainRef, second)
	remedy := "delete the ConfigMap " + f.Namespace + "/" + pin.Name
	assert.Contains(t, f.warning(reftracker.ReasonRepositoryUnreadable), remedy)
	f.Kubectl("annotate", "workspace", "app", api.AnnotationReconcileRequest+"=now")
	assert.Contains(t, f.failed("app", 2), remedy)
	assert.Equal(t, []string{"one"}, f.applies())

	f.Kubectl("delete", "configmap", pin.Name)
	f.Push(repo.URL, mainRef, second)
	f.settled("app", second)
	harness.Await(f.H, pin.Name, "the new key", func(pin *corev1.ConfigMap) bool {
		return pin.Data["known_hosts"] == server.KnownHosts()
	})
	assert.Equal(t, []string{"one", "two"}, f.applies())
}

func TestGitInTheWorkingCopyReadsAHistoryOverSSH(t *testing.T) {
	f, repo := newGitFixture(t), gitserver.NewSSH(t).NewRepo("acme/infra")
	repo.Commit(nil)
	commit := repo.Commit(files{"main.tf": fmt.Sprintf(`resource "terraform_data" "it" {
	  provisioner "local-exec" { command = "(git rev-list --count HEAD; git remote get-url origin) >> %s" }
	}`, f.ledger)})
	f.Create(repo.Secret(f.Namespace, "git"))
	f.workspace("app", repo.URL)
	f.settled("app", commit)
	assert.Equal(t, []string{"2", repo.URL}, f.applies())
}
