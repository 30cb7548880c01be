package podrunner

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// PlacedCheck is a check whose volumes are on this machine.
type PlacedCheck struct {
	// Command and Env lead to the volumes' real places.
	Command []string
	Env     map[string]string
	// Secrets are all the values of the Secrets that it names.
	Secrets []string
}

// PlaceCheck does for a check without a pod what local mode does for its container, in the folder root. Each of links
// puts a file or folder of this machine at a path of the container, in place of any volume there.
func PlaceCheck(
	ctx context.Context, reader kube.Reader, namespace string, check api.Step, root string, links map[string]string,
) (placed PlacedCheck, err error) {
	check = *check.DeepCopy()
	pod := &corev1.Pod{}
	pod.Namespace = namespace
	for _, volume := range check.Volumes {
		pod.Spec.Volumes = append(pod.Spec.Volumes, volume.Volume())
	}
	for i := range check.Env { // A step's values are as they are written.
		check.Env[i].Value = strings.ReplaceAll(check.Env[i].Value, "$", "$$")
	}
	isLinked := func(mount corev1.VolumeMount) bool { return links[path.Clean(mount.MountPath)] != "" }
	box := &sandbox{root: root, container: corev1.Container{
		Env: check.Env, EnvFrom: check.EnvFrom, VolumeMounts: slices.DeleteFunc(check.VolumeMounts, isLinked),
	}}
	for _, mount := range box.container.VolumeMounts {
		at := slices.IndexFunc(check.Volumes, func(volume api.StepVolume) bool { return volume.Name == mount.Name })
		if at < 0 {
			return placed, fmt.Errorf("there is no volume %s: add it to the step's volumes", mount.Name)
		}
		if check.Volumes[at].Image != nil {
			return placed, fmt.Errorf("no image is pulled here: pass --mount %s=FOLDER", mount.MountPath)
		}
	}
	resolver := newResolver(reader, nil, pod) // No volume of a step holds a token.
	if err := resolver.mountVolumes(ctx, box.container, box.inside); err != nil {
		return placed, err
	}
	for at, target := range links {
		link := box.inside(at)
		if err := errors.Join(os.MkdirAll(filepath.Dir(link), 0o700), os.Symlink(target, link)); err != nil {
			return placed, err
		}
		box.container.VolumeMounts = append(box.container.VolumeMounts, corev1.VolumeMount{MountPath: at})
	}
	if placed.Env, err = resolver.environment(ctx, box.container, box.relocate); err != nil {
		return placed, err
	}
	for _, word := range check.Command {
		placed.Command = append(placed.Command, box.relocate(word))
	}
	for of, data := range resolver.objects {
		for _, value := range data {
			if of.kind == api.KindSecret {
				placed.Secrets = append(placed.Secrets, string(value))
			}
		}
	}
	return placed, nil
}
