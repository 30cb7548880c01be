package backend

import (
	"compress/gzip"
	"context"
	"encoding/json"
	"fmt"

	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/shared/model/statestore"
)

// statesInAPlan counts the times that a plan file holds each value: in two states, and before and after its change.
const statesInAPlan = 4

// CheckStateSize refuses a plan whose state the default backend would not take, and returns how large the saved plan
// may be. A plan that shrinks a state is always allowed.
func (s *Session) CheckStateSize(ctx context.Context, planJSON []byte, planned int) (planLimit int, _ error) {
	// Most plans are far too small to need comparing.
	if s.served == nil || len(planJSON) < statestore.MaxSize/statesInAPlan {
		return artifact.MaxSize, nil
	}
	stored := 0
	head, err := s.stateStore().Open(ctx)
	if err == nil {
		err = head.EachPart(ctx, func(part []byte) error {
			stored += len(part)
			return nil
		})
	}
	if err == nil && planned > max(statestore.MaxSize, stored) {
		err = fmt.Errorf("the state would be about %d MiB compressed, and the default backend holds %d MiB, "+
			"so nothing was applied: split the Workspace, or use another backend", planned>>20, statestore.MaxSize>>20)
	}
	return artifact.MaxSize + statesInAPlan*max(planned, stored), err
}

type byteCounter int

func (c *byteCounter) Write(data []byte) (int, error) {
	*c += byteCounter(len(data))
	return len(data), nil
}

type priorModule struct {
	Resources []struct {
		Mode   string
		Values json.RawMessage
	}
	Children []priorModule `json:"child_modules"`
}

func (m priorModule) dataSources() (values []json.RawMessage) {
	for _, resource := range m.Resources {
		if resource.Mode == "data" {
			values = append(values, resource.Values)
		}
	}
	for _, child := range m.Children {
		values = append(values, child.dataSources()...)
	}
	return values
}

// PlannedStateSize measures the values that the plan knows the state will hold. Encrypted, they do not compress.
func PlannedStateSize(planJSON []byte, encrypted bool) (int, error) {
	type change struct{ After json.RawMessage }
	var plan struct {
		Resources []struct {
			Type   string
			Change change
		} `json:"resource_changes"`
		Outputs map[string]change `json:"output_changes"`
		Prior   struct {
			Values struct {
				Root priorModule `json:"root_module"`
			}
		} `json:"prior_state"`
	}
	if err := json.Unmarshal(planJSON, &plan); err != nil {
		return 0, fmt.Errorf("measure the planned state: %w", err)
	}
	values := plan.Prior.Values.Root.dataSources()
	for _, output := range plan.Outputs {
		values = append(values, output.After)
	}
	for _, resource := range plan.Resources {
		values = append(values, resource.Change.After)
		// The engines' own resource copies its input to its output when it is applied.
		var own struct{ Input, Output json.RawMessage }
		if resource.Type == "terraform_data" && json.Unmarshal(resource.Change.After, &own) == nil &&
			own.Output == nil {
			values = append(values, own.Input)
		}
	}
	return packedSize(values, encrypted), nil
}

// Size is about what the state takes in the default backend.
func (s *State) Size(encrypted bool) int {
	return packedSize([]json.RawMessage{[]byte(s.Text)}, encrypted)
}

func packedSize(values []json.RawMessage, encrypted bool) int {
	var size byteCounter
	level := gzip.DefaultCompression
	if encrypted {
		level = gzip.NoCompression
	}
	writer, _ := gzip.NewWriterLevel(&size, level) // Both levels exist.
	for _, value := range values {
		_, _ = writer.Write(value) // Counting cannot fail.
	}
	_ = writer.Close() // Nor can this.
	return int(size)
}
