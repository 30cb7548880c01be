//go:build real

package real_test

import (
	"fmt"
	"strings"
	"testing"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/byhand"
	"github.com/magos-serverless/magos/test/support/story"
)

// Files are texts by path. In a text, BUCKET stands for the case's bucket, of which each side has its own copy.
type Files = map[string]string

// Case runs once through the product and once by hand from a clone. The changes, the outputs and the states' places
// must be equal, unless the product is to refuse.
type Case struct {
	// Files and Links, by path and target, are the first commit.
	Files, Links Files
	// Setup follows it. It may add commits, branches and submodules to the Repo, or objects to the namespace.
	Setup func(*Bed)
	// Revision is what both sides check out. It defaults to main.
	Revision string
	// Needs are applied, and compared, one by one before Root.
	Needs []Root
	Root  Root
	// Refused is a part of the reason or message with which the product must stop Root, and apply nothing.
	Refused string
	// Later are pushed one by one, and every root is compared again after each.
	Later []Commit
	// Engines default to both.
	Engines []api.Terraform
	// OwnClouds gives each side a moto that no other case uses, as one that makes AWS resources needs.
	OwnClouds bool
	// Previews puts the repository on a forge, so that Check can propose changes.
	Previews bool
	// Check comes last.
	Check func(*Bed)
}

// Root is a Workspace, and the same folder as a person runs it.
type Root struct {
	// Path defaults to the repository's root. Name defaults to Path with dashes for slashes, or to "root".
	Path, Name string
	Terragrunt bool
	// Workspace is the engine's named workspace.
	Workspace string
	// VarFiles are paths from the repository's root. Values is JSON, which by hand is the last var file.
	VarFiles []string
	Values   string
	// Env is the pod's, and the shell's.
	Env map[string]string
	// Spec and ByHand each change one side, for an input that the two are given in different ways.
	Spec   func(*api.WorkspaceSpec)
	ByHand func(*byhand.Root)
}

// Commit is a later change of the repository.
type Commit struct {
	Files, Links Files
	Remove       []string
	// Setup follows those.
	Setup func(*Bed)
	// Refused is as in a Case.
	Refused string
}

var onlyTofu, onlyTerraform = story.Engines[:1], story.Engines[1:]

// differ runs a case on each of its engines, beside all other cases.
func differ(t *testing.T, c Case) {
	t.Parallel()
	if c.Engines == nil {
		c.Engines = story.Engines
	}
	for _, engine := range c.Engines {
		t.Run(string(engine.Engine), func(t *testing.T) {
			t.Parallel()
			b := newBed(t, c, engine)
			b.Start()
			for _, commit := range c.Later {
				b.Follow(commit)
			}
			if c.Check != nil {
				c.Check(b)
			}
		})
	}
}

// differAll is differ for a table of cases, by name.
func differAll(t *testing.T, cases map[string]Case) {
	t.Parallel()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) { differ(t, c) })
	}
}

func (r Root) name() string {
	switch {
	case r.Name != "":
		return r.Name
	case r.Path == "" || r.Path == ".":
		return "root"
	default:
		return strings.ReplaceAll(r.Path, "/", "-")
	}
}

// shows is a module that puts an expression's value in a resource and in the output "it".
func shows(expression string) string {
	return fmt.Sprintf("resource \"terraform_data\" \"it\" {\n  input = %s\n}\noutput \"it\" {\n  value = %[1]s\n}\n",
		expression)
}

// stateAt is a backend block that keeps the state under a key of the case's bucket.
func stateAt(key string) string {
	return fmt.Sprintf(`
terraform {
  backend "s3" {
    bucket = "BUCKET"
    key    = %q

    skip_credentials_validation = true
    skip_requesting_account_id  = true
  }
}
`, key)
}

// rootHCL keeps each unit's state under the unit's path, and includeRoot includes it as root.hcl.
const (
	rootHCL = `
remote_state {
  backend  = "s3"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config = {
    bucket = "BUCKET", key = "${path_relative_to_include()}/terraform.tfstate", region = "us-east-1"
    skip_credentials_validation = true, skip_requesting_account_id = true
  }
}
`
	includeRoot = "include \"root\" {\n  path = find_in_parent_folders(\"root.hcl\")\n}\n"
)
