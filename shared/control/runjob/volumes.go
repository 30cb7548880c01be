package runjob

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
)

const (
	volumePrefix = "magos-"
	mountRoot    = "/var/run/magos"
	tokenVolume  = "token"
	tempDir      = "/tmp"
)

// mountSet collects a pod's volumes, and the variables that tell the runner where they are.
type mountSet struct {
	volumes []corev1.Volume
	mounts  []corev1.VolumeMount
	paths   map[string]string
	// private are the init container's alone.
	private []corev1.VolumeMount
}

func podMounts(run *api.Run, phase runprotocol.Phase, overrides *api.PodOverrides) (*mountSet, error) {
	set := &mountSet{paths: map[string]string{}}
	// An apply starts without what it may not need, and says what is missing if it does.
	optional := phase == runprotocol.Apply

	set.add(runprotocol.EnvWorkDir, "work", corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}})
	if name := run.Spec.RepositorySecret; name != "" {
		set.handOver(runprotocol.EnvRepositoryDir, "repository",
			&corev1.SecretVolumeSource{SecretName: name, Optional: &optional})
	}
	for index, access := range run.Spec.GitAccess {
		name := access.Secret
		if access.Forge {
			name = gitTokenName(run, phase, index)
		}
		set.handOver(runprotocol.GitAccessMount(index), "git-"+strconv.Itoa(index),
			&corev1.SecretVolumeSource{SecretName: name, Optional: &optional})
	}
	// With the key named, the kubelet waits until Kubernetes has filled it in.
	set.add(runprotocol.EnvTokenDir, tokenVolume, corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{
		SecretName: accountOf(run),
		Items:      []corev1.KeyToPath{{Key: corev1.ServiceAccountTokenKey, Path: corev1.ServiceAccountTokenKey}},
	}})
	set.add(runprotocol.EnvBucketLinksDir, "bucket", corev1.VolumeSource{
		Secret: &corev1.SecretVolumeSource{SecretName: linksName(run, phase), Optional: new(true)},
	})
	known := &corev1.SecretVolumeSource{SecretName: runprotocol.KnownSecrets(run), Optional: new(true)}
	if run.Spec.IsForPullRequest() { // They include values that the state no longer holds, or does not hold yet.
		set.handOver(runprotocol.EnvKnownSecretsDir, "known-secrets", known)
	} else {
		set.add(runprotocol.EnvKnownSecretsDir, "known-secrets", corev1.VolumeSource{Secret: known})
	}
	if run.Spec.Preview != nil {
		known.Items = []corev1.KeyToPath{{Key: runprotocol.StateSecretsKey, Path: runprotocol.KnownSecretsKey}}
	}
	if files := run.Spec.GivenFiles(); files != nil {
		set.project(runprotocol.EnvSourceDir, "source", artifact.Projection(files))
	}
	if phase == runprotocol.Plan && run.Spec.Reviewable {
		set.handOver(runprotocol.EnvReviewKeyDir, "review-key",
			&corev1.SecretVolumeSource{SecretName: names.ReviewKey, Optional: new(true)})
	}
	set.project(runprotocol.EnvReferencesDir, "references", referenceProjection(run.Spec.References, optional))
	set.project(runprotocol.EnvVariablesDir, "variables", variableProjection(&run.Spec.RunConfig, optional))
	if phase == runprotocol.Apply && run.Status.SavedPlan != nil {
		set.project(runprotocol.EnvSavedPlanDir, "saved-plan", artifact.Projection(run.Status.SavedPlan))
	}
	if phase == runprotocol.Plan && run.Spec.Restore != nil {
		set.project(runprotocol.EnvRestoreDir, "restore", artifact.Projection(run.Spec.Restore))
	}
	if operation := run.Spec.Operation; phase == runprotocol.Plan && operation != nil && operation.Spec.State != nil {
		set.project(runprotocol.EnvGivenStateDir, "given-state", artifact.Projection(operation.Spec.State))
	}
	// The runner cannot tell which variables envFrom made, so it is shown the same Secrets as files.
	for index, source := range overrides.EnvFrom {
		if ref := source.SecretRef; ref != nil {
			set.add(runprotocol.EnvFromMount(index), "env-"+strconv.Itoa(index),
				corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: ref.Name, Optional: ref.Optional}})
		}
	}
	if !slices.ContainsFunc(overrides.VolumeMounts, func(mount corev1.VolumeMount) bool {
		return path.Clean(mount.MountPath) == tempDir
	}) {
		set.volumes = append(set.volumes, corev1.Volume{
			Name: volumePrefix + "tmp", VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}},
		})
		set.mounts = append(set.mounts, corev1.VolumeMount{Name: volumePrefix + "tmp", MountPath: tempDir})
	}
	return set, set.addOverrides(overrides)
}

func (s *mountSet) add(variable, name string, source corev1.VolumeSource) {
	s.paths[variable] = path.Join(mountRoot, name)
	s.volumes = append(s.volumes, corev1.Volume{Name: volumePrefix + name, VolumeSource: source})
	s.mounts = append(s.mounts,
		corev1.VolumeMount{Name: volumePrefix + name, MountPath: s.paths[variable], ReadOnly: source.EmptyDir == nil})
}

func (s *mountSet) project(variable, name string, sources []corev1.VolumeProjection) {
	if len(sources) > 0 {
		s.add(variable, name, corev1.VolumeSource{Projected: &corev1.ProjectedVolumeSource{Sources: sources}})
	}
}

func (s *mountSet) addOverrides(overrides *api.PodOverrides) error {
	for _, volume := range overrides.Volumes {
		if strings.HasPrefix(volume.Name, volumePrefix) {
			return fmt.Errorf("pod.volumes: the name %s is reserved, as are all that begin with %s: rename it",
				volume.Name, volumePrefix)
		}
	}
	for index, mount := range overrides.VolumeMounts {
		if err := checkMountPath(mount.MountPath); err != nil {
			return fmt.Errorf("pod.%w", err)
		}
		at := slices.IndexFunc(overrides.Volumes, func(volume corev1.Volume) bool { return volume.Name == mount.Name })
		if at < 0 {
			return fmt.Errorf("pod.volumeMounts: there is no volume %s in pod.volumes", mount.Name)
		}
		if holdsSecret(overrides.Volumes[at]) {
			s.paths[runprotocol.EnvRedactPrefix+"MOUNT_"+strconv.Itoa(index)] = mount.MountPath
		}
	}
	s.volumes = append(s.volumes, overrides.Volumes...)
	s.mounts = append(s.mounts, overrides.VolumeMounts...)
	return nil
}

func holdsSecret(volume corev1.Volume) bool {
	isSecret := func(source corev1.VolumeProjection) bool { return source.Secret != nil }
	return volume.Secret != nil || volume.Projected != nil && slices.ContainsFunc(volume.Projected.Sources, isSecret)
}

// checkMountPath also knows mountRoot by its other name, since in most images /var/run is a link to /run.
func checkMountPath(at string) error {
	if overlaps(at, mountRoot) || strings.HasPrefix(path.Join("/var", path.Join("/", at))+"/", mountRoot+"/") {
		return fmt.Errorf("volumeMounts: %s overlaps %s, which the runner uses: mount it elsewhere", at, mountRoot)
	}
	return nil
}

func overlaps(a, b string) bool {
	a, b = strings.TrimSuffix(path.Join("/", a), "/")+"/", b+"/"
	return strings.HasPrefix(a, b) || strings.HasPrefix(b, a)
}

// referenceProjection puts each reference's value in a file named by its index.
func referenceProjection(references []api.ResolvedReference, optional bool) (sources []corev1.VolumeProjection) {
	bySecret := map[string]*corev1.SecretProjection{}
	for index, reference := range references {
		if reference.Null {
			continue
		}
		secret := bySecret[reference.Secret.Name]
		if secret == nil {
			secret = &corev1.SecretProjection{LocalObjectReference: named(reference.Secret.Name), Optional: &optional}
			bySecret[secret.Name], sources = secret, append(sources, corev1.VolumeProjection{Secret: secret})
		}
		secret.Items = append(secret.Items, corev1.KeyToPath{Key: reference.Secret.Key, Path: strconv.Itoa(index)})
	}
	return sources
}

// variableProjection puts each value that does not fit in the environment in a file named after its variable.
func variableProjection(config *api.RunConfig, alwaysOptional bool) (sources []corev1.VolumeProjection) {
	for _, variable := range config.Variables {
		if variable.ValueFrom == nil || !slices.Contains(config.FileVariables, variable.Name) {
			continue
		}
		kind, ref := variable.ValueFrom.Target()
		items, optional := []corev1.KeyToPath{{Key: ref.Key, Path: variable.Name}}, ref.Optional || alwaysOptional
		var source corev1.VolumeProjection
		if kind == api.KindSecret {
			source.Secret = &corev1.SecretProjection{
				LocalObjectReference: named(ref.Name), Items: items, Optional: &optional,
			}
		} else {
			source.ConfigMap = &corev1.ConfigMapProjection{
				LocalObjectReference: named(ref.Name), Items: items, Optional: &optional,
			}
		}
		sources = append(sources, source)
	}
	return sources
}
