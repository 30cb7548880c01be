package runjob

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
)

const nothingVolume = "nothing"

// skipAnnotations each list, with their separator, the containers to which a cloud's webhook gives no identity.
var skipAnnotations = map[string]string{
	"eks.amazonaws.com/skip-containers": ",", "azure.workload.identity/skip-containers": ";",
}

// addSteps gives each step of this Job a container beside the runner's.
func addSteps(pod *corev1.PodSpec, run *api.Run, phase runprotocol.Phase, options Options) error {
	overrides := cmp.Or(run.Spec.WorkspaceSpec.Pod.DeepCopy(), &api.PodOverrides{})
	for index, step := range run.Spec.Steps {
		required, optional := runprotocol.LinkVariables(index)
		links := map[string]string{required: "", optional: ""} // Both are set, so that pod.envFrom can set neither.
		if runprotocol.HasSteps(run, phase, step.When) {
			c := stepContainer{RunStep: *step.DeepCopy(), name: runprotocol.StepPrefix + strconv.Itoa(index), pod: pod}
			c.paths = map[string]string{}
			if link := c.addLink(); runprotocol.IsOptional(step.Step) {
				links[optional] = link
			} else {
				links[required] = link
			}
			if err := cmp.Or(c.checkEnv(), c.addMounts(overrides)); err != nil {
				return fmt.Errorf("step %s: %w", step.Name, err)
			}
			pod.Containers = append(pod.Containers, c.build(options))
		}
		pod.Containers[0].Env = append(pod.Containers[0].Env, literals(links)...)
	}
	return nil
}

// stepContainer gathers one step's container, and adds its volumes to the pod.
type stepContainer struct {
	api.RunStep
	name   string
	pod    *corev1.PodSpec
	mounts []corev1.VolumeMount
	paths  map[string]string
	needs  []runprotocol.Need
}

func (c *stepContainer) addVolume(name string, source corev1.VolumeSource) {
	if !slices.ContainsFunc(c.pod.Volumes, func(volume corev1.Volume) bool { return volume.Name == name }) {
		c.pod.Volumes = append(c.pod.Volumes, corev1.Volume{Name: name, VolumeSource: source})
	}
}

func (c *stepContainer) mount(volume string, source corev1.VolumeSource, at string, readOnly bool) string {
	c.addVolume(volume, source)
	c.mounts = append(c.mounts, corev1.VolumeMount{Name: volume, MountPath: at, ReadOnly: readOnly})
	return at
}

func emptyDir() corev1.VolumeSource {
	return corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}
}

// addLink is all that a check shares with the runner's container.
func (c *stepContainer) addLink() string {
	at := c.mount(c.name+"-link", emptyDir(), path.Join(mountRoot, c.name+"-link"), false)
	runner := &c.pod.Containers[0]
	runner.VolumeMounts = append(runner.VolumeMounts, c.mounts[0])
	c.paths[runprotocol.EnvStepLink] = at
	return at
}

func (c *stepContainer) checkEnv() error {
	for _, variable := range c.Env {
		if strings.HasPrefix(variable.Name, "MAGOS_") {
			return fmt.Errorf("the environment variable %s is reserved, as are all that begin with MAGOS_: rename it",
				variable.Name)
		}
	}
	return nil
}

func (c *stepContainer) addMounts(overrides *api.PodOverrides) error {
	c.paths[runprotocol.EnvStepDir] = c.mount(c.name, emptyDir(), path.Join(mountRoot, "step"), false)
	for index, mount := range c.VolumeMounts {
		volume, err := c.volumeFor(mount, overrides)
		if err := cmp.Or(checkMountPath(mount.MountPath), err); err != nil {
			return err
		}
		volume = c.startWithoutVolume(volume)
		c.addVolume(volume.Name, volume.VolumeSource)
		if mount.Name = volume.Name; holdsSecret(volume) {
			c.paths[runprotocol.EnvRedactPrefix+"MOUNT_"+strconv.Itoa(index)] = mount.MountPath
		}
		c.mounts = append(c.mounts, mount)
	}
	c.startWithoutEnv()
	// Nothing tells which variables envFrom made, so the same Secrets are shown as files.
	for index, source := range c.EnvFrom {
		if ref, name := source.SecretRef, "env-"+strconv.Itoa(index); ref != nil {
			c.paths[runprotocol.EnvFromMount(index)] = c.mount(c.name+"-"+name,
				corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: ref.Name, Optional: ref.Optional}},
				path.Join(mountRoot, name), true)
		}
	}
	if c.When != api.BeforeInit { // By then a module may have written in the runner's.
		c.addIfFree(corev1.VolumeMount{Name: c.name + "-tmp", MountPath: tempDir})
	}
	if !c.IsCheck() {
		for _, mount := range c.pod.Containers[0].VolumeMounts {
			if isTheModules := !overlaps(mount.MountPath, mountRoot) || mount == mountOf("work"); isTheModules {
				c.addIfFree(mount)
			}
		}
	}
	if !c.Allows(api.AllowIdentity) {
		c.addIfFree(corev1.VolumeMount{
			Name: volumePrefix + nothingVolume, MountPath: runprotocol.AccountMount, ReadOnly: true,
		})
	}
	return nil
}

// addIfFree gives way to a mount of the step's own. A volume that the pod lacks is an empty one.
func (c *stepContainer) addIfFree(mount corev1.VolumeMount) {
	isInItsPlace := func(other corev1.VolumeMount) bool {
		return path.Clean(other.MountPath) == path.Clean(mount.MountPath)
	}
	if !slices.ContainsFunc(c.mounts, isInItsPlace) {
		c.addVolume(mount.Name, emptyDir())
		c.mounts = append(c.mounts, mount)
	}
}

// volumeFor gives a Project's check no volume of the Workspace, whose editor could then choose its rules.
func (c *stepContainer) volumeFor(mount corev1.VolumeMount, overrides *api.PodOverrides) (corev1.Volume, error) {
	for index, own := range c.Volumes {
		if volume := own.Volume(); own.Name == mount.Name {
			volume.Name = c.name + "-volume-" + strconv.Itoa(index)
			return volume, nil
		}
	}
	for _, shared := range overrides.Volumes {
		if shared.Name == mount.Name && !c.IsProjectsCheck() {
			return shared, nil
		}
	}
	return corev1.Volume{}, fmt.Errorf("volumeMounts: there is no volume %s: add it to the step's volumes", mount.Name)
}

func (c *stepContainer) build(options Options) corev1.Container {
	runner := &c.pod.Containers[0]
	image := runner.Image
	if c.IsProjectsCheck() {
		image = options.Settings.RunnerImage
	}
	needs, _ := json.Marshal(c.needs) // They hold only text.
	c.paths[runprotocol.EnvStepNeeds] = string(needs)
	described := api.Step{
		Name: c.Name, When: c.When, Report: c.Report, TimeoutSeconds: c.TimeoutSeconds, Allow: c.Allow,
	}
	var secrets []string
	for _, variable := range c.Env {
		described.Env = append(described.Env, corev1.EnvVar{Name: variable.Name})
		if variable.ValueFrom != nil && variable.ValueFrom.SecretKeyRef != nil {
			secrets = append(secrets, variable.Name)
		}
	}
	description, _ := json.Marshal(described) // It came from JSON.
	c.paths[runprotocol.EnvStep], c.paths[runprotocol.EnvStepSecrets] = string(description), strings.Join(secrets, "=")
	if c.Allows(api.AllowNetwork) { // From the install, since the runner's own are a Workspace's to change.
		maps.Copy(c.paths, options.Settings.Egress.Variables())
	}
	args := []string{runprotocol.StepArgument}
	for _, word := range c.Command {
		args = append(args, strings.ReplaceAll(word, "$", "$$"))
	}
	return confined(corev1.Container{
		Name: c.name, Image: cmp.Or(c.Image, image), Args: args, Env: escaped(append(c.Env, literals(c.paths)...)),
		EnvFrom: c.EnvFrom, VolumeMounts: c.mounts, Resources: c.resources(runner.Resources),
	})
}

// resources ask for little, since the container mostly waits. It has the runner's limits, which a quota may demand.
func (c *stepContainer) resources(runner corev1.ResourceRequirements) corev1.ResourceRequirements {
	if c.Resources != nil {
		return *c.Resources
	}
	wanted := corev1.ResourceRequirements{Limits: runner.Limits, Requests: corev1.ResourceList{
		corev1.ResourceCPU: resource.MustParse("10m"), corev1.ResourceMemory: mebibytes(64),
		corev1.ResourceEphemeralStorage: mebibytes(64),
	}}
	for name, request := range wanted.Requests {
		if limit, isLimited := wanted.Limits[name]; isLimited && limit.Cmp(request) < 0 {
			wanted.Requests[name] = limit
		}
	}
	return wanted
}

// withholdIdentity asks the clouds' webhooks to leave out the containers that have no token of Kubernetes either.
func withholdIdentity(annotations map[string]string, pod *corev1.PodSpec) {
	hidesAccount := func(mount corev1.VolumeMount) bool { return mount.Name == volumePrefix+nothingVolume }
	for _, container := range pod.Containers[1:] {
		if !slices.ContainsFunc(container.VolumeMounts, hidesAccount) {
			continue
		}
		for key, separator := range skipAnnotations {
			annotations[key] = strings.TrimPrefix(annotations[key]+separator+container.Name, separator)
		}
	}
}
