package stock_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/internal/runner/lockfile"
	"github.com/magos-serverless/magos/internal/runner/rootmodule"
	"github.com/magos-serverless/magos/internal/runner/stock"
	"github.com/magos-serverless/magos/internal/statefile"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/inventory"
)

var mask = strings.NewReplacer("MARKER", "[redacted]").Replace

func TestNoIdentifierIsKeptThatMayBeSecret(t *testing.T) {
	type r = inventory.Resource
	const marksKey = `, "sensitive_attributes": [[{"type": "get_attr", "value": "key"}]]`
	for name, test := range map[string]struct {
		kind, instance string
		schema         statefile.Schema
		want           r
	}{
		"plain": {
			"aws_vpc", `"attributes": {"id": "vpc-1", "arn": "arn:1", "tags": {"Name": "main"}}`, nil,
			r{ID: "vpc-1", ARN: "arn:1", Name: "main"},
		},
		"nested name":  {"k_pod", `"attributes": {"metadata": [{"name": "web"}]}`, nil, r{Name: "web"}},
		"no string":    {"k_pod", `"attributes": {"id": 7, "metadata": "text", "tags": null}`, nil, r{}},
		"masked":       {"a_b", `"attributes": {"id": "1", "name": "x-MARKER"}`, nil, r{ID: "1", Withheld: true}},
		"equal":        {"a_b", `"attributes": {"id": "pin", "key": "pin"}` + marksKey, nil, r{Withheld: true}},
		"in an output": {"a_b", `"attributes": {"id": "of-an-output"}`, nil, r{Withheld: true}},
		"a copy within": {
			"a_b", `"attributes": {"id": "user:long-enough", "key": "long-enough"}` + marksKey, nil, r{Withheld: true},
		},
		"a short name within": {
			"a_b", `"attributes": {"id": "u/pin", "arn": "arn:pin", "name": "pin", "key": "pin"}` + marksKey, nil,
			r{Withheld: true},
		},
		"a short ID within": {
			"a_b", `"attributes": {"id": "pin", "arn": "arn:1", "name": "x-pin", "key": "pin"}` + marksKey, nil,
			r{ARN: "arn:1", Withheld: true},
		},
		"a short value that is no identifier": {
			"a_b", `"attributes": {"id": "u/pin", "key": "pin"}` + marksKey, nil, r{ID: "u/pin"},
		},
		"by the schema alone": {
			"a_b", `"attributes": {"id": "u:long-enough", "key": "long-enough", "name": "n"}`,
			statefile.Schema{"managed a_b": {"key"}}, r{Name: "n", Withheld: true},
		},
		"no schema to ask": {"a_b", `"attributes": {"id": "1"}`, statefile.Schema{}, r{Withheld: true}},
		"random_string":    {"random_string", `"attributes": {"id": "s3cr3t", "result": "s3cr3t"}`, nil, r{}},
		"a file's hash":    {"local_sensitive_file", `"attributes": {"id": "da39a3ee"}`, nil, r{}},
		"terraform_data":   {"terraform_data", `"attributes": {"id": "uuid"}`, nil, r{}},
		"a token": {
			"ci_token", `"attributes": {"id": "t0k", "name": "ci"}`, nil, r{Name: "ci", Withheld: true},
		},
		"a signed address": {"a_b", `"attributes": {"id": "https://host/blob?sig=1"}`, nil, r{Withheld: true}},
		"a document":       {"a_b", `"attributes": {"id": "one\ntwo"}`, nil, r{Withheld: true}},
	} {
		state, err := statefile.Parse(fmt.Appendf(nil, `{
			"outputs": {"o": {"value": "of-an-output", "sensitive": true}},
			"resources": [{"mode": "data", "type": "a_b", "name": "read", "instances": [{"attributes": {"id": "d"}}]},
				{"mode": "managed", "type": %q, "name": "x", "instances": [{"index_key": "MARKER", %s}]}]}`,
			test.kind, test.instance))
		require.NoError(t, err, name)
		state.Schema, test.want.Type, test.want.Address = test.schema, test.kind, test.kind+`.x["[redacted]"]`
		assert.Equal(t, []r{test.want}, stock.Resources(state, mask), name)
	}
}

func TestComponentsHaveOneNameAndNoCredential(t *testing.T) {
	spec := &api.WorkspaceSpec{
		Source:    api.Source{RepoURL: "https://user:pw@git.example.com/acme/infra.git"},
		Terraform: api.Terraform{Version: "v1.5.7", Terragrunt: &api.Terragrunt{Version: "1.0.6"}},
	}
	var got []string
	for _, c := range stock.Components(spec, lockfile.Lock{"example.com/a/aws": {Version: "6.1.0"}},
		[]rootmodule.CalledModule{
			{Source: "example.com/acme/vpc/aws", Version: "5.1.0"},
			{Source: "tfr://example.com/acme/vpc/aws?version=5.1.0"},
			{Source: "git::https://user:pw@git.example.com/acme/modules.git//db?ref=v2&sshkey=pw"},
			{Source: "git@git.example.com:acme/modules.git//db?ref=v2"}, {Source: "./modules/tags"},
			{Source: "https://user:p/w@files.example.com/MARKER.zip?signature=pw"},
		}, mask) {
		got = append(got, strings.TrimSpace(fmt.Sprint(c.Kind, " ", c.Name, " ", c.Version)))
	}
	assert.Equal(t, []string{
		"engine terraform 1.5.7", "engine terragrunt 1.0.6", "provider example.com/a/aws 6.1.0",
		"module example.com/acme/vpc/aws 5.1.0", "module git.example.com/acme/infra//modules/tags",
		"module git.example.com/acme/modules//db v2", "module https://files.example.com/[redacted].zip",
	}, got)
}
