package inputs_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/test/simulation/memapi"
)

func stepNames(config api.RunConfig) (all []string) {
	for _, step := range config.Steps {
		all = append(all, step.Project+"/"+step.Name)
	}
	return all
}

func TestWhoseStepsARunHas(t *testing.T) {
	server, ctx := memapi.New(time.Now), t.Context()
	steps := func(suffix string) []api.Step {
		return []api.Step{
			{Name: "before" + suffix, When: api.BeforeInit}, {Name: "check" + suffix, When: api.AfterPlan},
		}
	}
	own := &api.Project{ObjectMeta: named("own"), Spec: api.ProjectSpec{Steps: steps("")}}
	ws := &api.Workspace{ObjectMeta: named("app"), Spec: api.WorkspaceSpec{
		ProjectRef: api.NameRef{Name: "own"}, Steps: steps(""), Policy: api.PolicyFullControl,
	}}
	applied, err := inputs.Resolve(ctx, server, ws, own)
	require.NoError(t, err)
	basis := &api.Run{ObjectMeta: named(names.Run("app", "1"))}
	basis.Spec.RunConfig = *applied.Config.DeepCopy()
	require.NoError(t, server.Create(ctx, basis))

	require.NoError(t, server.Create(ctx, &api.Project{ObjectMeta: named("left"), Spec: own.Spec}))
	own.Spec.Steps = steps("-new")
	ws.Status.Projects, ws.Status.LastSuccess = []string{"left", "own"}, &api.Success{RunID: "1"}
	now, err := inputs.Resolve(ctx, server, ws, own)
	require.NoError(t, err)
	assert.Equal(t, []string{"own/before-new", "own/check-new", "left/check", "/before", "/check"},
		stepNames(now.Config))
	assert.Equal(t, applied.Inputs, now.Inputs, "a Project's steps start no run")

	destroy, _, err := inputs.ResolveDestroy(ctx, server, ws, own)
	require.NoError(t, err)
	assert.Equal(t, []string{"own/before", "/before", "own/check-new", "left/check", "/check"},
		stepNames(destroy.Config))
	destroy, _, err = inputs.ResolveDestroy(ctx, server, ws, nil)
	require.NoError(t, err)
	assert.Equal(t, []string{"own/before", "own/check", "/before", "left/check", "/check"}, stepNames(destroy.Config))
}

func TestAPreviewsStepsGetOnlyTheSecretsThatAreNamedForIt(t *testing.T) {
	using := func(secret string, when api.StepTime) api.RunStep {
		return api.RunStep{Step: api.Step{Name: secret, When: when, Volumes: []api.StepVolume{
			{Secret: &corev1.SecretVolumeSource{SecretName: secret}},
		}}}
	}
	resolved := inputs.Resolved{Config: api.RunConfig{Steps: []api.RunStep{
		using("sops", api.BeforeInit), using("prices", api.AfterPlan), using("chat", api.AfterApply),
	}}}
	grant := resolved.ForPreview(&api.PullRequests{
		Secrets: []api.SecretReplacement{{NameRef: api.NameRef{Name: "prices"}, ReplaceWith: "other"}},
	}, inputs.Upstream{})
	assert.Equal(t, []string{"sops"}, grant.Lacking)
	assert.Equal(t, "other", grant.Config.Steps[1].Volumes[0].Secret.SecretName)
	assert.Equal(t, "prices", resolved.Config.Steps[1].Volumes[0].Secret.SecretName)
}
