package advance

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// listedOperations come by name, as the API server gives them.
type listedOperations struct {
	kube.Reader
	items []api.Operation
}

func (l listedOperations) List(_ context.Context, _ kube.Query, into kube.ObjectList) error {
	into.(*api.OperationList).Items = l.items
	return nil
}

func TestOperationsOfOneSecondKeepTheirOrder(t *testing.T) {
	asked := func(name, at string) api.Operation {
		return api.Operation{ObjectMeta: metav1.ObjectMeta{
			Name: name, UID: "any", CreationTimestamp: metav1.NewTime(noon),
			Annotations: map[string]string{api.AnnotationAskedAt: "2026-01-05T12:00:00." + at + "Z"},
		}}
	}
	f := atRestAfter(finishedPlan)
	require.NoError(t, gatherOperations(t.Context(),
		listedOperations{items: []api.Operation{asked("app-import", "700000000"), asked("app-rm", "090000000")}}, f))
	assert.Equal(t, "app-rm", f.operations.waiting)
}
