package simulation

import (
	"fmt"
	"slices"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
)

// The invariants of a WorkspaceSet, besides converges.
const (
	keepsRootsApart    = "no root's infrastructure is changed by another root's code without approval"
	buildsOnce         = "no root is built twice without approval"
	setDestroysNothing = "a root is destroyed only when a person asks, and approves"
	forgetsNothing     = "a removed root stays listed until a person decides"
	staysSuspended     = "a suspended member comes back suspended"
)

// memberFor returns the member that has a Workspace's state. In a set the product chooses the names and the state
// keys, and the infrastructure goes with the key.
func (w *world) memberFor(name string, spec *api.WorkspaceSpec) *member {
	if w.set == nil {
		return w.memberNamed(name)
	}
	key := names.StateKey(name, spec)
	if at := slices.IndexFunc(w.members, func(m *member) bool { return m.stateKey == key }); at >= 0 {
		return w.members[at]
	}
	m := newMember(name, -1)
	m.stateKey, m.usesSecret, m.gated = key, false, !*spec.AutoApply
	w.members = append(w.members, m)
	return m
}

// witnessMember follows what the set does to a Workspace. Either version may be nil.
func (w *world) witnessMember(old, ws *api.Workspace) {
	if ws == nil {
		m := w.set.byName[old.Name]
		if m.wentSuspended = old.Spec.Suspend; m.deployed != (deployment{}) && m.touched && m.deletedAt < m.createdAt {
			w.violate(forgetsNothing, "%s went and left %+v", old.Name, m.deployed)
		}
		return
	}
	m, former := w.memberFor(ws.Name, &ws.Spec), w.set.byName[ws.Name]
	if former != nil && former != m && former.name == ws.Name {
		former.name = ""
	}
	m.name, m.path, w.set.byName[ws.Name] = ws.Name, ws.Spec.Source.Path, m
	if old != nil {
		return
	}
	if m.wentSuspended && !ws.Spec.Suspend {
		w.violate(staysSuspended, "%s is back, and may run", ws.Name)
	}
	m.noteCreation(w.api.Version())
}

// checkRoot is for a member's plan that is about to apply. One approval covers the retries of what it allowed.
func (w *world) checkRoot(p *plan) {
	m, root, present := p.member, p.wanted.module.root, p.member.deployed.module.root
	builtAt := slices.IndexFunc(w.members, func(other *member) bool { return other.deployed.module.root == root })
	switch {
	case p.destroy:
		if ws := w.workspace(m.name); !p.approved || ws == nil || !w.set.doomed[ws.UID] {
			w.violate(setDestroysNothing, "run %s destroys %s", p.runID, m.name)
		}
	case p.approved:
		m.approvedRoot = root
	case root == present || root == m.approvedRoot:
	case present != "":
		w.violate(keepsRootsApart, "run %s of %s applies %s over %s", p.runID, m.name, root, present)
	case builtAt >= 0:
		w.violate(buildsOnce, "run %s of %s builds %s, which the state %s has", p.runID, m.name, root,
			w.members[builtAt].stateKey)
	}
}

// setDivergence finds a set that lacks one Workspace for each folder, or does not say that it has them.
func (w *world) setDivergence() string {
	if w.set == nil {
		return ""
	}
	var folders []string
	for _, ws := range w.api.All("Workspace") {
		folders = append(folders, ws.(*api.Workspace).Spec.Source.Path)
	}
	slices.Sort(folders)
	status := w.api.Peek("WorkspaceSet", namespace, setName).(*api.WorkspaceSet).Status
	wanted := w.git.head.folders()
	if !slices.Equal(folders, wanted) || !status.IsReady() || status.Commit != w.git.head.id {
		return fmt.Sprintf("the set has %v, should have %v, and says: %s", folders, wanted, status.Message)
	}
	return ""
}
