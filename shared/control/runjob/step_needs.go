package runjob

import (
	"cmp"
	"fmt"
	"path"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
)

// One missing Secret or ConfigMap keeps all of a pod's containers from starting. So those of a step that the run can do
// without are optional to Kubernetes, and the step's agent looks for them before it runs the command.

// relax makes a source optional if the step is, and reports whether it was required until now.
func (c *stepContainer) relax(optional **bool) bool {
	if !runprotocol.IsOptional(c.Step) || (*optional != nil && **optional) {
		return false
	}
	*optional = new(true)
	return true
}

func missingKey(kind, name, key string) string {
	return fmt.Sprintf("the key %s of %s %s is missing", key, kind, name)
}

func (c *stepContainer) startWithoutEnv() {
	for _, variable := range c.Env {
		need, from := runprotocol.Need{Variable: variable.Name}, cmp.Or(variable.ValueFrom, &corev1.EnvVarSource{})
		if ref := from.SecretKeyRef; ref != nil && c.relax(&ref.Optional) {
			need.Fault = missingKey(api.KindSecret, ref.Name, ref.Key)
		} else if ref := from.ConfigMapKeyRef; ref != nil && c.relax(&ref.Optional) {
			need.Fault = missingKey(api.KindConfigMap, ref.Name, ref.Key)
		}
		if need.Fault != "" {
			c.needs = append(c.needs, need)
		}
	}
	for _, from := range c.EnvFrom {
		var files corev1.Volume
		if ref := from.SecretRef; ref != nil && c.relax(&ref.Optional) {
			files.Secret = &corev1.SecretVolumeSource{SecretName: ref.Name}
		} else if ref := from.ConfigMapRef; ref != nil && c.relax(&ref.Optional) {
			files.ConfigMap = &corev1.ConfigMapVolumeSource{LocalObjectReference: ref.LocalObjectReference}
		}
		c.startWithoutVolume(files)
	}
}

// startWithoutVolume gives the volume to mount in place of this one. The agent gets a whole mount of it, since a
// subPath is made if it is missing.
func (c *stepContainer) startWithoutVolume(given corev1.Volume) corev1.Volume {
	volume := *given.DeepCopy()
	var kind, name string
	var items []corev1.KeyToPath
	if source := volume.Secret; source != nil && c.relax(&source.Optional) {
		kind, name, items = api.KindSecret, source.SecretName, source.Items
	} else if source := volume.ConfigMap; source != nil && c.relax(&source.Optional) {
		kind, name, items = api.KindConfigMap, source.Name, source.Items
	} else {
		return given
	}
	number := strconv.Itoa(len(c.needs))
	need := runprotocol.Need{Variable: runprotocol.EnvStepNeeds + "_" + number, IsMount: true}
	volume.Name = c.name + "-need-" + number
	c.paths[need.Variable] = c.mount(volume.Name, volume.VolumeSource, path.Join(mountRoot, "need-"+number), true)
	for _, item := range items {
		need.Fault, need.File = missingKey(kind, name, item.Key), path.Clean(item.Path)
		c.needs = append(c.needs, need)
	}
	if len(items) == 0 {
		need.Fault = kind + " " + name + " is missing or empty"
		c.needs = append(c.needs, need)
	}
	return volume
}
