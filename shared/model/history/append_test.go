package history_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/history"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

type timingOut struct{ kube.Client }

func (timingOut) Get(context.Context, string, string, kube.Object) error {
	return context.DeadlineExceeded
}

func TestARecordWhoseRequestTimesOutDoesNotCountAsStored(t *testing.T) {
	err := history.Append(t.Context(), timingOut{}, "team", "app", api.Record{})
	assert.ErrorIs(t, err, context.DeadlineExceeded)
}
