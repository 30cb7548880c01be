package decide

import (
	"testing"

	"github.com/stretchr/testify/assert"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

func TestAPullRequestConcernsWhatAWorkspaceMayRead(t *testing.T) {
	old, later := &api.Watch{Paths: []string{"app"}}, &api.Watch{Paths: []string{"app", "new"}}
	all := []string{"."}
	for name, test := range map[string]struct {
		applied *api.Watch
		run     api.RunProgress
		want    []string
	}{
		"at rest":                     {old, api.RunProgress{Stage: api.StageEnded, Commit: "applied"}, old.Paths},
		"a later commit is applied":   {old, api.RunProgress{Stage: api.StageApplying, Commit: "later"}, old.Paths},
		"its plan waits":              {old, api.RunProgress{Stage: api.StagePlanned, Watch: later}, later.Paths},
		"its plan may read anything":  {old, api.RunProgress{Stage: api.StagePlanned, Commit: "later"}, all},
		"its plan failed":             {old, api.RunProgress{Stage: api.StageEnded, Commit: "later"}, all},
		"an apply read beyond a plan": {nil, api.RunProgress{Stage: api.StageEnded, Watch: old}, all},
	} {
		ws := &api.Workspace{}
		ws.Status.LastSuccess, ws.Status.Run = &api.Success{Commit: "applied", Watch: test.applied}, &test.run
		assert.Equal(t, test.want, watchedPaths(ws, true), name)
	}
}
