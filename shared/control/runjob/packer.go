package runjob

import (
	"path"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/model/toolpackage"
	"github.com/magos-serverless/magos/shared/platform/settings"
)

const (
	// packerName is that of the Jobs' account, and of their optional Secret and ConfigMap.
	packerName    = "magos-packages"
	packerTimeout = 20 * time.Minute
	// A Job's name is taken for as long as it is kept, which spaces the attempts.
	packerLife, probeJobLife = 10 * time.Minute, probeLife / 2
	probeTimeout             = 5 * time.Minute
)

// Packer returns the Job that makes or removes one package. It runs nobody's module, and nothing that it downloads
// but to ask an engine for its version.
func Packer(install settings.Settings, verb string, tool api.Tool) *batchv1.Job {
	job := packageJob(install, verb+"-"+toolpackage.Key(tool), &mountSet{paths: map[string]string{}},
		verb, tool.Name, tool.Version, tool.Platform)
	if install.ToolPackageDir == "" {
		job.Spec.Template.Spec.NodeSelector = onPlatform(tool)
	}
	return job
}

// VolumeProbe returns the Job that finds out whether a package can be mounted as an image volume.
func VolumeProbe(install settings.Settings, entry toolpackage.Entry) *batchv1.Job {
	mounts := &mountSet{paths: map[string]string{}}
	mounts.add(runprotocol.EnvPackages, packageVolume, imageVolume(entry))
	job := packageJob(install, toolpackage.Probe, mounts, toolpackage.Probe, mounts.paths[runprotocol.EnvPackages])
	job.Spec.ActiveDeadlineSeconds = new(int64(probeTimeout.Seconds()))
	job.Spec.TTLSecondsAfterFinished = new(int32(probeJobLife.Seconds()))
	return job
}

func onPlatform(tool api.Tool) map[string]string {
	system, architecture, _ := strings.Cut(tool.Platform, "_")
	return map[string]string{corev1.LabelOSStable: system, corev1.LabelArchStable: architecture}
}

func packageJob(install settings.Settings, name string, mounts *mountSet, args ...string) *batchv1.Job {
	mounts.add(runprotocol.EnvWorkDir, "work", corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}})
	mounts.add("DOCKER_CONFIG", "registry", corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{
		SecretName: packerName, Optional: new(true),
		Items: []corev1.KeyToPath{{Key: corev1.DockerConfigJsonKey, Path: "config.json"},
			{Key: "ca.crt", Path: "ca.crt"}},
	}})
	work := mounts.paths[runprotocol.EnvWorkDir]
	env := merge(mounts.paths, install.Egress.Variables(), map[string]string{
		"TMPDIR": work, "SSL_CERT_DIR": path.Join(mountRoot, "registry") + ":/etc/ssl/certs",

		runprotocol.EnvNamespace: install.SystemNamespace, runprotocol.EnvToolDir: install.ToolDir,
		toolpackage.EnvRegistry: install.ToolRegistry, toolpackage.EnvDir: install.ToolPackageDir,
		runprotocol.EnvProviderMirror: install.ProviderMirror, "MAGOS_TERRAFORM_MIRROR_URL": install.TerraformMirrorURL,
		"MAGOS_OPENTOFU_MIRROR_URL":   install.OpentofuMirrorURL,
		"MAGOS_TERRAGRUNT_MIRROR_URL": install.TerragruntMirrorURL,
	})
	container := confined(corev1.Container{
		Name: toolpackage.Command, Image: install.RunnerImage, Args: append([]string{toolpackage.Command}, args...),
		Env: escaped(literals(env)), VolumeMounts: mounts.mounts,
		EnvFrom: []corev1.EnvFromSource{
			{ConfigMapRef: &corev1.ConfigMapEnvSource{LocalObjectReference: named(packerName), Optional: new(true)}},
		},
		Resources: resources(&api.PodOverrides{}, api.Footprint{}, Packages{}),
	})
	labels := map[string]string{"app.kubernetes.io/name": packerName}
	return &batchv1.Job{
		ObjectMeta: metav1.ObjectMeta{Namespace: install.SystemNamespace, Name: "magos-" + name, Labels: labels},
		Spec: batchv1.JobSpec{
			BackoffLimit: new(int32(0)), ActiveDeadlineSeconds: new(int64(packerTimeout.Seconds())),
			TTLSecondsAfterFinished: new(int32(packerLife.Seconds())),
			Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: corev1.PodSpec{
				RestartPolicy: corev1.RestartPolicyNever, ServiceAccountName: packerName, EnableServiceLinks: new(
					false),
				SecurityContext: podSecurity(false, install), Volumes: mounts.volumes,
				Containers: []corev1.Container{container},
			}},
		},
	}
}
