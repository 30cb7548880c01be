package runs_test

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/testtools"
)

// unreservedRun starts a run whose own pod never starts, so that a test can be its runners.
func (f *fixture) unreservedRun() *api.Run {
	f.spec.Pod = &api.PodOverrides{
		EnvFrom: []corev1.EnvFromSource{
			{
				ConfigMapRef: &corev1.ConfigMapEnvSource{
					LocalObjectReference: corev1.LocalObjectReference{Name: "absent"},
				},
			},
		},
	}
	f.inline(oneResource)
	f.start()
	var runs api.RunList
	var jobs batchv1.JobList
	f.Eventually("a Job, which comes after its run's rights", func() bool {
		f.List("", &jobs)
		return len(jobs.Items) > 0
	})
	f.List("", &runs)
	return &runs.Items[0]
}

func (f *fixture) planCommand(run *api.Run, pod string, config *rest.Config) *exec.Cmd {
	command := exec.CommandContext(f.t.Context(), testtools.Build(f.t, "./cmd/runner"), "plan")
	command.Env = []string{
		"PATH=" + os.Getenv("PATH"), "KUBECONFIG=" + f.KubeconfigFor(config),
		runprotocol.EnvToolDir + "=" + f.Settings.ToolDir, runprotocol.EnvTokenDir + "=" + f.MountRunToken(run),
		runprotocol.EnvNamespace + "=" + run.Namespace, runprotocol.EnvRun + "=" + run.Name,
		runprotocol.EnvPod + "=" + pod, runprotocol.EnvWorkDir + "=" + f.t.TempDir(),
	}
	return command
}

func (f *fixture) apiProxy() http.Handler {
	target, err := url.Parse(f.Config.Host)
	require.NoError(f.t, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.Transport, err = rest.TransportFor(rest.AnonymousClientConfig(f.Config)) // The runner brings its token.
	require.NoError(f.t, err)
	return proxy
}

func TestOfSeveralRunnersOfOnePodOnlyOneStartsTheEngine(t *testing.T) {
	f := newFixture(t, tofu)
	f.useBackend()
	run := f.unreservedRun()

	// No reservation gets through until every runner has found the phase free and sent its own.
	const runners = 4
	proxy, allSent := f.apiProxy(), make(chan struct{})
	var writes atomic.Int32
	gate := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPut {
			if writes.Add(1) == runners {
				close(allSent)
			}
			select {
			case <-allSent:
			case <-time.After(harness.Timeout):
			}
		}
		proxy.ServeHTTP(w, r)
	}))
	defer gate.Close()

	var group sync.WaitGroup
	var planned, idle atomic.Int32
	var commands []*exec.Cmd
	for range runners {
		commands = append(commands, f.planCommand(run, "twice-started", &rest.Config{Host: gate.URL}))
	}
	for _, command := range commands {
		group.Go(func() {
			output, err := command.CombinedOutput()
			assert.NoError(t, err, "%s", output)
			if strings.Contains(string(output), "Saved the plan") {
				planned.Add(1)
			} else if string(output) == "magos: Doing nothing: this phase is not this pod's to run: "+
				"the pod twice-started has reserved it\n" {
				idle.Add(1)
			}
		})
	}
	group.Wait()
	assert.Equal(t, []int32{1, runners - 1}, []int32{planned.Load(), idle.Load()})
}

func TestARunnerReportsThroughLostAnswersAndAnOutage(t *testing.T) {
	f := newFixture(t, tofu)
	f.useBackend()
	run := f.unreservedRun()

	proxy := f.apiProxy()
	// Each kind of request first finds the server down, and then takes effect without an answer.
	var attempts sync.Map
	flaky := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		count, _ := attempts.LoadOrStore(r.Method+filepath.Base(r.URL.Path), &atomic.Int32{})
		switch count.(*atomic.Int32).Add(1) % 3 {
		case 1:
			w.WriteHeader(http.StatusServiceUnavailable)
		case 2:
			proxy.ServeHTTP(httptest.NewRecorder(), r)
			w.WriteHeader(http.StatusGatewayTimeout)
		default:
			proxy.ServeHTTP(w, r)
		}
	}))
	defer flaky.Close()

	host, err := os.Hostname()
	require.NoError(t, err)
	output, err := f.planCommand(run, host, &rest.Config{Host: flaky.URL}).CombinedOutput()
	require.NoError(t, err, "%s", output)
	run = harness.Await(f.H, run.Name, "a verdict", func(run *api.Run) bool { return run.Status.Plan.Verdict != "" })
	assert.Equal(t, api.VerdictSucceeded, run.Status.Plan.Verdict)
	assert.Equal(t, host, run.Status.Plan.Host, "a pod whose name is the host name says so")
	assert.Contains(t, f.read(run.Status.Plan.Log), "Trying the API server again")
	assert.NotEmpty(t, f.read(run.Status.SavedPlan))
}
