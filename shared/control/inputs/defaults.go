package inputs

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/fingerprint"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

// AddDefaults fills in what the Workspace leaves to its Project and to the install. Either may be nil. It stands apart
// from Resolve, since no default is in a fingerprint that starts a run. A destroy keeps those of the last success.
func (r *Resolved) AddDefaults(
	ctx context.Context, reader kube.Reader, namespace string, project *api.Project, install *api.Defaults,
) error {
	ofProject := cmp.Or(project, &api.Project{}).Spec.Defaults
	if ofProject == nil && install == nil {
		return nil
	}
	own, spec := r.Config.WorkspaceSpec, &r.Config.WorkspaceSpec
	merged := newLayers(&r.Config)
	merged.add(api.LayerProject, ofProject)
	merged.add(api.LayerInstall, install)
	merged.fill(spec)

	if r.Inherited.Settings = merged.settings(); !equality.Semantic.DeepEqual(own.Sync, spec.Sync) {
		r.Inherited.Sync = (*api.DefaultSync)(spec.Sync)
	}
	if text := planSettings(spec); text != planSettings(&own) {
		r.Inputs.Defaults = shorthash.Of(text)
	}
	inherited := PodSources(spec.Pod)
	for ref := range PodSources(own.Pod) {
		delete(inherited, ref)
	}
	return r.notePodSources(ctx, reader, namespace, inherited)
}

// planSettings is the text of all that defaults can give, and by which a plan or its apply could go elsewhere.
func planSettings(spec *api.WorkspaceSpec) string {
	pod := *cmp.Or(spec.Pod, &api.PodOverrides{})
	pod.Resources, pod.ImagePullSecrets, pod.PriorityClassName, pod.TerminationGracePeriodSeconds = nil, nil, "", nil
	plan, apply := *cmp.Or(spec.Plan, &api.JobSettings{}), *cmp.Or(spec.Apply, &api.JobSettings{})
	plan.TimeoutSeconds, apply.TimeoutSeconds = nil, nil
	return fingerprint.Encode(api.Defaults{
		ServiceAccountName: spec.ServiceAccountName, Plan: &plan, Apply: &apply, Pod: &pod,
	})
}

// SamePods reports two specs between which no default makes a difference to a pod.
func SamePods(a, b *api.WorkspaceSpec) bool {
	ofA, ofB := defaultsOf(a), defaultsOf(b)
	ofA.Sync, ofB.Sync = nil, nil
	return equality.Semantic.DeepEqual(ofA, ofB)
}

// defaultsOf takes magos-job for no choice, since the API server fills that in.
func defaultsOf(spec *api.WorkspaceSpec) *api.Defaults {
	own := &api.Defaults{Plan: spec.Plan, Apply: spec.Apply, Pod: spec.Pod, Sync: (*api.DefaultSync)(spec.Sync)}
	if spec.ServiceAccountName != api.DefaultServiceAccount {
		own.ServiceAccountName = spec.ServiceAccountName
	}
	return own
}

// newLayers begins with the Workspace's own settings. Its annotations and its ProviderConfigs' variables count among
// them, though in a pod they are weaker than what a default would set.
func newLayers(config *api.RunConfig) *layers {
	l := &layers{layer: api.LayerWorkspace, named: map[string]*api.Setting{}}
	for key := range config.WorkspaceSpec.Annotations {
		l.takes(entry("annotations", key))
	}
	for _, provider := range runprotocol.ProviderConfigs(config) {
		variables := slices.Collect(maps.Keys(provider.Spec.Env))
		for _, secret := range provider.Spec.Secrets {
			variables = append(variables, secret.Name)
		}
		for _, name := range variables {
			l.takes(entry("pod.env", name))
		}
	}
	l.add(api.LayerWorkspace, defaultsOf(&config.WorkspaceSpec))
	return l
}
