package runner

import (
	"io"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/magos-serverless/magos/internal/runner/redact"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/test/simulation/memapi"
)

// Every integration test passes the guard on a real API server. This one has no admission at all.
func TestARunnerStopsWhereNothingGuardsItsAccount(t *testing.T) {
	t.Setenv(runprotocol.EnvTokenDir, t.TempDir())
	server := memapi.New(time.Now)
	require.NoError(t, server.Create(t.Context(),
		&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: names.RunAccount("run")}}))
	r := &runner{
		client: patientClient{Client: server, log: newJournal(io.Discard, &redact.Redactor{})},
		run:    &api.Run{ObjectMeta: metav1.ObjectMeta{Name: "run"}},
	}
	assert.ErrorContains(t, r.confirmGuard(t.Context()), "magos-runs is not in force")
	assert.Len(t, server.All("Secret"), 1)
}
