//go:build real

package real_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/forges"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/story"
)

func edits(name, text string) Commit { return Commit{Files: Files{name: text}} }

// skips requires that commits start no run of the case's Root.
func skips(commits ...Commit) func(*Bed) {
	return func(b *Bed) {
		for _, commit := range commits {
			before := b.Current().Status
			b.Commit(commit)
			b.Push(b.Repo.URL, "refs/heads/main", b.head())
			require.Equal(b.T, before.CurrentRunID, b.Settle(b.Case.Root, before.Run.Number, "").Status.CurrentRunID,
				"%v started a run, with %v", commit.Files, before.LastSuccess.Watch)
		}
	}
}

var readsThroughTemplate = Files{
	"app/main.tf": shows(`templatefile("motd.tftpl", {})`), "app/motd.tftpl": `${file("../parts/motd.txt")}`,
	"parts/motd.txt": "one", "parts/other.txt": "one",
}

// hidden is ".." as no search of the text would find it.
const hidden = `base64decode("Li4=")`

func manyFiles(b *Bed) { b.Repo.CommitMany("bulk", 1001) }

func copiesShared(commands, source string) Files {
	return Files{
		"live/app/terragrunt.hcl": `terraform {
			  source = "` + source + `"
			  before_hook "share" {
			    commands = ` + commands + `
			    execute  = ["sh", "-c", "cp ${get_repo_root()}/shared/*.tf ."]
			  }
			}`,
		"modules/app/main.tf": shows("local.word"), "shared/word.tf": `locals { word = "one" }`,
		"modules/other/main.tf": shows("1"), "README.md": "one",
	}
}

func TestACommitRunsEachRootThatReadsIt(t *testing.T) {
	app, unit := Root{Path: "app"}, Root{Path: "live/app", Terragrunt: true}
	differAll(t, map[string]Case{
		"a template reads a file above": {
			Files: readsThroughTemplate, Root: app, Later: []Commit{edits("parts/motd.txt", "two")},
			Check: skips(edits("parts/other.txt", "two")),
		},
		"a YAML setting names a file above": {
			Files: Files{
				"app/main.tf":       shows(`file(yamldecode(file("settings.yaml")).motd)`),
				"app/settings.yaml": "motd: ../current/motd.txt", "v1/motd.txt": "one", "v2/motd.txt": "other",
			},
			Links: Files{"current": "v1"}, Root: app,
			Later: []Commit{edits("v1/motd.txt", "two"), {Links: Files{"current": "v2"}}},
		},
		"a hook copies files before init": {
			Files: copiesShared(`["init", "plan"]`, "../../modules/app"), Root: unit,
			Later: []Commit{edits("shared/word.tf", `locals { word = "two" }`)},
			Check: skips(edits("README.md", "two"), edits("modules/other/main.tf", shows("2"))),
		},
		"a hook copies files before the plan, and Terragrunt copies everything": {
			Files: copiesShared(`["plan"]`, "../..//modules/app"), Root: unit, Engines: onlyTofu,
			Later: []Commit{edits("shared/more.tf", `output "more" { value = 1 }`)},
			Check: skips(edits("README.md", "two"), edits("modules/other/main.tf", shows("2"))),
		},
		"a file appears where the module looks for one": {
			Files: Files{"app/main.tf": shows(`fileexists("${` + hidden + `}/flag")`)}, Setup: manyFiles, Root: app,
			Later: []Commit{edits("flag", "")}, Engines: onlyTerraform,
		},
		"a large repository is read by a path that no text shows": {
			Files: Files{"app/main.tf": shows(`file("${` + hidden + `}/data/a")`), "data/a": "one"},
			Setup: manyFiles, Root: app, Later: []Commit{edits("data/a", "two")},
		},
		"only the apply reads the file": {
			Files: Files{"data/a": "one", "app/main.tf": `resource "terraform_data" "where" { input = ` + hidden + ` }
				output "it" { value = file("${terraform_data.where.output}/data/a") }`},
			Root: app, Later: []Commit{edits("data/a", "two")}, Engines: onlyTofu,
		},
		"the root's path is a link": {
			Files: Files{"v1/main.tf": stateAt("prod") + shows("1"), "v2/main.tf": stateAt("prod") + shows("2")},
			Links: Files{"prod": "v1"}, Root: Root{Path: "prod"}, Later: []Commit{{Links: Files{"prod": "v2"}}},
			Engines: onlyTofu,
		},
		"a unit lists a folder above": {
			Files: Files{
				"live/app/terragrunt.hcl": `inputs = { users = fileset(get_terragrunt_dir(), "../users/*") }`,
				"live/app/main.tf":        `variable "users" {}` + "\n" + shows("var.users"), "live/users/one": "",
			},
			Root: unit, Later: []Commit{edits("live/users/two", "")}, Engines: onlyTofu,
		},
		"a unit has units beneath it": {
			Files: Files{
				"live/app/terragrunt.hcl": `terraform { source = "../../modules/app" }`, "live/app/north/name": "one",
				"modules/app/main.tf": shows(`file("north/name")`), "live/app/north/terragrunt.hcl": "",
			},
			Root: unit, Later: []Commit{edits("live/app/north/name", "two")}, Engines: onlyTofu,
			Check: skips(edits("live/app/north/terragrunt.hcl", "# edited")),
		},
		"a root at the top has roots beneath it": {
			Files: Files{
				"main.tf": `module "m" { source = "./modules/used" }` + "\n" + shows(`file("envs/prod/name.txt")`),

				"modules/used/main.tf": shows("1"), "envs/prod/main.tf": shows("1"), "envs/prod/name.txt": "one",
			},
			Later:   []Commit{edits("envs/prod/name.txt", "two"), edits("modules/used/main.tf", shows("2"))},
			Check:   skips(edits("envs/prod/main.tf", shows("2"))),
			Engines: onlyTofu,
		},
		"a function is packaged from a folder above, by its absolute path": {
			Files: Files{"src/index.py": "one", "docs/index.md": "one", "app/main.tf": `
				data "archive_file" "code" {
				  type        = "zip"
				  source_dir  = replace(abspath(path.root), "/app$/", "src")
				  output_path = "builds/code.zip"
				}
				` + shows("data.archive_file.code.output_sha")},
			Root: app, Later: []Commit{edits("src/index.py", "two"), edits("src/more.py", "one")},
			Check: skips(edits("docs/index.md", "two")), Engines: onlyTofu,
		},
	})
}

func TestAPullRequestPreviewsTheRootThatReadsItsFile(t *testing.T) {
	t.Parallel()
	h, forge := harness.New(t), forges.NewLocal(t, "github")
	forge.Push("main", readsThroughTemplate)
	pulls := story.Previewing(h, forge, story.Project(h), api.PullRequests{})
	h.Create(pulls.Root("app"))
	h.AwaitOutput("app", "it", "one")
	h.AwaitPhase("app", api.PhaseApplied)
	pulls.Listen()

	number, _ := pulls.Propose("motd", Files{"parts/motd.txt": "two"}, "success")
	pulls.AwaitComment(number, "terraform_data.it", "two")
	pulls.Propose("other", Files{"parts/other.txt": "two"}, "success")
	require.Len(t, pulls.Previews(), 1)
}
