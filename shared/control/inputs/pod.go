package inputs

import (
	"cmp"
	"context"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// eachPodSource visits every place in spec.pod that names a Secret or a ConfigMap.
func eachPodSource(pod *api.PodOverrides, visit func(kind string, name *string, optional *bool)) {
	pod = cmp.Or(pod, &api.PodOverrides{})
	for i := range pod.ImagePullSecrets {
		visit(api.KindSecret, &pod.ImagePullSecrets[i].Name, nil)
	}
	for _, variable := range pod.Env {
		if from := cmp.Or(variable.ValueFrom, &corev1.EnvVarSource{}); from.SecretKeyRef != nil {
			visit(api.KindSecret, &from.SecretKeyRef.Name, from.SecretKeyRef.Optional)
		} else if from.ConfigMapKeyRef != nil {
			visit(api.KindConfigMap, &from.ConfigMapKeyRef.Name, from.ConfigMapKeyRef.Optional)
		}
	}
	for _, from := range pod.EnvFrom {
		if from.SecretRef != nil {
			visit(api.KindSecret, &from.SecretRef.Name, from.SecretRef.Optional)
		} else if from.ConfigMapRef != nil {
			visit(api.KindConfigMap, &from.ConfigMapRef.Name, from.ConfigMapRef.Optional)
		}
	}
	for _, volume := range pod.Volumes {
		switch {
		case volume.Secret != nil:
			visit(api.KindSecret, &volume.Secret.SecretName, volume.Secret.Optional)
		case volume.ConfigMap != nil:
			visit(api.KindConfigMap, &volume.ConfigMap.Name, volume.ConfigMap.Optional)
		case volume.CSI != nil && volume.CSI.NodePublishSecretRef != nil:
			visit(api.KindSecret, &volume.CSI.NodePublishSecretRef.Name, nil)
		}
		for _, part := range cmp.Or(volume.Projected, &corev1.ProjectedVolumeSource{}).Sources {
			if part.Secret != nil {
				visit(api.KindSecret, &part.Secret.Name, part.Secret.Optional)
			} else if part.ConfigMap != nil {
				visit(api.KindConfigMap, &part.ConfigMap.Name, part.ConfigMap.Optional)
			}
		}
	}
}

// PodSources lists the Secrets and ConfigMaps that spec.pod names, and says of each whether it is optional.
func PodSources(pod *api.PodOverrides) map[api.SourceRef]bool {
	sources := map[api.SourceRef]bool{}
	eachPodSource(pod, func(kind string, name *string, optional *bool) {
		ref := api.SourceRef{Kind: kind, Name: *name}
		optionalSoFar, seen := sources[ref]
		sources[ref] = optional != nil && *optional && (optionalSoFar || !seen)
	})
	// The API server refuses a Job with such a name, and says why.
	maps.DeleteFunc(sources, func(ref api.SourceRef, _ bool) bool {
		return len(validation.IsDNS1123Subdomain(ref.Name)) > 0
	})
	return sources
}

func inOrder(sources map[api.SourceRef]bool) []api.SourceRef {
	return slices.SortedFunc(maps.Keys(sources),
		func(a, b api.SourceRef) int { return cmp.Compare(a.Kind+"/"+a.Name, b.Kind+"/"+b.Name) })
}

// podSources notes the versions of what spec.pod and the steps before init name. They are in no fingerprint, so a
// change starts no run.
func (r *resolver) podSources(ctx context.Context) error {
	return r.notePodSources(ctx, r.reader, r.ws.Namespace, PodSources(preparingPod(r.ws.Spec.Pod, r.Config.Steps)))
}

func (r *Resolved) notePodSources(
	ctx context.Context, reader kube.Reader, namespace string, sources map[api.SourceRef]bool,
) error {
	for _, ref := range inOrder(sources) {
		object, err := kube.FindMetadata(ctx, reader, ref.Kind, namespace, ref.Name)
		if err != nil {
			return err
		}
		if object != nil {
			r.addSource(api.SourceVersion{Kind: ref.Kind, Name: ref.Name, Version: object.ResourceVersion})
		}
		if sources[ref] {
			r.noteOptional(ref, object)
		}
	}
	return nil
}
