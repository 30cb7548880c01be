//go:build bench

package bench_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/history"
	"github.com/magos-serverless/magos/test/support/harness"
)

// dailyRecords are an approval and its apply, which changed five resources.
func dailyRecords(at time.Time) []api.Record {
	approval := api.Record{
		ID: "r" + at.Format("0102") + "-0123456789", Time: metav1.NewTime(at), Action: api.ActionApproval,
		By: "oidc:reviewer@example.com", Commit: strings.Repeat("c", 40),
		PlanDigest: "sha256:" + strings.Repeat("d", 64),
		Summary:    &api.PlanSummary{HasChanges: true, Create: 2, Update: 3},
	}
	apply := approval
	apply.Action, apply.Result, apply.Approved = api.ActionApply, api.ResultApplied, true
	apply.Subject, apply.Author = strings.Repeat("s", 50), strings.Repeat("a", 16)
	apply.Changes = slices.Repeat([]string{`update module.network.aws_subnet.private["eu-west-1a"]`}, 5)
	return []api.Record{approval, apply}
}

// BenchmarkHistory stores a year of 100 Workspaces, and reads one's before and after the other 99 have come.
func BenchmarkHistory(b *testing.B) {
	const sample, fleetSize = 100, 500
	h, now := harness.Alone(b), time.Now().UTC()
	// Each month is written once, as etcd has it after compaction.
	storeYear := func(name string) {
		months := map[string][]api.Record{}
		for day := range 365 {
			at := now.AddDate(0, 0, day-365)
			months[history.Month(at)] = append(months[history.Month(at)], dailyRecords(at)...)
		}
		for month, records := range months {
			page := &api.History{ObjectMeta: h.Meta(name + "." + month + ".0"), Workspace: name, Records: records}
			page.Labels = map[string]string{api.LabelWorkspace: name, api.LabelMonth: month}
			h.Create(page)
		}
	}
	searchMilliseconds := func() float64 {
		search := history.Search{Namespace: h.Namespace, Workspace: "w0"}
		require.NoError(b, search.Between("", "", now))
		var times []float64
		for range 21 {
			began := time.Now()
			found, err := search.Find(b.Context(), h.Client)
			times = append(times, time.Since(began).Seconds()*1000)
			require.NoError(b, err)
			require.Len(b, found.Entries, 2*365)
		}
		return median(times)
	}
	empty := etcdBytes(h)
	storeYear("w0")
	b.ReportMetric(searchMilliseconds(), "ms-alone")
	for i := 1; i < sample; i++ {
		storeYear(fmt.Sprint("w", i))
	}
	b.ReportMetric(searchMilliseconds(), "ms-among-100")
	b.ReportMetric((etcdBytes(h)-empty)*fleetSize/sample/(1<<20), "MiB-for-500")
}
