package execution

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/runjob"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
)

func TestOnlyAPodThatItsPackagesMayHoldUpIsReplaced(t *testing.T) {
	cannotPull := func(f *Facts) {
		f.Pods[0].Status.InitContainerStatuses = []corev1.ContainerStatus{
			{State: corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "ErrImagePull"}}},
		}
	}
	pullsFor := func(wait time.Duration) edit {
		return func(f *Facts) { f.Pods[0].Status.StartTime = new(metav1.NewTime(noon.Add(-wait))) }
	}
	copyFails := func(f *Facts) { f.Pods[0].Status.InitContainerStatuses = []corev1.ContainerStatus{endedRunner} }
	for name, test := range map[string]struct {
		edits []edit
		want  string
	}{
		"the registry is down":      {[]edit{cannotPull}, "pod"},
		"the pull never ends":       {[]edit{pullsFor(6 * time.Minute)}, "pod"},
		"the copy was killed":       {[]edit{copyFails}, "pod"},
		"admission refuses the pod": {[]edit{func(f *Facts) { f.Pods, f.PodEvent = nil, "forbidden" }}, "none"},
		"a first pull takes time":   {[]edit{pullsFor(time.Minute), unmounted}, ""},
		"its runner has reserved":   {[]edit{cannotPull, reporting("")}, ""},
		"it has no package": {[]edit{cannotPull, func(f *Facts) { f.Job.Spec.Template.Spec.Volumes = nil }},
			""},
	} {
		f := launched(runprotocol.KindFor(api.OwnerWorkspace, api.RunReconcile, runprotocol.Apply))
		f.Pods[0].Status.Phase = corev1.PodPending
		f.Job.Spec.Template.Spec.Volumes = []corev1.Volume{{Name: runjob.PackageVolumes}}
		for _, edit := range test.edits {
			edit(&f)
		}
		assert.Equal(t, test.want, f.podWithoutItsPackages(noon), name)
	}
}
