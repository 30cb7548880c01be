package discovery_test

import (
	"io/fs"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/discovery"
)

func TestALinkGivesAUnitAnotherName(t *testing.T) {
	const include = `include "root" { path = find_in_parent_folders("root.hcl") }`
	const remoteState = "remote_state {\n backend = \"s3\"\n}"
	template := discovery.Template{Spec: api.WorkspaceSpec{
		Terraform: api.Terraform{Version: "1.0.0", Terragrunt: &api.Terragrunt{Version: "2.0.0"}},
	}}
	for name, test := range map[string]struct {
		root  string
		links files
		want  []string
	}{
		"to a folder of units": {remoteState, files{"blue": "stamp"}, []string{"blue/north"}},
		"to the unit":          {remoteState, files{"envs/app": "../stamp/north"}, []string{"envs/app"}},
		"through another": {
			remoteState, files{"blue": "stamp", "green": "blue/", "stamp/south": "north"},
			[]string{"blue/north", "blue/south", "green/north", "green/south", "stamp/south"},
		},
		"with a generated backend": {
			"generate \"it\" {\n contents = <<EOF\nbackend \"s3\" { key = \"${path_relative_to_include()}\" }\nEOF\n}",
			files{"blue": "stamp"}, []string{"blue/north"},
		},
		"without a state of its own": {"", files{"blue": "stamp"}, nil},
		"to a plain root":            {remoteState, files{"alias": "plain"}, nil},
		"in a circle, or out": {
			remoteState, files{"stamp/up": "..", "stamp/self": ".", "a": "b", "b": "a", "out": "../x", "top": "/"}, nil,
		},
	} {
		tree := treeOf(files{
			"root.hcl": test.root, "stamp/north/terragrunt.hcl": include, "stamp/north/main.tf": resource,
			"plain/main.tf": stateful,
		})
		for link, target := range test.links {
			tree[link] = &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte(target)}
		}
		var found, asking []string
		for _, rendered := range discovery.Find(tree, discovery.Options{}).Render(template).Workspaces {
			ws := rendered.Workspace
			if found = append(found, ws.Spec.Source.Path); ws.Annotations[api.AnnotationRenamedFrom] == "stamp-north/" {
				asking = append(asking, ws.Spec.Source.Path)
			}
		}
		assert.ElementsMatch(t, test.want, asking, name)
		assert.ElementsMatch(t, append(test.want, "plain", "stamp/north"), found, name)
	}
}
