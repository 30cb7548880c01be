package runjob

import (
	"cmp"
	"maps"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// What a pod asks for before any run has reported, and the most that a report can make it ask for.
const (
	firstMemoryMiB, maxMemoryMiB = 256, 8 << 10
	firstDiskMiB, maxDiskMiB     = 2 << 10, 16 << 10
)

// footprintOf is what the Run's next pod is fitted to. An apply has its own plan to go by too.
func footprintOf(run *api.Run) api.Footprint {
	footprint := run.Spec.Footprint.After(run.Status.Footprint)
	if run.Spec.IsForPullRequest() {
		footprint.DiskMiB = 0 // It may bring a provider that must be downloaded, and it gets no second attempt.
	}
	return footprint
}

// resources always asks for disk, since a pod that uses more than it asked for is the first to be evicted.
func resources(overrides *api.PodOverrides, earlier api.Footprint, packages Packages) corev1.ResourceRequirements {
	wanted := *cmp.Or(overrides.Resources, &corev1.ResourceRequirements{Requests: corev1.ResourceList{
		corev1.ResourceCPU:    resource.MustParse("100m"),
		corev1.ResourceMemory: mebibytes(min(cmp.Or(int64(earlier.MemoryMiB), firstMemoryMiB), maxMemoryMiB)),
	}})
	if _, limited := wanted.Limits[corev1.ResourceEphemeralStorage]; limited {
		return wanted
	}
	disk := cmp.Or(int64(earlier.DiskMiB), firstDiskMiB)
	for _, used := range earlier.Tools {
		if !packages.isMounted(used.Tool) {
			disk += int64(used.SizeMiB)
		}
	}
	requests := corev1.ResourceList{
		corev1.ResourceEphemeralStorage: mebibytes(min(disk, maxDiskMiB)),
	}
	maps.Copy(requests, wanted.Requests)
	wanted.Requests = requests
	return wanted
}

func mebibytes(count int64) resource.Quantity {
	return *resource.NewQuantity(count<<20, resource.BinarySI)
}
