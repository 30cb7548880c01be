//go:build e2e

package e2e

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
)

func (c *cluster) testFaults(t *testing.T, broker *eventing) {
	broker.tick(t)
	parallel := func(name string, test func(*story, *testing.T)) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(c.newStory(t, "fault"), t)
		})
	}
	// It runs alone, since it would cut off another story's call to the webhook.
	t.Run("killing every function during an apply changes nothing", func(t *testing.T) {
		c.newStory(t, "fault").testFunctionsKilled(t)
	})
	parallel("an eviction saves the state and frees the lock", (*story).testEviction)
	parallel("a hard kill's lock is released, and the next plan waits for approval", (*story).testHardKill)
	parallel("a lock that another CLI holds is left alone", (*story).testForeignLock)

	parallel("no credential of a pod reaches a neighbour", (*story).testIsolation)

	parallel("a quota that refuses the pod is named", func(s *story, t *testing.T) {
		kubectl(t, "-n", s.namespace, "create", "quota", "no-pods", "--hard=pods=0")
		kubectl(t, "-n", s.namespace, "wait", "--for=jsonpath={.status.hard.pods}=0", "--timeout="+patience.String(),
			"quota/no-pods")
		s.begin(t, moduleOf("1"))
		assert.Contains(t, s.await(t, api.ReasonPodRejected).Message, "no-pods")
	})
	for name, stuck := range map[string]struct {
		edit          func(*api.WorkspaceSpec)
		reason, cause string
	}{
		"an image that cannot be pulled is named": {
			func(spec *api.WorkspaceSpec) { spec.Pod.Image = "127.0.0.1:1/absent:v1" }, api.ReasonImagePullFailed,
			"absent:v1",
		},
		"a missing Secret is named": {
			func(spec *api.WorkspaceSpec) {
				spec.Pod.EnvFrom = []corev1.EnvFromSource{
					{
						SecretRef: &corev1.SecretEnvSource{
							LocalObjectReference: corev1.LocalObjectReference{Name: "cloud-keys"},
						},
					},
				}
			}, api.ReasonPodConfigMissing, "cloud-keys",
		},
		"a missing ServiceAccount is named": {
			func(spec *api.WorkspaceSpec) { spec.ServiceAccountName = "deployer" }, api.ReasonPodRejected, "deployer",
		},
		"a pod that fits no node says so": {
			func(spec *api.WorkspaceSpec) {
				spec.Pod.NodeSelector = map[string]string{"pool": "none"}
			}, api.ReasonPodUnschedulable, "selector",
		},
		"a pod that runs out of memory says so": {
			func(spec *api.WorkspaceSpec) {
				spec.Pod.Resources.Limits = corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("128Mi")}
				spec.Files = []api.File{
					{
						Destination: "large.tf", Content: `output "large" { value = length(format("%0999999d", ` +
							`0)) + length([for i in range(1024) : format("%0999999d", i)]) }`,
					},
				}
			}, api.ReasonInterrupted, "memory",
		},
	} {
		parallel(name, func(s *story, t *testing.T) {
			s.begin(t, moduleOf("1"), stuck.edit)
			assert.Contains(t, s.await(t, stuck.reason).Message, stuck.cause)
		})
	}
}

func (s *story) testFunctionsKilled(t *testing.T) {
	s.begin(t, s.slowModule(`"done"`))
	pod := s.awaitGate(t)
	require.NotZero(t, len(s.functionPods(t)))
	kubectl(t, "-n", system, "delete", "pods", "--all", "--grace-period=0", "--force")
	assert.EqualValues(t, 1, s.finishSlowApply(t, pod, "done").Run.Number)
}

func (s *story) testEviction(t *testing.T) {
	s.begin(t, s.slowModule(`"done"`))
	pod := s.awaitGate(t)
	require.NotEmpty(t, s.lockID(t))
	eviction := fmt.Sprintf(`{"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": %q}}`, pod.Name)
	run(t, eviction, "kubectl", "create", "--raw", "/api/v1/namespaces/"+s.namespace+"/pods/"+pod.Name+"/eviction",
		"-f", "-")

	status := s.await(t, api.ReasonApplyFailed)
	assert.Contains(t, status.Message, "eviction")
	assert.Nil(t, status.Recovery.Interrupted, "nothing is left in doubt")
	assert.Empty(t, s.lockID(t))
	assert.Contains(t, s.state(t).Resources, stateResource{"first"})
	s.gate.open.Store(true)
	assert.Equal(t, api.TriggerRetry, s.awaitApplied(t, "done").CurrentRunTrigger)
}

func (s *story) testHardKill(t *testing.T) {
	s.begin(t, s.slowModule(`"done"`))
	pod := s.awaitGate(t)
	lock := s.lockID(t)
	require.NotEmpty(t, lock)
	run(t, "", "ctr", "-n", "k8s.io", "tasks", "kill", "--signal=KILL",
		strings.TrimPrefix(pod.Status.ContainerStatuses[0].ContainerID, "containerd://"))

	interrupted := s.await(t, api.ReasonInterrupted).Recovery.Interrupted
	require.NotNil(t, interrupted)
	assert.Equal(t, pod.Labels[api.LabelRunID], interrupted.RunID)
	s.gate.open.Store(true)

	waiting := s.await(t, api.ReasonPlanSucceeded)
	assert.Empty(t, s.lockID(t))
	assert.Contains(t, kubectl(t, "-n", s.namespace, "get", "workspace", workspaceName, "-o", "jsonpath={.status}"),
		lock, "the status names the lock")
	eventually(t, "the killed pod is collected, and no other applies", func(t *assert.CollectT) {
		assert.Empty(t, s.applyPods(t))
	})
	s.annotate(t, api.AnnotationApproved, waiting.AwaitingApproval.RunID)
	assert.Zero(t, s.awaitApplied(t, "done").Recovery)
}

func (s *story) testForeignLock(t *testing.T) {
	s.begin(t, moduleOf(`"one"`))
	s.awaitApplied(t, "one")

	// A person's `tofu apply` holds the lock while it waits for their answer.
	dir := t.TempDir()
	backend := fmt.Sprintf(
		"terraform {\nbackend \"kubernetes\" {\nconfig_path = %q\nnamespace = %q\nsecret_suffix = %q\n}\n}\n",
		os.Getenv("KUBECONFIG"), s.namespace, names.StateSuffix(workspaceName))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "main.tf"), []byte(backend+moduleOf(`"by hand"`)), 0o600))
	run(t, "", "tofu", "-chdir="+dir, "init")
	person := exec.CommandContext(t.Context(), "tofu", "-chdir="+dir, "apply")
	answer, err := person.StdinPipe()
	require.NoError(t, err)
	require.NoError(t, person.Start())
	var lock string
	eventually(t, "the CLI has the lock", func(t *assert.CollectT) {
		lock = s.lockID(t)
		assert.NotEmpty(t, lock)
	})

	s.push(t, map[string]string{"main.tf": moduleOf(`"two"`)})
	eventually(t, "a retry has met the lock too", func(t *assert.CollectT) {
		status := s.workspace(t).Status
		require.Equal(t, api.ReasonStateLocked, status.Reason)
		assert.Equal(t, api.TriggerRetry, status.CurrentRunTrigger)
		assert.Equal(t, lock, status.Recovery.Lock.ID)
	})
	require.Equal(t, lock, s.lockID(t))

	_, err = fmt.Fprintln(answer, "no")
	require.NoError(t, err)
	require.Error(t, person.Wait(), "the person declined")
	s.annotate(t, api.AnnotationReconcileRequest, "now")
	s.awaitApplied(t, "two")
}

// lockID is the ID of the default backend's lock, or empty when it is free.
func (s *story) lockID(t require.TestingT) string {
	var lease coordinationv1.Lease
	require.NoError(t, s.client.Get(background, s.namespace,
		"lock-tfstate-default-"+names.StateSuffix(workspaceName), &lease))
	if lease.Spec.HolderIdentity == nil {
		return ""
	}
	return *lease.Spec.HolderIdentity
}

type stateResource struct{ Name string }

type state struct {
	Lineage   string
	Serial    int
	Resources []stateResource
}

// state reads the default backend's Secret.
func (s *story) state(t *testing.T) (stored state) {
	var secret corev1.Secret
	require.NoError(t, s.client.Get(background, s.namespace,
		"tfstate-default-"+names.StateSuffix(workspaceName), &secret))
	content, err := gzip.NewReader(bytes.NewReader(secret.Data["tfstate"]))
	require.NoError(t, err)
	require.NoError(t, json.NewDecoder(content).Decode(&stored))
	return stored
}
