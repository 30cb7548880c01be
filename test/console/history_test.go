package console_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/history"
)

func TestOneSearchSaysWhoChangedAResourceAndWhoApproved(t *testing.T) {
	f := newFixture(t)
	f.grant("auditor", "view")
	for workspace, address := range map[string]string{"gone": "aws_db_instance.orders", "other": "aws_vpc.main"} {
		require.NoError(t, history.Append(t.Context(), f.Client, f.Namespace, workspace, api.Record{
			ID: "r1", Time: metav1.Now(), Action: api.ActionApply, By: "approver-of-" + workspace, Approved: true,
			Commit: "c0ffee00c0ffee00", Subject: "=<img src=x>", Author: "a-committer", Result: api.ResultApplied,
			Summary: &api.PlanSummary{HasChanges: true, Update: 1}, Changes: []string{"update " + address},
		}))
	}
	const search = "/history?resource=db_instance"
	b := f.browserOf(f.As("auditor"))
	b.look("history", search)
	for _, part := range []string{"approved by approver-of-gone", "a-committer", "=<img src=x>", "1 to update"} {
		assert.Contains(t, b.text("tbody"), part)
	}
	assert.NotContains(t, b.text("tbody"), "other")
	b.assertAbsent("tbody img")

	auditor := f.clientOf(f.As("auditor"))
	assert.Contains(t, auditor.get(search+"&format=csv").body, "'=<img src=x>")
	assert.Equal(t, http.StatusBadRequest, auditor.get(search+"&since=soon").status)
	assert.NotContains(t, f.clientOf(f.As("stranger")).get(search+"&namespace="+f.Namespace).body, "approver-of")
}
