package runner

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"

	"github.com/hashicorp/terraform-exec/tfexec"

	"github.com/magos-serverless/magos/internal/runner/savedplan"
	"github.com/magos-serverless/magos/internal/statefile"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/model/statestore"
)

// stateEdit stands in a saved plan for the engine's.
type stateEdit struct {
	// Lineage, Serial and Content are those of the state that was edited.
	Lineage string
	Serial  int64
	Content string
	// After is the result, encrypted if the module encrypts its state.
	After []byte
}

func (s *state) isBaseOf(edit stateEdit) bool {
	return s.Lineage == edit.Lineage && s.Serial == edit.Serial && statefile.Content([]byte(s.text)) == edit.Content
}

// offerState stores the state for the person who asked to read it.
func (r *runner) offerState(ctx context.Context, work *workingCopy, current *state) (err error) {
	pulled, _ := json.Marshal(statefile.Pulled{State: []byte(current.text), Schema: r.schema(ctx, work)}) // It encodes.
	r.run.Status.StateCopy, err = artifact.PutWithin(ctx, r.client, r.run, artifact.StateCopy, pulled,
		maxStateArtifact)
	return err
}

// schema is empty when the providers cannot be asked, and every value is then hidden.
func (r *runner) schema(ctx context.Context, work *workingCopy) statefile.Schema {
	schema := statefile.Schema{}
	if err := work.engine.runWithVariables(io.Discard, func() error {
		providers, err := work.engine.tf.ProvidersSchema(ctx)
		if err == nil {
			schema = statefile.SchemaOf(providers)
		}
		return err
	}); err != nil {
		r.log.Printf("No value will be shown, because the providers' schemas cannot be read: %v", err)
	}
	return schema
}

// planEdit has the engine edit a copy of the state in a local backend, and saves the result as the plan.
func (r *runner) planEdit(ctx context.Context, work *workingCopy, fetched source, current *state) error {
	current.Schema = r.schema(ctx, work)
	// These stay as the engine wrote them, so what was encrypted is kept encrypted.
	before, after := r.path("before.tfstate"), r.path("after.tfstate")
	edited, err := r.edited(ctx, work, current, after)
	if err != nil {
		return err
	}
	planJSON, result, err := r.compare(current, edited)
	if err != nil {
		return err
	}
	readable, err := r.readablePlan(planJSON)
	if err != nil {
		return err
	}
	edit := stateEdit{
		Lineage: current.Lineage, Serial: current.Serial, Content: statefile.Content([]byte(current.text)),
	}
	r.treatAsSecret(result.CopiedSecrets()...)
	r.learnFrom(readable)
	work.planLimit = maxStateArtifact
	if err := r.recordPlan(ctx, readable, planJSON, edit.Content != statefile.Content(edited)); err != nil ||
		r.nothingToApply() {
		return err
	}
	if current.Lineage != "" {
		if _, err := r.inLocalState(ctx, work, before, []byte(current.text), nil); err != nil {
			return err
		}
		kept, err := os.ReadFile(before)
		if err == nil {
			r.run.Status.StateCopy, err = artifact.PutWithin(ctx, r.client, r.run, artifact.StateCopy, kept,
				maxStateArtifact)
		}
		if err != nil {
			return fmt.Errorf("keep the state from before the edit: %w", err)
		}
	}
	if edit.After, err = os.ReadFile(after); err != nil {
		return err
	}
	text, _ := json.Marshal(edit) // Plain data always encodes.
	if err := os.WriteFile(r.path(planFile), text, 0o600); err != nil {
		return err
	}
	return r.savePlan(ctx, work, fetched.baseline)
}

// edited leaves the result in file, and returns it in clear text.
func (r *runner) edited(ctx context.Context, work *workingCopy, current *state, file string) ([]byte, error) {
	operation, tf := r.operation(), work.engine.tf
	if operation.Type.ReplacesState() {
		given, err := r.givenState(ctx, work, current)
		if err != nil {
			return nil, err
		}
		return r.inLocalState(ctx, work, file, given, nil)
	}
	if current.Lineage == "" {
		return nil, errors.New("there is no state to edit")
	}
	backup := tfexec.Backup(r.path("edit.backup")) // In the module's folder, it would be saved with the plan.
	return r.inLocalState(ctx, work, file, []byte(current.text), func() error {
		if operation.Type == api.OperationMove {
			return tf.StateMv(ctx, string(operation.Addresses[0]), string(operation.To), backup)
		}
		for _, address := range operation.Addresses {
			if err := tf.StateRm(ctx, string(address), backup); err != nil {
				return err
			}
		}
		return nil
	})
}

// inLocalState pushes a state to a local backend, runs any command on it, and returns what is there then.
func (r *runner) inLocalState(
	ctx context.Context, work *workingCopy, file string, document []byte, command func() error,
) (result []byte, _ error) {
	err := work.withLocalState(ctx, file, false, func() (err error) {
		if err = r.pushDocument(ctx, work, document); err == nil && command != nil {
			// What it prints would read as if it had been done.
			err = work.engine.runWithVariables(io.Discard, command)
		}
		if err == nil {
			result, err = work.engine.pullState(ctx)
		}
		return err
	})
	return result, err
}

func (r *runner) pushDocument(ctx context.Context, work *workingCopy, document []byte) error {
	file := r.path("pushed.tfstate")
	if err := os.WriteFile(file, document, 0o600); err != nil {
		return err
	}
	return work.engine.pushState(ctx, file)
}

// givenState is the state to push or to roll back to, in clear text. It refuses what an engine would take only by
// force.
func (r *runner) givenState(ctx context.Context, work *workingCopy, current *state) (raw []byte, err error) {
	operation := r.operation()
	switch number, unnumbered := strconv.Atoi(operation.Version); {
	case operation.State != nil:
		raw, err = artifact.ReadMounted(os.Getenv(runprotocol.EnvGivenStateDir), operation.State)
	case unnumbered != nil || r.served == nil:
		err = fmt.Errorf("%s is no version that is kept: magos state versions lists those that are", operation.Version)
	default:
		var head *statestore.Head
		if head, err = r.stateStore().Open(ctx); err == nil {
			raw, err = head.ReadVersion(ctx, number)
		}
	}
	if err == nil {
		raw, err = r.inClearText(ctx, work, raw)
	}
	if err != nil {
		return nil, err
	}
	switch given, err := statefile.Version4(raw); {
	case err != nil:
		return nil, fmt.Errorf("the given state cannot be used: %w", err)
	case given.Lineage != current.Lineage && current.Managed() > 0 &&
		(given.Managed() > 0 || operation.Type == api.OperationPush):
		return nil, errors.New("the given state has another lineage, so it is not a version of this one, " +
			"and nothing is pushed by force: check the Workspace and the file")
	case given.Lineage == current.Lineage && given.Serial < current.Serial && operation.Type == api.OperationPush:
		return nil, fmt.Errorf("the given state has serial %d, and the present one %d: pull it and edit it again, "+
			"or raise its serial if it is meant to undo what came since", given.Serial, current.Serial)
	default:
		return raw, nil
	}
}

func (r *runner) compare(current *state, edited []byte) (planJSON []byte, result *statefile.State, err error) {
	if result, err = statefile.Parse(edited); err == nil {
		result.Schema = current.Schema
		planJSON, err = statefile.AsPlan(current.State, result)
	}
	return planJSON, result, err
}

// applyEdit pushes exactly the state that was shown, onto exactly the state that it was made from.
func (r *runner) applyEdit(ctx context.Context, work *workingCopy, saved *savedplan.Saved) error {
	var edit stateEdit
	if json.Unmarshal(saved.Plan, &edit) != nil {
		return errors.New("the saved plan is no edit of the state")
	}
	edited, err := r.inClearText(ctx, work, edit.After)
	if err != nil {
		return err
	}
	current, err := r.readState(ctx, work)
	if err != nil {
		return r.noteLock(ctx, err)
	}
	// Opening a backend may have made an empty state where there was none.
	if !current.isBaseOf(edit) && (edit.Lineage != "" || statefile.Content([]byte(current.text)) != edit.Content) {
		return errors.New("the state has changed since the edit was planned, so it was left alone: ask again")
	}
	planJSON, _, err := r.compare(current, edited)
	if err == nil {
		err = r.recheckPolicies(ctx, func() ([]byte, error) { return planJSON, nil })
	}
	if err == nil {
		edited, err = statefile.Successor(edited, current.State)
	}
	if err == nil {
		err = r.confirmMayWrite(ctx)
	}
	if err != nil {
		return err
	}
	// A push is short, and one that is interrupted may leave its lock.
	ctx = context.WithoutCancel(ctx)
	defer r.discardPlan(ctx)
	if err := r.noteLock(ctx, r.pushDocument(ctx, work, edited)); err != nil {
		return err
	}
	r.log.Printf("Wrote the edited state")
	_, err = r.readState(ctx, work)
	return err
}
