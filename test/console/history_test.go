package console_test

import (
	"net/http"
	"strings"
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

func TestASearchShowsWhatMatchedAndLeadsToTheRun(t *testing.T) {
	f := newFixture(t).seeded("")
	kept := f.seed(sample{name: "app", runs: 1}).Status.CurrentRunID
	const pruned = "r9-0123456789"
	for id, change := range map[string]string{
		kept: "update x.db[0]", pruned: "delete module.old.x.db", "r8-0123456789": "update x.db_replica",
	} {
		require.NoError(t, history.Append(t.Context(), f.Client, f.Namespace, "app", api.Record{
			ID: id, Time: metav1.Now(), Action: api.ActionApply, By: "approver-of-" + id[:2], Approved: true,
			Result: api.ResultApplied, Summary: &api.PlanSummary{HasChanges: true, Update: 1},
			Changes: []string{"create y.other", change},
		}))
	}
	require.NoError(t, history.Append(t.Context(), f.Client, f.Namespace, history.OfFreezes, api.Record{
		ID: "f1-0123456789", Time: metav1.Now(), Action: api.ActionFreeze, By: "oncall",
		Message: api.Frozen{Scope: "namespace " + f.Namespace, Reason: "incident", By: "oncall"}.String(),
	}))
	b := f.browserOf(f.Config)
	b.look("history-all", "/history?namespace="+f.Namespace)
	assert.Contains(t, b.text("tbody"), `by oncall: "incident"`)
	b.look("history-search", "/history?resource=x.db&namespace="+f.Namespace)
	assert.ElementsMatch(t, []string{"update x.db[0]", "delete module.old.x.db"},
		strings.Split(b.text("td > .matched"), "|"))
	assert.NotContains(t, b.text("tbody"), "approver-of-r8")
	assert.Contains(t, b.text("tbody"), pruned)
	assert.Equal(t, kept, b.text("a.run"))
	b.click("a.run")
	b.await("#run", kept)
}
