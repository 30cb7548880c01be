package operate_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/inventory"
	"github.com/magos-serverless/magos/shared/model/planview"
	"github.com/magos-serverless/magos/shared/operate"
)

func stockOf(name string, resources ...inventory.Resource) operate.Stock {
	ws := &api.Workspace{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: name}}
	ws.Spec.Policy = api.PolicyFullControl
	return operate.Stock{Workspace: ws, Inventory: &api.Inventory{Resources: inventory.PackResources(resources)}}
}

func TestASearchFindsOwnersAndSaysWhatItCouldNotSee(t *testing.T) {
	const id = "sg-0123456789abcdef0"
	group := func(name string) inventory.Resource {
		return inventory.Resource{Address: "aws_security_group." + name, Type: "aws_security_group", ID: id, Name: "=x"}
	}
	rule := inventory.Resource{Address: "aws_ec2_tag.team", Type: "aws_ec2_tag", ID: id + ",team"}
	watcher, keptOut, unlisted := stockOf("watcher", group("seen")), stockOf("kept-out", group("web")), stockOf("new")
	damaged := stockOf("damaged")
	watcher.Workspace.Spec.Policy, unlisted.Inventory = api.PolicyObserve, nil
	keptOut.Workspace.Status.Run = &api.RunProgress{Stage: api.StageEnded, Contested: &api.StateInfo{}}
	damaged.Inventory.Resources.Data = []byte("not gzip")
	fleet := []operate.Stock{
		stockOf("tags", rule), stockOf("network", group("web")), watcher, keptOut, unlisted, damaged,
	}
	search := func(s operate.ResourceSearch, stocks ...operate.Stock) (lines []string, _ operate.FoundResources) {
		found, err := s.Among(t.Context(), append(stocks, fleet...))
		require.NoError(t, err)
		for _, r := range found.Resources {
			lines = append(lines, fmt.Sprint(r.Workspace, " ", r.OnlyObserved, " ", r.AlsoManagedBy))
		}
		return lines, found
	}

	lines, found := search(operate.ResourceSearch{Text: " " + strings.ToUpper(id)})
	assert.Equal(t, []string{"network false []", "watcher true []", "kept-out true []", "tags false []"}, lines)
	require.Len(t, found.Gaps, 2)
	assert.Contains(t, found.Gaps[0].Why, "No run has listed")
	assert.Contains(t, found.Gaps[1].Why, "damaged")

	lines, found = search(operate.ResourceSearch{Text: "security_group copy"}, stockOf("legacy", group("copy")))
	assert.Equal(t, []string{"legacy false [shop/network]"}, lines, "the other need not match the search")
	var csv strings.Builder
	require.NoError(t, found.WriteCSV(&csv))
	assert.Contains(t, csv.String(), ",'=x,false,false,shop/network aws_security_group.web\n")

	lines, found = search(operate.ResourceSearch{OnlyTwice: true, Limit: 1}, stockOf("legacy", group("copy")))
	assert.Equal(t, []int{1, 2}, []int{len(lines), found.Matches})
}

func TestComponentsComeNewestFirst(t *testing.T) {
	var stocks []operate.Stock
	for i, version := range []string{"main", "5.9.0", "5.10.0", "5.9.0"} {
		stocks = append(stocks, stockOf(fmt.Sprint("w", i)))
		stocks[i].Inventory.Components = []api.Component{
			{Kind: api.ComponentModule, Name: "acme/vpc", Version: version}, {Kind: api.ComponentProvider, Name: "vpc"},
		}
	}
	var got []string
	for _, c := range operate.FindComponents(stocks, api.ComponentModule, "VPC").Components {
		got = append(got, fmt.Sprint(c.Version, c.UsedBy))
	}
	assert.Equal(t, []string{"5.10.0[shop/w2]", "5.9.0[shop/w1 shop/w3]", "main[shop/w0]"}, got)
}

func TestOnlyACheckThatStandsIsClean(t *testing.T) {
	now := time.Now()
	ended := func(number int64, result api.Result) *api.FullRun {
		return &api.FullRun{Run: api.RunProgress{Number: number, Outcome: &api.Outcome{Result: result, Message: "Why"}}}
	}
	changes := &api.PlanSummary{HasChanges: true, Update: 1}
	drifted := inventory.PackDrift([]inventory.Drift{{Resource: planview.Resource{Address: "a.b"}}})
	type w = api.Workspace
	for name, test := range map[string]struct {
		edit     func(*w)
		isListed bool
		state    operate.DriftState
		note     string
	}{
		"checked":           {func(*w) {}, false, operate.DriftClean, ""},
		"a list left stale": {func(*w) {}, true, operate.DriftClean, ""},
		"never": {
			func(ws *w) { ws.Status = api.WorkspaceStatus{} }, false, operate.DriftUnchecked, "No check",
		},
		"suspended": {func(ws *w) { ws.Spec.Suspend = true }, false, operate.DriftUnchecked, "suspended"},
		"no schedule": {
			func(ws *w) { ws.Status.NextReconcileTime = nil }, false, operate.DriftUnchecked, "no drift checks",
		},
		"overdue": {
			func(ws *w) { ws.Status.NextReconcileTime.Time = now.Add(-3 * time.Hour) }, false, operate.DriftUnchecked,
			"due 3h ago",
		},
		"no plan was made": {
			func(ws *w) { ws.Status.LastFullRun = ended(6, api.ResultDiscarded) }, false, operate.DriftUnchecked, "Why",
		},
		"failed, and being retried": {
			func(ws *w) { ws.Status.LastFullRun = ended(6, api.ResultFailed) }, false, operate.DriftFailed, "Why",
		},
		"a fault before any run": {
			func(ws *w) { ws.Status.Phase = api.PhaseFailed }, false, operate.DriftFailed, "failed",
		},
		"changes": {
			func(ws *w) { ws.Status.LastCheck.Unapplied = changes }, false, operate.DriftUnapplied, "1 to update",
		},
		"drifted": {func(ws *w) { ws.Status.LastCheck.Unapplied = changes }, true, operate.DriftFound, ""},
		"the repair failed": {func(ws *w) {
			ws.Status.LastCheck.Unapplied, ws.Status.LastFullRun = changes, ended(5, api.ResultFailed)
		}, true, operate.DriftFound, "failed"},
	} {
		stock := stockOf("app")
		stock.Workspace.Status = api.WorkspaceStatus{
			LastCheck: &api.DriftCheck{RunID: "r5-0123456789"}, LastFullRun: ended(5, api.ResultNoChanges),
			NextReconcileTime: new(metav1.NewTime(now)),
		}
		if test.edit(stock.Workspace); test.isListed {
			stock.Inventory.Drift = drifted
		}
		got := operate.DriftOf([]operate.Stock{stock}, now)[0]
		assert.Equal(t, test.state, got.State, name)
		assert.Contains(t, got.Note, test.note, name)
		assert.Equal(t, test.state == operate.DriftFound, len(got.Resources) > 0, name)
	}
}
