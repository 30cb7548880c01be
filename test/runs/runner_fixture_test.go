package runs_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/test/support/gitserver"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/testtools"
)

const (
	name        = "app"
	oneResource = `resource "terraform_data" "first" {}`
)

var (
	tofu      = api.Terraform{Engine: api.EngineOpenTofu, Version: testtools.TofuVersion}
	terraform = api.Terraform{Engine: api.EngineTerraform, Version: testtools.TerraformVersion}
)

// fixture is one Workspace in a namespace of its own.
type fixture struct {
	*harness.H
	t    *testing.T
	name string
	// spec and annotations are what start gives the Workspace.
	spec        api.WorkspaceSpec
	annotations map[string]string
}

func newFixture(t *testing.T, engine api.Terraform) *fixture {
	t.Parallel()
	f := &fixture{
		H: harness.New(t), t: t, name: name,
		spec: api.WorkspaceSpec{ProjectRef: api.NameRef{Name: "project"}, Terraform: engine},
	}
	f.Create(&api.Project{ObjectMeta: f.Meta("project")})
	return f
}

// named is another Workspace of the namespace, which begins with the same spec.
func (f *fixture) named(name string) *fixture {
	return &fixture{H: f.H, t: f.t, name: name, spec: *f.spec.DeepCopy()}
}

func (f *fixture) inAnotherNamespace() *fixture {
	other := f.named(f.name)
	other.H = harness.New(f.t)
	other.Create(&api.Project{ObjectMeta: other.Meta("project")})
	return other
}

func onBothEngines(t *testing.T, test func(*testing.T, *fixture)) {
	t.Parallel()
	for _, engine := range []api.Terraform{tofu, terraform} {
		t.Run(string(engine.Engine), func(t *testing.T) { test(t, newFixture(t, engine)) })
	}
}

func (f *fixture) inline(mainTF string) {
	f.spec.Source = api.Source{Inline: &api.InlineModule{Files: map[string]string{"main.tf": mainTF}}}
}

func (f *fixture) git(repo *gitserver.Repo, path string) {
	f.spec.Source = api.Source{RepoURL: repo.URL, TargetRevision: "main", Path: path}
}

func (f *fixture) start() {
	workspace := &api.Workspace{ObjectMeta: f.Meta(f.name), Spec: f.spec}
	workspace.Annotations = f.annotations
	f.Create(workspace)
}

func (f *fixture) edit(change func(*api.WorkspaceSpec)) {
	workspace := &api.Workspace{ObjectMeta: f.Meta(f.name)}
	f.Edit(workspace, func() { change(&workspace.Spec) })
}

func (f *fixture) annotate(key, value string) {
	patch := fmt.Appendf(nil, `{"metadata":{"annotations":{%q:%q}}}`, key, value)
	require.NoError(f.t, f.Client.Patch(f.t.Context(), &api.Workspace{ObjectMeta: f.Meta(f.name)}, patch))
}

func (f *fixture) secret(name string, data map[string]string) *corev1.Secret {
	secret := &corev1.Secret{ObjectMeta: f.Meta(name), StringData: data}
	f.Create(secret)
	return secret
}

// ended waits for the run with this number to end.
func (f *fixture) ended(number int64) *api.Run {
	f.t.Helper()
	var workspace api.Workspace
	f.Get(f.name, &workspace)
	return harness.Await(f.H, names.Run(f.name, names.RunID(workspace.UID, number)), "the run to end",
		func(run *api.Run) bool { return run.Status.Result != "" })
}

// endedAs also requires the result.
func (f *fixture) endedAs(number int64, result api.Result) *api.Run {
	f.t.Helper()
	run := f.ended(number)
	require.Equal(f.t, result, run.Status.Result, run.Status.Message)
	return run
}

// parked waits for a plan that needs approval.
func (f *fixture) parked() *api.Run {
	f.t.Helper()
	workspace := harness.Await(f.H, f.name, "a plan to wait", func(workspace *api.Workspace) bool {
		require.NotEqual(f.t, api.PhaseFailed, workspace.Status.Phase, workspace.Status.Message)
		return workspace.Status.AwaitingApproval != nil
	})
	var run api.Run
	f.Get(names.Run(f.name, workspace.Status.AwaitingApproval.RunID), &run)
	return &run
}

func (f *fixture) approve(run *api.Run) { f.annotate(api.AnnotationApproved, run.Spec.ID) }

func (f *fixture) outputs() map[string]string {
	var secret corev1.Secret
	f.Get(names.Outputs(f.name), &secret)
	outputs := map[string]string{}
	for key, value := range secret.Data {
		outputs[key] = string(value)
	}
	return outputs
}

func (f *fixture) read(ref *api.Artifact) string {
	f.t.Helper()
	content, err := artifact.Read(f.t.Context(), f.Client, f.Namespace, artifact.SavedPlan, ref)
	require.NoError(f.t, err)
	return string(content)
}

func (f *fixture) remove(object kube.Object) {
	require.NoError(f.t, f.Client.Delete(f.t.Context(), object))
}

func raw(json string) *runtime.RawExtension { return &runtime.RawExtension{Raw: []byte(json)} }

func keyOf(secret, key string) api.KeyRef {
	return api.KeyRef{NameRef: api.NameRef{Name: secret}, Key: key}
}

func stateSecret() string { return "tfstate-default-" + names.StateSuffix(name) }
