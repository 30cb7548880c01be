//go:build upgrade

package upgrade_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/gitserver"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/story"
)

// heldEstate has a Workspace under each hold that format 2 kept in a status or an annotation.
type heldEstate struct {
	*estate
	// reasons has the reason that each Workspace's next plan must give.
	reasons map[string]string
}

func newHeldEstate(old release, c cluster) *heldEstate {
	h := c.in("held")
	e := &heldEstate{estate: &estate{H: h, journal: story.NewJournal(h)}, reasons: map[string]string{
		"edited": api.ReasonStateEdited, "killed": api.ReasonPlanSucceeded, "rescued": api.ReasonStateRescued,
		"renamed": api.ReasonOwnerlessState, "restored": api.ReasonRestored, "moved": api.ReasonSourceMoved,
	}}
	require.NoError(h.T, h.Client.Create(h.T.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "held"}}))
	repo, engine := gitserver.NewRepo(h.T), filepath.Join(h.T.TempDir(), "engine")
	repo.Commit(map[string]string{"a/main.tf": e.journal.Resource(`"a"`), "b/main.tf": e.journal.Resource(`"b"`)})
	moved, restored := story.Git(h, "moved", repo.URL), story.Inline(h, "restored", e.journal.Resource(`"restored"`))
	moved.Spec.Source.Path, restored.Annotations = "a", map[string]string{api.EarlierAnnotationRestored: "true"}
	first := story.Inline(h, "first-name", e.journal.Resource(`"renamed"`))
	killed := story.Inline(h, "killed", fmt.Sprintf(`resource "terraform_data" "slow" {
		provisioner "local-exec" {
		  command = "echo $PPID > %[1]s.new; mv %[1]s.new %[1]s; while kill -0 $PPID; do sleep 1; done"
		}
	}`, engine))
	rescued := story.Inline(h, "rescued", `resource "terraform_data" "unsaved" {}`)
	killed.Spec.Backend, rescued.Spec.Backend = e.backendThatSavesNothing(), e.backendThatSavesNothing()
	h.Create(story.Project(h), moved, restored, first, killed, rescued,
		story.Inline(h, "edited", e.journal.Resource(`"edited"`)))

	for _, name := range []string{"moved", "first-name", "edited"} {
		h.AwaitPhase(name, api.PhaseApplied)
	}
	h.Edit(moved, func() { moved.Spec.Source.Path = "b" })
	story.Delete(h, first)
	h.AwaitGone(first)
	h.Create(story.Inline(h, "renamed", e.journal.Resource(`"renamed"`)))
	old.prints(c, h, "state", "rm", "edited", "terraform_data.journal")
	e.approve("edited")
	h.Eventually("the engine to be killed in its apply", func() bool {
		text, _ := os.ReadFile(engine)
		pid, _ := strconv.Atoi(strings.TrimSpace(string(text)))
		return pid > 0 && syscall.Kill(pid, syscall.SIGKILL) == nil
	})
	story.AwaitReason(h, "killed", api.ReasonInterrupted)
	for name, reason := range e.reasons {
		if name != "killed" {
			story.AwaitReason(h, name, reason)
		}
	}
	return e
}

// backendThatSavesNothing has no lock, and always the same empty state.
func (e *heldEstate) backendThatSavesNothing() *api.Backend {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet {
			w.WriteHeader(http.StatusForbidden)
		}
		_, _ = fmt.Fprint(w, `{"version": 4, "serial": 1, "lineage": "ours", "outputs": {}, "resources": []}`)
	}))
	e.T.Cleanup(server.Close)
	return &api.Backend{
		Type: "http", Config: &runtime.RawExtension{Raw: fmt.Appendf(nil, `{"address":%q,"retry_max":0}`, server.URL)},
	}
}

func (e *heldEstate) checkAfterUpgrade() {
	before, built := e.standings(), e.journal.Entries()
	e.reconsider("2h0m0s")
	require.Equal(e.T, before, e.standings())
	for name := range e.reasons {
		old := story.Current(e.H, name)
		story.Delete(e.H, old)
		e.AwaitGone(old)
		e.Create(&api.Workspace{ObjectMeta: e.Meta(name), Spec: old.Spec})
	}
	for name, reason := range e.reasons {
		status := harness.Await(e.H, name, "its plan to wait or end", func(ws *api.Workspace) bool {
			return ws.Status.AwaitingApproval != nil || ws.Status.Run.Result() != ""
		}).Status
		assert.Equal(e.T, reason, status.Reason, "%s: %s", name, status.Message)
	}
	assert.Equal(e.T, built, e.journal.Entries())
}
