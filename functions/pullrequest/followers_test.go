package pullrequest

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/magos-serverless/magos/functions/pullrequest/decide"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/following"
	"github.com/magos-serverless/magos/shared/platform/host"
	"github.com/magos-serverless/magos/test/simulation/memapi"
)

func TestUnmergedFilesAreSweptWhereNothingAppliesBeforeItsMerge(t *testing.T) {
	for name, test := range map[string]struct {
		age                time.Duration
		isRecorded, isKept bool
	}{
		"no record was ever written": {age: time.Hour},
		"it may be about to be":      {isKept: true},
		"the record names them":      {age: time.Hour, isRecorded: true, isKept: true},
	} {
		ctx, client := t.Context(), memapi.New(time.Now)
		require.NoError(t, client.Create(ctx, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{
			Namespace: "team", Name: "files-0", Labels: map[string]string{following.LabelFiles: "true"},
		}}))
		if test.isRecorded {
			ledger, err := following.Read(ctx, client, "team")
			require.NoError(t, err)
			entry := &following.Entry{}
			entry.URL, entry.Applied = "url", &api.Unmerged{Files: &api.Artifact{Name: "files"}}
			require.NoError(t, ledger.Write(ctx, client, following.Entries{"app": entry}))
		}
		h := handler{env: host.Env{Client: client, Now: func() time.Time { return time.Now().Add(test.age) }}}
		require.NoError(t, h.sweepFiles(ctx, &namespaceSnapshot{Namespace: &decide.Namespace{Name: "team"}}))
		assert.Equal(t, test.isKept, len(client.All("Secret")) > 0, name)
	}
}
