// Package remotestate finds the states that a plan read with terraform_remote_state, and lets a preview see in them
// the outputs that the applies upstream would leave.
package remotestate

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/magos-serverless/magos/internal/statefile"
)

// DataSource is the type of the blocks that read a state.
const DataSource = "terraform_remote_state"

// Read is one instance of such a block, as the engine evaluated it.
type Read struct {
	// Module has the names of the calls that lead to it, with dots between them. Name is the block's.
	Module, Name string
	// Key is nil without count and for_each.
	Key any
	// Backend, Config and Workspace are its arguments.
	Backend, Config, Workspace any
	// Values are all the outputs in the state.
	Values map[string]any
	// Place is for the caller to fill in.
	Place string
}

// ErrEncrypted says that only the engine can read the plan.
var ErrEncrypted = errors.New("the plan is encrypted")

// InPlanFile reads the state that a plan file holds, which costs no start of a provider.
func InPlanFile(file string) (reads []Read, _ error) {
	archive, err := zip.OpenReader(file)
	if errors.Is(err, zip.ErrFormat) {
		return nil, ErrEncrypted
	} else if err != nil {
		return nil, err
	}
	text, err := fs.ReadFile(archive, "tfstate")
	if err = errors.Join(err, archive.Close()); err != nil || !bytes.Contains(text, []byte(DataSource)) {
		return nil, err
	}
	state, err := statefile.Parse(text)
	if err != nil {
		return nil, err
	}
	for _, resource := range state.Resources {
		for _, instance := range resource.Instances {
			if values, _ := instance.Attributes.(map[string]any); resource.Type == DataSource {
				// A state wraps a value of no fixed type together with its type.
				typed, _ := values["config"].(map[string]any)
				typedOutputs, _ := values["outputs"].(map[string]any)
				outputs, _ := typedOutputs["value"].(map[string]any)
				reads = append(reads, Read{
					Module: callsIn(resource.Module), Name: resource.Name, Key: instance.Key, Values: outputs,
					Backend: values["backend"], Config: typed["value"], Workspace: values["workspace"],
				})
			}
		}
	}
	return reads, nil
}

type shownModule struct {
	Address   string
	Resources []struct {
		Type, Name string
		Index      any
		Values     struct {
			Backend, Config, Workspace any
			Outputs                    map[string]any
		}
	}
	Children []shownModule `json:"child_modules"`
}

// InPlanJSON is InPlanFile for what the engine shows of a plan.
func InPlanJSON(planJSON []byte) ([]Read, error) {
	var plan struct {
		Prior struct {
			Values struct {
				Root shownModule `json:"root_module"`
			}
		} `json:"prior_state"`
	}
	decoder := json.NewDecoder(bytes.NewReader(planJSON))
	decoder.UseNumber()
	if err := decoder.Decode(&plan); err != nil {
		return nil, fmt.Errorf("read the plan's prior state: %w", err)
	}
	return plan.Prior.Values.Root.reads(), nil
}

func (m shownModule) reads() (reads []Read) {
	for _, resource := range m.Resources {
		if values := resource.Values; resource.Type == DataSource {
			reads = append(reads, Read{
				Module: callsIn(m.Address), Name: resource.Name, Key: resource.Index, Values: values.Outputs,
				Backend: values.Backend, Config: values.Config, Workspace: values.Workspace,
			})
		}
	}
	for _, child := range m.Children {
		reads = append(reads, child.reads()...)
	}
	return reads
}

var moduleCall = regexp.MustCompile(`module\.([^.\[]+)(?:\[(?:"(?:[^"\\]|\\.)*"|\d+)\])?`)

func callsIn(moduleAddress string) string {
	var calls []string
	for _, call := range moduleCall.FindAllStringSubmatch(moduleAddress, -1) {
		calls = append(calls, call[1])
	}
	return strings.Join(calls, ".")
}

// AreDeferred reports a read among a plan's resource_changes, which lists only those that wait for the apply.
func AreDeferred(changes []json.RawMessage) bool {
	return slices.ContainsFunc(changes, func(change json.RawMessage) bool {
		return bytes.Contains(change, []byte(`"type":"`+DataSource+`"`))
	})
}
