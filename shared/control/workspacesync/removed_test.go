package workspacesync

import (
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/rendering"
)

func TestWhatALaterRootIsToARemovedOne(t *testing.T) {
	set := sourceOf(&api.WorkspaceSet{ObjectMeta: metav1.ObjectMeta{Name: "s"}, Spec: api.WorkspaceSetSpec{
		Template: api.WorkspaceTemplate{Spec: runtime.RawExtension{Raw: []byte(`{"terraform": {"version": "1.2.3"}}`)}},
	}})
	render := func(folder, resource string) []rendering.Rendered {
		text := fmt.Appendf(nil, "resource \"a\" %q {}\nterraform {\ncloud {}\n}\n", resource)
		return set.render(fstest.MapFS{folder + "/main.tf": {Data: text}}).Workspaces
	}
	old, adopter := render("a", "one")[0].Workspace, render("b", "one")[0].Workspace
	removed(old)
	adopter.Spec.StateKey = old.Name
	for name, test := range map[string]struct {
		wanted []rendering.Rendered
		other  *api.Workspace
		want   string
	}{
		"the same root, back":           {render("a", "one"), nil, "update s-a from=;"},
		"another root in its folder":    {render("a", "two"), nil, `create s-a-\w{6} from=;list s-a;`},
		"a like root, which is no move": {render("b", "one"), nil, "create s-b from=s-a/s-a;list s-a;"},
		"one that was given its key":    {render("b", "one"), adopter, "release s-a from=;"},
	} {
		f, got := set.facts(), ""
		if f.wanted, f.existing = test.wanted, []api.Workspace{*old}; test.other != nil {
			f.existing = append(f.existing, *test.other)
		}
		assert.Empty(t, set.match(&f), name)
		decided := decide(f)
		for _, next := range decided.steps {
			got += fmt.Sprintf("%s %s from=%s;", next.verb, next.workspace.Name,
				next.workspace.Annotations[api.AnnotationRenamedFrom])
			assert.False(t, next.verb == update && next.workspace.IsRemoved(), name)
		}
		for _, name := range decided.removed {
			got += "list " + name + ";"
		}
		assert.Regexp(t, "^"+test.want+"$", got, name)
	}
}
