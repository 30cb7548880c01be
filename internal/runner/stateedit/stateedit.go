// Package stateedit moves and removes resources in a state, or replaces the state. An edit is made on a copy, and is
// saved and approved as a plan is.
package stateedit

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/magos-serverless/magos/internal/runner/backend"
	"github.com/magos-serverless/magos/internal/runner/job"
	"github.com/magos-serverless/magos/internal/statefile"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
)

// Backend reads the state and its earlier versions, and tries an edit out on a copy.
type Backend interface {
	InLocalState(ctx context.Context, file string, document []byte, command func() error) ([]byte, error)
	InClearText(ctx context.Context, raw []byte) ([]byte, error)
	ReadState(ctx context.Context) (*backend.State, error)
	ReadVersion(ctx context.Context, version string) ([]byte, error)
}

// Engine runs state mv and state rm.
type Engine interface {
	EditState(ctx context.Context, verb string, addresses ...string) error
}

// Editor carries out the edit that a Run's Operation asks for.
type Editor struct {
	*job.Job
	Backend Backend
	Engine  Engine
}

// Edit is a state as an Operation would leave it.
type Edit struct {
	Result *statefile.State
	// PlanJSON describes the edit as a plan, for people and policies.
	PlanJSON   []byte
	HasChanges bool
	// Document is the result in clear text.
	Document []byte
}

// savedEdit stands in a saved plan for the engine's.
type savedEdit struct {
	// Lineage, Serial and Content are those of the state that was edited.
	Lineage string
	Serial  int64
	Content string
	// After is the result, encrypted if the module encrypts its state.
	After []byte
}

func (s savedEdit) wasMadeFrom(current *backend.State) bool {
	// Opening a backend may have made an empty state where there was none.
	hadNoState := s.Lineage == ""
	isSameVersion := s.Lineage == current.Lineage && s.Serial == current.Serial
	return (hadNoState || isSameVersion) && s.Content == statefile.Content([]byte(current.Text))
}

// These files stay as the engine wrote them, so what was encrypted is kept encrypted.
const beforeFile, afterFile = "before.tfstate", "after.tfstate"

// Make has the engine edit a copy of the state in a local backend.
func (e *Editor) Make(ctx context.Context, current *backend.State) (*Edit, error) {
	document, err := e.edited(ctx, current)
	if err != nil {
		return nil, err
	}
	return compare(current, document)
}

func (e *Editor) edited(ctx context.Context, current *backend.State) ([]byte, error) {
	operation, file := e.Operation(), e.Scratch(afterFile)
	if operation.Type.ReplacesState() {
		given, err := e.givenState(ctx, current)
		if err != nil {
			return nil, err
		}
		return e.Backend.InLocalState(ctx, file, given, nil)
	}
	if current.Lineage == "" {
		return nil, errors.New("there is no state to edit")
	}
	return e.Backend.InLocalState(ctx, file, []byte(current.Text), func() error {
		if operation.Type == api.OperationMove {
			return e.Engine.EditState(ctx, "mv", string(operation.Addresses[0]), string(operation.To))
		}
		for _, removed := range operation.Addresses {
			if err := e.Engine.EditState(ctx, "rm", string(removed)); err != nil {
				return err
			}
		}
		return nil
	})
}

// givenState is the state to push or to roll back to, in clear text. It refuses what an engine would take only by
// force.
func (e *Editor) givenState(ctx context.Context, current *backend.State) (raw []byte, err error) {
	operation := e.Operation()
	if operation.State != nil {
		raw, err = artifact.ReadMounted(e.Env[runprotocol.EnvGivenStateDir], operation.State)
	} else {
		raw, err = e.Backend.ReadVersion(ctx, operation.Version)
	}
	if err == nil {
		raw, err = e.Backend.InClearText(ctx, raw)
	}
	if err != nil {
		return nil, err
	}
	given, err := statefile.Version4(raw)
	if err != nil {
		return nil, fmt.Errorf("the given state cannot be used: %w", err)
	}
	isPush, isRelated := operation.Type == api.OperationPush, given.Lineage == current.Lineage
	rollsBackToEmpty := !isPush && given.Managed() == 0
	switch {
	case !isRelated && current.Managed() > 0 && !rollsBackToEmpty:
		return nil, errors.New("the given state has another lineage, so it is not a version of this one, " +
			"and nothing is pushed by force: check the Workspace and the file")
	case isPush && isRelated && given.Serial < current.Serial:
		return nil, fmt.Errorf("the given state has serial %d, and the present one %d: pull it and edit it again, "+
			"or raise its serial if it is meant to undo what came since", given.Serial, current.Serial)
	default:
		return raw, nil
	}
}

func compare(current *backend.State, document []byte) (edit *Edit, err error) {
	edit = &Edit{Document: document, HasChanges: statefile.Content([]byte(current.Text)) != statefile.Content(document)}
	if edit.Result, err = statefile.Parse(document); err != nil {
		return nil, err
	}
	edit.Result.Schema = current.Schema
	edit.PlanJSON, err = statefile.AsPlan(current.State, edit.Result)
	return edit, err
}

// KeepBefore stores the state that the edit replaces, so that the edit can be undone.
func (e *Editor) KeepBefore(ctx context.Context, current *backend.State) error {
	if current.Lineage == "" {
		return nil
	}
	if _, err := e.Backend.InLocalState(ctx, e.Scratch(beforeFile), []byte(current.Text), nil); err != nil {
		return err
	}
	kept, err := os.ReadFile(e.Scratch(beforeFile))
	if err == nil {
		e.Run.Status.StateCopy, err = artifact.PutWithin(ctx, e.Client, e.Run, artifact.StateCopy, kept,
			backend.MaxStateArtifact)
	}
	if err != nil {
		return fmt.Errorf("keep the state from before the edit: %w", err)
	}
	return nil
}

// Save writes the edit that Make made of current to the plan's file.
func (e *Editor) Save(current *backend.State, planFile string) error {
	after, err := os.ReadFile(e.Scratch(afterFile))
	if err != nil {
		return err
	}
	text, _ := json.Marshal(savedEdit{ // Plain data always encodes.
		Lineage: current.Lineage, Serial: current.Serial, Content: statefile.Content([]byte(current.Text)),
		After: after,
	})
	return os.WriteFile(planFile, text, 0o600)
}

// Reopen returns exactly the edit that was shown, ready to be pushed, if the state is exactly the one that it was made
// from.
func (e *Editor) Reopen(ctx context.Context, plan []byte) (*Edit, error) {
	var saved savedEdit
	if json.Unmarshal(plan, &saved) != nil {
		return nil, errors.New("the saved plan is no edit of the state")
	}
	document, err := e.Backend.InClearText(ctx, saved.After)
	if err != nil {
		return nil, err
	}
	current, err := e.Backend.ReadState(ctx)
	if err != nil {
		return nil, err
	}
	if !saved.wasMadeFrom(current) {
		return nil, errors.New("the state has changed since the edit was planned, so it was left alone: ask again")
	}
	edit, err := compare(current, document)
	if err == nil {
		edit.Document, err = statefile.Successor(document, current.State)
	}
	return edit, err
}
