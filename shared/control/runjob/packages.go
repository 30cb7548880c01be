package runjob

import (
	"context"
	"log/slog"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/model/toolpackage"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/settings"
)

const (
	// packageVolume holds the copies, and begins the name of each image volume and each container that copies.
	packageVolume = "package"
	// PackageVolumes begins the name of each volume with packages.
	PackageVolumes = volumePrefix + packageVolume
	// probeLife is twice the time between two probes.
	probeLife = 48 * time.Hour
)

// Packages are those that a pod is given as images.
type Packages struct {
	Entries []toolpackage.Entry
	// AsVolumes mounts each image. Otherwise each is an init container that copies itself.
	AsVolumes bool
}

// findPackages gives none when the catalog cannot be read, since that only costs a download.
func findPackages(ctx context.Context, client kube.Client, run *api.Run, install settings.Settings) (found Packages) {
	tools := footprintOf(run).Tools
	if !install.MakesPackages() || len(tools) == 0 || run.Annotations[api.AnnotationWithoutPackages] != "" {
		return found
	}
	catalog, err := toolpackage.ReadCatalog(ctx, client, install.SystemNamespace)
	var notNotedToday []toolpackage.Entry
	for _, used := range tools {
		entry, exists := catalog.Entries[used.Tool]
		if !exists || used.From == api.FromOwnDownload {
			continue
		}
		if entry.Image != "" {
			found.Entries = append(found.Entries, entry)
		}
		if time.Since(entry.Used) > 24*time.Hour {
			notNotedToday = append(notNotedToday, entry)
		}
	}
	if len(notNotedToday) > 0 {
		editor := toolpackage.Editor{Client: client, Namespace: install.SystemNamespace}
		err = editor.NoteUse(ctx, notNotedToday, time.Now())
	}
	if err != nil {
		slog.WarnContext(ctx, "cannot use the catalog of tool packages", "error", err)
	}
	found.AsVolumes = time.Since(catalog.VolumesWorked) < probeLife
	return found
}

func (p Packages) areCopied() bool { return len(p.Entries) > 0 && !p.AsVolumes }

func (p Packages) isMounted(tool api.Tool) bool {
	return p.AsVolumes && slices.ContainsFunc(p.Entries, func(e toolpackage.Entry) bool { return e.Tool == tool })
}

// addPackages mounts the packages read-only, so that no module can alter what a later command runs.
func (s *mountSet) addPackages(options Options) {
	var folders []string
	mount := func(name string, source corev1.VolumeSource) {
		s.add(runprotocol.EnvPackages, name, source)
		s.mounts[len(s.mounts)-1].ReadOnly = true
		folders = append(folders, s.paths[runprotocol.EnvPackages])
	}
	if dir := options.Settings.ToolPackageDir; dir != "" {
		folders = append(folders, dir)
	}
	if options.Packages.areCopied() {
		mount(packageVolume, corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}})
	} else {
		for index, entry := range options.Packages.Entries {
			mount(packageVolume+"-"+strconv.Itoa(index), imageVolume(entry))
		}
	}
	s.paths[runprotocol.EnvPackages] = strings.Join(folders, ":")
}

func imageVolume(entry toolpackage.Entry) corev1.VolumeSource {
	return corev1.VolumeSource{
		Image: &corev1.ImageVolumeSource{Reference: entry.Image, PullPolicy: corev1.PullIfNotPresent},
	}
}

// addCopiers has each package's image, which holds no program of ours, run the one that the handover has shared.
func addCopiers(pod *corev1.PodSpec, packages Packages) {
	if !packages.areCopied() {
		return
	}
	runner, copies, program := &pod.Containers[0], mountOf(packageVolume), mountOf(programVolume)
	program.ReadOnly = true
	for index, entry := range packages.Entries {
		pod.InitContainers = append(pod.InitContainers, corev1.Container{
			Name: copies.Name + "-" + strconv.Itoa(index), Image: entry.Image, ImagePullPolicy: corev1.PullIfNotPresent,
			Command:      []string{path.Join(program.MountPath, runprotocol.Command)},
			Args:         []string{toolpackage.Command, toolpackage.Copy, copies.MountPath},
			VolumeMounts: []corev1.VolumeMount{program, copies},
			Resources:    runner.Resources, SecurityContext: runner.SecurityContext,
			TerminationMessagePolicy: runner.TerminationMessagePolicy,
		})
	}
}

// HasPackages reports a Job whose pod must pull packages before it starts.
func HasPackages(job *batchv1.Job) bool {
	return job != nil && slices.ContainsFunc(job.Spec.Template.Spec.Volumes, func(volume corev1.Volume) bool {
		return strings.HasPrefix(volume.Name, PackageVolumes)
	})
}
