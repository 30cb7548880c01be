package workspacesync

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	kjson "k8s.io/apimachinery/pkg/util/json"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/rendering"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

// overlay lays a rendered Workspace over the stored one. It keeps what functions and people have added: metadata,
// spec.suspend and, where none is rendered, spec.stateKey.
func overlay(stored, rendered *api.Workspace) (result *api.Workspace, changed bool) {
	result = stored.DeepCopy()
	labels, annotations := rendering.Metadata(stored)
	result.Labels = replace(stored.Labels, labels, rendered.Labels)
	result.Annotations = replace(stored.Annotations, annotations, rendered.Annotations)
	result.Spec = *rendered.Spec.DeepCopy()
	result.Spec.Suspend = stored.Spec.Suspend
	result.Spec.StateKey = cmp.Or(rendered.Spec.StateKey, stored.Spec.StateKey)
	return result, !maps.Equal(result.Labels, stored.Labels) || !maps.Equal(result.Annotations, stored.Annotations) ||
		!bytes.Equal(asStored(result.Spec), asStored(stored.Spec))
}

func replace(all, old, fresh map[string]string) map[string]string {
	result := map[string]string{}
	for key, value := range all {
		if _, ours := old[key]; !ours {
			result[key] = value
		}
	}
	maps.Copy(result, fresh)
	return result
}

// asStored encodes a spec as the API server would keep it: with defaults, sorted keys and its spelling of numbers.
func asStored(spec api.WorkspaceSpec) []byte {
	spec.AutoApply = cmp.Or(spec.AutoApply, new(true))
	spec.ServiceAccountName = cmp.Or(spec.ServiceAccountName, api.DefaultServiceAccount)
	spec.DeletionPolicy = cmp.Or(spec.DeletionPolicy, api.DeletionRetain)
	if spec.Sync = spec.Sync.DeepCopy(); spec.Sync != nil {
		spec.Sync.Enabled = cmp.Or(spec.Sync.Enabled, new(true))
	}
	spec.Source.Path = cmp.Or(spec.Source.Path, ".")
	spec.Terraform.Engine = cmp.Or(spec.Terraform.Engine, api.EngineTerraform)

	// A spec that was rendered or read from the server always encodes and decodes.
	encoded, _ := json.Marshal(spec)
	var plain map[string]any
	_ = kjson.Unmarshal(encoded, &plain)
	encoded, _ = json.Marshal(plain)
	return encoded
}

// inventory changes whenever one of the source's Workspaces comes, goes, or is edited in a part that is rendered.
func (f facts) inventory() string {
	var parts []string
	for i := range f.existing {
		if workspace := &f.existing[i]; f.owns(workspace) {
			labels, annotations := rendering.Metadata(workspace)
			parts = append(parts,
				fmt.Sprint(workspace.UID, workspace.Generation, isLeaving(workspace), labels, annotations))
		}
	}
	slices.Sort(parts)
	return shorthash.Of(parts...)
}
