package workspacesync

import (
	"slices"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// keepUnusedNames is for a folder whose environment prod was taken for a backend file's, and is now known to be a
// named workspace, or the reverse. A member that never opened a state goes on as the root that would get its name.
func (f facts) keepUnusedNames(gone, newcomers []*api.Workspace) (stillGone, stillNew []*api.Workspace) {
	byName := map[string]*api.Workspace{}
	for _, member := range gone {
		if member.Status.State == nil && !f.hold && !mayHaveResources(member, f.records) {
			byName[member.Name] = member
		}
	}
	kept := map[*api.Workspace]bool{}
	for _, fresh := range newcomers {
		if member := byName[fresh.Name]; member != nil && member.Spec.Source.Path == fresh.Spec.Source.Path &&
			rootLikeness(member).Score(rootLikeness(fresh)) > 0 {
			kept[member], kept[fresh] = true, true
		}
	}
	isKept := func(workspace *api.Workspace) bool { return kept[workspace] }
	return slices.DeleteFunc(gone, isKept), slices.DeleteFunc(newcomers, isKept)
}
