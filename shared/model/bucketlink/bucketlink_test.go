package bucketlink_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/bucketlink"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
)

func TestAnApplyGetsLinksToItsOwnPlanAlone(t *testing.T) {
	settings := map[string][]byte{
		"endpoint": []byte("https://s3.eu-west-1.amazonaws.com\n"), "bucket": []byte("plans"),
		"accessKeyID": []byte("id"), "secretAccessKey": []byte("hidden"),
	}
	for object, own := range map[string]bool{
		"team/app-r1-plan": true, "team/app-r1-plan-0a1b2c3d": true,
		"team/web-r1-plan": false, "team/app-r1-plan/../web-r1-plan": false, "other/app-r1-plan": false,
	} {
		run := &api.Run{ObjectMeta: metav1.ObjectMeta{Namespace: "team", Name: "app-r1"}}
		run.Status.SavedPlan = &api.Artifact{Store: api.StoreS3, Name: object}
		links, err := bucketlink.Sign(settings, run, runprotocol.Apply, 1000*time.Hour)
		require.Equal(t, own, err == nil, object)
		if own {
			assert.Regexp(t, `^https://plans\.s3\.eu-west-1\.amazonaws\.com/`+object+`\?.*eu-west-1.*Expires=604800`,
				string(links["GET"]))
			assert.NotContains(t, string(links["GET"]), "hidden")
			assert.NotContains(t, links, "PUT")
		}
	}
}
