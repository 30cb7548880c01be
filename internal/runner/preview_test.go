package runner

import (
	"testing"

	"github.com/stretchr/testify/assert"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

func TestAPreviewOpensNoBackendThatWouldCreateAState(t *testing.T) {
	for _, test := range []struct {
		known, proposed string
		asNew, refused  bool
	}{
		{known: "", proposed: "gcs", asNew: true},
		{known: "", proposed: "s3"},
		{known: "gcs", proposed: "gcs"},
		{known: "gcs", proposed: "s3"},
		{known: "s3", proposed: "gcs", refused: true},
		{known: api.BackendDefault, proposed: "pg", refused: true},
		{known: api.BackendDefault, proposed: "kubernetes"},
	} {
		r, work := &runner{run: &api.Run{}}, &workingCopy{}
		r.run.Spec.ExpectedState, work.backend.Type = &api.StateInfo{Backend: test.known}, test.proposed
		assert.False(t, r.wouldCreateState(work) || r.checkBackendIsKept(work) != nil, "a real run opens any")
		r.run.Spec.Preview = &api.PreviewOrder{NoStateYet: test.known == ""}
		assert.Equal(t, test.asNew, r.wouldCreateState(work), "%+v", test)
		assert.Equal(t, test.refused, r.checkBackendIsKept(work) != nil, "%+v", test)
	}
}
