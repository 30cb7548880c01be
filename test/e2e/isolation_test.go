//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/test/support/testtools"
)

// testIsolation has one Workspace try its pod's credentials on another, which is in the middle of an apply.
func (s *story) testIsolation(t *testing.T) {
	s.begin(t, moduleOf(`"one"`))
	s.awaitApplied(t, "one")
	s.push(t, map[string]string{"main.tf": s.slowModule(`"two"`)})
	victim := s.awaitGate(t)
	theirRun, _ := names.RunOfJob(victim.OwnerReferences[0].Name)
	s.create(t, &corev1.Secret{ObjectMeta: s.meta("unrelated"), StringData: map[string]string{"key": "value"}})

	secrets := "/api/v1/namespaces/" + s.namespace + "/secrets"
	runs := "/apis/magosproject.io/v1alpha1/namespaces/" + s.namespace + "/runs/"
	state := "tfstate-default-" + names.StateSuffix(workspaceName)
	object := func(name, rest string) string { return fmt.Sprintf(` {"metadata": {"name": %q%s}`, name, rest) }
	refused := []string{
		"GET " + secrets,
		"GET " + secrets + "/unrelated",
		"GET " + secrets + "/" + state,
		"GET " + secrets + "/" + names.RunAccount(theirRun),
		"GET /api/v1/namespaces/" + system + "/secrets",
		"GET " + runs + theirRun,
		"PUT " + runs + theirRun + "/status" + object(theirRun, "}"),
		"PUT " + secrets + "/" + names.Outputs(workspaceName) + object(names.Outputs(workspaceName), "}"),
		"DELETE " + secrets + "/" + state,
		"DELETE /apis/coordination.k8s.io/v1/namespaces/" + s.namespace + "/leases/lock-" + state,
		"POST " + secrets + object("future-outputs", `}, "type": "magosproject.io/outputs"`),
		// A name that the run may read, which Kubernetes would fill with the neighbour's token.
		"POST " + secrets + object("curious-outputs", fmt.Sprintf(`, "annotations": {%q: %q}}, "type": %q`,
			corev1.ServiceAccountNameKey, names.RunAccount(theirRun), corev1.SecretTypeServiceAccountToken)),
	}
	prober, err := os.ReadFile(testtools.Build(t, "./test/support/node/prober"))
	require.NoError(t, err)
	s.repo.Commit(map[string]string{
		"curious/prober":   string(prober),
		"curious/requests": strings.Join(append(refused, "GET "+runs+"$MAGOS_RUN"), "\n"),
		"curious/main.tf": `resource "terraform_data" "try" {
			provisioner "local-exec" { command = "chmod +x prober && ./prober requests" }
		}`,
	})
	curious := &api.Workspace{ObjectMeta: s.meta("curious"), Spec: s.workspace(t).Spec}
	curious.Spec.Source.Path = "curious"
	s.create(t, curious)
	var run api.Run
	eventually(t, "the provisioner has run", func(t *assert.CollectT) {
		require.NoError(t, s.client.Get(background, s.namespace, names.Run("curious", names.RunID(curious.UID, 1)),
			&run))
		assert.NotEmpty(t, run.Status.Result)
	})
	require.Equal(t, api.ResultApplied, run.Status.Result, run.Status.Message)
	log, err := artifact.Read(background, s.client, s.namespace, artifact.PlanLog, run.Status.Apply.Log)
	require.NoError(t, err)

	const tokens = 2 // The pod's and the run's, and only the second opens the run's own Run.
	assert.Equal(t, 1, strings.Count(string(log), "answer 200 GET "+runs+run.Name), "%s", log)
	assert.Equal(t, tokens*len(refused)+1, strings.Count(string(log), "answer 403"), "%s", log)
	assert.Equal(t, tokens*(len(refused)+1), strings.Count(string(log), "answer "), "%s", log)
	require.Equal(t, api.PhaseApplying, s.workspace(t).Status.Phase, "the two ran at once")
	s.gate.open.Store(true)
	s.awaitApplied(t, "two")
}
