package claimsync

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/model/claimfile"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

var resourceHeader = regexp.MustCompile(`(?m)^\s*(?:resource\s+"[^"]+"|module)\s+"[^"]+"`)

// likeness is what a claim keeps when it is renamed.
type likeness struct {
	workspace       *api.Workspace
	derivedKey      bool
	module, values  string
	resourceHeaders map[string]bool
}

func logicalName(workspace *api.Workspace) string {
	return workspace.Annotations[api.AnnotationExternalName]
}

func likenessOf(workspace *api.Workspace) likeness {
	spec := &workspace.Spec
	l := likeness{
		workspace: workspace, derivedKey: stateKey(workspace) == claimfile.DerivedKey(logicalName(workspace)),
		module: inputs.Location(spec.Source), resourceHeaders: map[string]bool{},
	}
	if spec.Values != nil && len(spec.Values.Raw) > len("{}") {
		l.values = shorthash.Of(string(asStored(api.WorkspaceSpec{Values: spec.Values})))
	}
	if inline := spec.Source.Inline; inline != nil {
		l.module = shorthash.Of(slices.Sorted(maps.Values(inline.Files))...)
		for _, text := range inline.Files {
			for _, header := range resourceHeader.FindAllString(text, -1) {
				l.resourceHeaders[strings.Join(strings.Fields(header), " ")] = true
			}
		}
	}
	return l
}

// score is above zero when a new claim may be this one under another name, and higher the likelier that is.
// Someone who gave both a key of their own knows what a key is for.
func (l likeness) score(newcomer likeness) int {
	shared := 0
	for header := range l.resourceHeaders {
		if newcomer.resourceHeaders[header] {
			shared++
		}
	}
	sameModule := l.module == newcomer.module || 2*shared > max(len(l.resourceHeaders), len(newcomer.resourceHeaders))
	sameValues := l.values != "" && l.values == newcomer.values
	if (!l.derivedKey && !newcomer.derivedKey) || (!sameModule && !sameValues) {
		return 0
	}
	score := 0
	for _, sign := range []bool{
		l.workspace.Annotations[api.AnnotationClaimRenamedTo] == logicalName(newcomer.workspace), sameValues,
		sameModule,
		l.workspace.Labels[api.LabelClaimVariant] == newcomer.workspace.Labels[api.LabelClaimVariant],
	} {
		if score *= 2; sign {
			score++
		}
	}
	return score
}

// holdRenames marks both halves of what looks like a rename, so that neither applies by itself. The old Workspace is
// marked in a round of its own, since once the new one exists nothing shows that the two came and went together.
func (d *decision) holdRenames(orphans []*api.Workspace) {
	if len(orphans) == 0 {
		return
	}
	var candidates []likeness
	for _, orphan := range orphans {
		candidates = append(candidates, likenessOf(orphan))
	}
	var marks []step
	for i, next := range d.steps {
		if next.verb != create {
			continue
		}
		newcomer, best, bestScore := likenessOf(next.workspace), -1, 0
		for j, candidate := range candidates {
			if score := candidate.score(newcomer); score > bestScore {
				best, bestScore = j, score
			}
		}
		if best < 0 {
			continue
		}
		old := candidates[best].workspace
		candidates = slices.Delete(candidates, best, best+1)
		d.steps[i].workspace = annotated(next.workspace, api.AnnotationRenamedFrom,
			logicalName(old)+"/"+old.Spec.StateKey)
		if name := logicalName(next.workspace); old.Annotations[api.AnnotationClaimRenamedTo] != name {
			marks = append(marks, step{mark, annotated(old, api.AnnotationClaimRenamedTo, name), next.at})
		}
	}
	if len(marks) > 0 {
		d.steps = marks
	}
}

func annotated(workspace *api.Workspace, key, value string) *api.Workspace {
	workspace = workspace.DeepCopy()
	metav1.SetMetaDataAnnotation(&workspace.ObjectMeta, key, value)
	return workspace
}
