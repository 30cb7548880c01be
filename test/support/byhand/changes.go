package byhand

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

// Changes are what a plan would do, by address. An output's address is output.NAME.
type Changes map[string]Change

// Change is what a plan does to one resource or output.
type Change struct {
	Actions   []string
	After     json.RawMessage
	Unknown   json.RawMessage `json:"after_unknown"`
	Importing json.RawMessage `json:",omitempty"`
	MovedFrom string          `json:",omitempty"`
}

// Output is one output of a state.
type Output struct {
	Type, Value json.RawMessage
	Sensitive   bool
}

// ChangesIn reads what show -json printed, and leaves out what stays as it is.
func ChangesIn(t testing.TB, planJSON []byte) Changes {
	t.Helper()
	var plan struct {
		Resources []struct {
			Address   string
			MovedFrom string `json:"previous_address"`
			Change    Change
		} `json:"resource_changes"`
		Outputs map[string]Change `json:"output_changes"`
	}
	require.NoError(t, json.Unmarshal(planJSON, &plan))
	changes := Changes{}
	add := func(address string, change Change) {
		if !slices.Equal(change.Actions, []string{"no-op"}) || change.MovedFrom != "" || change.Importing != nil {
			changes[address] = change
		}
	}
	for _, resource := range plan.Resources {
		resource.Change.MovedFrom = resource.MovedFrom
		add(resource.Address, resource.Change)
	}
	for name, change := range plan.Outputs {
		add("output."+name, change)
	}
	return changes
}

// chance finds what two equal applies make differently: the IDs of terraform_data and of the cloud, and a server's
// port.
var chance = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|` +
	`\b(vpc|subnet|sg|sgr|rtb|acl|igw|dopt)-[0-9a-f]{8,17}\b|127\.0\.0\.1:\d+`)

// Comparable spells a value as indented JSON, with its keys in order and without what chance decides.
func Comparable(t testing.TB, value any) string {
	t.Helper()
	text, err := json.Marshal(value)
	require.NoError(t, err)
	var plain any
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	require.NoError(t, decoder.Decode(&plain))
	text, err = json.MarshalIndent(plain, "", "  ")
	require.NoError(t, err)
	return chance.ReplaceAllString(string(text), "(by chance)")
}
