package runs_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/gitserver"
)

func TestALargeRepositoryIsCheckedOutAsFarAsTheModuleCanRead(t *testing.T) {
	server := gitserver.New(t)
	library, repo := server.NewRepo("acme/library"), server.NewRepo("acme/infra")
	library.Commit(map[string]string{
		"main.tf": `output "n" { value = length(fileset("${path.root}/../data/0", "*")) }`,
	})
	const resource = "resource \"terraform_data\" \"it\" {}\n"
	repo.Commit(map[string]string{
		"plain/main.tf": resource + `module "a" { source = "../modules/a" }
			output "n" { value = module.a.n }`,
		"modules/a/main.tf": `module "b" { source = "../b" }
			output "n" { value = module.b.n }`,
		"modules/b/main.tf": `output "n" { value = 100 }`,
		"climbs/main.tf":    resource + `output "n" { value = length(fileset("../data/0", "*")) }`,
		"listed/main.tf":    resource + `output "n" { value = length(fileset(file("folder.txt"), "*")) }`,
		"listed/folder.txt": "../data/0",
		"downloads/main.tf": resource + `module "l" { source = "git::` + library.URL + `" }
			output "n" { value = module.l.n }`,
	})
	repo.CommitMany("data", 1001)
	for folder, says := range map[string]string{
		"plain": "Checked out modules/a, modules/b, plain, and left out", "climbs": "", "listed": "",
		"downloads": "Checking out the rest",
	} {
		t.Run(folder, func(t *testing.T) {
			f := newFixture(t, tofu)
			f.git(repo, folder)
			f.start()
			log := f.read(f.endedAs(1, api.ResultApplied).Status.Plan.Log)
			assert.Equal(t, map[string]string{"n": "100"}, f.outputs())
			assert.Contains(t, log, says)
			assert.Equal(t, says != "", strings.Contains(log, "left out"))
		})
	}
}
