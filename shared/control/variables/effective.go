// Package variables works out which variables a Workspace takes from its Variable Sets, without their secret values.
package variables

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

// Effective is a variable as the runner will get it.
type Effective struct {
	api.Variable
	// Set is the VariableSet that it came from, and Shadows are the earlier ones that also define it.
	Set     string
	Shadows []string
	// Source has only a Version, a hash, when the value is written in the set.
	Source api.SourceVersion
	// NeedsFile is true when the value does not fit in a pod's environment.
	NeedsFile bool
}

// Resolution is the merge of a Workspace's sets.
type Resolution struct {
	// Variables are sorted by name.
	Variables []Effective
	// Overridden are the variables that spec.values replaces.
	Overridden []Effective
	// Problems are the missing sets and required references, each with its remedy.
	Problems []string
	// Optional are the optional references that have their source, and Absent those that do not.
	Optional []api.OptionalSource
	Absent   []api.SourceRef
	// Settling names a set whose status is older than one of its sources. Until the variableset function has
	// caught up, the source's keys are unknown and Variables is a guess.
	Settling string
}

// SetNames lists the sets of a Workspace in the order that they are read. The Project may be nil.
func SetNames(ws *api.Workspace, project *api.Project) []string {
	var refs []api.NameRef
	if project != nil {
		refs = project.Spec.VariableSetRef
	}
	var sets []string
	for _, ref := range slices.Concat(refs, ws.Spec.VariableSetRef) {
		sets = append(sets, ref.Name)
	}
	return sets
}

// Resolve merges the sets. It reads each source's version itself and does not trust the set's status for it,
// because the kubelet will deliver the newest value whether or not its event has arrived.
func Resolve(ctx context.Context, reader kube.Reader, ws *api.Workspace, project *api.Project) (Resolution, error) {
	var resolution Resolution
	merged := map[string]Effective{}
	for _, name := range SetNames(ws, project) {
		set, err := kube.Find[api.VariableSet](ctx, reader, ws.Namespace, name)
		if err != nil {
			return Resolution{}, err
		}
		if set == nil {
			resolution.Problems = append(resolution.Problems,
				fmt.Sprintf("VariableSet %s does not exist: create it or remove the reference", name))
			continue
		}
		for _, variable := range set.Spec.Variables {
			source, usable, err := resolution.source(ctx, reader, set, variable)
			if err != nil {
				return Resolution{}, err
			}
			if !usable {
				continue
			}
			effective := Effective{Variable: variable, Set: name, Source: source, NeedsFile: needsFile(set, variable)}
			if earlier, defined := merged[variable.Name]; defined {
				effective.Shadows = append(earlier.Shadows, earlier.Set)
			}
			merged[variable.Name] = effective
		}
	}
	values := valueNames(ws)
	for _, name := range slices.Sorted(maps.Keys(merged)) {
		if _, overridden := values[name]; overridden {
			resolution.Overridden = append(resolution.Overridden, merged[name])
		} else {
			resolution.Variables = append(resolution.Variables, merged[name])
		}
	}
	return resolution, nil
}

func (r *Resolution) source(
	ctx context.Context, reader kube.Reader, set *api.VariableSet, variable api.Variable,
) (_ api.SourceVersion, usable bool, _ error) {
	if variable.ValueFrom == nil {
		return api.SourceVersion{Version: shorthash.Of(*variable.Value)}, true, nil
	}
	kind, ref := variable.ValueFrom.Target()
	unusable := func(required bool, cause string) (api.SourceVersion, bool, error) {
		if required {
			r.Problems = append(r.Problems,
				fmt.Sprintf("variable %s of VariableSet %s: %s %s %s", variable.Name, set.Name, kind, ref.Name, cause))
		} else {
			r.Absent = append(r.Absent, api.SourceRef{Kind: kind, Name: ref.Name, Key: ref.Key})
		}
		return api.SourceVersion{}, false, nil
	}
	object, err := kube.FindMetadata(ctx, reader, kind, set.Namespace, ref.Name)
	switch {
	case apierrors.IsForbidden(err):
		// Even an optional source counts: it may exist, and running without it could undo what it configured.
		return unusable(true, "may not be read: check the functions' RBAC")
	case err != nil:
		return api.SourceVersion{}, false, err
	case object == nil:
		return unusable(!ref.Optional, "does not exist: create it or mark the reference optional")
	}
	known := findSource(set.Status.Sources, kind, ref.Name)
	if set.Status.ObservedGeneration != set.Generation || known == nil ||
		known.ResourceVersion != object.ResourceVersion {
		r.Settling = cmp.Or(r.Settling, set.Name)
	} else if !slices.Contains(known.Keys, ref.Key) {
		return unusable(!ref.Optional, "has no key "+ref.Key+": add it or mark the reference optional")
	}
	if ref.Optional {
		r.Optional = append(r.Optional, api.OptionalSource{
			SourceRef: api.SourceRef{Kind: kind, Name: ref.Name, Key: ref.Key}, UID: object.UID,
		})
	}
	return api.SourceVersion{Kind: kind, Name: ref.Name, Version: object.ResourceVersion}, true, nil
}

func needsFile(set *api.VariableSet, variable api.Variable) bool {
	if variable.ValueFrom == nil {
		return !fitsEnvironment(*variable.Value)
	}
	kind, ref := variable.ValueFrom.Target()
	source := findSource(set.Status.Sources, kind, ref.Name)
	return source != nil && slices.Contains(source.FileKeys, ref.Key)
}

// fitsEnvironment keeps well below the 128 KiB past which Linux starts no process.
func fitsEnvironment(value string) bool {
	return len(value) <= 64<<10 && utf8.ValidString(value) && !strings.ContainsRune(value, 0)
}

func findSource(sources []api.SourceStatus, kind, name string) *api.SourceStatus {
	for i := range sources {
		if sources[i].Kind == kind && sources[i].Name == name {
			return &sources[i]
		}
	}
	return nil
}

// Fingerprint identifies the effective variables. It leaves out which set each came from, so that moving a
// variable from one set to another starts nothing.
func (r Resolution) Fingerprint() []string {
	var parts []string
	for _, variable := range r.Variables {
		parts = append(parts, variable.Name, variable.Source.Version)
		if variable.ValueFrom != nil {
			kind, ref := variable.ValueFrom.Target()
			parts = append(parts, kind, ref.Name, ref.Key)
		}
		if variable.RotationVariable != "" {
			parts = append(parts, "rotation="+variable.RotationVariable)
		}
	}
	return parts
}

func valueNames(ws *api.Workspace) map[string]json.RawMessage {
	var values map[string]json.RawMessage
	if ws.Spec.Values != nil {
		_ = json.Unmarshal(ws.Spec.Values.Raw, &values) // The API server admits only an object.
	}
	return values
}
