package advance

import (
	"testing"

	"github.com/stretchr/testify/assert"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/fingerprint"
)

func TestAnOutputChangesWithItsTypeButNotByGettingOne(t *testing.T) {
	for earlier, isChange := range map[string]bool{"": false, "Ss": false, "Ls": true, "?": true} {
		stored := api.Output{Name: "regions", JSON: true, Shape: earlier, Digest: "value/r1"}
		d := &decider{}
		d.status.CurrentRunID, d.status.Outputs = "r2", []api.Output{stored}
		now := d.stamped([]api.Output{{Name: "regions", JSON: true, Shape: "Ss", Digest: "value"}})[0]
		assert.Equal(t, isChange, fingerprint.Encode(now) != fingerprint.Encode(stored), earlier)
	}
}
