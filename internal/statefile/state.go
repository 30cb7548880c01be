// Package statefile reads a state in clear text, for the runner and the CLI.
package statefile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// ErrEncrypted says that only the engine, with the module's keys, can read the state.
var ErrEncrypted = errors.New("the state is encrypted")

// State is the part of a state file that the product reads.
type State struct {
	EngineVersion string `json:"terraform_version"`
	Lineage       string
	Serial        int64
	Outputs       map[string]Output
	Resources     []Resource
	// Schema is set for a state that an engine has pulled, which then bears that engine's version whoever wrote it.
	Schema Schema `json:"-"`
}

// Output is a root module's output.
type Output struct {
	Value, Type json.RawMessage
	Sensitive   bool
}

// Resource is one block of the configuration.
type Resource struct {
	Module, Mode, Type, Name, Provider string
	Instances                          []Instance
}

// IsEncrypted reports whether OpenTofu has encrypted a state file.
func IsEncrypted(raw []byte) bool {
	var envelope struct {
		Version string `json:"encryption_version"`
	}
	return json.Unmarshal(raw, &envelope) == nil && envelope.Version != ""
}

// Document is the state in what state pull printed: warnings first, and nothing at all when there is no state.
func Document(pulled string) (document json.RawMessage, _ error) {
	_, rest, found := strings.Cut("\n"+pulled, "\n{")
	if found && json.NewDecoder(strings.NewReader("{"+rest)).Decode(&document) != nil {
		return nil, errors.New("the engine printed a state that cannot be read")
	}
	return document, nil
}

// Parse reads a state file. With none, the state is empty. Its errors quote nothing, since any value may be secret.
func Parse(raw []byte) (*State, error) {
	state := &State{}
	if len(raw) == 0 {
		return state, nil
	}
	if IsEncrypted(raw) {
		return nil, ErrEncrypted
	}
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	if decoder.Decode(state) != nil {
		return nil, errors.New("the state is not in a format that can be read")
	}
	return state, nil
}

// Managed counts the instances that the state tracks.
func (s *State) Managed() (count int32) {
	for _, resource := range s.Resources {
		if resource.Mode == "managed" {
			count += int32(len(resource.Instances))
		}
	}
	return count
}

// Address names an instance as the engines do.
func (r Resource) Address(instance Instance) string {
	address := r.Type + "." + r.Name
	if r.Mode == "data" {
		address = "data." + address
	}
	if r.Module != "" {
		address = r.Module + "." + address
	}
	switch key := instance.Key.(type) {
	case string:
		address += fmt.Sprintf("[%q]", key)
	case json.Number:
		address += "[" + key.String() + "]"
	}
	if instance.Deposed != "" {
		address += " (deposed " + instance.Deposed + ")"
	}
	return address
}
