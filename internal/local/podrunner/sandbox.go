package podrunner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"

	"github.com/magos-serverless/magos/internal/local/process"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

const (
	// tokenLife needs no renewal. The token is bound to the pod, and ends with it.
	tokenLife          = 365 * 24 * time.Hour
	maxTerminationSize = 4096
)

// sandbox is what a container would be: a folder, a command and an environment.
type sandbox struct {
	root      string
	release   func()
	container corev1.Container
	command   *exec.Cmd
	// inits are the sandboxes of the pod's init containers.
	inits []*sandbox
	// steps are those of the containers beside the first.
	steps []*sandbox
}

func (k *Kubelet) newSandbox(ctx context.Context, w *worker) (*sandbox, error) {
	root, release, err := k.folders.acquire(ctx, k.options.Dir, w)
	if err != nil {
		return nil, err
	}
	box := &sandbox{root: root, release: release, container: w.pod.Spec.Containers[0]}
	resolver := newResolver(k.client, k.client, w.pod)
	if err = box.prepare(ctx, k.options, resolver); err == nil {
		err = box.prepareSteps(ctx, k.options, resolver)
	}
	if err == nil {
		err = box.prepareInits(ctx, k.options, resolver)
	}
	if err != nil {
		release()
		return nil, err
	}
	return box, nil
}

// machineVariables say whom this machine trusts, as an image's certificates would.
var machineVariables = []string{"SSL_CERT_FILE", "SSL_CERT_DIR"}

func (s *sandbox) prepare(ctx context.Context, options Options, resolver *resolver) error {
	home, credentials := filepath.Join(s.root, ".home"), filepath.Join(s.root, ".kubeconfig")
	err := errors.Join(removeAll(s.root), os.MkdirAll(home, 0o700),
		os.MkdirAll(filepath.Dir(s.inside(s.container.TerminationMessagePath)), 0o700))
	if err != nil {
		return err
	}
	if err := resolver.mountVolumes(ctx, s.container, s.inside); err != nil {
		return err
	}
	declared, err := resolver.environment(ctx, s.container, s.relocate)
	if err != nil {
		return err
	}

	// These are what the image and the container runtime would supply.
	env := map[string]string{"PATH": os.Getenv("PATH"), "HOME": home, "HOSTNAME": resolver.pod.Name}
	for _, name := range machineVariables {
		if value := os.Getenv(name); value != "" {
			env[name] = value
		}
	}
	if s.hasAccount(resolver.pod) {
		account := rest.AnonymousClientConfig(options.Admin)
		if account.BearerToken, err = resolver.token(ctx, ""); err != nil {
			return err
		}
		if err := kube.WriteConfig(credentials, account, resolver.pod.Namespace); err != nil {
			return err
		}
		env["KUBECONFIG"] = credentials
	}
	maps.Copy(env, declared)

	words := slices.Clone(options.programOf(s.container))
	for _, word := range slices.Concat(s.container.Command[1:], s.container.Args) {
		words = append(words, expand(s.relocate(word), declared))
	}
	s.command = exec.Command(words[0], words[1:]...)
	s.command.Dir = s.inside(cmp.Or(s.container.WorkingDir, "/"))
	for _, name := range slices.Sorted(maps.Keys(env)) {
		s.command.Env = append(s.command.Env, name+"="+env[name])
	}
	return os.MkdirAll(s.command.Dir, 0o700)
}

// hasAccount is false where the container mounts an empty folder in the token's place.
func (s *sandbox) hasAccount(pod *corev1.Pod) bool {
	hidesToken := func(mount corev1.VolumeMount) bool {
		return mount.MountPath == runprotocol.AccountMount && slices.ContainsFunc(pod.Spec.Volumes,
			func(volume corev1.Volume) bool { return volume.Name == mount.Name && volume.EmptyDir != nil })
	}
	automount := pod.Spec.AutomountServiceAccountToken
	return (automount == nil || *automount) && !slices.ContainsFunc(s.container.VolumeMounts, hidesToken)
}

// programOf is nil for a container that cannot run here. A command is known by its name, wherever the pod has it.
func (o Options) programOf(container corev1.Container) []string {
	if len(container.Command) == 0 {
		return nil
	}
	return o.Programs[path.Base(container.Command[0])]
}

// inside returns the real place of a path in the container.
func (s *sandbox) inside(containerPath string) string {
	return filepath.Join(s.root, path.Clean("/"+containerPath))
}

// relocate rewrites a path on one of the container's mounts, alone or as in --flag=path, to its real place.
// /tmp stays this machine's: sockets need a short path, and users name their own files there.
func (s *sandbox) relocate(text string) string {
	flag, value := "", text
	if name, after, isFlag := strings.Cut(text, "="); isFlag && strings.HasPrefix(name, "-") {
		flag, value = name+"=", after
	}
	mounted := value != "" && value == s.container.TerminationMessagePath ||
		slices.ContainsFunc(s.container.VolumeMounts, func(mount corev1.VolumeMount) bool {
			at := path.Clean(mount.MountPath)
			return at != "/tmp" && (value == at || strings.HasPrefix(value, at+"/"))
		})
	if !mounted {
		return text
	}
	return flag + s.root + value
}

func (s *sandbox) start(logFile string) (*process.Process, error) {
	if err := os.MkdirAll(filepath.Dir(logFile), 0o700); err != nil {
		return nil, err
	}
	log, err := os.OpenFile(logFile, os.O_CREATE|os.O_TRUNC|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	defer func() { _ = log.Close() }()
	s.command.Stdout, s.command.Stderr = log, log
	child, err := process.Start(s.command)
	if err != nil {
		return nil, fmt.Errorf("start the container's process: %w", err)
	}
	return child, nil
}

func (s *sandbox) terminationMessage() string {
	message, _ := os.ReadFile(s.inside(s.container.TerminationMessagePath))
	return string(message[max(0, len(message)-maxTerminationSize):])
}
