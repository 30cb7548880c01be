package runjob_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/runjob"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/model/toolpackage"
)

func TestPackagesAreMountedReadOnlyAndCountAsDiskOnlyWhenCopied(t *testing.T) {
	aws := api.Tool{Name: "aws"}
	for asVolumes, want := range map[bool]struct {
		disk  string
		inits []string
	}{true: {"256Mi", nil}, false: {"1256Mi", []string{"runner", "tools@sha256:1"}}} {
		run, given := newRun(), options
		run.Spec.Footprint = api.Footprint{MemoryMiB: 896, DiskMiB: 256,
			Tools: []api.UsedTool{{Tool: aws, SizeMiB: 1000}}}
		given.Packages = runjob.Packages{AsVolumes: asVolumes,
			Entries: []toolpackage.Entry{{Tool: aws, Image: "tools@sha256:1"}}}
		job, err := runjob.Build(run, runprotocol.Plan, given)
		require.NoError(t, err)
		assert.True(t, runjob.HasPackages(job))

		pod := job.Spec.Template.Spec
		var inits []string
		for _, container := range pod.InitContainers {
			inits = append(inits, container.Image)
			assert.Equal(t, pod.Containers[0].SecurityContext, container.SecurityContext)
		}
		assert.Equal(t, want.inits, inits)
		var mounted corev1.VolumeMount
		for _, mount := range pod.Containers[0].VolumeMounts {
			if strings.HasPrefix(mount.Name, "magos-package") {
				mounted = mount
			}
		}
		assert.True(t, mounted.ReadOnly)
		assert.Contains(t, pod.Containers[0].Env,
			corev1.EnvVar{Name: runprotocol.EnvPackages, Value: mounted.MountPath})
		assert.Equal(t, want.disk, pod.Containers[0].Resources.Requests.StorageEphemeral().String())
		assert.Equal(t, "896Mi", pod.Containers[0].Resources.Requests.Memory().String())
	}
}
