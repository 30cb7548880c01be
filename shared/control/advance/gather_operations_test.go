package advance

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/simulation/memapi"
)

func TestOperationsOfOneSecondKeepTheirOrder(t *testing.T) {
	f, server := atRestAfter(finishedPlan), memapi.New(func() time.Time { return noon })
	for name, at := range map[string]string{"app-import": "700000000", "app-rm": "090000000"} {
		operation := &api.Operation{Spec: api.OperationSpec{Workspace: f.ws.Name}}
		operation.Name = name
		operation.Annotations = map[string]string{api.AnnotationAskedAt: "2026-01-05T12:00:00." + at + "Z"}
		require.NoError(t, server.Create(t.Context(), operation))
	}
	require.NoError(t, gatherOperations(t.Context(), server, f))
	assert.Equal(t, "app-rm", f.operations.waiting)
}
