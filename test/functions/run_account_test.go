package functions_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/runjob"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/model/statestore"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/routes"
	"github.com/magos-serverless/magos/test/support/harness"
)

func TestWhatARunsAccountMayWrite(t *testing.T) {
	t.Parallel()
	h, ctx := harness.New(t), t.Context()
	run := &api.Run{ObjectMeta: h.Meta("app-r1-0123456789"), Spec: api.RunSpec{
		Workspace: "app", ID: "r1-0123456789", Kind: api.RunReconcile, Policy: api.PolicyFullControl,
	}}
	run.Spec.WorkspaceSpec.Policy = api.PolicyFullControl
	h.Create(run)
	require.NoError(t, runjob.EnsureAccess(ctx, h.Env(routes.Workspace).Client, run, runprotocol.Plan))
	client := h.ClientFor(h.As("system:serviceaccount:" + h.Namespace + ":" + names.RunAccount(run.Name)))
	h.Eventually("the rights to count", func() bool { return client.Get(ctx, h.Namespace, run.Name, run) == nil })

	own, theirs := statestore.For(nil, "", "app"), statestore.For(nil, "", "neighbour")
	const outputs = runprotocol.OutputsType
	secret := func(name string, kind corev1.SecretType, edits ...func(*metav1.ObjectMeta)) kube.Object {
		made := &corev1.Secret{ObjectMeta: h.Meta(name), Type: kind}
		for _, edit := range edits {
			edit(&made.ObjectMeta)
		}
		return made
	}
	label := func(key, value string) func(*metav1.ObjectMeta) {
		return func(meta *metav1.ObjectMeta) { metav1.SetMetaDataLabel(meta, key, value) }
	}
	annotation := func(key, value string) func(*metav1.ObjectMeta) {
		return func(meta *metav1.ObjectMeta) { metav1.SetMetaDataAnnotation(meta, key, value) }
	}
	finalizer := func(meta *metav1.ObjectMeta) { meta.Finalizers = []string{"example.com/forever"} }
	for _, test := range []struct {
		object  kube.Object
		refusal string
	}{
		{secret("neighbour-outputs", outputs), "only its own"},
		{secret(theirs.HeadName(), ""), "only its own"},
		{secret(theirs.SlotNames()[0], outputs), "only its own"},
		{&corev1.ConfigMap{ObjectMeta: h.Meta("settings")}, "only its own"},
		{&coordinationv1.Lease{ObjectMeta: h.Meta(theirs.LockName())}, "only its own"},
		{
			secret("app-outputs", corev1.SecretTypeServiceAccountToken, annotation(corev1.ServiceAccountNameKey,
				"admin")),
			"own types",
		},
		{secret("app-outputs", outputs, label(api.LabelSecretType, "repository")), api.LabelSecretType},
		{secret("app-outputs", outputs, annotation("example.com/copy-from", "other")), "example.com/copy-from"},
		{secret(own.HeadName(), "", label("tfstateSecretSuffix", theirs.Suffix)), "as another's"},
		{secret("app-outputs", outputs, finalizer), "finalizer"},
		{&api.Inventory{ObjectMeta: h.Meta("neighbour")}, "only its own"},
		{&api.Inventory{ObjectMeta: h.Meta(run.Name + "-more")}, "only its own"},
		{&api.Inventory{ObjectMeta: h.Meta("app")}, ""},
		{secret("app-outputs", outputs), ""},
		{secret(own.HeadName(), "", label("tfstateSecretSuffix", own.Suffix)), ""},
		{&corev1.ConfigMap{ObjectMeta: h.Meta(run.Name + "-plan-log-0")}, ""},
	} {
		if err := client.Create(ctx, test.object); test.refusal == "" {
			assert.NoError(t, err)
		} else {
			assert.ErrorContains(t, err, test.refusal, test.object.GetName())
		}
	}

	t.Log("a label that someone else added may stay")
	head := &corev1.Secret{ObjectMeta: h.Meta(own.HeadName())}
	h.Edit(head, func() { head.Labels["backup"] = "daily" })
	head.Data = map[string][]byte{"tfstate": []byte("next")}
	assert.NoError(t, client.Update(ctx, head))

	t.Log("its status cannot have the functions mount or delete a neighbour's artifact")
	for name, allowed := range map[string]bool{"neighbour-r1-9876543210-plan-abc": false,
		run.Name + "-plan-abc": true} {
		h.Get(run.Name, run)
		run.Status.SavedPlan = &api.Artifact{Store: api.StoreSecret, Name: name, Chunks: 1}
		err := client.UpdateStatus(ctx, run)
		assert.Equal(t, allowed, err == nil, "%v", err)
		assert.True(t, allowed || strings.Contains(err.Error(), "only its own artifacts"), "%v", err)
	}
}
