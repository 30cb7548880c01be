package workspacesync

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/runtime"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/claimfile"
	"github.com/magos-serverless/magos/shared/model/rendering"
)

func TestWhatLooksLikeARename(t *testing.T) {
	const bucket, queue = `resource "bucket" "b" {}`, `resource "queue" "q" {}`
	claim := func(logical, module, values string, edits ...func(*api.Workspace)) api.Workspace {
		workspace := ws(logical, claimfile.DerivedKey(logical), edits...)
		workspace.Spec.Source.Inline = &api.InlineModule{Files: map[string]string{"main.tf": module}}
		workspace.Spec.Values = &runtime.RawExtension{Raw: []byte(values)}
		return workspace
	}
	applied := func(w *api.Workspace) { w.Status.LastSuccess = &api.Success{RunID: "r1"} }
	marked := func(w *api.Workspace) { w.Annotations[api.AnnotationClaimRenamedTo] = "new" }
	keyed := func(w *api.Workspace) { w.Spec.StateKey += "-own" }
	named := func(w *api.Workspace) { w.Spec.Terraform.Workspace = "prod" }
	old, renamed := claim("old", bucket, `{"n":1}`, applied), claim("new", bucket, `{"n":1}`)
	type all = []api.Workspace
	for name, test := range map[string]struct {
		existing, wanted all
		hold             bool
		want             string
	}{
		"the old one is marked first": {all{old}, all{renamed}, false, "mark old to new"},
		"then both go ahead": {
			all{claim("old", bucket, "{}", applied, marked)}, all{renamed}, false,
			"create new from old, remove old to new",
		},
		"even amid errors":      {all{old}, all{renamed}, true, "mark old to new"},
		"with an edited module": {all{old}, all{claim("new", bucket+"# more", "{}")}, false, "mark old to new"},
		"with only its values":  {all{old}, all{claim("new", queue, `{"n": 1}`)}, false, "mark old to new"},
		"with a fresh key":      {all{old}, all{claim("new", bucket, "{}", keyed)}, false, "mark old to new"},
		"in a named workspace": {
			all{claim("old", bucket, "{}", applied, named)}, all{claim("new", bucket, "{}", named)}, false,
			"mark old to new",
		},
		"the likelier of two": {
			all{claim("a", bucket, `{"n":2}`, applied), old}, all{renamed}, false, "mark old to new",
		},
		"the likelier newcomer": {all{old}, all{claim("audit", bucket, `{"n":2}`), renamed}, false, "mark old to new"},
		"a tie names both": {
			all{old}, all{claim("a", bucket, "{}"), claim("b", bucket, "{}")}, false, "mark old to a or b",
		},
		"and holds both": {
			all{claim("x", bucket, "{}", applied, marked), claim("y", bucket, "{}", applied, marked)}, all{renamed},
			false, "create new from x or y, remove x to new, remove y to new",
		},
		"renamed once more": {
			all{claim("old", bucket, "{}", applied, marked, deleting)}, all{claim("newer", bucket, "{}")}, false,
			"mark old to newer",
		},
		"an unrelated claim":     {all{old}, all{claim("new", queue, `{"n":2}`)}, false, "create new, remove old"},
		"one that never applied": {all{claim("old", bucket, "{}")}, all{renamed}, false, "create new, remove old"},
		"both with keys of their own": {
			all{claim("old", bucket, "{}", applied, keyed)}, all{claim("new", bucket, "{}", keyed)}, false,
			"create new, remove old",
		},
	} {
		f := facts{
			kind: KindClaimSource, label: api.LabelClaimSource, owner: "ours", origin: "here", existing: test.existing,
			hold: test.hold,
		}
		for _, workspace := range test.wanted {
			f.wanted = append(f.wanted, rendering.Rendered{Workspace: &workspace})
		}
		var steps []string
		for _, step := range decide(f).steps {
			text := string(step.verb) + " " + logicalName(step.workspace)
			if from, _, ok := strings.Cut(step.workspace.Annotations[api.AnnotationRenamedFrom], "/"); ok {
				text += " from " + from
			}
			if to := step.workspace.Annotations[api.AnnotationClaimRenamedTo]; to != "" {
				text += " to " + to
			}
			steps = append(steps, text)
		}
		assert.Equal(t, test.want, strings.Join(steps, ", "), name)
	}
}
