package advance

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
)

func TestProducersFindAReaderThatWasDeletedBeforeItsPlanWasJudged(t *testing.T) {
	known := api.StateRead{Place: "000000000000000a", Outputs: []string{"id"}, Seen: "seen"}
	found := api.StateRead{Place: "000000000000000b", Outputs: []string{"id"}}
	f := atRestAfter(finishedPlan, deleted, func(f *facts) {
		f.ws.Status.StateReads, f.run.Status.StateReads = []api.StateRead{known}, []api.StateRead{found}
	})

	f.ws.Status = decide(f).status

	assert.Equal(t, []api.StateRead{known, found}, f.ws.Status.StateReads)
	meta := metav1.ObjectMeta{Labels: map[string]string{}, Annotations: map[string]string{}}
	f.tidyMetadata(&meta)
	labels := inputs.StateReadLabels(f.ws)
	require.Len(t, labels, 2)
	for _, key := range labels {
		assert.Contains(t, meta.Labels, key)
	}
}
