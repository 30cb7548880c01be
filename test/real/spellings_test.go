//go:build real

package real_test

import (
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/claimfile"
	"github.com/magos-serverless/magos/test/support/byhand"
	"github.com/magos-serverless/magos/test/support/story"
)

func TestHEADAndItsBranchAreOne(t *testing.T) {
	unit := func(path, revision string) Root {
		follow := func(spec *api.WorkspaceSpec) { spec.Source.TargetRevision = revision }
		return Root{Path: path, Terragrunt: true, Spec: follow}
	}
	pair := func(producer, consumer string, engines []api.Terraform) Case {
		return Case{
			Files: Files{
				"root.hcl": rootHCL, "vpc/terragrunt.hcl": includeRoot, "vpc/main.tf": shows(`"first"`),
				"db/main.tf": `variable "vpc" {}` + "\n" + shows("var.vpc"),
				"db/terragrunt.hcl": includeRoot + `dependency "vpc" { config_path = "../vpc" }
					inputs = { vpc = dependency.vpc.outputs.it }`,
			},
			Needs: []Root{unit("vpc", producer)}, Root: unit("db", consumer), Engines: engines,
			Later: []Commit{{Files: Files{"vpc/main.tf": shows(`"second"`)}}},
		}
	}
	differAll(t, map[string]Case{
		"the producer follows HEAD": pair("HEAD", "main", onlyTofu),
		"the consumer follows HEAD": pair("refs/heads/main", "HEAD", onlyTerraform),
	})
}

func TestAClaimsKeywordsAreReadInAnyCase(t *testing.T) {
	t.Parallel()
	const claim = `
kind: TFWorkspaceClaim
name: a
providers:
  terraform:
    name: a
    source: Inline
    module: "locals {}"
    values: {given: "${{ TFWorkspace:b:outputs.it }}"}
    sync: {schedule: "? 0 1 1 *"}
`
	for _, engine := range story.Engines {
		t.Run(string(engine.Engine), func(t *testing.T) {
			t.Parallel()
			var b *Bed
			producer := Root{Path: "b"}
			asClaimed := func(spec *api.WorkspaceSpec) {
				files := fstest.MapFS{"a.yaml": {Data: []byte(claim)}}
				result := claimfile.Render(claimfile.Options{Terraform: engine}, claimfile.Tree{FS: files, Path: "."})
				require.Len(t, result.Workspaces, 1, "%v", result.Problems)
				claimed := result.Workspaces[0].Workspace.Spec
				spec.Values, spec.Sync = claimed.Values, claimed.Sync
			}
			passOutput := func(hand *byhand.Root) {
				hand.VarFlags = []string{"-var=given=" + published(b.Hand(producer).Outputs())["it"]}
			}
			b = newBed(t, Case{
				Files: Files{
					"b/main.tf": shows(`"first"`), "a/main.tf": `variable "given" {}` + "\n" + shows("var.given"),
				},
				Needs: []Root{producer}, Root: Root{Path: "a", Spec: asClaimed, ByHand: passOutput},
			}, engine)
			b.Start()
			b.Follow(Commit{Files: Files{"b/main.tf": shows(`"second"`)}})
		})
	}
}
