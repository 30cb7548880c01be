package workspacesync

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// Each member is as format 2 named it.
func TestAMemberKeepsItsNameWhenItsFolderIsReadBetter(t *testing.T) {
	const (
		partial  = "resource \"a\" \"b\" {}\nterraform {\nbackend \"s3\" {}\n}\n"
		stateful = "resource \"a\" \"b\" {}\nvariable \"size\" {}\nterraform {\nbackend \"s3\" { key = \"k\" }\n}\n"
	)
	set := sourceOf(&api.WorkspaceSet{ObjectMeta: metav1.ObjectMeta{Name: "s"}, Spec: api.WorkspaceSetSpec{
		Template: api.WorkspaceTemplate{Spec: runtime.RawExtension{
			Raw: []byte(`{"terraform": {"version": "1.2.3"}, "policy": "full-control"}`),
		}},
	}})
	misread := map[string]string{"a/main.tf": stateful, "a/variables/prod/mobile-backend.tfvars": "size = 1"}
	named := map[string]string{
		"a/main.tf": stateful + "locals { a = terraform.workspace }", "a/prod-backend.tfvars": "size = 1",
	}
	for name, test := range map[string]struct {
		files        map[string]string
		member, root string
		hasState     bool
		want         string
	}{
		"a name in Cyrillic": {
			map[string]string{"сеть/main.tf": stateful}, "s-root", "сеть##", true, "s-root сеть##",
		},
		"a var file":          {misread, "s-a-prod", "a##prod", true, "s-a-prod a##"},
		"a workspace's":       {named, "s-a-prod", "a##prod", false, "s-a-prod a#prod#"},
		"never another state": {named, "s-a-prod", "a##prod", true, `s-a-prod-\w{6} a#prod#`},
		"a backend file found": {
			map[string]string{"a/main.tf": partial, "a/prod.conf": `key = "k"`}, "s-a", "a##", true, "s-a a##prod",
		},
	} {
		tree := fstest.MapFS{}
		for file, text := range test.files {
			tree[file] = &fstest.MapFile{Data: []byte(text)}
		}
		f := set.facts()
		f.wanted = set.render(tree).Workspaces
		member := f.wanted[0].Workspace.DeepCopy()
		member.Name, member.Annotations[api.AnnotationSetRoot] = test.member, test.root
		if member.Spec.Terraform.Workspace = ""; test.hasState {
			member.Status.State = &api.StateInfo{Resources: 1}
		}
		f.existing = []api.Workspace{*member}
		assert.Empty(t, set.match(&f), name)
		var got []string
		for _, wanted := range f.wanted {
			got = append(got, fmt.Sprint(cmp.Or(wanted.Workspace.Spec.StateKey, wanted.Workspace.Name), " ",
				rootOf(wanted.Workspace)))
		}
		assert.Regexp(t, "^"+test.want+"$", strings.Join(got, ";"), name)
	}
}
