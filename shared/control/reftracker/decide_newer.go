package reftracker

import (
	"cmp"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/shorten"
)

const maxQuotedRunes = 120

// compareWithPlan says what a commit does to the files of a saved plan. The tree is nil if it could not be fetched.
func compareWithPlan(status *api.WorkspaceStatus, commit string, tree Tree, pathFilter bool) *api.NewerCommit {
	newer := &api.NewerCommit{ID: commit, Effect: api.CommitChanges}
	// hasFiles goes by the whole tree where the paths in use are not known.
	hasFiles := func(watch *api.Watch, wholeTree string) bool {
		if watch == nil || !pathFilter {
			watch = &api.Watch{Paths: []string{"."}, Digest: wholeTree}
		}
		digest, err := tree.Digest(watch.Paths)
		return err == nil && digest == watch.Digest
	}
	applied := cmp.Or(status.LastSuccess, &api.Success{})
	switch {
	case tree != nil && hasFiles(status.Run.Watch, status.Run.Tree):
		newer.Effect = api.CommitUnrelated
	case commit == applied.Commit || (tree != nil && hasFiles(applied.Watch, applied.Tree)):
		newer.Effect = api.CommitReverts
	}
	if tree != nil {
		subject, author := tree.Describe()
		newer.Subject = shorten.ToRunes(subject, maxQuotedRunes, "")
		newer.Author = shorten.ToRunes(author, maxQuotedRunes, "")
	}
	return newer
}

// Unexamined reports a waiting plan that is outdated by a commit which git has not been asked about, as when the
// commit came while the plan was being made.
func Unexamined(ws *api.Workspace) bool {
	waiting := ws.Status.AwaitingApproval
	return waiting != nil && waiting.Outdated != nil && waiting.Outdated.Commit != nil &&
		waiting.Outdated.Commit.Effect == ""
}
