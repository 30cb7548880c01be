package inputs

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/resource"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// layers merges settings key by key, the strongest layer first, and remembers where each came from.
type layers struct {
	layer api.Layer
	named map[string]*api.Setting

	account     string
	plan, apply api.JobSettings
	pod         api.PodOverrides
	resources   corev1.ResourceRequirements
	affinity    corev1.Affinity
	sync        api.Sync
}

func entry(list, key string) string { return list + "[" + key + "]" }

// takes reports that the present layer's setting counts: no stronger one has it, or a wider one that covers it.
func (l *layers) takes(name string, wider ...string) bool {
	if l.named[name] == nil {
		l.named[name] = &api.Setting{Name: name, From: l.layer}
		for _, other := range wider {
			l.named[name].From = cmp.Or(l.named[other], l.named[name]).From
		}
	}
	setting := l.named[name]
	if setting.From != l.layer && !slices.Contains(setting.Shadows, l.layer) {
		setting.Shadows = append(setting.Shadows, l.layer)
	}
	return setting.From == l.layer
}

func takeValue[T comparable](l *layers, name string, into *T, given T, wider ...string) {
	if given != *new(T) && l.takes(name, wider...) {
		*into = given
	}
}

func takeKeys(l *layers, name string, into *map[string]string, given map[string]string, wider string) {
	for key, value := range given {
		if l.takes(entry(name, key), entry(wider, key)) {
			*into = overlaid(*into, map[string]string{key: value})
		}
	}
}

// takeItems puts the weaker layer's first, since in envFrom the later wins.
func takeItems[T any](l *layers, name string, into *[]T, given []T, key func(T) string) {
	taken := slices.DeleteFunc(given, func(item T) bool { return !l.takes(entry(name, key(item))) })
	*into = slices.Concat(taken, *into)
}

func (l *layers) add(layer api.Layer, given *api.Defaults) {
	l.layer, given = layer, cmp.Or(given.DeepCopy(), &api.Defaults{})
	takeValue(l, "serviceAccountName", &l.account, given.ServiceAccountName)
	l.addJob("plan", &l.plan, cmp.Or(given.Plan, &api.JobSettings{}))
	l.addJob("apply", &l.apply, cmp.Or(given.Apply, &api.JobSettings{}))
	l.addPod(cmp.Or(given.Pod, &api.PodOverrides{}))
	l.addSync(cmp.Or(given.Sync, &api.DefaultSync{}))
}

// addJob leaves both Jobs to the account that a stronger layer names, so that none plans in one cloud account and
// applies in another.
func (l *layers) addJob(name string, into, given *api.JobSettings) {
	takeValue(l, name+".serviceAccountName", &into.ServiceAccountName, given.ServiceAccountName, "serviceAccountName")
	takeValue(l, name+".timeoutSeconds", &into.TimeoutSeconds, given.TimeoutSeconds)
	takeKeys(l, name+".annotations", &into.Annotations, given.Annotations, "annotations")
}

func (l *layers) addPod(given *api.PodOverrides) {
	pod := &l.pod
	takeValue(l, "pod.image", &pod.Image, given.Image)
	takeValue(l, "pod.priorityClassName", &pod.PriorityClassName, given.PriorityClassName)
	takeValue(l, "pod.terminationGracePeriodSeconds", &pod.TerminationGracePeriodSeconds,
		given.TerminationGracePeriodSeconds)
	takeKeys(l, "pod.labels", &pod.Labels, given.Labels, "")
	takeKeys(l, "pod.nodeSelector", &pod.NodeSelector, given.NodeSelector, "")
	takeItems(l, "pod.imagePullSecrets", &pod.ImagePullSecrets, given.ImagePullSecrets,
		func(secret corev1.LocalObjectReference) string { return secret.Name })
	takeItems(l, "pod.env", &pod.Env, given.Env, func(variable corev1.EnvVar) string { return variable.Name })
	takeItems(l, "pod.envFrom", &pod.EnvFrom, given.EnvFrom, keyOfSource)
	takeItems(l, "pod.volumes", &pod.Volumes, given.Volumes, func(volume corev1.Volume) string { return volume.Name })
	takeItems(l, "pod.volumeMounts", &pod.VolumeMounts, given.VolumeMounts,
		func(mount corev1.VolumeMount) string { return path.Clean(mount.MountPath) })
	takeItems(l, "pod.tolerations", &pod.Tolerations, given.Tolerations,
		func(t corev1.Toleration) string { return cmp.Or(t.Key, "*") + ":" + cmp.Or(string(t.Effect), "*") })

	affinity := cmp.Or(given.Affinity, &corev1.Affinity{})
	takeValue(l, "pod.affinity.nodeAffinity", &l.affinity.NodeAffinity, affinity.NodeAffinity)
	takeValue(l, "pod.affinity.podAffinity", &l.affinity.PodAffinity, affinity.PodAffinity)
	takeValue(l, "pod.affinity.podAntiAffinity", &l.affinity.PodAntiAffinity, affinity.PodAntiAffinity)
	if given.Resources != nil {
		l.addResources(given.Resources)
	}
}

func keyOfSource(source corev1.EnvFromSource) string {
	name := api.KindConfigMap + " " + cmp.Or(source.ConfigMapRef, &corev1.ConfigMapEnvSource{}).Name
	if source.SecretRef != nil {
		name = api.KindSecret + " " + source.SecretRef.Name
	}
	return strings.TrimSpace(name + " " + source.Prefix)
}

// addResources keeps a resource's request and limit together, or one layer's request could pass another's limit.
func (l *layers) addResources(given *corev1.ResourceRequirements) {
	l.pod.Resources = &l.resources
	take := func(into *corev1.ResourceList, amounts corev1.ResourceList) {
		maps.DeleteFunc(amounts, func(name corev1.ResourceName, _ resource.Quantity) bool {
			return !l.takes(entry("pod.resources", string(name)))
		})
		if len(amounts) > 0 {
			maps.Copy(amounts, *into)
			*into = amounts
		}
	}
	take(&l.resources.Requests, given.Requests)
	take(&l.resources.Limits, given.Limits)
	takeItems(l, "pod.resources.claims", &l.resources.Claims, given.Claims,
		func(claim corev1.ResourceClaim) string { return claim.Name })
}

// addSync takes a period or a schedule whole. Whoever names one wants checks, whatever a weaker layer has enabled.
func (l *layers) addSync(given *api.DefaultSync) {
	if given.Period+given.Schedule != "" && l.takes("sync.timing") {
		l.sync.Period, l.sync.Schedule, l.sync.Timezone = given.Period, given.Schedule, given.Timezone
	}
	takeValue(l, "sync.enabled", &l.sync.Enabled, given.Enabled, "sync.timing")
	takeValue(l, "sync.policy", &l.sync.Policy, given.Policy)
}

// fill leaves alone each part of a spec to which the defaults add nothing.
func (l *layers) fill(spec *api.WorkspaceSpec) {
	inherits := func(part string) bool {
		return slices.ContainsFunc(slices.Collect(maps.Values(l.named)), func(setting *api.Setting) bool {
			return setting.From != api.LayerWorkspace && strings.HasPrefix(setting.Name, part+".")
		})
	}
	if spec.ServiceAccountName = cmp.Or(l.account, spec.ServiceAccountName); l.affinity != (corev1.Affinity{}) {
		l.pod.Affinity = &l.affinity
	}
	// A Job's account may be named, and lose to a stronger layer's account for both.
	isGiven := func(job api.JobSettings) bool { return !equality.Semantic.DeepEqual(job, api.JobSettings{}) }
	if inherits("plan") && isGiven(l.plan) {
		spec.Plan = &l.plan
	}
	if inherits("apply") && isGiven(l.apply) {
		spec.Apply = &l.apply
	}
	if inherits("pod") {
		spec.Pod = &l.pod
	}
	if inherits("sync") {
		spec.Sync = &l.sync
	}
}

// settings are those that a default names, in order.
func (l *layers) settings() (named []api.Setting) {
	for _, name := range slices.Sorted(maps.Keys(l.named)) {
		if setting := l.named[name]; setting.From != api.LayerWorkspace || len(setting.Shadows) > 0 {
			named = append(named, *setting)
		}
	}
	return named[:min(len(named), api.MaxSettings)]
}
