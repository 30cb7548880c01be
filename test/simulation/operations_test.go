package simulation

import (
	"testing"

	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

func TestEachOperationHappensOnceWhereverAFunctionCrashes(t *testing.T) {
	for _, kind := range operationTypes {
		// The run without a crash comes first, and counts the writes.
		for crashAt, writes := 0, 0; crashAt <= writes; crashAt++ {
			w, m := newWorld(1, false), newMember("net", -1)
			w.dayTwo = newDayTwo(false)
			w.install(fleet{members: []*member{m}, adopting: true})
			waitFor(t, w, func() bool { return w.divergence()+w.misreport() == "" && w.inFlight == 0 })
			before := w.writes
			w.faults.crashAt = before + crashAt
			w.create(&api.Operation{ObjectMeta: named("op"), Spec: api.OperationSpec{Workspace: m.name, Type: kind}})
			result := func() api.Result {
				return w.api.Peek("Operation", namespace, "op").(*api.Operation).Status.Result
			}
			waitFor(t, w, func() bool { return w.workspace(m.name).Status.AwaitingApproval != nil })
			w.review(m, true)
			waitFor(t, w, func() bool { return result() != "" })
			if crashAt == 0 {
				writes = w.writes - before
				require.Greater(t, writes, 20)
			}
			w.settle()
			require.NoError(t, w.err(), "%s, with a crash at write %d", kind, crashAt)
			require.Equal(t, api.ResultApplied, result(), "%s, with a crash at write %d", kind, crashAt)
			w.close()
		}
	}
}
