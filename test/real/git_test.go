//go:build real

package real_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/magos-serverless/magos/test/support/gitserver"
	"github.com/magos-serverless/magos/test/support/story"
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
	const attributes = "*.bin" + gitserver.InLFS + "*.bat eol=crlf\n*.id ident\n*.ps1 working-tree-encoding=UTF-16LE\n" +
		"*.txt export-ignore export-subst\n"
	differAll(t, map[string]Case{
		"Git LFS and attributes": {
			Files: Files{
				"app/main.tf":    shows(`{ for name in fileset(".", "data/*") : name => filebase64(name) }`),
				"app/data/a.bat": "one\ntwo\n", "app/data/b.id": "$Id$\n", "app/data/c.ps1": "text\n",
				"app/data/d.txt": "$Format:%H$\n", "app/data/plain.bin": "no pointer",
			},
			Setup: func(b *Bed) {
				b.Repo.Commit(Files{
					"app/data/bundle.bin": b.Repo.StoreInLFS("the content"),
					"other/unused.bin":    b.Repo.StoreInLFS("another content"),
				})
				b.Repo.CommitAsItIs(".gitattributes", attributes)
			},
			Root: Root{Path: "app"},
			Check: func(b *Bed) {
				assert.Equal(b.T, 3, b.Repo.LFSDownloads(), "the clone takes both, and the product one")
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
