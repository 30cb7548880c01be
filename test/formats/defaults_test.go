package formats_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/magos-serverless/magos/test/support/testtools"
)

// The API server adds a default to each stored object as it reads it. So a new default, or a changed one, is an
// edit of every Workspace: it would start a run of each and void every waiting plan.
func TestTheCRDsHaveNoOtherDefaults(t *testing.T) {
	var found []string
	for kind, schema := range testtools.Schemas(t) {
		found = append(found, defaults(schema, kind)...)
	}
	assert.ElementsMatch(t, []string{
		"ClaimSource.spec.autoApply=true",
		"ClaimSource.spec.path=.",
		"ClaimSource.spec.terraform.engine=terraform",
		"Workspace.spec.autoApply=true",
		"Workspace.spec.deletionPolicy=Retain",
		"Workspace.spec.discardStalePlan=false",
		"Workspace.spec.pod.env.valueFrom.fileKeyRef.optional=false",
		"Workspace.spec.steps.env.valueFrom.fileKeyRef.optional=false",
		"Project.spec.steps.env.valueFrom.fileKeyRef.optional=false",
		"Workspace.spec.pod.volumes.azureDisk.fsType=ext4",
		"Workspace.spec.pod.volumes.azureDisk.readOnly=false",
		"Workspace.spec.pod.volumes.iscsi.iscsiInterface=default",
		"Workspace.spec.pod.volumes.rbd.keyring=/etc/ceph/keyring",
		"Workspace.spec.pod.volumes.rbd.pool=rbd",
		"Workspace.spec.pod.volumes.rbd.user=admin",
		"Workspace.spec.pod.volumes.scaleIO.fsType=xfs",
		"Workspace.spec.pod.volumes.scaleIO.storageMode=ThinProvisioned",
		"Project.spec.defaults.pod.env.valueFrom.fileKeyRef.optional=false",
		"Project.spec.defaults.pod.volumes.azureDisk.fsType=ext4",
		"Project.spec.defaults.pod.volumes.azureDisk.readOnly=false",
		"Project.spec.defaults.pod.volumes.iscsi.iscsiInterface=default",
		"Project.spec.defaults.pod.volumes.rbd.keyring=/etc/ceph/keyring",
		"Project.spec.defaults.pod.volumes.rbd.pool=rbd",
		"Project.spec.defaults.pod.volumes.rbd.user=admin",
		"Project.spec.defaults.pod.volumes.scaleIO.fsType=xfs",
		"Project.spec.defaults.pod.volumes.scaleIO.storageMode=ThinProvisioned",
		"Workspace.spec.policy=full-control",
		"Workspace.spec.serviceAccountName=magos-job",
		"Workspace.spec.source.path=.",
		"Workspace.spec.sync.enabled=true",
		"Workspace.spec.terraform.engine=terraform",
	}, found)
}

// defaults leaves out empty strings, which Go cannot tell from an absent field.
func defaults(s testtools.Schema, path string) (found []string) {
	if s.Default != nil && s.Default != "" {
		found = append(found, fmt.Sprintf("%s=%v", path, s.Default))
	}
	for name, property := range s.Properties {
		found = append(found, defaults(property, path+"."+name)...)
	}
	if s.Items != nil {
		found = append(found, defaults(*s.Items, path)...)
	}
	return found
}
