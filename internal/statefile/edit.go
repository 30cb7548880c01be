package statefile

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Version4 checks that a file is a state in clear text, of the one format that both engines write.
func Version4(raw []byte) (*State, error) {
	state, err := Parse(raw)
	var format struct{ Version int }
	if err == nil && (json.Unmarshal(raw, &format) != nil || format.Version != 4 || state.Lineage == "") {
		err = errors.New("it is not a state of format version 4, with a lineage, as state pull prints one")
	}
	return state, err
}

// Successor gives a state the lineage of another, if that has one, and the serial after it. An engine then pushes it
// without force, unless someone else has written in between.
func Successor(raw []byte, of *State) ([]byte, error) {
	var fields map[string]json.RawMessage
	if json.Unmarshal(raw, &fields) != nil {
		return nil, errors.New("the state is not in a format that can be read")
	}
	if of.Lineage != "" {
		fields["lineage"], _ = json.Marshal(of.Lineage) // Strings always encode.
		fields["serial"] = strconv.AppendInt(nil, of.Serial+1, 10)
	}
	return json.Marshal(fields)
}

// Content is a digest of what a state tracks, whatever its serial and its layout.
func Content(raw []byte) string {
	var tracked struct {
		Outputs   map[string]any `json:"outputs,omitempty"`
		Resources []any          `json:"resources,omitempty"`
	}
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	_ = decoder.Decode(&tracked) // No state tracks nothing.
	text, _ := json.Marshal(tracked)
	return fmt.Sprintf("%x", sha256.Sum256(text))
}

type object = map[string]any

// tracked is one managed instance, as a plan describes it.
type tracked struct {
	address string
	about   object
	values  object
	marks   any
}

func (t tracked) identity() string {
	text, _ := json.Marshal([]any{t.about["type"], t.values}) // It came from JSON.
	return string(text)
}

func (s *State) tracked() (all []tracked) {
	for _, resource := range s.Resources {
		for _, instance := range resource.Instances {
			if resource.Mode != "managed" {
				continue
			}
			attributes, _ := instance.Attributes.(object)
			// These two are no attributes, but an edit of either changes what the next plan does.
			values := object{"(provider)": resource.Provider[max(0, strings.Index(resource.Provider, "provider[")):]}
			if maps.Copy(values, attributes); instance.Status != "" {
				values["(status)"] = instance.Status
			}
			all = append(all, tracked{resource.Address(instance), object{
				"address": resource.Address(instance), "module_address": resource.Module, "mode": resource.Mode,
				"type": resource.Type, "name": resource.Name, "index": instance.Key,
			}, values, s.safeMarks(resource, instance)})
		}
	}
	return all
}

// AsPlan says how two states differ, in the JSON of a plan, for people and for policies. What goes is forgotten, what
// comes is imported, and what only has another address is moved.
func AsPlan(before, after *State) ([]byte, error) {
	earlier, later := before.tracked(), after.tracked()
	gone, stays, leaving := map[string]tracked{}, map[string]bool{}, map[string][]tracked{}
	for _, is := range later {
		stays[is.address] = true
	}
	for _, was := range earlier {
		if gone[was.address] = was; !stays[was.address] {
			leaving[was.identity()] = append(leaving[was.identity()], was)
		}
	}
	changes, planned := []object{}, []object{}
	add := func(about, change object, more object) {
		entry := maps.Clone(about)
		maps.Copy(entry, more)
		entry["change"], changes = change, append(changes, entry)
	}
	for _, is := range later {
		was, existed := gone[is.address]
		var more object
		if twins := leaving[is.identity()]; !existed && len(twins) > 0 {
			was, existed, leaving[is.identity()] = twins[0], true, twins[1:]
			more = object{"previous_address": was.address}
		}
		delete(gone, was.address)
		change := object{
			"actions": []string{"no-op"}, "before": was.values, "after": is.values, "after_unknown": object{},
			"before_sensitive": was.marks, "after_sensitive": is.marks,
		}
		if !existed {
			change["importing"], change["before"], change["before_sensitive"] = object{}, is.values, is.marks
		} else if was.identity() != is.identity() {
			change["actions"] = []string{"update"}
		}
		add(is.about, change, more)
		resource := maps.Clone(is.about)
		resource["values"], planned = is.values, append(planned, resource)
	}
	for _, was := range earlier {
		if _, forgotten := gone[was.address]; forgotten {
			add(was.about, object{
				"actions": []string{"forget"}, "before": was.values, "before_sensitive": was.marks, "after": nil,
			}, nil)
		}
	}
	return json.Marshal(object{
		"format_version": "1.2", "resource_changes": changes, "output_changes": outputChanges(before, after),
		"planned_values": object{"root_module": object{"resources": planned}},
	})
}

func outputChanges(before, after *State) object {
	changes := object{}
	for _, name := range slices.Concat(slices.Collect(maps.Keys(before.Outputs)),
		slices.Collect(maps.Keys(after.Outputs))) {
		was, existed := before.Outputs[name]
		is, exists := after.Outputs[name]
		action := "update"
		switch {
		case !existed:
			action = "create"
		case !exists:
			action = "delete"
		case sameJSON(was.Value, is.Value):
			action = "no-op"
		}
		sensitive := was.Sensitive || is.Sensitive
		changes[name] = object{
			"actions": []string{action}, "before": was.Value, "after": is.Value, "before_sensitive": sensitive,
			"after_sensitive": sensitive,
		}
	}
	return changes
}

func sameJSON(a, b json.RawMessage) bool {
	first, _ := json.Marshal(a) // That compacts it.
	second, _ := json.Marshal(b)
	return bytes.Equal(first, second)
}
