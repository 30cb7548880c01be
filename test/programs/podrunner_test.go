package programs_test

import (
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/harness"
)

const shellCommand = "shell"

func setUp(t *testing.T) *harness.H {
	t.Parallel()
	h := harness.New(t)
	harness.Await(h, "default", "to exist", func(*corev1.ServiceAccount) bool { return true })
	return h
}

// shell is a pod that runs a script, whose dollar signs are the shell's.
func shell(h *harness.H, name, script string) *corev1.Pod {
	return &corev1.Pod{ObjectMeta: h.Meta(name), Spec: corev1.PodSpec{
		RestartPolicy: corev1.RestartPolicyNever,
		Containers: []corev1.Container{
			{Name: "main", Image: "none", Command: []string{shellCommand, strings.ReplaceAll(script, "$", "$$")}},
		},
	}}
}

func mount(pod *corev1.Pod, name, at string, source corev1.VolumeSource) {
	pod.Spec.Volumes = append(pod.Spec.Volumes, corev1.Volume{Name: name, VolumeSource: source})
	container := &pod.Spec.Containers[0]
	container.VolumeMounts = append(container.VolumeMounts, corev1.VolumeMount{Name: name, MountPath: at})
	container.Env = append(container.Env, corev1.EnvVar{Name: strings.ToUpper(name), Value: at})
}

func named(name string) corev1.LocalObjectReference { return corev1.LocalObjectReference{Name: name} }

func secretKey(name, key string, optional bool) *corev1.EnvVarSource {
	return &corev1.EnvVarSource{
		SecretKeyRef: &corev1.SecretKeySelector{LocalObjectReference: named(name), Key: key, Optional: &optional},
	}
}

func awaitEnd(h *harness.H, name string) *corev1.ContainerStateTerminated {
	pod := harness.Await(h, name, "to end", func(p *corev1.Pod) bool {
		return p.Status.Phase == corev1.PodSucceeded || p.Status.Phase == corev1.PodFailed
	})
	end := pod.Status.ContainerStatuses[0].State.Terminated
	assert.Equal(h.T, end.ExitCode == 0, pod.Status.Phase == corev1.PodSucceeded)
	return end
}

func awaitLog(h *harness.H, pod, text string) {
	h.Eventually(pod+" to write "+text, func() bool { return strings.Contains(h.PodLog(pod), text) })
}

func TestEnvironment(t *testing.T) {
	h := setUp(t)
	pod := shell(h, "env", "env")
	pod.Spec.Containers[0].EnvFrom = []corev1.EnvFromSource{
		{Prefix: "C_", ConfigMapRef: &corev1.ConfigMapEnvSource{LocalObjectReference: named("c")}},
	}
	pod.Spec.Containers[0].Env = []corev1.EnvVar{
		{Name: "SECRET", ValueFrom: secretKey("s", "key", false)},
		{Name: "OPTIONAL", ValueFrom: secretKey("none", "key", true)},
		{
			Name: "POD", ValueFrom: &corev1.EnvVarSource{
				FieldRef: &corev1.ObjectFieldSelector{FieldPath: "metadata.name"},
			},
		},
		{Name: "MIXED", Value: "$(POD) $(C_region) $$(POD) $$$(POD) $(LATER) $x $( $"},
		{Name: "LATER", Value: "/work-not-mounted"},
		{Name: "TF_VAR_dir", Value: "/work"},
	}
	mount(pod, "work", "/work", corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}})
	h.Create(&corev1.Secret{ObjectMeta: h.Meta("s"), StringData: map[string]string{"key": "$(C_region)$$"}},
		&corev1.ConfigMap{ObjectMeta: h.Meta("c"), Data: map[string]string{"region": "north"}}, pod)
	require.Zero(t, awaitEnd(h, "env").ExitCode)

	env := map[string]string{}
	for line := range strings.Lines(h.PodLog("env")) {
		name, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "=")
		env[name] = value
	}
	assert.Equal(t, "$(C_region)$$", env["SECRET"])
	assert.Equal(t, "env north $(POD) $env $(LATER) $x $( $", env["MIXED"])
	assert.Equal(t, "/work-not-mounted", env["LATER"])
	assert.Equal(t, "/work", env["TF_VAR_dir"])
	assert.True(t, strings.HasPrefix(env["WORK"], h.Dir), env["WORK"])
	assert.Subset(t,
		strings.Fields("PATH HOME HOSTNAME KUBECONFIG PWD SHLVL _ C_region SECRET POD MIXED LATER TF_VAR_dir WORK "+
			"SSL_CERT_FILE SSL_CERT_DIR"),
		slices.Collect(maps.Keys(env)))
}

func TestVolumes(t *testing.T) {
	h := setUp(t)
	pod := shell(h, "volumes", `cat $WHOLE/a $WHOLE/b $PARTS/deep/one; ls $PARTS $ABSENT | grep -v : | tr -d '\n'`)
	mount(pod, "whole", "/mnt/whole", corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: "s"}})
	mount(pod, "absent", "/mnt/absent",
		corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: "none", Optional: new(true)}})
	mount(pod, "parts", "/mnt/parts",
		corev1.VolumeSource{Projected: &corev1.ProjectedVolumeSource{Sources: []corev1.VolumeProjection{
			{
				Secret: &corev1.SecretProjection{
					LocalObjectReference: named("s"), Items: []corev1.KeyToPath{{Key: "b", Path: "deep/one"}},
				},
			},
			{
				Secret: &corev1.SecretProjection{
					LocalObjectReference: named("s"), Items: []corev1.KeyToPath{{Key: "x", Path: "x"}},
					Optional: new(true),
				},
			},
		}}})
	h.Create(pod)
	h.Eventually("a FailedMount Event", func() bool {
		return strings.Contains(h.Kubectl("get", "events"), `secret "s" not found`)
	})
	h.Create(&corev1.Secret{ObjectMeta: h.Meta("s"), StringData: map[string]string{"a": "1", "b": "2"}})
	require.Zero(t, awaitEnd(h, "volumes").ExitCode)
	assert.Equal(t, "122deep", h.PodLog("volumes"))
}

func TestPodsOfOneWorkspaceGetTheSameFolderEmptied(t *testing.T) {
	h := setUp(t)
	for _, name := range []string{"plan", "apply"} {
		pod := shell(h, name, `echo $WORK; ls $WORK; touch $WORK/left`)
		pod.Labels = map[string]string{api.LabelWorkspace: "network"}
		mount(pod, "work", "/work", corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}})
		h.Create(pod)
		require.Zero(t, awaitEnd(h, name).ExitCode)
	}
	assert.Equal(t, h.PodLog("plan"), h.PodLog("apply"))
	assert.NoDirExists(t, strings.TrimSpace(h.PodLog("apply")))
}

func TestAMissingKeyWaitsUntilItAppears(t *testing.T) {
	h := setUp(t)
	pod, secret := shell(h, "waits", "echo $LATE"), &corev1.Secret{ObjectMeta: h.Meta("s")}
	pod.Spec.Containers[0].Env = []corev1.EnvVar{{Name: "LATE", ValueFrom: secretKey("s", "key", false)}}
	h.Create(secret, pod)
	pod = harness.Await(h, "waits", "the fault", func(p *corev1.Pod) bool {
		return len(p.Status.ContainerStatuses) > 0 &&
			p.Status.ContainerStatuses[0].State.Waiting.Reason == "CreateContainerConfigError"
	})
	assert.Equal(t, "couldn't find key key in Secret "+h.Namespace+"/s",
		pod.Status.ContainerStatuses[0].State.Waiting.Message)
	h.Edit(secret, func() { secret.StringData = map[string]string{"key": "here"} })
	awaitLog(h, "waits", "here")
}

func TestThePodActsAsItsAccount(t *testing.T) {
	h := setUp(t)
	h.Create(shell(h, "who", h.Cluster.Kubectl+" auth whoami"))
	require.Zero(t, awaitEnd(h, "who").ExitCode)
	assert.Contains(t, h.PodLog("who"), "system:serviceaccount:"+h.Namespace+":default")
	assert.Regexp(t, `pod-name +\[who\]`, h.PodLog("who"))
}

func TestAJobEndsWithItsPod(t *testing.T) {
	h := setUp(t)
	h.Create(&batchv1.Job{ObjectMeta: h.Meta("job"), Spec: batchv1.JobSpec{
		BackoffLimit: new(int32(0)), Template: corev1.PodTemplateSpec{
			Spec: shell(h, "", "echo one; echo two; exit 3").Spec,
		},
	}})
	harness.Await(h, "job", "to fail", func(j *batchv1.Job) bool { return j.Status.Failed == 1 })
	assert.Equal(t, "two\n", h.Kubectl("logs", "--tail=1", "job/job"))
	assert.Equal(t, "3", h.Kubectl("get", "pods", "-o=jsonpath={..exitCode}"))
}

func TestLogsAreFollowedToTheEnd(t *testing.T) {
	h := setUp(t)
	h.Create(shell(h, "talks", `trap 'echo last; exit' USR1; echo first; while :; do sleep 0.1; done`))
	awaitLog(h, "talks", "first")
	_, pid := h.AwaitProcess("")
	stream, err := h.Client.Raw().Get().AbsPath("/api/v1/namespaces", h.Namespace, "pods/talks/log").Param("follow",
		"true").Stream(t.Context())
	require.NoError(t, err)
	defer func() { _ = stream.Close() }()
	require.NoError(t, syscall.Kill(pid, syscall.SIGUSR1))
	output, err := io.ReadAll(stream)
	require.NoError(t, err)
	assert.Equal(t, "first\nlast\n", string(output))
}

func TestAKilledProcessTakesItsChildrenAlong(t *testing.T) {
	h := setUp(t)
	h.Create(shell(h, "killed", `sleep 600 & echo $! started; wait`))
	awaitLog(h, "killed", "started")
	_, pid := h.AwaitProcess("")
	require.NoError(t, syscall.Kill(pid, syscall.SIGKILL))
	assert.EqualValues(t, 137, awaitEnd(h, "killed").ExitCode)
	child := strings.Fields(h.PodLog("killed"))[0]
	h.Eventually("the child to die", func() bool {
		commandLine, _ := os.ReadFile("/proc/" + child + "/cmdline")
		return len(commandLine) == 0
	})
}

func TestDeletion(t *testing.T) {
	for name, c := range map[string]struct {
		onSignal string
		grace    int64
		exitCode int32
	}{
		"a process that obeys SIGTERM gives its own status":   {"exit 7", 600, 7},
		"one that does not is killed when the grace runs out": {":", 1, 137},
	} {
		t.Run(name, func(t *testing.T) {
			h := setUp(t)
			pod := shell(h, "deleted", `trap '`+c.onSignal+`' TERM; echo ready; while :; do sleep 0.1; done`)
			pod.Finalizers, pod.Spec.TerminationGracePeriodSeconds = []string{"example.com/keep"}, &c.grace
			h.Create(pod)
			awaitLog(h, "deleted", "ready")
			require.NoError(t, h.Client.Delete(t.Context(), pod))
			assert.Equal(t, c.exitCode, awaitEnd(h, "deleted").ExitCode)
			h.Edit(pod, func() { pod.Finalizers = nil })
			h.AwaitGone(pod)
		})
	}
}

func TestInitContainersRunFirstAndKeepTheirOwnMounts(t *testing.T) {
	h := setUp(t)
	h.Create(&corev1.Secret{ObjectMeta: h.Meta("private"), StringData: map[string]string{"key": "value"}})
	withInit := func(name, first, then string) *corev1.Pod {
		pod := shell(h, name, first)
		mount(pod, "shared", "/shared", corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}})
		main := shell(h, name, then).Spec.Containers[0]
		main.Env, main.VolumeMounts = pod.Spec.Containers[0].Env, pod.Spec.Containers[0].VolumeMounts
		mount(pod, "private", "/private",
			corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: "private"}})
		pod.Spec.InitContainers, pod.Spec.Containers = pod.Spec.Containers, []corev1.Container{main}
		pod.Spec.InitContainers[0].Name = "first"
		return pod
	}
	h.Create(withInit("passes", `cp "$PRIVATE/key" "$SHARED/copy"`,
		`[ "$(cat "$SHARED/copy")" = value ] && [ -z "$(find -L . -name key)" ]`), withInit("fails", "exit 3", "true"))
	assert.Zero(t, awaitEnd(h, "passes").ExitCode)
	failed := harness.Await(h, "fails", "to fail",
		func(p *corev1.Pod) bool { return p.Status.Phase == corev1.PodFailed })
	assert.EqualValues(t, 3, failed.Status.InitContainerStatuses[0].State.Terminated.ExitCode)
	assert.NotNil(t, failed.Status.ContainerStatuses[0].State.Waiting)
}

func TestOtherPodsAreNotRun(t *testing.T) {
	h := setUp(t)
	pod := shell(h, "other", "")
	pod.Spec.Containers[0].Command = []string{"true"}
	h.Create(pod)
	pod = harness.Await(h, "other", "a condition", func(p *corev1.Pod) bool { return len(p.Status.Conditions) > 0 })
	assert.Equal(t, "Local mode runs only runner pods.", pod.Status.Conditions[0].Message)
	assert.Equal(t, corev1.PodPending, pod.Status.Phase)
}
