//go:build bench

package bench_test

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/cloudevents/sdk-go/v2/event"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/internal/local/process"
	"github.com/magos-serverless/magos/internal/standalone/relay"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/events"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/routes"
	"github.com/magos-serverless/magos/test/support/fleet"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/story"
	"github.com/magos-serverless/magos/test/support/testtools"
)

// program is a function's own binary, as `make build` leaves it.
type program struct{ path, kubeconfig string }

func programOf(h *harness.H, function string) program {
	return program{
		filepath.Join(testtools.Root(h.T), "bin", "functions", function), h.KubeconfigFor(h.AsFunction(function)),
	}
}

// ask starts the program, and returns the time until it has answered, and its peak resident memory in MiB.
func (p program) ask(t testing.TB, question func(url string) error) (time.Duration, float64) {
	address := &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: testtools.ReservePort(t)}
	command := exec.Command(p.path)
	command.Env = []string{
		"MAGOS_BIND_ADDRESS=127.0.0.1", fmt.Sprint("PORT=", address.Port), "KUBECONFIG=" + p.kubeconfig,
		"MAGOS_DRIFT_INTERVAL=1h",
	}

	began := time.Now()
	child, err := process.Start(command)
	require.NoError(t, err, "run this through `make bench`, which builds the functions")
	defer child.Kill()
	for {
		if connection, err := net.DialTCP("tcp", nil, address); err == nil {
			require.NoError(t, connection.Close())
			break
		}
		require.Less(t, time.Since(began), harness.Timeout, "%s never listened", p.path)
		time.Sleep(500 * time.Microsecond)
	}
	require.NoError(t, question("http://"+address.String()))
	took := time.Since(began)

	return took, peakMemory(child.PID())
}

var highWaterMark = regexp.MustCompile(`VmHWM:\s*(\d+)`)

// peakMemory is in MiB, and zero for a process that has ended.
func peakMemory(pid int) float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	found := highWaterMark.FindSubmatch(status)
	if found == nil {
		return 0
	}
	kibibytes, _ := strconv.ParseFloat(string(found[1]), 64)
	return kibibytes / 1024
}

func pushEvent(h *harness.H, repoURL string) event.Event {
	push := fleet.Ping(h, false)
	push.SetType(events.TypePush)
	require.NoError(h.T,
		push.SetData(event.ApplicationJSON, events.Push{Namespace: h.Namespace, URLs: []string{repoURL}}))
	return push
}

// firstQuestions each make a function read from the API server before it answers.
func firstQuestions(h *harness.H) map[string]func(url string) error {
	absent := story.Inline(h, "absent", "")
	questions := map[string]func(string) error{routes.Webhook: func(url string) error {
		request, _ := http.NewRequest(http.MethodPost, url+"/hooks/"+h.Namespace, strings.NewReader("{}"))
		request.Header.Set("X-GitHub-Event", "push")
		request.Header.Set("X-Hub-Signature-256", "sha256="+strings.Repeat("0", 64))
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			return err
		}
		require.Equal(h.T, http.StatusUnauthorized, response.StatusCode)
		return response.Body.Close()
	}}
	push := pushEvent(h, "http://127.0.0.1/absent")
	for name, e := range map[string]event.Event{
		routes.Workspace:   h.Event("objects", kube.VerbUpdate, absent),
		routes.Approval:    h.Event("gates", kube.VerbUpdate, absent),
		routes.Project:     h.Event("references", kube.VerbUpdate, story.Project(h)),
		routes.VariableSet: h.Event("references", kube.VerbUpdate, story.Set(h, "absent")),
		routes.Claim:       h.Event("references", kube.VerbUpdate, &api.ClaimSource{ObjectMeta: h.Meta("absent")}),
		routes.Notify:      h.Event("references", kube.VerbUpdate, &api.Notifier{ObjectMeta: h.Meta("absent")}),
		routes.PullRequest: h.Event("previews", kube.VerbUpdate, absent),
		routes.GitPush:     push,
		routes.Schedule:    fleet.Ping(h, false),
	} {
		questions[name] = func(url string) error { return relay.Post(nil, url)(h.T.Context(), e) }
	}
	return questions
}

func start(t *testing.T) {
	const starts = 11
	h := harness.Alone(t)
	h.Create(story.Secret(h, api.WebhookSecretName, "token", harness.WebhookToken))
	questions := firstQuestions(h)
	measure := func(p program, question func(string) error) (times []time.Duration, memory []float64) {
		for range starts {
			took, mebibytes := p.ask(t, question)
			times, memory = append(times, took), append(memory, mebibytes)
		}
		return times, memory
	}
	emptyTimes, emptyMemory := measure(program{path: testtools.Build(t, "./test/support/node/empty")},
		questions[routes.Workspace])
	for _, name := range routes.Functions {
		times, memory := measure(programOf(h, name), questions[name])
		report(t, line{"`" + name + "`, from start to first answer",
			fmt.Sprintf("%s, %.0f MiB", show(times), median(memory)),
			fmt.Sprintf("empty Go server: %s, %.0f MiB", show(emptyTimes), median(emptyMemory)),
			"50 ms, 40 MiB", median(times) <= 50*time.Millisecond && median(memory) <= 40})
	}
}
