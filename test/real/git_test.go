//go:build real

package real_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/byhand"
	"github.com/magos-serverless/magos/test/support/forges"
	"github.com/magos-serverless/magos/test/support/gitserver"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/story"
	"github.com/magos-serverless/magos/test/support/testtools"
)

// asks is a unit that shows what a shell's command prints.
func asks(command string) Files {
	return Files{
		"app/main.tf":        `variable "said" {}` + "\n" + shows("var.said"),
		"app/terragrunt.hcl": fmt.Sprintf(`inputs = { said = run_cmd("--terragrunt-quiet", "sh", "-c", %q) }`, command),
	}
}

func TestGitTellsTheTruthInTheWorkingCopy(t *testing.T) {
	unit := Root{Path: "app", Terragrunt: true}
	history := func(b *Bed) {
		b.Repo.AnnotatedTag("v1")
		b.Repo.Commit(Files{"notes": "one"})
		b.Repo.Commit(Files{"notes": "two"})
		b.Repo.Branch("trial")
		b.Repo.Commit(Files{"notes": "later"})
	}
	const questions = "git branch --show-current && git rev-parse HEAD && git describe && git rev-list --count HEAD" +
		" && git log -1 --format=%H -- . && git remote get-url origin && git ls-files .. && git rev-parse --show-prefix"
	differAll(t, map[string]Case{
		"a unit on a branch": {
			Files: asks(questions), Setup: history, Revision: "trial", Root: unit,
			Later: []Commit{{Setup: func(b *Bed) { b.Repo.Branch("trial") }}},
		},
		"a failure that the script hides": {
			Files: asks("git diff --quiet || echo dirty"), Root: unit, Engines: onlyTofu, Refused: "git diff",
		},
		"a provisioner at a tag": {
			Files: Files{"app/main.tf": `resource "terraform_data" "it" {
				provisioner "local-exec" {
					command = "test \"$(git describe):$(git branch --show-current)\" = v1:"
				}
			}`},
			Setup: history, Revision: "v1", Root: Root{Path: "app"}, Engines: onlyTerraform,
		},
	})
}

func TestFilesAreThoseOfAClone(t *testing.T) {
	const attributes = "*.bin" + gitserver.InLFS + "*.bat eol=crlf\n*.id ident\n" +
		"*.ps1 working-tree-encoding=UTF-16LE\n*.txt export-ignore export-subst\n"
	tooLargeForASavedPlan := strings.Repeat("content.", 1<<18)
	differAll(t, map[string]Case{
		"Git LFS and attributes": {
			Files: Files{
				"app/main.tf":    shows(`{ for f in fileset(".", "data/*") : f => filesha256(f) }`),
				"app/data/a.bat": "one\ntwo\n", "app/data/b.id": "$Id$\n", "app/data/c.ps1": "text\n",
				"app/data/d.txt": "$Format:%H$\n", "app/data/plain.bin": "no pointer",
			},
			Setup: func(b *Bed) {
				b.Repo.Commit(Files{
					"app/data/bundle.bin": b.Repo.StoreInLFS(tooLargeForASavedPlan),
					"other/unused.bin":    b.Repo.StoreInLFS("another content"),
				})
				b.Repo.CommitAsItIs(".gitattributes", attributes)
			},
			Root: Root{Path: "app"},
			Check: func(b *Bed) {
				assert.Equal(b.T, 4, b.Repo.LFSDownloads(), "the clone takes both, the plan one and the apply one")
			},
		},
	})
}

func TestAFileThatLFSLacksStopsOnlyItsReaders(t *testing.T) {
	t.Parallel()
	b := newBed(t, Case{Files: Files{
		".gitattributes": "*.bin" + gitserver.InLFS, "reader/bundle.bin": gitserver.Pointer("lost"),
		"reader/main.tf": shows(`file("bundle.bin")`), "other/main.tf": shows("1"), "other/terragrunt.hcl": "",
	}}, story.Engines[0])
	reader, other := Root{Path: "reader"}, Root{Path: "other", Terragrunt: true}
	b.Create(b.Workspace(reader), b.Workspace(other))
	assert.Regexp(t, "reader/bundle.bin.*Git LFS", account(b.Settle(reader, 0, "")))
	assert.True(t, b.Settle(other, 0, "").Status.Run.Result().Succeeded())
}

func TestAPreviewPlansWhatGitMergeLeavesInAClone(t *testing.T) {
	t.Parallel()
	module := func(word string) string {
		return `variable "said" {}` + "\n" + `output "it" { value = "${var.said}, ${file("a.bin")}, ${local.word}" }` +
			"\n\nlocals { word = \"" + word + "\" }\n"
	}
	for _, engine := range story.Engines {
		t.Run(string(engine.Engine), func(t *testing.T) {
			t.Parallel()
			h, forge := harness.New(t), forges.NewLocal(t, "github")
			p := story.Previewing(h, forge, story.Project(h), api.PullRequests{})
			files := asks("echo $(git branch --show-current) " +
				"$(git rev-list --count HEAD) $(git rev-parse -q --verify HEAD^2)")
			files["app/main.tf"], files["app/a.bin"] = module("first"), forge.StoreInLFS("old")
			files[".gitattributes"] = "*.bin" + gitserver.InLFS
			forge.Push("main", files)
			head := forge.Push("feature", Files{"app/main.tf": module("second"), "app/a.bin": forge.StoreInLFS("new")})
			forge.Push("main", Files{"app/main.tf": "", "app/moved.tf": module("first")})

			ws := p.Root("app")
			ws.Spec.Terraform = engine
			ws.Spec.Terraform.Terragrunt = &api.Terragrunt{Version: testtools.TerragruntVersion}
			p.Create(ws)
			login := "//" + forge.Username + ":" + forge.Password + "@"
			url := strings.Replace(forge.RepoURL(), "//", login, 1)
			clone := byhand.NewClone(t, url, "main", h.Settings.ProviderMirror)
			clone.Git("-c", "user.name=a", "-c", "user.email=a@example.com", "merge", "--no-edit", head)
			hand := clone.Root("app", ws.Spec.Terraform)
			hand.Plan().Apply()
			wanted := published(hand.Outputs())["it"]
			require.Equal(t, "main 4 "+head+", new, second", wanted)

			harness.Await(h, "app", "an apply", func(ws *api.Workspace) bool { return ws.Status.LastSuccess != nil })
			p.Listen()
			number := forge.Open("feature")
			p.AwaitStatus(number, head, "success")
			p.AwaitComment(number, wanted)
		})
	}
}
