package remotestate

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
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

func TestReadsOfOnePlaceAreKeptTogether(t *testing.T) {
	var many []string
	for i := range maxNamedOutputs + 1 {
		many = append(many, fmt.Sprint(i))
	}
	assert.Equal(t, []api.StateRead{
		{Place: "a", Outputs: []string{"x", "y"}}, {Place: "b", Outputs: []string{"*"}},
		{Place: "c", Outputs: []string{"*"}}, {Place: "d"},
	}, ByPlace([]Read{
		{Place: "b", Outputs: []string{"x"}}, {Place: "a", Outputs: []string{"y", "x"}}, {Place: "d"},
		{Place: "a", Outputs: []string{"y"}}, {Place: "b", Outputs: []string{"*"}}, {Place: "c", Outputs: many},
	}))
}

func TestAModulesCallsLeaveOutItsKeys(t *testing.T) {
	assert.Equal(t, "a.b.c", callsIn(`module.a["module.x\"].y"].module.b[0].module.c`))
	assert.Empty(t, callsIn(""))
}
