// Package runjob builds the Jobs that run a Run, and gives each run an account that reaches only its own.
package runjob

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/settings"
)

const (
	secondsPerDay = 24 * 60 * 60
	runnerUser    = 65532
	// readOnlyGracePeriod is short, since such a Job has no state to save.
	readOnlyGracePeriod = 10
)

// Options are what a Job needs besides its Run.
type Options struct {
	Settings settings.Settings
	// LogLevel is the engine's TF_LOG, or empty.
	LogLevel string
	// Packages are found by Launch.
	Packages Packages
}

// Build returns the Job of one phase of a Run. An error is a fault of the spec, which no retry can mend.
func Build(run *api.Run, phase runprotocol.Phase, options Options) (*batchv1.Job, error) {
	spec, kind := &run.Spec.WorkspaceSpec, runprotocol.KindOf(run, phase)
	job, owners := jobSettings(run, phase), slices.Clone(run.OwnerReferences)
	if phase == runprotocol.Apply {
		owners = nil // With no owner, a foreground deletion of the Workspace cannot kill an apply.
	}
	overrides := cmp.Or(spec.Pod.DeepCopy(), &api.PodOverrides{})

	labels := names.RunLabels(run.Spec.Workspace, run.Spec.ID)
	labels[api.LabelJobType] = kind.Type
	timeout := *cmp.Or(job.TimeoutSeconds, new(int64(secondsPerDay)))
	if kind.MaxTime > 0 {
		timeout = min(timeout, int64(kind.MaxTime.Seconds()))
	}
	if kind.ReadOnly {
		owners, overrides.TerminationGracePeriodSeconds = kube.OwnedBy(run), new(int64(readOnlyGracePeriod))
	}
	var annotations map[string]string
	if kind.Probe {
		owners, labels[api.LabelProbe] = ownedByBasis(run), "true"
		annotations = map[string]string{AnnotationWorkspace: run.Spec.Workspace}
	}
	kube.SetOrDelete(labels, kind.OwnerLabel, run.Labels[kind.OwnerLabel])
	meta := metav1.ObjectMeta{
		Labels:      merge(overrides.Labels, labels),
		Annotations: merge(keepRunning(phase), spec.Annotations, job.Annotations),
	}
	pod, err := podSpec(run, phase, overrides, options)
	if err = errors.Join(err, validateMetadata(meta)); err != nil {
		return nil, err
	}
	withholdIdentity(meta.Annotations, &pod)
	return &batchv1.Job{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: run.Namespace, Name: kind.JobName(run.Name), Labels: labels, Annotations: annotations,
			OwnerReferences: owners,
		},
		Spec: batchv1.JobSpec{
			BackoffLimit:            new(int32(0)),
			ActiveDeadlineSeconds:   &timeout,
			TTLSecondsAfterFinished: new(int32(secondsPerDay)),
			PodReplacementPolicy:    new(batchv1.Failed),
			// The Job's condition then quotes an exit code, which only a kubelet that saw the runner end can give.
			PodFailurePolicy: &batchv1.PodFailurePolicy{Rules: []batchv1.PodFailurePolicyRule{{
				Action: batchv1.PodFailurePolicyActionFailJob,
				OnExitCodes: &batchv1.PodFailurePolicyOnExitCodesRequirement{
					Operator: batchv1.PodFailurePolicyOnExitCodesOpNotIn, Values: []int32{0},
				},
			}}},
			Template: corev1.PodTemplateSpec{ObjectMeta: meta, Spec: pod},
		},
	}, nil
}

// keepRunning asks autoscalers to leave the pod's node alone. A plan does not ask the cluster autoscaler, since GKE
// Autopilot answers with a node for each pod, and a plan that is evicted is only made again.
func keepRunning(phase runprotocol.Phase) map[string]string {
	annotations := map[string]string{"karpenter.sh/do-not-disrupt": "true"}
	if phase == runprotocol.Apply {
		annotations["cluster-autoscaler.kubernetes.io/safe-to-evict"] = "false"
	}
	return annotations
}

// podSecurity leaves the user to the image, because OpenShift rejects a pod that names one. Only an image of the
// user's own may name root, and only the Workspace's own volumes may need a group.
func podSecurity(needsUser bool, install settings.Settings) *corev1.PodSecurityContext {
	security := &corev1.PodSecurityContext{
		RunAsNonRoot: new(true), SeccompProfile: &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
	}
	if user := new(int64(runnerUser)); needsUser && !install.ClusterAssignsUsers {
		security.RunAsUser, security.RunAsGroup, security.FSGroup = user, user, user
	}
	return security
}

func podSpec(
	run *api.Run, phase runprotocol.Phase, overrides *api.PodOverrides, options Options,
) (corev1.PodSpec, error) {
	jobType := runprotocol.KindOf(run, phase).Type
	mounts, err := podMounts(run, phase, overrides)
	if err != nil {
		return corev1.PodSpec{}, err
	}
	mounts.addPackages(options)
	env, err := podEnv(run, phase, overrides, options, mounts.paths)
	if err != nil {
		return corev1.PodSpec{}, err
	}
	pod := corev1.PodSpec{
		RestartPolicy:                corev1.RestartPolicyNever,
		ServiceAccountName:           serviceAccount(run, phase),
		AutomountServiceAccountToken: new(true),
		EnableServiceLinks:           new(false),
		TerminationGracePeriodSeconds: cmp.Or(overrides.TerminationGracePeriodSeconds,
			new(int64(options.Settings.RunnerGracePeriod.Seconds()))),
		ImagePullSecrets:  overrides.ImagePullSecrets,
		NodeSelector:      overrides.NodeSelector,
		Tolerations:       overrides.Tolerations,
		Affinity:          overrides.Affinity,
		PriorityClassName: overrides.PriorityClassName,
		Volumes:           mounts.volumes,
		Containers: []corev1.Container{confined(corev1.Container{
			Name: jobType, Image: cmp.Or(overrides.Image, options.Settings.RunnerImage), Args: []string{jobType},
			Env: env, EnvFrom: overrides.EnvFrom, VolumeMounts: mounts.mounts,
			Resources: resources(overrides, footprintOf(run), options.Packages),
		})},
	}
	if err := addSteps(&pod, run, phase, options); err != nil {
		return corev1.PodSpec{}, err
	}
	needsUser := hasOtherImage(&pod, options) || overrides.Image != "" || len(overrides.Volumes) > 0
	pod.SecurityContext = podSecurity(needsUser, options.Settings)
	addHandover(&pod, mounts.private, run, options)
	addCopiers(&pod, options.Packages)
	return pod, nil
}

// confined makes a container run the runner, at the restricted level.
func confined(container corev1.Container) corev1.Container {
	container.Command, container.ImagePullPolicy = []string{runprotocol.Command}, corev1.PullIfNotPresent
	container.TerminationMessagePath = corev1.TerminationMessagePathDefault
	container.TerminationMessagePolicy = corev1.TerminationMessageFallbackToLogsOnError
	container.SecurityContext = &corev1.SecurityContext{
		AllowPrivilegeEscalation: new(false),
		ReadOnlyRootFilesystem:   new(true),
		Capabilities:             &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
	}
	return container
}

func jobSettings(run *api.Run, phase runprotocol.Phase) *api.JobSettings {
	if phase == runprotocol.Apply {
		return cmp.Or(run.Spec.WorkspaceSpec.Apply, &api.JobSettings{})
	}
	return cmp.Or(run.Spec.WorkspaceSpec.Plan, &api.JobSettings{})
}

func serviceAccount(run *api.Run, phase runprotocol.Phase) string {
	return cmp.Or(jobSettings(run, phase).ServiceAccountName, run.Spec.WorkspaceSpec.ServiceAccountName,
		api.DefaultServiceAccount)
}

func validateMetadata(meta metav1.ObjectMeta) error {
	problems := metavalidation.ValidateLabels(meta.Labels, field.NewPath("spec", "pod", "labels"))
	problems = append(problems,
		apivalidation.ValidateAnnotations(meta.Annotations, field.NewPath("spec", "annotations"))...)
	return problems.ToAggregate()
}

// merge lets later layers win.
func merge(layers ...map[string]string) map[string]string {
	merged := map[string]string{}
	for _, layer := range layers {
		maps.Copy(merged, layer)
	}
	return merged
}
