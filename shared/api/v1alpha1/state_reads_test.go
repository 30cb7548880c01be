package v1alpha1

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestReadsOfOnePlaceAreKeptTogether(t *testing.T) {
	var many []string
	for i := range maxNamedOutputs + 1 {
		many = append(many, fmt.Sprint(i))
	}
	assert.Equal(t, []StateRead{
		{Place: "a", Outputs: []string{"x", "y"}}, {Place: "b", Outputs: []string{"*"}},
		{Place: "c", Outputs: []string{"*"}}, {Place: "d"},
	}, MergeStateReads([]StateRead{
		{Place: "b", Outputs: []string{"x"}}, {Place: "a", Outputs: []string{"y", "x"}}, {Place: "d", Seen: "forged"},
		{Place: "a", Outputs: []string{"y"}}, {Place: "b", Outputs: []string{"*"}}, {Place: "c", Outputs: many},
	}...))
}
