package runner

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/magos-serverless/magos/internal/runner/rootmodule"
	"github.com/magos-serverless/magos/internal/statefile"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/git/remote"
	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// createsStateOnInit are the backends that write an empty state when they find none.
var createsStateOnInit = []string{"azurerm", "cloud", "cos", "gcs", "kubernetes", "oci", "oss", "pg", "remote"}

func (r *runner) isPreview() bool { return runprotocol.IsReadOnly(r.run) }

// wouldCreateState reports a preview that must not open its backend.
func (r *runner) wouldCreateState(work *workingCopy) bool {
	return r.run.Spec.IsForPullRequest() && r.run.Spec.Preview.NoStateYet &&
		slices.Contains(createsStateOnInit, work.backend.Type)
}

var errOtherBackend = errors.New("the pull request moves the state to a backend that would create one on being " +
	"opened, so it is planned only after the merge")

// checkBackendIsKept stops a preview that would create a state for a Workspace that has one elsewhere.
func (r *runner) checkBackendIsKept(work *workingCopy) error {
	known := cmp.Or(r.run.Spec.ExpectedState, &api.StateInfo{}).Backend
	if known == api.BackendDefault { // The kubernetes backend may lead to the same Secret.
		known = rootmodule.BackendKubernetes
	}
	if r.isPreview() && known != "" && known != work.backend.Type &&
		slices.Contains(createsStateOnInit, work.backend.Type) {
		return errOtherBackend
	}
	return nil
}

// writeSource is checkOut for a preview, whose pod is given the files.
func (r *runner) writeSource(ctx context.Context, origin remote.Remote, paths []string) (*remote.Checkout, error) {
	pack, err := artifact.ReadMounted(os.Getenv(runprotocol.EnvSourceDir), r.run.Spec.Preview.Source)
	if err != nil {
		// Without a verdict, the preview is made again.
		return nil, fmt.Errorf("read the pull request's files: %w", errors.Join(err, errUntracked))
	}
	snapshot, err := remote.OpenBundle(ctx, pack)
	if err != nil {
		return nil, err
	}
	return origin.Write(ctx, snapshot, r.treePath(), paths...)
}

// offerPlannedOutputs keeps the outputs that the plan changes for the previews downstream.
func (r *runner) offerPlannedOutputs(ctx context.Context, work *workingCopy) error {
	declared, err := work.Declarations()
	if err != nil {
		return err
	}
	data := map[string][]byte{}
	for _, name := range slices.Sorted(slices.Values(work.changingOutputs)) {
		var change struct {
			After     json.RawMessage
			Unknown   json.RawMessage `json:"after_unknown"`
			Sensitive json.RawMessage `json:"after_sensitive"`
		}
		if err := json.Unmarshal(work.changes.Outputs[name], &change); err != nil {
			return fmt.Errorf("read the plan's output %s: %w", name, err)
		}
		planned := api.PlannedOutput{Output: api.Output{Name: name, JSON: true}}
		switch {
		case len(validation.IsConfigMapKey(name)) > 0:
			continue // It is never published.
		case !slices.Contains(declared.Outputs, name) || r.run.Spec.Kind == api.RunDestroy:
			planned.Removed = true
		case marksAnything(change.Unknown):
			planned.Unknown = true
		case change.After == nil || string(change.After) == "null":
			planned.Null = true
		default:
			planned.Output, data[name], err = describeOutput(name, statefile.Output{Value: change.After}, "")
			if err != nil {
				return err
			}
			planned.Sensitive = marksAnything(change.Sensitive) || r.known.foundIn(string(data[name]))
		}
		planned.Digest = r.run.Spec.ID // A hash of the value could be guessed from.
		r.run.Status.PlannedOutputs = append(r.run.Status.PlannedOutputs, planned)
	}
	if len(data) == 0 {
		return nil
	}
	err = kube.IgnoreExists(r.client.Create(ctx, &corev1.Secret{
		Type: runprotocol.PlannedOutputsType, Data: data, ObjectMeta: metav1.ObjectMeta{
			Namespace: r.run.Namespace, Name: names.PlannedOutputs(r.run.Name), OwnerReferences: kube.OwnedBy(r.run),
			Labels: names.RunLabels(r.run.Spec.Workspace, r.run.Spec.ID),
		},
	}))
	if err != nil {
		return fmt.Errorf("keep the planned outputs, which together may have 1 MiB: %w", err)
	}
	return nil
}

// marksAnything reads a plan's marks, which have the shape of their value.
func marksAnything(marks json.RawMessage) bool {
	decoder := json.NewDecoder(bytes.NewReader(marks))
	for {
		if token, err := decoder.Token(); err != nil || token == true {
			return err == nil
		}
	}
}
