package remotestate

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWhatAModuleTakesFromAState(t *testing.T) {
	const net, all = "data.terraform_remote_state.net", "*"
	for text, want := range map[string][]string{
		`data "terraform_remote_state" "net" {}`:          nil,
		net + ".outputs.id":                               {"id"},
		`"${` + net + `.outputs.vpc-id}/a"`:               {"vpc-id"},
		net + `.outputs["id"]`:                            {"id"},
		net + `[each.key].outputs.id`:                     {"id"},
		net + `[*].outputs.a, ` + net + `.0.outputs.b[0]`: {"a", "b"},
		net + "_two[" + net + ".outputs.key].outputs.id":  {"key"},
		net + "_two.outputs.id":                           nil,
		net + ".outputs":                                  {all},
		net + ".outputs[var.name]":                        {all},
		net + `.outputs["a_${var.name}"]`:                 {all},
		net + "[var.keys[0]].outputs.id":                  {all},
		"for state in " + net + " : state.outputs.id":     {all},
		"(data\n.terraform_remote_state\n.net.outputs.a)": {all},
	} {
		assert.Equal(t, want, UsedOutputs([]byte(text), "net"), text)
	}
}

func TestAModulesCallsLeaveOutItsKeys(t *testing.T) {
	assert.Equal(t, "a.b.c", callsIn(`module.a["module.x\"].y"].module.b[0].module.c`))
	assert.Empty(t, callsIn(""))
}
