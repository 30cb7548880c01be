package functions_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/history"
	"github.com/magos-serverless/magos/shared/platform/routes"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/story"
)

func TestAHistoryOfManyPagesIsFoundByNameAndExpiresByMonth(t *testing.T) {
	t.Parallel()
	h := harness.New(t)
	client, now := h.Env(routes.Schedule).Client, time.Now()
	add := func(workspace, id string, at time.Time) {
		require.NoError(t, history.Append(t.Context(), client, h.Namespace, workspace, api.Record{
			ID: id, Time: metav1.NewTime(at), Action: api.ActionApply, By: "person-" + id,
			Changes: []string{"update aws_s3_bucket." + id}, Message: strings.Repeat("m", 40_000),
		}))
	}
	for i := range 20 {
		add("app", fmt.Sprint("r", i%10), now)
	}
	add("app", "old", now.AddDate(0, 0, -390))
	add("app", "ancient", now.AddDate(0, 0, -440))
	add("other", "r3", now)
	find := func(search history.Search, since string) (ids []string) {
		search.Namespace = h.Namespace
		require.NoError(t, search.Between(since, "", now))
		found, err := search.Find(t.Context(), client)
		require.NoError(t, err)
		for _, entry := range found.Entries {
			ids = append(ids, entry.Workspace+"/"+entry.ID)
		}
		return ids
	}

	before := len(h.Reads())
	assert.Len(t, find(history.Search{Workspace: "app"}, ""), 11, "each is there once")
	for _, request := range h.Reads()[before:] {
		assert.Contains(t, request.Path, "/histories/app.", "a list would grow with the fleet")
	}
	assert.ElementsMatch(t, []string{"app/r3", "other/r3"}, find(history.Search{Resource: "AWS_S3_bucket.r3"}, ""))
	assert.Equal(t, []string{"app/old"}, find(history.Search{By: "person-old"}, ""))
	assert.Equal(t, []string{"app/r9", "app/r8"}, find(history.Search{Workspace: "app", Limit: 2}, ""))

	require.Len(t, find(history.Search{Workspace: "app"}, "500d"), 12)
	require.NoError(t, history.Expire(t.Context(), client, now.AddDate(0, 0, -400),
		func(namespace string) (bool, error) { return namespace == h.Namespace, nil }))
	assert.Len(t, find(history.Search{Workspace: "app"}, "500d"), 11)
}

func TestAnEditorCanNeitherChangeTheHistoryNorActInAnothersName(t *testing.T) {
	t.Parallel()
	h := harness.New(t)
	h.Kubectl("create", "rolebinding", "edit", "--clusterrole=edit", "--user=editor")
	editor, ws := h.ClientFor(h.As("editor")), story.Inline(h, "app", "")
	h.Create(ws)
	require.NoError(t,
		history.Append(t.Context(), h.Client, h.Namespace, "app", api.Record{ID: "r1", Time: metav1.Now()}))
	var pages []api.History
	h.Eventually("the editor to read the history", func() bool {
		pages, _ = history.Pages(t.Context(), editor, h.Namespace, "app", history.Month(time.Now()))
		return len(pages) == 1
	})
	assert.True(t, apierrors.IsForbidden(editor.Update(t.Context(), &pages[0])))
	assert.True(t, apierrors.IsForbidden(editor.Delete(t.Context(), &pages[0])))
	assert.True(t, apierrors.IsForbidden(editor.Create(t.Context(), &api.History{ObjectMeta: h.Meta("new")})))

	sign := func(key, value, signature string) error {
		return editor.Patch(t.Context(), ws.DeepCopy(),
			fmt.Appendf(nil, `{"metadata":{"annotations":{%q:%q,%q:%q}}}`, key, value, api.SignedBy(key), signature))
	}
	for _, key := range []string{api.AnnotationRejected, api.AnnotationReconcileRequest, api.AnnotationUnlock} {
		assert.ErrorContains(t, sign(key, "v", "v/another"), "may name only yourself", key)
		assert.NoError(t, sign(key, "v", "v/editor"), key)
	}
	h.Kubectl("annotate", "workspace", "app", "unrelated=edit")
	assert.NoError(t, sign(api.AnnotationUnlock, "w", "v/another"), "it stands beside no such value")
	assert.Error(t, sign(api.AnnotationUnlock, "v", "v/another"), "and now it would")
}
