package inputs

import (
	"slices"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/fingerprint"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

// EachSecret visits every place in a run's configuration that names a Secret, and may change the name. The key is
// empty where the whole Secret may be used.
func EachSecret(config *api.RunConfig, visit func(name *string, key string)) {
	for _, variable := range config.Variables {
		if from := variable.ValueFrom; from != nil && from.SecretKeyRef != nil {
			visit(&from.SecretKeyRef.Name, from.SecretKeyRef.Key)
		}
	}
	for i := range config.References {
		visit(&config.References[i].Secret.Name, config.References[i].Secret.Key)
	}
	for _, provider := range runprotocol.ProviderConfigs(config) {
		for i := range provider.Spec.Secrets {
			visit(&provider.Spec.Secrets[i].SecretKeyRef.Name, provider.Spec.Secrets[i].SecretKeyRef.Key)
		}
	}
	visitWhole := func(kind string, name *string, _ *bool) {
		if kind == api.KindSecret {
			visit(name, "")
		}
	}
	eachPodSource(config.WorkspaceSpec.Pod, visitWhole)
	for _, step := range config.Steps {
		eachPodSource(podOf(step.Step), visitWhole)
	}
	if config.RepositorySecret != "" {
		visit(&config.RepositorySecret, "")
	}
	for i := range config.GitAccess {
		visit(&config.GitAccess[i].Secret, "")
	}
}

// BesidesOutputs is a fingerprint of a run's inputs that holds from a preview to the run after the merge. It leaves out
// the git credentials, and the outputs that variables and references take, whose values the runner covers.
func BesidesOutputs(config *api.RunConfig, inputs api.Inputs) string {
	parts := []string{inputs.Configuration, fingerprint.Encode(config.Variables)}
	others, usedOtherwise := *config, map[string]bool{}
	others.Variables, others.References = nil, nil
	EachSecret(&others, func(name *string, _ string) { usedOtherwise[*name] = true })
	for _, source := range inputs.Sources {
		_, isOutputs := names.OfOutputs(source.Name)
		isOutputs = isOutputs && !usedOtherwise[source.Name]
		opensGit := source.Name == config.RepositorySecret ||
			slices.ContainsFunc(config.GitAccess,
				func(access api.GitAccess) bool { return access.Secret == source.Name })
		if source.Kind != api.KindSecret || (!isOutputs && !opensGit) {
			parts = append(parts, source.Kind, source.Name, source.Version)
		}
	}
	if inputs.Defaults != "" {
		parts = append(parts, inputs.Defaults)
	}
	return shorthash.Of(parts...)
}
