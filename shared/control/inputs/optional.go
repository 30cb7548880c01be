package inputs

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// Uses reports whether a run with these inputs reads a Secret or a ConfigMap.
func Uses(inputs api.Inputs, kind, name string) bool {
	return slices.ContainsFunc(inputs.Sources, func(source api.SourceVersion) bool {
		return source.Kind == kind && source.Name == name
	})
}

func (r *Resolved) noteOptional(ref api.SourceRef, object *metav1.PartialObjectMetadata) {
	if object == nil {
		r.Absent = append(r.Absent, ref)
	} else {
		r.Inputs.Optional = append(r.Inputs.Optional, api.OptionalSource{SourceRef: ref, UID: object.UID})
	}
}

// Lost returns the optional sources that an earlier run had, and that a run started now would go without.
func (r *Resolved) Lost(earlier api.Inputs) (lost []api.SourceRef) {
	for _, ref := range r.Absent {
		hadKey := slices.ContainsFunc(earlier.Optional, func(had api.OptionalSource) bool {
			return had.SourceRef == ref
		})
		hadObject := Uses(earlier, ref.Kind, ref.Name) && !Uses(r.Inputs, ref.Kind, ref.Name)
		if (hadKey || hadObject) && !slices.Contains(lost, ref) {
			lost = append(lost, ref)
		}
	}
	return lost
}

// Flickered reports an optional source that has gone, or gone and come back, since a run started with it.
func (r *Resolved) Flickered(started api.Inputs) bool {
	return len(r.Lost(started)) > 0 || slices.ContainsFunc(started.Optional, func(had api.OptionalSource) bool {
		return slices.ContainsFunc(r.Inputs.Optional, func(has api.OptionalSource) bool {
			return has.SourceRef == had.SourceRef && has.UID != had.UID
		})
	})
}
