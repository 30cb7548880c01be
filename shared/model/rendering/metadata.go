package rendering

import (
	"maps"
	"slices"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

var (
	// A commit may tune its Workspaces, but may not approve, unlock or grant anything.
	tuningAnnotations = []string{
		api.AnnotationReconcileInterval, api.AnnotationGitPollInterval, api.AnnotationLogLevel,
	}
	identityAnnotations = []string{api.AnnotationClaimRef, api.AnnotationExternalName, api.AnnotationVariantOf}
)

// Metadata picks the labels and annotations of a Workspace that came from its claim or its WorkspaceSet.
func Metadata(workspace *api.Workspace) (labels, annotations map[string]string) {
	pick := func(all map[string]string, lists ...string) map[string]string {
		keys, picked := strings.Split(strings.Join(lists, ","), ","), maps.Clone(all)
		maps.DeleteFunc(picked, func(key, _ string) bool {
			return !strings.HasPrefix(key, api.ClaimPrefix) && !strings.HasPrefix(key, api.SetPrefix) &&
				!slices.Contains(keys, key)
		})
		return picked
	}
	listed := workspace.Annotations
	return pick(workspace.Labels, listed[api.AnnotationSetLabels]), pick(listed, listed[api.AnnotationSetAnnotations],
		listed[api.AnnotationClaimAnnotations], strings.Join(identityAnnotations, ","))
}

// TuningAnnotations are those of Magos's own annotations that a claim or a template may set.
func TuningAnnotations() []string { return slices.Clone(tuningAnnotations) }

// IsReserved reports a label or annotation that no claim or template may set.
func IsReserved(key string) bool {
	domain, _, _ := strings.Cut(key, "/")
	return slices.Contains(identityAnnotations, key) || strings.HasSuffix("."+domain, ".magosproject.io") &&
		!slices.Contains(tuningAnnotations, key)
}
