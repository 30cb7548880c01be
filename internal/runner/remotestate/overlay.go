package remotestate

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/magos-serverless/magos/internal/runner/rootmodule"
)

// OverlayFile is added to each module that has an Overlay.
const OverlayFile = "zz_magos_planned_states.tf"

// Change is what the applies upstream would do to one state's outputs.
type Change struct {
	// File is a local state with the new values, so that the engine gives them their types.
	File    string
	Removed []string
}

// StateWith is a state that holds only these outputs.
func StateWith(values map[string]cty.Value) ([]byte, error) {
	outputs := map[string]any{}
	for name, value := range values {
		kind, err := ctyjson.MarshalType(value.Type())
		if err != nil {
			return nil, err
		}
		outputs[name] = map[string]any{"value": ctyjson.SimpleJSONValue{Value: value}, "type": json.RawMessage(kind)}
	}
	return json.Marshal(map[string]any{"version": 4, "terraform_version": "0.12.0", "outputs": outputs})
}

// Overlay has one module's blocks read their real states as before, and lays the changes over what they give.
// The reads are all the instances in that module's folder, and the changes are by place.
func Overlay(reads []Read, changes map[string]Change) (hcl []byte, _ rootmodule.Rewriting) {
	blocks, sources := map[string][]Read{}, map[string]bool{}
	for _, read := range reads {
		blocks[read.Name] = append(blocks[read.Name], read)
		if change, isChanged := changes[read.Place]; isChanged && !sources[read.Place] {
			sources[read.Place] = true
			hcl = fmt.Appendf(hcl, plannedSource, read.Place, change.File)
		}
	}
	maps.DeleteFunc(blocks, func(_ string, instances []Read) bool {
		return !slices.ContainsFunc(instances, func(read Read) bool { return sources[read.Place] })
	})
	for _, name := range slices.Sorted(maps.Keys(blocks)) {
		hcl = append(hcl, overlayOf(blocks[name], changes)...)
	}
	return hcl, rootmodule.Rewriting{Hint: regexp.MustCompile(DataSource), Replace: func(steps []string) (int, string) {
		if len(steps) >= 3 && steps[0] == "data" && steps[1] == DataSource && blocks[steps[2]] != nil {
			return 3, "local.magos_state_" + steps[2]
		}
		return 0, ""
	}}
}

const (
	plannedSource = `
data "terraform_remote_state" "magos_planned_%s" {
  backend = "local"
  config  = { path = %q }
}
`
	// One folder may be called twice, so an instance is known by its arguments. One that the first plan did not have
	// is not in the table, and fails the plan rather than show it old values.
	overlaid = `merge(read, { outputs = [
    for change in [local.magos_changes_%s[
      nonsensitive(sensitive(sha256(jsonencode([read.backend, read.config, read.workspace]))))
    ]] : merge(
      try({ for name, value in read.defaults : name => value }, {}),
      { for name, value in read.outputs : name => value if !contains(change.removed, name) },
      change.outputs,
    )
  ][0] })`
)

func overlayOf(instances []Read, changes map[string]Change) string {
	name, table := instances[0].Name, map[string]string{}
	for _, read := range instances {
		arguments, _ := json.Marshal([]any{read.Backend, read.Config, read.Workspace}) // They came from JSON.
		entry := "{ removed = [], outputs = {} }"
		if change, isChanged := changes[read.Place]; isChanged {
			// The names are keys of a Secret, and so hold no template.
			removed, _ := json.Marshal(append([]string{}, change.Removed...))
			entry = fmt.Sprintf("{ removed = %s, outputs = data.%s.magos_planned_%s.outputs }", removed, DataSource,
				read.Place)
		}
		table[fmt.Sprintf("%x", sha256.Sum256(arguments))] = entry
	}
	var entries strings.Builder
	for _, key := range slices.Sorted(maps.Keys(table)) {
		fmt.Fprintf(&entries, "    %q = %s\n", key, table[key])
	}
	form := "[for read in [%s] : %s][0]"
	switch instances[0].Key.(type) {
	case string:
		form = "{ for key, read in %s : key => %s }"
	case json.Number:
		form = "[for read in %s : %s]"
	}
	return fmt.Sprintf("\nlocals {\n  magos_changes_%s = {\n%s  }\n  magos_state_%[1]s = %[3]s\n}\n", name, &entries,
		fmt.Sprintf(form, "data."+DataSource+"."+name, fmt.Sprintf(overlaid, name)))
}
