package evidence

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/magos-serverless/magos/internal/runner/flow"
	"github.com/magos-serverless/magos/internal/statefile"
)

// Instance is a resource's instance or an output, before and after a plan. It is nil where it does not exist.
type Instance struct {
	Address, PreviousAddress string
	Before, After            any
	// Unknown has the shape of After, with true for what only the apply will tell.
	Unknown any
	// Created is true for one that the plan creates or replaces.
	Created bool
}

type change struct {
	Actions       []string
	Before, After any
	Unknown       any `json:"after_unknown"`
}

// Plan is what the judgement needs of a plan.
type Plan struct {
	Instances []Instance
	// Variables has the root module's that a plan stores.
	Variables map[string]struct{ Value any }
}

// ReadPlan takes each instance as the plan has refreshed it, and those that a partial plan leaves out from the state.
func ReadPlan(planJSON []byte, state *statefile.State) (Plan, error) {
	var plan struct {
		Variables map[string]struct{ Value any }
		Outputs   map[string]change `json:"output_changes"`
		Resources []struct {
			Address, Mode, Deposed string
			PreviousAddress        string `json:"previous_address"`
			Change                 change
		} `json:"resource_changes"`
	}
	if decode(planJSON, &plan) != nil {
		return Plan{}, errors.New("the plan's JSON cannot be read") // The decoder might quote a value.
	}
	instances := map[string]Instance{}
	for _, resource := range state.Resources {
		for _, stored := range resource.Instances {
			if address := resource.Address(stored); resource.Mode == "managed" {
				instances[address] = Instance{Address: address, Before: stored.Attributes, After: stored.Attributes}
			}
		}
	}
	for _, resource := range plan.Resources {
		delete(instances, resource.PreviousAddress)
	}
	for _, resource := range plan.Resources {
		address, change := resource.Address, resource.Change
		if resource.Deposed != "" {
			address += " (deposed " + resource.Deposed + ")"
		}
		if resource.Mode == "managed" {
			instances[address] = Instance{
				address, resource.PreviousAddress, change.Before, change.After, change.Unknown,
				slices.Contains(change.Actions, "create"),
			}
		}
	}
	for name, change := range plan.Outputs {
		wrap := func(value any) any { return map[string]any{flow.OutputValue: value} }
		instances[flow.OutputPrefix+name] = Instance{
			Address: flow.OutputPrefix + name, Before: wrap(change.Before), After: wrap(change.After),
			Unknown: wrap(change.Unknown),
		}
	}
	read := Plan{Variables: plan.Variables}
	for _, address := range slices.Sorted(maps.Keys(instances)) {
		read.Instances = append(read.Instances, instances[address])
	}
	return read, nil
}

func decode(text []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	return decoder.Decode(into)
}

var instanceKeys = regexp.MustCompile(`\[("(\\.|[^"\\])*"|\d+)\]| \(deposed \w+\)$`)

// resource is the address of the instance's block.
func (i Instance) resource() string { return instanceKeys.ReplaceAllString(i.Address, "") }

// writes reports whether applying the plan sends an argument's configured value.
func (i Instance) writes(sink flow.Sink) bool {
	writeOnly := sink.WriteOnly()
	switch {
	case i.Created || i.After == nil:
		return true
	case sink.Ignored:
		return false
	case writeOnly != "":
		return i.changes(writeOnly+"_version") || i.changes(writeOnly+"_revision")
	default:
		return i.changes(sink.Path)
	}
}

func (i Instance) changes(path string) bool {
	after := valuesAt(i.After, path)
	return slices.Contains(leaves(valuesAt(i.Unknown, path), true), "true") ||
		(len(after) > 0 && !reflect.DeepEqual(valuesAt(i.Before, path), after))
}

// valuesAt follows a path through objects, and through every element of the lists on the way.
func valuesAt(value any, path string) (found []any) {
	if path == "" {
		if value == nil {
			return nil
		}
		return []any{value}
	}
	switch value := value.(type) {
	case map[string]any:
		name, rest, _ := strings.Cut(path, ".")
		return valuesAt(value[name], rest)
	case []any:
		for _, element := range value {
			found = append(found, valuesAt(element, path)...)
		}
	}
	return found
}

// Leaves are the strings and numbers in a value.
func Leaves(value any) []string { return leaves(value, false) }

func leaves(value any, withTrue bool) (found []string) {
	switch value := value.(type) {
	case map[string]any:
		for _, member := range value {
			found = append(found, leaves(member, withTrue)...)
		}
	case []any:
		for _, element := range value {
			found = append(found, leaves(element, withTrue)...)
		}
	case string:
		return []string{value}
	case json.Number:
		return []string{value.String()}
	case bool:
		if value && withTrue {
			return []string{"true"}
		}
	}
	return found
}
