package formats_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"
)

// The API server adds a default to each stored object as it reads it. So a new default, or a changed one, is an
// edit of every Workspace: it would start a run of each and void every waiting plan.
func TestTheCRDsHaveNoOtherDefaults(t *testing.T) {
	files, err := filepath.Glob("../../config/crd/magosproject.io_*.yaml")
	require.NoError(t, err)
	var found []string
	for _, file := range files {
		content, err := os.ReadFile(file)
		require.NoError(t, err)
		var crd struct {
			Spec struct {
				Names    struct{ Kind string }
				Versions []struct {
					Schema struct{ OpenAPIV3Schema schema }
				}
			}
		}
		require.NoError(t, yaml.Unmarshal(content, &crd))
		found = append(found, crd.Spec.Versions[0].Schema.OpenAPIV3Schema.defaults(crd.Spec.Names.Kind)...)
	}
	assert.ElementsMatch(t, []string{
		"ClaimSource.spec.autoApply=true",
		"ClaimSource.spec.path=.",
		"ClaimSource.spec.terraform.engine=terraform",
		"Workspace.spec.autoApply=true",
		"Workspace.spec.deletionPolicy=Retain",
		"Workspace.spec.discardStalePlan=false",
		"Workspace.spec.pod.env.valueFrom.fileKeyRef.optional=false",
		"Workspace.spec.pod.volumes.azureDisk.fsType=ext4",
		"Workspace.spec.pod.volumes.azureDisk.readOnly=false",
		"Workspace.spec.pod.volumes.iscsi.iscsiInterface=default",
		"Workspace.spec.pod.volumes.rbd.keyring=/etc/ceph/keyring",
		"Workspace.spec.pod.volumes.rbd.pool=rbd",
		"Workspace.spec.pod.volumes.rbd.user=admin",
		"Workspace.spec.pod.volumes.scaleIO.fsType=xfs",
		"Workspace.spec.pod.volumes.scaleIO.storageMode=ThinProvisioned",
		"Workspace.spec.policy=full-control",
		"Workspace.spec.serviceAccountName=magos-job",
		"Workspace.spec.source.path=.",
		"Workspace.spec.sync.enabled=true",
		"Workspace.spec.terraform.engine=terraform",
	}, found)
}

type schema struct {
	Default    any
	Properties map[string]schema
	Items      *schema
}

// defaults leaves out empty strings, which Go cannot tell from an absent field.
func (s schema) defaults(path string) (found []string) {
	if s.Default != nil && s.Default != "" {
		found = append(found, fmt.Sprintf("%s=%v", path, s.Default))
	}
	for name, property := range s.Properties {
		found = append(found, property.defaults(path+"."+name)...)
	}
	if s.Items != nil {
		found = append(found, s.Items.defaults(path)...)
	}
	return found
}
