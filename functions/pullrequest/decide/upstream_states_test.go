package decide

import (
	"testing"

	"github.com/stretchr/testify/assert"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

func TestWhatAReaderIsOfferedOfAState(t *testing.T) {
	link := Link{Producer: "net", Place: "p", Sensitive: []string{"token"}, Uses: api.StateRead{
		Outputs: []string{"cidr", "token"},
	}.Uses}
	planned := api.PreviewStatus{RunID: "r1", Found: &api.PreviewFindings{Outputs: []api.PlannedOutput{
		{Output: api.Output{Name: "cidr"}}, {Output: api.Output{Name: "id"}, Unknown: true},
		{Output: api.Output{Name: "key", Sensitive: true}}, {Output: api.Output{Name: "token"}, Removed: true},
	}}}
	planned.Phase = api.PhasePlanned
	u := UpstreamOf([]Link{link}, map[string]*api.PreviewStatus{"net": &planned})
	assert.Equal(t, []api.PlannedState{{
		Place: "p", Workspace: "net", Given: []string{"cidr"}, Unknown: []string{"id"}, Sensitive: []string{"key"},
		Removed: []string{"token"},
	}}, u.states)
	assert.Equal(t, []string{"net.cidr", "net.token"}, u.inStates)
	assert.Equal(t, []string{"token"}, u.sensitiveInStates, "its old value is still masked")

	removal := Step{Spec: api.PreviewSpec{Cause: api.CauseLeft}, Status: planned}
	net := &api.Workspace{Status: api.WorkspaceStatus{Outputs: []api.Output{{Name: "cidr"}}}}
	u = UpstreamOf([]Link{link}, map[string]*api.PreviewStatus{"net": removal.ForConsumers(Subject{Workspace: net})})
	assert.Empty(t, u.states, "a removed root's state stays as it is")
	assert.Empty(t, u.inStates)
}
