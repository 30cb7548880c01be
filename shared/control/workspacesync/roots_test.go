package workspacesync

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/rendering"
)

func TestARootKeepsItsWorkspaceWhenItMoves(t *testing.T) {
	const (
		app    = `resource "a" "one" {}` + "\n" + `resource "a" "two" {}`
		edited = app + "\n" + `resource "a" "three" {}`
		other  = `resource "b" "one" {}`
	)
	type tree = map[string]string
	set := sourceOf(&api.WorkspaceSet{ObjectMeta: metav1.ObjectMeta{Name: "s"}, Spec: api.WorkspaceSetSpec{
		Template: api.WorkspaceTemplate{Spec: runtime.RawExtension{
			Raw: []byte(`{"terraform": {"version": "1.2.3"}, "policy": "full-control", "deletionPolicy": "Destroy"}`),
		}},
	}})
	render := func(folders tree) rendering.Result {
		files := fstest.MapFS{}
		for dir, text := range folders {
			if strings.Contains(dir, ".") {
				files[dir] = &fstest.MapFile{}
				continue
			}
			files[dir+"/main.tf"] = &fstest.MapFile{Data: []byte(text + "\nterraform {\ncloud {}\n}\n")}
		}
		return set.render(files)
	}
	for name, test := range map[string]struct {
		before, after tree
		want          string
	}{
		"nothing changes": {tree{"a": app}, tree{"a": app}, ""},
		"a move":          {tree{"a": app, "c": other}, tree{"b": app, "c": other}, "update s-a b;"},
		"and an edit":     {tree{"a": app}, tree{"b": edited}, "update s-a b;"},
		"a copy":          {tree{"a": app}, tree{"a": app, "b": app}, "create s-b b;"},
		"another root":    {tree{"a": app}, tree{"b": other}, "create s-b b;release s-a a;"},
		"twins move together": {
			tree{"x/dev": app, "x/prod": app}, tree{"y/dev": app, "y/prod": app},
			"update s-x-dev y/dev;update s-x-prod y/prod;",
		},
		"twins that cannot be told apart": {
			tree{"a": app, "b": app}, tree{"c": app, "d": app}, "doubt;doubt;keep;keep;",
		},
		"one becomes two": {tree{"a": app}, tree{"c": app, "d": app}, "doubt;doubt;keep;"},
		"a root turns ambiguous": {
			tree{"a": app}, tree{"a": app, "a/x.tfvars": "", "a/y.tfvars": ""}, "keep;",
		},
		"one environment for another": {
			tree{"a": app, "a/x.tfbackend": ""}, tree{"a": app, "a/y.tfbackend": ""}, "create s-a-y a;release s-a-x a;",
		},
		"a broken file moves nothing": {tree{"a": app}, tree{"a": "{", "b": app}, "keep;"},
		"a name is taken by the mover": {
			tree{"a/b": app}, tree{"c": app, "a-b": other}, `create s-a-b-\w{6} a-b;update s-a-b c;`,
		},
		"another root takes the mover's folder": {
			tree{"a": app}, tree{"a": other, "b": app}, `create s-a-\w{6} a;update s-a b;`,
		},
		"a root is rewritten": {tree{"a": app}, tree{"a": other}, "update s-a a;"},
		"a copy, and an edit": {tree{"a": app}, tree{"a": edited, "b": app}, "update s-a a;create s-b b;"},
	} {
		f := set.facts()
		for _, rendered := range render(test.before).Workspaces {
			f.existing = append(f.existing, *rendered.Workspace)
		}
		after := render(test.after)
		f.wanted, f.hold, f.undecided = after.Workspaces, after.Errors() > 0, after.Undecided
		got := strings.Repeat("doubt;", len(set.match(&f)))
		decided := decide(f)
		for _, next := range decided.steps {
			got += fmt.Sprintf("%s %s %s;", next.verb, next.workspace.Name, next.workspace.Spec.Source.Path)
		}
		got += strings.Repeat("keep;", len(decided.unpruned))
		assert.Regexp(t, "^"+test.want+"$", got, name)
	}
}

func TestARootThatLostItsFolderIsKnownUntilAnotherAppliesThere(t *testing.T) {
	set := sourceOf(&api.WorkspaceSet{ObjectMeta: metav1.ObjectMeta{Name: "s"}, Spec: api.WorkspaceSetSpec{
		Template: api.WorkspaceTemplate{Spec: runtime.RawExtension{Raw: []byte(`{"terraform": {"version": "1.2.3"}}`)}},
	}})
	sync := func(existing []api.Workspace, resourceByFolder map[string]string) map[string]api.Workspace {
		files, f, byFolder := fstest.MapFS{}, set.facts(), map[string]api.Workspace{}
		for folder, resource := range resourceByFolder {
			text := fmt.Appendf(nil, "resource \"a\" %q {}\nterraform {\ncloud {}\n}\n", resource)
			files[folder+"/main.tf"] = &fstest.MapFile{Data: text}
		}
		f.existing, f.wanted = existing, set.render(files).Workspaces
		assert.Empty(t, set.match(&f))
		for _, rendered := range f.wanted {
			byFolder[rendered.Workspace.Spec.Source.Path] = *rendered.Workspace
		}
		return byFolder
	}
	member := sync(nil, map[string]string{"a": "first"})["a"]
	member.Status.LastApplyRunID = "r1"
	member = sync([]api.Workspace{member}, map[string]string{"a": "second"})["a"]
	for lastApply, want := range map[string]string{"r1": "s-a", "r2": "s-b"} {
		member.Status.LastApplyRunID = lastApply
		synced := sync([]api.Workspace{member}, map[string]string{"a": "second", "b": "first"})
		assert.Equal(t, want, synced["b"].Name)
		assert.Equal(t, want == "s-a", synced["a"].Annotations[api.AnnotationRenamedFrom] == "s-a/s-a")
	}

	t.Log("two folders are swapped before one of their members has built anything")
	both := sync(nil, map[string]string{"a": "first", "b": "second"})
	built := both["a"]
	built.Status.AppliedSource = "a"
	swapped := sync([]api.Workspace{built, both["b"]}, map[string]string{"a": "second", "b": "first"})
	assert.Equal(t, "s-a/s-a", swapped["b"].Annotations[api.AnnotationRenamedFrom])
	assert.NotContains(t, swapped["a"].Annotations, api.AnnotationRenamedFrom)

	t.Log("a sync is cut off after it has made the folder's new member, and before it has moved the old one")
	old, moved := sync(nil, map[string]string{"a": "first"})["a"], map[string]string{"a": "second", "b": "first"}
	fresh := sync([]api.Workspace{old}, moved)["a"]
	for _, existing := range [][]api.Workspace{{old, fresh}, {fresh, old}} {
		synced := sync(existing, moved)
		assert.Equal(t, []string{fresh.Name, old.Name}, []string{synced["a"].Name, synced["b"].Name})
	}
}

func TestARootThatReplacesAnotherOfItsFolderAsksBeforeItBuilds(t *testing.T) {
	module := &fstest.MapFile{Data: []byte("resource \"a\" \"b\" {}\nterraform {\nbackend \"s3\" {}\n}\n")}
	files := fstest.MapFS{"a/main.tf": module, "b/main.tf": module}
	listing := func(folder string, workspaces ...string) *api.WorkspaceSet {
		return &api.WorkspaceSet{ObjectMeta: metav1.ObjectMeta{Name: "s"}, Spec: api.WorkspaceSetSpec{
			Template: api.WorkspaceTemplate{
				Spec: runtime.RawExtension{Raw: []byte(`{"terraform": {"version": "1.2.3"}}`)},
			},
			Overrides: []api.RootOverride{{Paths: []string{folder}, Workspaces: workspaces}},
		}}
	}
	for name, test := range map[string]struct {
		before, after *api.WorkspaceSet
		want          string
	}{
		"it replaces the default": {listing("a", "default"), listing("a", "dev"), "s-a/s-a"},
		"it replaces a named one": {listing("a", "qa"), listing("a", "dev"), "s-a-qa/s-a-qa"},
		"the other stays":         {listing("a", "default"), listing("a", "default", "dev"), ""},
		"another folder's leaves": {listing("b", "default", "qa"), listing("a", "default", "dev"), ""},
	} {
		set := sourceOf(test.after)
		f := set.facts()
		for _, rendered := range sourceOf(test.before).render(files).Workspaces {
			f.existing = append(f.existing, *rendered.Workspace)
		}
		f.wanted = set.render(files).Workspaces
		assert.Empty(t, set.match(&f), name)
		marks := map[string]string{}
		for _, next := range decide(f).steps {
			marks[next.workspace.Name] = next.workspace.Annotations[api.AnnotationRenamedFrom]
		}
		assert.Subset(t, marks, map[string]string{"s-a-dev": test.want}, name)
	}
}
