//go:build real

package real_test

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/advance"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/statestore"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/routes"
	"github.com/magos-serverless/magos/test/support/byhand"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/story"
)

// compareRoot applies a root by hand, while the product does. Its runs up to earlierRuns were for other commits.
func (b *Bed) compareRoot(root Root, earlierRuns int64, refused string) {
	b.T.Helper()
	if refused != "" && root.name() == b.Case.Root.name() {
		ws := b.Settle(root, earlierRuns, refused)
		require.Contains(b.T, account(ws), refused, "the product's refusal")
		require.LessOrEqual(b.T, names.RunNumber(ws.Status.LastApplyRunID), earlierRuns, "it applied")
		b.TakeChanges(root)
		return
	}
	hand := b.Hand(root)
	plan := hand.Plan()
	plan.Apply()
	outputs := hand.Outputs()

	ws := b.Settle(root, earlierRuns, "")
	require.True(b.T, ws.Status.Run.Result().Succeeded(), "%s applies by hand, and the product says %s", root.name(),
		account(ws))
	changes, _ := b.TakeChanges(root)
	b.requireSame(plan.Changes(), changes, "the changes of "+root.name())
	b.requireSame(published(outputs), b.published(root), "the published outputs of "+root.name())
	if ws.Status.State.Backend == api.BackendDefault {
		head, err := statestore.For(b.Client, b.Namespace, names.StateKey(ws.Name, &ws.Spec)).Open(b.T.Context())
		require.NoError(b.T, err)
		stored, err := head.Read(b.T.Context())
		require.NoError(b.T, err)
		b.requireSame(outputs, b.outputsIn(stored), "the outputs of "+root.name())
	}
}

func (b *Bed) requireSame(byHand, product any, what string) {
	b.T.Helper()
	require.Equal(b.T, byhand.Comparable(b.T, byHand), byhand.Comparable(b.T, product),
		"%s: expected is by hand, and actual is the product's", what)
}

func account(ws *api.Workspace) string { return ws.Status.Reason + ": " + ws.Status.Message }

// Settle waits until a root has applied or skipped the newest commit, or has stopped: in a run after earlierRuns, or
// with the words refused.
func (b *Bed) Settle(root Root, earlierRuns int64, refused string) *api.Workspace {
	b.T.Helper()
	commit := b.head()
	isAtRest := func(ws *api.Workspace) bool {
		status, run := ws.Status, cmp.Or(ws.Status.Run, &api.RunProgress{})
		hasStopped := run.Result() == api.ResultFailed || status.AwaitingApproval != nil ||
			status.Reason == api.ReasonStateInUse
		isAtCommit := cmp.Or(status.LastSuccess, &api.Success{}).CheckedCommit == commit &&
			run.Result().Succeeded() && ws.Annotations[api.AnnotationDetectedRevision] == ""
		return isAtCommit || (hasStopped && run.Number > earlierRuns) || status.Reason == api.ReasonInvalidSpec ||
			(refused != "" && strings.Contains(account(ws), refused))
	}
	ws := harness.Await(b.H, root.name(), "to settle at "+commit, isAtRest)
	if earlierRuns == 0 || len(b.Case.Needs) == 0 {
		return ws
	}
	// The event for an output that has just changed may still be on its way.
	b.Eventually("a step of "+root.name(), func() bool {
		return advance.New(b.Env(routes.Schedule)).Advance(b.T.Context(), b.Namespace, root.name()) == nil
	})
	return harness.Await(b.H, root.name(), "to settle at "+commit, isAtRest)
}

// published spells outputs as their Secret should: strings as they are, and the rest as JSON.
func published(outputs map[string]byhand.Output) map[string]string {
	texts := map[string]string{}
	for name, output := range outputs {
		var text string
		if json.Unmarshal(output.Value, &text) != nil {
			compact, _ := json.Marshal(output.Value) // It came from JSON.
			text = string(compact)
		}
		texts[name] = text
	}
	return texts
}

func (b *Bed) published(root Root) map[string]string {
	var secret corev1.Secret
	require.NoError(b.T,
		kube.IgnoreNotFound(b.Client.Get(b.T.Context(), b.Namespace, names.Outputs(root.name()), &secret)))
	texts := map[string]string{}
	for name, value := range secret.Data {
		texts[name] = string(value)
	}
	return texts
}

// Output is what the product has published for the case's Root.
func (b *Bed) Output(name string) string { return b.published(b.Case.Root)[name] }

// Current reads the Workspace of the case's Root.
func (b *Bed) Current() *api.Workspace { return story.Current(b.H, b.Case.Root.name()) }

func (b *Bed) outputsIn(state []byte) map[string]byhand.Output {
	stored := struct{ Outputs map[string]byhand.Output }{map[string]byhand.Output{}}
	if len(state) > 0 {
		require.NoError(b.T, json.Unmarshal(state, &stored))
	}
	return stored.Outputs
}

// compareBuckets requires the same keys on both sides, and the same outputs in each state.
func (b *Bed) compareBuckets(refused string) {
	b.T.Helper()
	if !b.Case.usesCloud() || refused != "" {
		return
	}
	states := func(side *cloud) map[string]any {
		found := map[string]any{}
		for key, content := range side.objects(b.Namespace) {
			if found[key] = "no state"; strings.Contains(string(content), `"lineage"`) {
				found[key] = b.outputsIn(content)
			}
		}
		return found
	}
	b.requireSame(states(b.HandCloud), states(b.Cloud), "the states in the bucket")
}
