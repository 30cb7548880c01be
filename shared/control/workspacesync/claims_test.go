package workspacesync

import (
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

func TestWhichClaimSourceMayHaveTakenAClaimOver(t *testing.T) {
	repository := fstest.MapFS{"there/app.yaml": {Data: []byte(`
kind: TFWorkspaceClaim
name: app
providers:
  terraform: {name: app, source: Inline, module: "locals {}"}
`)}}
	source := func(folder, revision string) *api.ClaimSource {
		return &api.ClaimSource{
			ObjectMeta: metav1.ObjectMeta{Name: folder, UID: types.UID(folder)},
			Spec: api.ClaimSourceSpec{
				RepoURL: "https://git.example.com/a/b", TargetRevision: revision, Path: folder,
			},
		}
	}
	const main = "refs/heads/main"
	// The third is what HEAD names.
	for revisions, claims := range map[[3]string]int{
		{"main", "main", main}: 1, {"main", main, main}: 1, {main, "main", main}: 1, {"main", "staging", main}: 0,
		{"main", "HEAD", main}: 1, {"HEAD", "main", main}: 1, {"HEAD", "staging", main}: 0,
		{"HEAD", "staging", "HEAD"}: 1,
	} {
		keys, unreadable := sourceOf(source("here", revisions[0])).renderSiblings(
			[]api.ClaimSource{*source("there", revisions[1])}, Snapshot{Files: repository, DefaultRef: revisions[2]})
		assert.Len(t, keys, claims, "%v", revisions)
		assert.Empty(t, unreadable)
	}
}
