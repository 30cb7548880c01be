package runjob

import (
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
)

const handoverVolume, programVolume = "handover", "program"

// handOver is add for what the runner needs and no module may read. Only the init container mounts it, and the runner
// finds a copy that it can erase.
func (s *mountSet) handOver(variable, name string, source *corev1.SecretVolumeSource) {
	if len(s.private) == 0 {
		s.add(runprotocol.EnvHandoverDir, handoverVolume,
			corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{Medium: corev1.StorageMediumMemory}})
	}
	s.paths[variable] = path.Join(mountRoot, handoverVolume, name)
	s.volumes = append(s.volumes,
		corev1.Volume{Name: volumePrefix + name, VolumeSource: corev1.VolumeSource{Secret: source}})
	s.private = append(s.private,
		corev1.VolumeMount{Name: volumePrefix + name, MountPath: path.Join(mountRoot, name), ReadOnly: true})
}

func mountOf(name string) corev1.VolumeMount {
	return corev1.VolumeMount{Name: volumePrefix + name, MountPath: path.Join(mountRoot, name)}
}

// isBoundByProject reports a run whose Workspace must not choose the runner's program, by an image, a PATH or a mount.
// A policy that has come since the plan may be a required one.
func isBoundByProject(run *api.Run) bool {
	isNew := func(policy api.Policy) bool {
		return !slices.ContainsFunc(run.Spec.Policies, func(known api.Policy) bool { return known.Name == policy.Name })
	}
	return len(run.Spec.RequiredPolicies) > 0 || slices.ContainsFunc(run.Spec.Steps, api.RunStep.IsProjectsCheck) ||
		(run.Spec.Apply != nil && slices.ContainsFunc(run.Spec.Apply.Policies, isNew))
}

func hasOtherImage(pod *corev1.PodSpec, options Options) bool {
	return slices.ContainsFunc(pod.Containers,
		func(container corev1.Container) bool { return container.Image != options.Settings.RunnerImage })
}

// addHandover gives a pod the init container that copies the private mounts, and shares the install's runner where
// another image must run it. An image of the Workspace's own may have a runner that would not erase the copies.
func addHandover(pod *corev1.PodSpec, private []corev1.VolumeMount, run *api.Run, options Options) {
	isBound := isBoundByProject(run)
	// An image of the Workspace's own may have a runner from before there were steps.
	stepsNeedProgram := len(run.Spec.Steps) > 0 && hasOtherImage(pod, options)
	needsProgram := isBound || stepsNeedProgram || options.Packages.areCopied()
	if len(private) == 0 && !needsProgram {
		return
	}
	runner := &pod.Containers[0]
	copier := confined(corev1.Container{
		Name: volumePrefix + handoverVolume, Image: options.Settings.RunnerImage,
		Args: []string{runprotocol.HandoverArgument}, VolumeMounts: private,
		// A quota may ask these of every container. The pod needs no more for them, as the two run in turn.
		Resources: runner.Resources,
	})
	for _, mount := range private {
		copier.Args = append(copier.Args, mount.MountPath)
	}
	share := func(variable, name string) corev1.VolumeMount {
		mount := mountOf(name)
		copier.VolumeMounts = append(copier.VolumeMounts, mount)
		copier.Env = append(copier.Env, corev1.EnvVar{Name: variable, Value: mount.MountPath})
		return mount
	}
	if len(private) > 0 {
		share(runprotocol.EnvHandoverDir, handoverVolume)
	}
	if needsProgram || runner.Image != copier.Image {
		program := share(runprotocol.EnvProgramDir, programVolume)
		pod.Volumes = append(pod.Volumes, corev1.Volume{
			Name: program.Name, VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}},
		})
		program.ReadOnly = true
		for i := range pod.Containers {
			if container := &pod.Containers[i]; container.Image != copier.Image || (isBound && i == 0) {
				container.VolumeMounts = append(container.VolumeMounts, program)
				container.Command = []string{path.Join(program.MountPath, runprotocol.Command)}
			}
		}
	}
	pod.InitContainers = []corev1.Container{copier}
}
