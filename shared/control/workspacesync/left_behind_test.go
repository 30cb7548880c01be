package workspacesync

import (
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/stateowner"
	"github.com/magos-serverless/magos/shared/model/rendering"
)

func TestARootGetsItsOwnStateBackAndNoOtherRoots(t *testing.T) {
	set := sourceOf(&api.WorkspaceSet{ObjectMeta: metav1.ObjectMeta{Name: "s"}, Spec: api.WorkspaceSetSpec{
		Template: api.WorkspaceTemplate{Spec: runtime.RawExtension{Raw: []byte(`{"terraform": {"version": "1.2.3"}}`)}},
	}})
	rendered := set.render(fstest.MapFS{"prod/main.tf": {Data: []byte("terraform {\ncloud {}\n}\n")}}).Workspaces
	prod := rendered[0].Workspace
	own, like := stateowner.MemberOf(prod), stateowner.MemberOf(prod)
	unlike := stateowner.MemberOf(prod)
	like.Root, unlike.Likeness = "", "another text"
	legacy, folder := stateowner.Member{Set: "s", Root: "legacy#"}, stateowner.Origin("", prod.Spec.Source)
	left := func(name, key string, member stateowner.Member, origin string) *stateowner.Record {
		return &stateowner.Record{Workspace: name, StateKey: key, UID: "gone", Member: member, Origin: origin}
	}
	suspended := stateowner.NoteFor(prod)
	suspended.Suspended = true
	for name, test := range map[string]struct {
		record *stateowner.Record
		want   string
	}{
		"the name that it had":           {left("s-old", "s-old", own, "any"), `^s-old key= from= false$`},
		"the key that a person gave it":  {left("s-prod", "given", own, "any"), `^s-prod key=given from= false$`},
		"not another root's name":        {left("s-prod", "s-prod", legacy, "any"), `^s-prod-\w{6} key= from= false$`},
		"nor what its folder once held":  {left("s-prod", "s-prod", unlike, folder), `^s-prod-\w{6} key= `},
		"nor another folder's":           {left("s-prod", "s-prod", stateowner.Member{}, "any"), `^s-prod-\w{6} `},
		"its own folder's":               {left("s-prod", "s-prod", stateowner.Member{}, folder), `^s-prod key= `},
		"a name whose state is empty":    {left("s-prod", "s-prod", legacy, ""), `^s-prod key= from= false$`},
		"a doubt about one that is like": {left("s-old", "s-old", like, "any"), `^s-prod key= from=s-old/s-old false$`},
		"its suspension":                 {suspended, `^s-prod key= from= true$`},
	} {
		f := set.facts()
		f.wanted, f.records = rendered, []*stateowner.Record{test.record}
		assert.Empty(t, set.match(&f), name)
		made := decide(f).steps[0].workspace
		assert.Regexp(t, test.want, fmt.Sprintf("%s key=%s from=%s %t", made.Name, made.Spec.StateKey,
			made.Annotations[api.AnnotationRenamedFrom], made.Spec.Suspend), name)
	}
}

func TestASetLeavesTheStateKeyThatAPersonSet(t *testing.T) {
	stored := &api.Workspace{Spec: api.WorkspaceSpec{StateKey: "adopted"}}
	_, changed := overlay(stored, &api.Workspace{})
	assert.False(t, changed)
	claimed, _ := overlay(stored, &api.Workspace{Spec: api.WorkspaceSpec{StateKey: "the-claim's"}})
	assert.Equal(t, "the-claim's", claimed.Spec.StateKey)
}

func TestARootThatMovesIntoAnothersOldFolderKeepsItsOwnState(t *testing.T) {
	set := sourceOf(&api.WorkspaceSet{ObjectMeta: metav1.ObjectMeta{Name: "s"}, Spec: api.WorkspaceSetSpec{
		Template: api.WorkspaceTemplate{Spec: runtime.RawExtension{Raw: []byte(`{"terraform": {"version": "1.2.3"}}`)}},
	}})
	render := func(folder string) []rendering.Rendered {
		return set.render(fstest.MapFS{folder + "/main.tf": {Data: []byte("terraform {\ncloud {}\n}\n")}}).Workspaces
	}
	f := set.facts()
	f.existing, f.wanted = []api.Workspace{*render("staging")[0].Workspace}, render("prod")
	f.records = []*stateowner.Record{{
		Workspace: "s-prod", StateKey: "s-prod", UID: "gone", Origin: "any",
		Member: stateowner.MemberOf(f.wanted[0].Workspace),
	}}
	assert.Empty(t, set.match(&f))
	assert.Equal(t, "s-staging", f.wanted[0].Workspace.Name)
}
