package claimfile

import (
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

var (
	// A commit may tune its Workspaces, but may not approve, unlock or grant anything.
	tuningAnnotations = []string{
		api.AnnotationReconcileInterval, api.AnnotationGitPollInterval, api.AnnotationLogLevel,
	}
	identityAnnotations = []string{api.AnnotationClaimRef, api.AnnotationExternalName, api.AnnotationVariantOf}
)

// RenderedMetadata picks the labels and annotations of a Workspace that came from its claim.
func RenderedMetadata(workspace *api.Workspace) (labels, annotations map[string]string) {
	labels, annotations = maps.Clone(workspace.Labels), maps.Clone(workspace.Annotations)
	keys := append(strings.Split(annotations[api.AnnotationClaimAnnotations], ","), identityAnnotations...)
	maps.DeleteFunc(labels, func(key, _ string) bool { return !strings.HasPrefix(key, api.ClaimPrefix) })
	maps.DeleteFunc(annotations, func(key, _ string) bool {
		return !strings.HasPrefix(key, api.ClaimPrefix) && !slices.Contains(keys, key)
	})
	return labels, annotations
}

func (c *claim) readMetadata(root *node) {
	c.labels = map[string]string{api.LabelClaimName: c.name}
	if len(validation.IsValidLabelValue(c.name)) > 0 {
		c.labels[api.LabelClaimName] = shorthash.Of(c.name)
	}
	if lifecycle := c.text(root, "lifecycle"); len(validation.IsValidLabelValue(lifecycle)) > 0 {
		c.warnf(root.get("lifecycle").at, "the lifecycle %q cannot be a label's value, so no Rollout can select by it",
			lifecycle)
	} else if lifecycle != "" {
		c.labels[api.LabelClaimLifecycle] = lifecycle
	}

	c.annotations = map[string]string{api.AnnotationClaimRef: Kind + "/" + c.name}
	for _, key := range []string{"owner", "system"} {
		if value := c.text(root, key); value != "" {
			c.annotations[api.ClaimPrefix+key] = value
		}
	}
	written := c.mapIn(root, "annotations")
	var copied []string
	for _, key := range written.keys() {
		switch at := written.fields[key].at; {
		case len(validation.IsQualifiedName(strings.ToLower(key))) > 0:
			c.warnf(at, "%q cannot be the key of a Kubernetes annotation, and is ignored", key)
		case reserved(key):
			c.warnf(at, "a claim cannot set the annotation %s, which is ignored", key)
		default:
			c.annotations[key] = c.text(written, key)
			copied = append(copied, key)
		}
	}
	if len(copied) > 0 {
		c.annotations[api.AnnotationClaimAnnotations] = strings.Join(copied, ",")
	}
}

func reserved(key string) bool {
	domain, _, _ := strings.Cut(key, "/")
	return slices.Contains(identityAnnotations, key) || strings.HasSuffix("."+domain, ".magosproject.io") &&
		!slices.Contains(tuningAnnotations, key)
}
