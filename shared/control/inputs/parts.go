package inputs

import (
	"fmt"
	"maps"
	"slices"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/fingerprint"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

// PartsOf is BesidesOutputs with each variable apart. A Secret has one version for all its keys, so a key goes by its
// rotation number where the evidence gives that for this version.
func PartsOf(config *api.RunConfig, inputs api.Inputs, evidence []api.SecretEvidence) *api.InputParts {
	others := *config
	others.Variables = nil
	usedOtherwise := PodSources(config.WorkspaceSpec.Pod)
	EachSecret(&others, func(name *string, _ string) {
		usedOtherwise[api.SourceRef{Kind: api.KindSecret, Name: *name}] = true
	})
	parts, rest := &api.InputParts{Variables: map[string]string{}}, inputs
	rest.Sources = slices.Clone(inputs.Sources)
	for _, variable := range config.Variables {
		source, key := sourceOf(variable, inputs)
		value := source.Version
		if known := evidenceOf(evidence, source, key); known != nil && known.Version == source.Version {
			value = fmt.Sprint("rotation ", known.Rotation)
		}
		parts.Variables[variable.Name] = shorthash.Of(fingerprint.Encode(variable), value)
		if _, stays := usedOtherwise[api.SourceRef{Kind: source.Kind, Name: source.Name}]; !stays {
			rest.Sources = slices.DeleteFunc(rest.Sources, func(one api.SourceVersion) bool { return one == source })
		}
	}
	parts.Rest = BesidesOutputs(&others, rest)
	return parts
}

// sourceOf is zero for a literal value, and for an output, which the runner covers.
func sourceOf(variable api.Variable, inputs api.Inputs) (none api.SourceVersion, key string) {
	if variable.ValueFrom == nil {
		return none, ""
	}
	kind, ref := variable.ValueFrom.Target()
	if _, isOutputs := names.OfOutputs(ref.Name); isOutputs && kind == api.KindSecret {
		return none, ""
	}
	for _, source := range inputs.Sources {
		if source.Kind == kind && source.Name == ref.Name {
			return source, ref.Key
		}
	}
	return none, ""
}

func evidenceOf(evidence []api.SecretEvidence, source api.SourceVersion, key string) *api.SecretEvidence {
	for i, known := range evidence {
		isOfKey := source.Kind == api.KindSecret && known.Secret == source.Name && known.Key == key
		if isOfKey && known.Rotation > 0 && !known.Retired {
			return &evidence[i]
		}
	}
	return nil
}

// Used is one fingerprint of all the parts but the unused variables. It is empty without parts.
func Used(parts *api.InputParts, unused []string) string {
	if parts == nil {
		return ""
	}
	used := []string{parts.Rest}
	for _, name := range slices.Sorted(maps.Keys(parts.Variables)) {
		if !slices.Contains(unused, name) {
			used = append(used, parts.Variables[name])
		}
	}
	return shorthash.Of(used...)
}

// HasUnnumberedRotation reports a variable whose Secret has changed since a run last numbered its keys.
func (r *Resolved) HasUnnumberedRotation() bool {
	return slices.ContainsFunc(r.Config.Variables, func(variable api.Variable) bool {
		source, key := sourceOf(variable, r.Inputs)
		known := evidenceOf(r.Config.Rotations, source, key)
		return known != nil && known.Version != source.Version
	})
}
