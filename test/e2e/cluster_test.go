//go:build e2e

package e2e

import (
	"bytes"
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"

	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/test/support/testtools"
)

const (
	system   = "magos-system"
	patience = 5 * time.Minute
)

// cluster is the node that test/support/node/run.sh has started.
type cluster struct {
	ip     string
	config *rest.Config
	client *kube.REST
	// webhookURL belongs to the install of the moment.
	webhookURL string
}

func connect(t *testing.T) *cluster {
	c := &cluster{ip: os.Getenv("NODE_IP")}
	require.NotEmpty(t, c.ip, "run these tests with `make e2e`")
	var err error
	c.config, err = kube.LoadConfig("")
	require.NoError(t, err)
	require.Equal(t, "https://"+c.ip+":6443", c.config.Host,
		"these tests delete things, so they run on the test node alone")
	c.client, err = kube.New(c.config)
	require.NoError(t, err)

	archives, _ := filepath.Glob(filepath.Join(testtools.Root(t), "dist", "images", "*.tar"))
	require.NotEmpty(t, archives, "run `make images` first")
	for _, archive := range archives {
		run(t, "", "ctr", "-n", "k8s.io", "images", "import", archive)
	}
	return c
}

func run(t *testing.T, input, program string, arguments ...string) string {
	t.Helper()
	var complaints bytes.Buffer
	command := exec.Command(program, arguments...)
	command.Stdin, command.Stderr = strings.NewReader(input), &complaints
	output, err := command.Output()
	require.NoError(t, err, "%s %v: %s", program, arguments, &complaints)
	return string(output)
}

func kubectl(t *testing.T, arguments ...string) string {
	t.Helper()
	return run(t, "", "kubectl", arguments...)
}

func eventually(t *testing.T, what string, check func(*assert.CollectT)) {
	t.Helper()
	require.EventuallyWithT(t, check, patience, 300*time.Millisecond, what)
}

// functionPods lists the pods of the named functions or, with no names, of all.
func (c *cluster) functionPods(t require.TestingT, functions ...string) []corev1.Pod {
	selector := "serving.knative.dev/service"
	if len(functions) > 0 {
		selector += " in (" + strings.Join(functions, ",") + ")"
	}
	var pods corev1.PodList
	require.NoError(t, c.client.List(background, kube.Query{Namespace: system, Labels: selector}, &pods))
	return pods.Items
}

func (c *cluster) awaitZero(t *testing.T) {
	t.Helper()
	eventually(t, "no function has a pod", func(t *assert.CollectT) { assert.Zero(t, len(c.functionPods(t))) })
}

// awaitRest does not wait for the pods to go, which takes Knative 30 more seconds.
func (c *cluster) awaitRest(t *testing.T) {
	t.Helper()
	eventually(t, "every function is being scaled to zero", func(t *assert.CollectT) {
		for _, pod := range c.functionPods(t) {
			assert.NotNil(t, pod.DeletionTimestamp, pod.Name)
		}
	})
}

// write is a line of the API server's audit log, which holds each write that a function or a runner attempts.
type write struct {
	Verb       string
	RequestURI string
	User       struct{ Username string }

	RequestReceivedTimestamp time.Time
}

func (w write) createsJobIn(namespace string) bool {
	return w.Verb == "create" && w.RequestURI == "/apis/batch/v1/namespaces/"+namespace+"/jobs"
}

func writes(t *testing.T) (all []write) {
	log, err := os.ReadFile("/var/log/audit.jsonl")
	require.NoError(t, err)
	for line := range bytes.Lines(log[:bytes.LastIndexByte(log, '\n')+1]) {
		var w write
		require.NoError(t, json.Unmarshal(line, &w))
		all = append(all, w)
	}
	return all
}

// jobsCreatedBy counts one function's attempts to create a Job in a namespace.
func jobsCreatedBy(t *testing.T, function, namespace string) int {
	return len(slices.DeleteFunc(writes(t), func(w write) bool {
		return !w.createsJobIn(namespace) || w.User.Username != "system:serviceaccount:"+system+":magos-"+function
	}))
}

// awaitPage waits until DNS and kube-proxy know an address, and it answers 200.
func awaitPage(t *testing.T, url string) {
	eventually(t, url+" answers", func(t *assert.CollectT) {
		response, err := (&http.Client{Timeout: time.Minute}).Get(url)
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		assert.Equal(t, http.StatusOK, response.StatusCode)
	})
}
