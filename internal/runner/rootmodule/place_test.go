package rootmodule_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/internal/runner/environ"
	"github.com/magos-serverless/magos/internal/runner/rootmodule"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
)

func TestWhichBackendsAreOnePlace(t *testing.T) {
	// Each is a namespace, a type and its settings.
	place := func(backend string) string {
		words := strings.SplitN(backend, " ", 3)
		var config map[string]any
		require.NoError(t, json.Unmarshal([]byte("{"+words[2]+"}"), &config))
		return rootmodule.PlaceOf(words[1], config, words[0], environ.OfProcess())
	}
	const s3 = `a s3 "bucket": "b", "key": "k"`
	for _, test := range []struct {
		one, other string
		same       bool
	}{
		{s3, `b s3 "bucket": "b", "key": "/k", "access_key": "other", "region": "eu-west-1", "endpoints": null`, true},
		{s3, s3 + `, "endpoint": "https://s3.eu-west-1.amazonaws.com"`, true},
		{s3, `a s3 "bucket": "b", "key": "k2"`, false},
		{s3, s3 + `, "endpoints": {"s3": "https://s3.example.com"}`, false},
		{s3 + `, "endpoint": "S3.example.com:443"`, s3 + `, "endpoints": {"s3": "https://s3.example.com/"}`, true},
		{`a gcs "bucket": "b", "prefix": "p/"`, `b gcs "bucket": "b", "prefix": "p"`, true},
		{`a http "address": "http://state/x"`, `b http "address": "http://state/x"`, false},
		{`a http "address": "http://state/x"`, `b http "address": "http://u:p@state.a.svc.cluster.local/x"`, true},
		{`a http "address": "https://h.example/?s=1"`, `a http "address": "https://h.example/?s=2"`, false},
		{
			`a pg "conn_str": "postgres://u:p@db.example:5432/tf?sslmode=require"`,
			`b pg "conn_str": "user=v host=db.example dbname=tf", "schema_name": "terraform_remote_state"`, true,
		},
		{`a pg "conn_str": "postgres://db.example/tf"`, `a pg "conn_str": "postgres://db.example/other"`, false},
		{
			`a cloud "organization": "o", "workspaces": {"name": "w"}`,
			`a remote "organization": "o", "hostname": "app.terraform.io", "workspaces": [{"name": "w"}]`, true,
		},
		{`a pg "conn_str": "postgres://u@db.example"`, `a pg "conn_str": "postgres://v@db.example"`, false},
		{`a unheard "path": "p"`, `b unheard "path": "p"`, true},
		{`a unheard "path": "p"`, `a unheard "path": "q"`, false},
	} {
		assert.Equal(t, test.same, place(test.one) == place(test.other), "%s\n%s", test.one, test.other)
	}
	assert.Equal(t, "cd1cfee6dff6de7d", place(s3), "places are stored")

	t.Setenv("TF_HTTP_ADDRESS", "https://h.example/x")
	assert.Equal(t, place(`a http "address": "https://h.example/x"`), place(`a http "address": null`))
}

func TestAKubeconfigCountsByItsServer(t *testing.T) {
	place := func(server, settings string) (kind, place string) {
		kind, place, err := open(t, api.EngineOpenTofu, files{
			"app/main.tf": resource,
			"app/cluster": `{"current-context": "c", "contexts": [{"name": "c", "context": {"cluster": "c"}}],
				"clusters": [{"name": "c", "cluster": {"server": "` + server + `"}}]}`,
			engineData + "terraform.tfstate": `{"backend": {"type": "kubernetes", "config": {"namespace": "team",
				"secret_suffix": "` + names.StateSuffix("key") + `", ` + settings + `}}}`,
		}).Place(rootmodule.Backend{}, "team", "key", "")
		require.NoError(t, err)
		return kind, place
	}
	_, one := place("https://one.example", `"config_path": "cluster"`)
	_, same := place("https://one.example", `"config_paths": ["cluster"]`)
	_, other := place("https://other.example", `"config_path": "cluster"`)
	kind, _ := place("", `"in_cluster_config": true`)
	assert.Equal(t, one, same)
	assert.NotEqual(t, one, other)
	assert.Equal(t, api.BackendDefault, kind)
}
