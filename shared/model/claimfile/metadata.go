package claimfile

import (
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/rendering"
	"github.com/magos-serverless/magos/shared/model/yamltree"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

func (c *claim) readMetadata(root *yamltree.Node) {
	c.labels = map[string]string{api.LabelClaimName: c.name}
	if len(validation.IsValidLabelValue(c.name)) > 0 {
		c.labels[api.LabelClaimName] = shorthash.Of(c.name)
	}
	if lifecycle := c.text(root, "lifecycle"); len(validation.IsValidLabelValue(lifecycle)) > 0 {
		c.warnf(root.Get("lifecycle").At, "the lifecycle %q cannot be a label's value, so no Rollout can select by it",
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
	for _, key := range written.Keys() {
		switch at := written.Fields[key].At; {
		case len(validation.IsQualifiedName(strings.ToLower(key))) > 0:
			c.warnf(at, "%q cannot be the key of a Kubernetes annotation, and is ignored", key)
		case rendering.IsReserved(key):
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
