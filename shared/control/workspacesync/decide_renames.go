package workspacesync

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/model/claimfile"
	"github.com/magos-serverless/magos/shared/model/names"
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
		workspace: workspace, module: inputs.Location(spec.Source), resourceHeaders: map[string]bool{},
		derivedKey: names.WrittenStateKey(stateKey(workspace)) == claimfile.DerivedKey(logicalName(workspace)),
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
	sameVariant := l.workspace.Labels[api.LabelClaimVariant] == newcomer.workspace.Labels[api.LabelClaimVariant]
	for _, sign := range []bool{sameValues, sameModule, sameVariant} {
		if score *= 2; sign {
			score++
		}
	}
	return score
}

type pair struct{ old, fresh *api.Workspace }

type pairsByScore map[int][]pair

// add leaves out a pair that is not alike.
func (p pairsByScore) add(old, fresh *api.Workspace, score int) {
	if score > 0 {
		p[score] = append(p[score], pair{old, fresh})
	}
}

// likeliestPairs matches old Workspaces with new ones, the best scores first. Where scores tie, it keeps every pair.
func likeliestPairs(byScore pairsByScore) (successors, predecessors map[*api.Workspace][]*api.Workspace) {
	successors, predecessors = map[*api.Workspace][]*api.Workspace{}, map[*api.Workspace][]*api.Workspace{}
	for _, score := range slices.Backward(slices.Sorted(maps.Keys(byScore))) {
		open := slices.DeleteFunc(byScore[score], func(p pair) bool {
			return successors[p.old] != nil || predecessors[p.fresh] != nil
		})
		for _, p := range open {
			successors[p.old], predecessors[p.fresh] = append(successors[p.old], p.fresh),
				append(predecessors[p.fresh], p.old)
		}
	}
	return successors, predecessors
}

// holdRenames marks both halves of what looks like a rename, so that neither applies by itself. The old Workspace is
// marked in a round of its own, since once the new one exists nothing shows that the two came and went together.
func (d *decision) holdRenames(orphans []*api.Workspace) {
	var newcomers []likeness
	for _, next := range d.steps {
		if next.verb == create && len(orphans) > 0 {
			newcomers = append(newcomers, likenessOf(next.workspace))
		}
	}
	renames := pairsByScore{}
	for _, orphan := range orphans {
		old := likenessOf(orphan)
		for _, fresh := range newcomers {
			renames.add(orphan, fresh.workspace, old.score(fresh))
		}
	}
	successors, predecessors := likeliestPairs(renames)
	var marks []step
	for _, old := range orphans {
		if to := alternatives(successors[old], logicalName); to != "" &&
			old.Annotations[api.AnnotationClaimRenamedTo] != to {
			marks = append(marks, step{verb: mark, workspace: annotated(old, api.AnnotationClaimRenamedTo, to)})
		}
	}
	if len(marks) > 0 {
		d.steps = marks
	}
	for i, next := range d.steps {
		if from := predecessors[next.workspace]; from != nil {
			keys := alternatives(from, func(old *api.Workspace) string { return old.Spec.StateKey })
			d.steps[i].workspace = next.workspace.DeepCopy()
			markRenamedFrom(d.steps[i].workspace, alternatives(from, logicalName), keys)
		}
	}
}

// markRenamedFrom makes a new Workspace ask before it builds what the state under that key may already track.
func markRenamedFrom(fresh *api.Workspace, name, key string) {
	metav1.SetMetaDataAnnotation(&fresh.ObjectMeta, api.AnnotationRenamedFrom, name+"/"+key)
}

// alternatives names a few of the Workspaces, as in "a or b".
func alternatives(workspaces []*api.Workspace, name func(*api.Workspace) string) string {
	const named = 5
	var all []string
	for _, workspace := range workspaces[:min(len(workspaces), named)] {
		all = append(all, name(workspace))
	}
	if len(workspaces) > named {
		all = append(all, "another")
	}
	return strings.Join(all, " or ")
}

func annotated(workspace *api.Workspace, key, value string) *api.Workspace {
	workspace = workspace.DeepCopy()
	metav1.SetMetaDataAnnotation(&workspace.ObjectMeta, key, value)
	return workspace
}
