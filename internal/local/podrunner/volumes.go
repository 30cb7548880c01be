package podrunner

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// files is a volume's content by relative path.
type files map[string]file

type file struct {
	data []byte
	mode *int32
}

// mountVolumes writes each mount's content to its real place.
func (r *resolver) mountVolumes(ctx context.Context, container corev1.Container, inside func(string) string) error {
	for _, mount := range container.VolumeMounts {
		target, key := inside(mount.MountPath), [2]string{mount.Name, mount.SubPath}
		err := os.MkdirAll(filepath.Dir(target), 0o700)
		if first, again := r.firstMount[key]; again {
			err = errors.Join(err, os.Symlink(first, target))
		} else if err == nil {
			r.firstMount[key] = target
			err = r.mount(ctx, mount, target)
		}
		if err != nil {
			return fmt.Errorf("MountVolume.SetUp failed for volume %q : %w", mount.Name, err)
		}
	}
	return nil
}

func (r *resolver) mount(ctx context.Context, mount corev1.VolumeMount, target string) error {
	// The API server has checked that the volume exists.
	volume := r.pod.Spec.Volumes[slices.IndexFunc(r.pod.Spec.Volumes, func(v corev1.Volume) bool {
		return v.Name == mount.Name
	})]
	projected, err := asProjection(volume.VolumeSource)
	if err != nil {
		return err
	}
	content := files{}
	for _, source := range projected.Sources {
		if err := r.project(ctx, source, content); err != nil {
			return err
		}
	}
	if _, isFile := content[mount.SubPath]; !isFile {
		if err := os.MkdirAll(target, 0o700); err != nil {
			return err
		}
	}
	for name, f := range content {
		relative, err := filepath.Rel(cmp.Or(mount.SubPath, "."), name)
		if err != nil || !filepath.IsLocal(relative) {
			continue
		}
		path, mode := filepath.Join(target, relative),
			cmp.Or(f.mode, projected.DefaultMode, new(corev1.ProjectedVolumeSourceDefaultMode))
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700),
			os.WriteFile(path, f.data, os.FileMode(*mode))); err != nil {
			return err
		}
	}
	return nil
}

// asProjection spells every supported volume as the projected one with the same content.
func asProjection(volume corev1.VolumeSource) (*corev1.ProjectedVolumeSource, error) {
	one := func(source corev1.VolumeProjection, mode *int32) (*corev1.ProjectedVolumeSource, error) {
		return &corev1.ProjectedVolumeSource{Sources: []corev1.VolumeProjection{source}, DefaultMode: mode}, nil
	}
	switch {
	case volume.Projected != nil:
		return volume.Projected, nil
	case volume.EmptyDir != nil:
		return &corev1.ProjectedVolumeSource{}, nil
	case volume.Secret != nil:
		return one(corev1.VolumeProjection{Secret: &corev1.SecretProjection{
			LocalObjectReference: corev1.LocalObjectReference{Name: volume.Secret.SecretName},
			Items:                volume.Secret.Items, Optional: volume.Secret.Optional,
		}}, volume.Secret.DefaultMode)
	case volume.ConfigMap != nil:
		return one(corev1.VolumeProjection{ConfigMap: &corev1.ConfigMapProjection{
			LocalObjectReference: volume.ConfigMap.LocalObjectReference, Items: volume.ConfigMap.Items,
			Optional: volume.ConfigMap.Optional,
		}}, volume.ConfigMap.DefaultMode)
	case volume.DownwardAPI != nil:
		return one(corev1.VolumeProjection{
			DownwardAPI: &corev1.DownwardAPIProjection{Items: volume.DownwardAPI.Items},
		}, volume.DownwardAPI.DefaultMode)
	default:
		return nil, errors.New("local mode has only emptyDir, secret, configMap, downwardAPI and projected volumes")
	}
}

func (r *resolver) project(ctx context.Context, source corev1.VolumeProjection, into files) error {
	switch {
	case source.Secret != nil:
		return r.projectKeys(ctx, secret(source.Secret.Name), source.Secret.Items, source.Secret.Optional, into)
	case source.ConfigMap != nil:
		return r.projectKeys(ctx, configMap(source.ConfigMap.Name), source.ConfigMap.Items,
			source.ConfigMap.Optional, into)
	case source.ServiceAccountToken != nil:
		token, err := r.token(ctx, source.ServiceAccountToken.Audience)
		into[source.ServiceAccountToken.Path] = file{data: []byte(token)}
		return err
	case source.DownwardAPI != nil:
		for _, item := range source.DownwardAPI.Items {
			if item.FieldRef == nil {
				return errors.New("local mode has no resourceFieldRef")
			}
			value, err := field(r.pod, item.FieldRef.FieldPath)
			if err != nil {
				return err
			}
			into[item.Path] = file{[]byte(value), item.Mode}
		}
		return nil
	default:
		return errors.New("local mode projects only Secrets, ConfigMaps, tokens and the pod's fields")
	}
}

func (r *resolver) projectKeys(
	ctx context.Context, of object, items []corev1.KeyToPath, optional *bool, into files,
) error {
	data, err := r.data(ctx, of, optional)
	if err != nil {
		return err
	}
	if len(items) == 0 {
		for key, value := range data {
			into[key] = file{data: value}
		}
	}
	for _, item := range items {
		if value, present := data[item.Key]; present {
			into[item.Path] = file{value, item.Mode}
		} else if !isSet(optional) {
			return fmt.Errorf("references non-existent %s key: %s", of.kind, item.Key)
		}
	}
	return nil
}

// token asks for a token of the pod's account that is bound to the pod.
func (r *resolver) token(ctx context.Context, audience string) (string, error) {
	spec := map[string]any{
		"expirationSeconds": int64(tokenLife.Seconds()),
		"boundObjectRef":    map[string]any{"apiVersion": "v1", "kind": "Pod", "name": r.pod.Name, "uid": r.pod.UID},
	}
	if audience != "" {
		spec["audiences"] = []string{audience}
	}
	request, _ := json.Marshal(
		map[string]any{"apiVersion": "authentication.k8s.io/v1", "kind": "TokenRequest", "spec": spec})
	result := r.client.Raw().Post().AbsPath("/api/v1/namespaces", r.pod.Namespace, "serviceaccounts",
		r.pod.Spec.ServiceAccountName, "token").
		Body(request).Do(ctx)
	if err := result.Error(); err != nil {
		return "", fmt.Errorf("failed to fetch token: %w", err)
	}
	body, _ := result.Raw()
	var answer struct{ Status struct{ Token string } }
	err := json.Unmarshal(body, &answer)
	return answer.Status.Token, err
}
