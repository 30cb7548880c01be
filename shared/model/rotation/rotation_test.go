package rotation

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
)

func workspace(name string, evidence ...api.SecretEvidence) api.Workspace {
	ws := api.Workspace{Status: api.WorkspaceStatus{Secrets: evidence}}
	ws.Name = name
	return ws
}

func verdicts(t *testing.T, version string, all ...api.Workspace) (text string) {
	holders, err := Holders(&all[0], "db", Namespace{
		Version:    func(string) (string, error) { return version, nil },
		Workspaces: func() ([]api.Workspace, error) { return all, nil },
	})
	require.NoError(t, err)
	for _, holder := range Merge(holders) {
		text += fmt.Sprintf("%s=%s ", holder.Workspace, holder.Verdict)
	}
	return text
}

func TestAUserIsCurrentOnlyOnEvidenceOfThisVersion(t *testing.T) {
	with := func(verdict api.SecretVerdict, confirmed bool) api.Workspace {
		return workspace("a", api.SecretEvidence{Secret: "db", Version: "2", Verdict: verdict, Confirmed: confirmed},
			api.SecretEvidence{Secret: "db", Key: "user", Version: "2", Verdict: api.SecretCurrent})
	}
	format2 := workspace("a")
	format2.Status.LastSuccess = &api.Success{
		Inputs: api.Inputs{Sources: []api.SourceVersion{{Kind: api.KindSecret, Name: "db", Version: "2"}}},
	}
	for _, test := range []struct {
		ws               api.Workspace
		version, verdict string
	}{
		{with(api.SecretCurrent, false), "2", "current"}, {with(api.SecretCurrent, false), "3", "old"},
		{with(api.SecretCurrent, false), "", "unknown"}, {with(api.SecretOld, true), "2", "old"},
		{with(api.SecretUnconfirmed, false), "2", "unconfirmed"}, {with(api.SecretUnconfirmed, true), "2", "current"},
		{with(api.SecretUnconfirmed, true), "3", "old"}, {with("splendid", false), "2", "unknown"},
		{workspace("a", api.SecretEvidence{Secret: "db", Version: "2", Unused: true}), "3", "current"},
		{format2, "2", "unknown"}, {format2, "3", "old"}, {workspace("a"), "2", "unknown"},
	} {
		assert.Equal(t, "a="+test.verdict+" ", verdicts(t, test.version, test.ws), "%+v", test)
	}
}

func TestAValueIsFollowedThroughOutputs(t *testing.T) {
	producer := workspace("a",
		api.SecretEvidence{Secret: "db", Version: "2", Verdict: api.SecretCurrent, Outputs: []string{"url"}})
	producer.Status.Outputs = []api.Output{{Name: "url", Digest: "new"}, {Name: "id", Digest: "same"}}
	takes := func(name, key, digest, version string, verdict api.SecretVerdict) api.Workspace {
		return workspace(name, api.SecretEvidence{
			Secret: "a-outputs", Key: key, OutputDigest: digest, Version: version, Verdict: verdict,
		})
	}
	silent := workspace("silent")
	silent.Labels = map[string]string{names.Index(names.UsesOutputsOf, "a"): "true"}
	all := []api.Workspace{
		producer, silent, takes("behind", "url", "old", "", api.SecretCurrent),
		takes("doubt", "url", "new", "", api.SecretUnconfirmed), takes("set", "url", "", "2", api.SecretCurrent),
		takes("unrelated", "id", "same", "", api.SecretUnconfirmed),
	}
	assert.Equal(t, "a=current behind=old doubt=unconfirmed set=current silent=unknown ", verdicts(t, "2", all...))
	assert.Equal(t, "a=old behind=old doubt=old set=old silent=old ", verdicts(t, "3", all...))
}
