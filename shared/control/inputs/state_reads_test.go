package inputs_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/test/simulation/memapi"
)

const networkPlace, appPlace = "0000000000000001", "0000000000000002"

func inTeam(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: "team", Name: name} }

// resolveReader resolves app beside these, and keeps in its status what the reconciler would.
func resolveReader(t *testing.T, app *api.Workspace, others ...kube.Object) inputs.Resolved {
	server := memapi.New(time.Now)
	for _, object := range append(others, app) {
		object = object.DeepCopyObject().(kube.Object)
		ws, isWorkspace := object.(*api.Workspace)
		if !isWorkspace {
			require.NoError(t, server.Create(t.Context(), object))
			continue
		}
		status := ws.Status
		ws.Labels = map[string]string{}
		for _, key := range inputs.AliasLabels(ws) {
			ws.Labels[key] = "true"
		}
		require.NoError(t, server.Create(t.Context(), ws))
		ws.Status = status
		require.NoError(t, server.UpdateStatus(t.Context(), ws))
	}
	resolved, err := inputs.Resolve(t.Context(), server, app, nil)
	require.NoError(t, err)
	app.Status.StateReads, app.Status.StateReadsChange = resolved.States.Reads, resolved.States.Change
	return resolved
}

func networkAndReader() (network, app *api.Workspace) {
	planned := time.Now().Truncate(time.Second)
	network = &api.Workspace{ObjectMeta: inTeam("network"), Status: api.WorkspaceStatus{
		State: &api.StateInfo{Place: networkPlace}, LastSuccess: &api.Success{},
		OutputsChangeTime: &metav1.MicroTime{Time: planned.Add(-time.Minute)},
		Outputs: []api.Output{
			{Name: "cidr", Digest: "1"}, {Name: "token", Digest: "1", Sensitive: true}, {Name: "unread", Digest: "1"},
		},
	}}
	return network, &api.Workspace{ObjectMeta: inTeam("app"), Status: api.WorkspaceStatus{
		State: &api.StateInfo{Place: appPlace}, Run: &api.RunProgress{StartTime: &metav1.MicroTime{Time: planned}},
		StateReads: []api.StateRead{{Place: networkPlace, Outputs: []string{"cidr", "token", "zones"}}},
	}}
}

func TestOnlyAChangeInWhatIsReadFromAStateStartsARun(t *testing.T) {
	changeCIDR := func(network *api.Workspace) { network.Status.Outputs[0].Digest = "2" }
	for name, test := range map[string]struct {
		isUnseen bool
		edit     func(network *api.Workspace)
		starts   bool
	}{
		"an output that it reads": {edit: changeCIDR, starts: true},
		"one that it does not":    {edit: func(n *api.Workspace) { n.Status.Outputs[2].Digest = "2" }},
		"one that goes":           {edit: func(n *api.Workspace) { n.Status.Outputs = nil }, starts: true},
		"the producer goes":       {edit: func(n *api.Workspace) { n.Status = api.WorkspaceStatus{} }},
		"it is made anew":         {edit: func(n *api.Workspace) { n.Status.LastSuccess, n.Status.Outputs = nil, nil }},
		"it is found only now":    {isUnseen: true, edit: changeCIDR},
		"an earlier release's":    {isUnseen: true, edit: func(n *api.Workspace) { n.Status.OutputsChangeTime = nil }},
		"it changed since the run": {isUnseen: true, starts: true, edit: func(n *api.Workspace) {
			n.Status.OutputsChangeTime = &metav1.MicroTime{Time: time.Now().Add(time.Minute)}
		}},
		"it reads the reader's state": {edit: func(n *api.Workspace) {
			changeCIDR(n)
			n.Status.StateReads = []api.StateRead{{Place: appPlace}}
		}},
		"it has the reader's output from a set": {edit: func(n *api.Workspace) {
			changeCIDR(n)
			n.Spec.VariableSetRef = []api.NameRef{{Name: "back"}}
		}},
	} {
		t.Run(name, func(t *testing.T) {
			network, app := networkAndReader()
			if !test.isUnseen {
				require.Empty(t, resolveReader(t, app, network).Inputs.Dependencies)
			}
			test.edit(network)
			others := []kube.Object{network, &corev1.Secret{ObjectMeta: inTeam(names.Outputs("app"))}, &api.VariableSet{
				ObjectMeta: inTeam("back"), Spec: fromYAML[api.VariableSetSpec](t,
					"variables: [{name: id, valueFrom: {secretKeyRef: {name: app-outputs, key: id}}}]"),
			}}
			first := resolveReader(t, app, others...).Inputs.Dependencies
			assert.Equal(t, test.starts, first != "")
			assert.Equal(t, first, resolveReader(t, app, others...).Inputs.Dependencies, "one change, one run")
		})
	}
}

func TestAReaderKnowsWhatIsSensitiveAndWhatIsToCome(t *testing.T) {
	network, app := networkAndReader()
	resolved := resolveReader(t, app, network)
	assert.Equal(t, []string{"token"}, resolved.Config.SensitiveInStates)
	assert.Empty(t, resolved.States.Expected)

	network.Status.Run = &api.RunProgress{Stage: api.StageApplying}
	assert.Equal(t, []inputs.ExpectedOutput{{Workspace: "network", Name: "zones"}},
		resolveReader(t, app, network).States.Expected)
}

func TestOutputsThatFirstCameDuringTheReadersRunStartAnother(t *testing.T) {
	for after, starts := range map[time.Duration]bool{-time.Millisecond: false, 0: true, time.Millisecond: true} {
		network, app := networkAndReader()
		began := app.Status.Run.StartTime
		app.Status.LastReconcileTime = &metav1.Time{Time: began.Add(time.Minute)}
		network.Status.OutputsChangeTime = &metav1.MicroTime{Time: began.Add(after)}
		assert.Equal(t, starts, resolveReader(t, app, network).Inputs.Dependencies != "", after)
	}
}
