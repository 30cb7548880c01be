package harness

import (
	"context"
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/retry"

	"github.com/magos-serverless/magos/internal/local"
	"github.com/magos-serverless/magos/internal/local/controlplane"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/host"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/routes"
	"github.com/magos-serverless/magos/shared/platform/settings"
)

// H is one test's view of the cluster. Its methods work in the test's namespace, and fail the test on an error.
type H struct {
	T         testing.TB
	Namespace string
	// Client and Config may do anything.
	Client   *kube.REST
	Config   *rest.Config
	Settings settings.Settings
	// Cluster has the Kubeconfig, the WebhookURL and the running parts.
	*local.Cluster
}

// New makes a fresh namespace. If the test fails, what happened there is written to the test's log.
func New(t testing.TB) *H {
	t.Helper()
	require.NotNil(t, shared.cluster, "call harness.Main from TestMain")
	h := (&H{
		T: t, Cluster: shared.cluster,
		Client: shared.cluster.Plane.Client, Config: rest.CopyConfig(shared.cluster.Plane.Admin),
		Settings: shared.settings,
	}).Sibling()
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(h.Dump())
		}
		shared.finished.Store(h.Namespace, true)
		h.suspendWorkspaces()
	})
	return h
}

// Sibling is the same view in a fresh namespace.
func (h *H) Sibling() *H {
	h.T.Helper()
	sibling := *h
	sibling.Namespace = "t-" + strings.ToLower(rand.Text()[:10])
	require.NoError(h.T,
		h.Client.Create(h.T.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: sibling.Namespace}}))
	return &sibling
}

// suspendWorkspaces keeps a finished test's retries and drift checks from taking the others' CPU.
func (h *H) suspendWorkspaces() {
	var list api.WorkspaceList
	_ = h.Client.List(context.Background(), kube.Query{Namespace: h.Namespace}, &list)
	for i := range list.Items {
		_ = h.Client.Patch(context.Background(), &list.Items[i], []byte(`{"spec":{"suspend":true}}`))
	}
}

func apply(ctx context.Context, manifests [][]byte) error {
	return controlplane.Apply(ctx, shared.cluster.Plane.Client, manifests...)
}

// Meta names an object in the test's namespace.
func (h *H) Meta(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: h.Namespace, Name: name}
}

// Create creates objects, in the test's namespace unless they name another.
func (h *H) Create(objects ...kube.Object) {
	h.T.Helper()
	for _, object := range objects {
		if object.GetNamespace() == "" {
			object.SetNamespace(h.Namespace)
		}
		require.NoError(h.T, h.Client.Create(h.T.Context(), object))
	}
}

// Get reads an object.
func (h *H) Get(name string, into kube.Object) {
	h.T.Helper()
	require.NoError(h.T, h.Client.Get(h.T.Context(), h.Namespace, name, into))
}

// List reads the objects that a label selector picks.
func (h *H) List(labels string, into kube.ObjectList) {
	h.T.Helper()
	require.NoError(h.T, h.Client.List(h.T.Context(), kube.Query{Namespace: h.Namespace, Labels: labels}, into))
}

// Edit reads object afresh, calls change and writes the result, starting again after a conflict.
func (h *H) Edit(object kube.Object, change func()) {
	h.T.Helper()
	backoff := retry.DefaultRetry
	backoff.Steps = 100
	require.NoError(h.T, retry.OnError(backoff, apierrors.IsConflict, func() error {
		h.Get(object.GetName(), object)
		change()
		return h.Client.Update(h.T.Context(), object)
	}))
}

// Apply applies YAML with kubectl.
func (h *H) Apply(manifest string) {
	h.T.Helper()
	output, err := h.TryKubectl(manifest, "apply", "-f", "-")
	require.NoError(h.T, err, output)
}

// Kubectl runs kubectl and returns its output.
func (h *H) Kubectl(args ...string) string {
	h.T.Helper()
	output, err := h.TryKubectl("", args...)
	require.NoError(h.T, err, output)
	return output
}

// TryKubectl runs kubectl with this input, and returns both of its outputs and its error.
func (h *H) TryKubectl(input string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), Timeout)
	defer cancel()
	flags := []string{
		"--kubeconfig", h.Kubeconfig, "--cache-dir", filepath.Join(h.Dir, "kubectl-cache"), "--namespace", h.Namespace,
	}
	command := exec.CommandContext(ctx, h.Cluster.Kubectl, append(flags, args...)...)
	command.Stdin, command.WaitDelay = strings.NewReader(input), time.Second
	output, err := command.CombinedOutput()
	return string(output), err
}

// As returns the credentials of a user, who has only the rights that the test binds.
func (h *H) As(user string, groups ...string) *rest.Config {
	h.T.Helper()
	config, err := h.Plane.ConfigFor(user, groups...)
	require.NoError(h.T, err)
	return config
}

// AsFunction returns the credentials of a function's ServiceAccount.
func (h *H) AsFunction(name string) *rest.Config {
	h.T.Helper()
	config, err := h.Plane.ConfigForAccount(h.Settings.SystemNamespace, routes.Account(name))
	require.NoError(h.T, err)
	return config
}

// ClientFor connects with these credentials.
func (h *H) ClientFor(config *rest.Config) *kube.REST {
	h.T.Helper()
	client, err := kube.New(config)
	require.NoError(h.T, err)
	return client
}

// KubeconfigFor writes these credentials to a file, and returns its path.
func (h *H) KubeconfigFor(config *rest.Config) string {
	h.T.Helper()
	path := filepath.Join(h.T.TempDir(), "kubeconfig")
	require.NoError(h.T, kube.WriteConfig(path, config, h.Namespace))
	return path
}

// Env returns surroundings with a function's own rights, for calling a handler or a domain package directly.
// It works with Options.NoFunctions too. What it sends appears in Sent, and wakes nothing.
func (h *H) Env(name string) host.Env {
	h.T.Helper()
	config := h.AsFunction(name)
	shared.countRequests(routes.Account(name), config)
	return host.Env{
		Client: h.ClientFor(config), Settings: h.Settings, Send: shared.sink, Sink: shared.sink, Now: time.Now,
	}
}

// PodLog returns what a pod has written so far. It is empty before the pod starts and after it is deleted.
func (h *H) PodLog(pod string) string {
	content, _ := os.ReadFile(h.Kubelet.LogFile(h.Namespace, pod))
	return string(content)
}
