//go:build upgrade

package upgrade_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/magos-serverless/magos/config"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/story"
	"github.com/magos-serverless/magos/test/support/testtools"
)

func TestJobsOfFormat2FinishAndCountAfterTheUpgrade(t *testing.T) {
	t.Parallel()
	old, current, dir := earlier(t, format2), today(t), t.TempDir()
	// Local mode only runs the pods, so that the functions can be replaced while those stay.
	c := old.local(t, dir, "MAGOS_NAMESPACE_SELECTOR=!busy")
	h := c.in("busy")
	e := &estate{H: h, journal: story.NewJournal(h)}
	require.NoError(t, h.Client.Create(t.Context(), &corev1.Namespace{
		ObjectMeta: metav1.ObjectMeta{Name: "busy", Labels: map[string]string{"busy": "true"}},
	}))
	oldReplica, backend, finishApply := old.serve(c, "busy"), newHeldBackend(t), e.journal.Pause()
	planning := gated(story.Inline(h, "planning", `variable "entry" {}`+e.journal.Resource("var.entry")))
	planning.Spec.Backend = backend.spec
	planning.Spec.Values = &runtime.RawExtension{Raw: []byte(`{"entry":"planned"}`)}
	h.Create(story.Project(h), planning, story.Inline(h, "applying", e.journal.Resource(`"applied"`)))
	e.journal.Await("applied")
	h.Eventually("the plan to read its state", backend.wasAsked.Load)
	before := e.standings()

	require.Zero(t, oldReplica.StopWith(syscall.SIGTERM))
	c.applyTodaysManifests()
	newReplica := current.serve(c, "busy")
	h.Eventually("both to be migrated", func() bool {
		return story.Current(h, "planning").Status.Format == api.Format &&
			story.Current(h, "applying").Status.Format == api.Format
	})
	finishApply()
	backend.answer()
	applied := h.AwaitPhase("applying", api.PhaseApplied).Status
	assert.Equal(t, before["applying"].RunID, applied.LastSuccess.RunID)
	assert.EqualValues(t, 1, applied.State.Resources)
	assert.Empty(t, applied.Recovery.Doubts)
	assert.Equal(t, before["planning"].RunID, story.AwaitGate(h, "planning"))

	t.Log("today's runner applies the plan that the old one saved")
	require.Zero(t, newReplica.StopWith(syscall.SIGTERM))
	require.Zero(t, c.StopWith(syscall.SIGTERM))
	e.H = current.local(t, dir).in("busy")
	e.approve("planning")
	assert.Equal(t, before["planning"].RunID, e.AwaitPhase("planning", api.PhaseApplied).Status.LastSuccess.RunID)
	assert.Equal(t, []string{"applied", "planned"}, e.journal.Entries())
}

func (c cluster) applyTodaysManifests() {
	manifests, err := config.Manifests()
	require.NoError(c.t, err)
	apply := exec.CommandContext(c.t.Context(), testtools.Path(c.t, "kubectl"), "--kubeconfig", c.kubeconfig,
		"--cache-dir", c.t.TempDir(), "apply", "--server-side", "--field-manager=magos-local", "--filename=-")
	apply.Stdin = bytes.NewReader(bytes.Join(manifests, []byte("\n---\n")))
	output, err := apply.CombinedOutput()
	require.NoError(c.t, err, string(output))
}

// heldBackend stores a state, and keeps every request waiting until answer is called.
type heldBackend struct {
	spec     *api.Backend
	wasAsked atomic.Bool
	answer   func()
}

func newHeldBackend(t *testing.T) *heldBackend {
	var state atomic.Value
	state.Store([]byte{})
	released := make(chan struct{})
	backend := &heldBackend{answer: sync.OnceFunc(func() { close(released) })}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		backend.wasAsked.Store(true)
		<-released
		if written, _ := io.ReadAll(r.Body); r.Method == http.MethodPost {
			state.Store(written)
		}
		_, _ = w.Write(state.Load().([]byte))
	}))
	t.Cleanup(server.Close)
	t.Cleanup(backend.answer)
	backend.spec = &api.Backend{
		Type: "http", Config: &runtime.RawExtension{Raw: fmt.Appendf(nil, `{"address":%q}`, server.URL)},
	}
	return backend
}
