package runner

import (
	"testing"

	"github.com/stretchr/testify/assert"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

func TestATargetMustCoverSomething(t *testing.T) {
	const plan = `{"resource_changes": [{"address": "a.new[0]"}], "prior_state": {"values": {"root_module": {
		"resources": [{"address": "data.a.read"}],
		"child_modules": [{"resources": [{"address": "module.eu[\"x\"].a.old"}]}]}}}}`
	for target, isKnown := range map[api.Address]bool{
		"a.new": true, "a.new[ 0 ]": true, "data.a.read": true, "module.eu": true, `module.eu["x"].a.old`: true,
		"a.ne": false, "a.new[1]": false, "module.e": false, "a.old": false,
	} {
		for _, spec := range []api.OperationSpec{
			{Type: api.OperationTarget, Addresses: []api.Address{"a.new", target}},
			{Type: api.OperationRefresh, Targets: []api.Address{target}},
		} {
			assert.Equal(t, isKnown, checkTargets(&spec, []byte(plan)) == nil, target)
		}
	}
}
