// Package podrunner stands in for the scheduler and the kubelet in local mode. It runs each runner Pod as a process.
// It isolates nothing: the process can do whatever the user can.
package podrunner

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"

	"github.com/magos-serverless/magos/shared/platform/kube"
)

const (
	nodeName = "local"
	nodeIP   = "127.0.0.1"
)

// Options say what the kubelet may run, and where.
type Options struct {
	// Admin reaches the API server with full rights.
	Admin *rest.Config
	// TLS secures the endpoint behind `kubectl logs`.
	TLS *tls.Config
	// Dir holds the volumes of running pods. It must be absolute, and is emptied at the start.
	Dir string
	// LogDir holds each pod's output until the pod is deleted.
	LogDir string
	// Programs maps the first word of a container's command to what runs in its place. Other pods stay Pending.
	Programs map[string][]string
	// StopGrace, when set, shortens the grace period that pods get when the kubelet stops.
	StopGrace time.Duration
}

// Kubelet runs pods.
type Kubelet struct {
	options Options
	client  *kube.REST
	logs    *http.Server
	folders folders
	cancel  context.CancelFunc
	running sync.WaitGroup

	mutex   sync.Mutex
	workers map[types.UID]*worker
}

// Start registers the node and begins to run pods.
func Start(ctx context.Context, options Options) (*Kubelet, error) {
	client, err := kube.New(options.Admin)
	if err != nil {
		return nil, err
	}
	if err := removeAll(options.Dir); err != nil {
		return nil, err
	}
	listener, err := tls.Listen("tcp", nodeIP+":0", options.TLS)
	if err != nil {
		return nil, err
	}
	k := &Kubelet{options: options, client: client, workers: map[types.UID]*worker{}}
	if err := k.register(ctx, listener.Addr().(*net.TCPAddr).Port); err != nil {
		_ = listener.Close()
		return nil, fmt.Errorf("register the node: %w", err)
	}
	k.logs = &http.Server{Handler: k.logHandler(), ReadHeaderTimeout: 10 * time.Second}
	k.running.Go(func() { _ = k.logs.Serve(listener) })

	ctx, k.cancel = context.WithCancel(context.WithoutCancel(ctx))
	pods := kube.Watch{
		Client: client, Kind: corev1.SchemeGroupVersion.WithKind("Pod"), List: true,
		Started: func(existing []json.RawMessage) { k.resync(ctx, existing) },
		Changed: func(change kube.Change) { k.observe(ctx, change.Object, change.Verb == kube.VerbDelete) },
	}
	k.running.Go(func() { pods.Run(ctx) })
	return k, nil
}

// Stop sends each running pod SIGTERM, waits out its grace period at most, and records how it ended.
func (k *Kubelet) Stop() {
	k.cancel()
	_ = k.logs.Close()
	k.running.Wait()
}

// PID returns the ID of a pod's process, while that runs.
func (k *Kubelet) PID(namespace, name string) (pid int, running bool) {
	if w := k.activeWorker(namespace, name); w != nil {
		pid = int(w.pid.Load())
	}
	return pid, pid != 0
}

func (k *Kubelet) activeWorker(namespace, name string) *worker {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	for _, w := range k.workers {
		if w.active.Load() && w.pod.Namespace == namespace && w.pod.Name == name {
			return w
		}
	}
	return nil
}

// LogFile is the file that holds a pod's output.
func (k *Kubelet) LogFile(namespace, name string) string {
	return filepath.Join(k.options.LogDir, namespace, name+".log")
}

func (k *Kubelet) register(ctx context.Context, port int) error {
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: nodeName}}
	if err := kube.IgnoreExists(k.client.Create(ctx, node)); err != nil {
		return err
	}
	node.ResourceVersion = ""
	node.Status = corev1.NodeStatus{
		Addresses:       []corev1.NodeAddress{{Type: corev1.NodeInternalIP, Address: nodeIP}},
		DaemonEndpoints: corev1.NodeDaemonEndpoints{KubeletEndpoint: corev1.DaemonEndpoint{Port: int32(port)}},
		Conditions: []corev1.NodeCondition{
			{Type: corev1.NodeReady, Status: corev1.ConditionTrue, LastTransitionTime: metav1.Now()},
		},
	}
	return k.client.UpdateStatus(ctx, node)
}

// resync treats the pods that vanished while the watch was down as deleted.
func (k *Kubelet) resync(ctx context.Context, existing []json.RawMessage) {
	present := map[types.UID]bool{}
	for _, item := range existing {
		present[k.observe(ctx, item, false)] = true
	}
	k.mutex.Lock()
	defer k.mutex.Unlock()
	for uid, w := range k.workers {
		if !present[uid] {
			w.markGone()
		}
	}
}

func (k *Kubelet) observe(ctx context.Context, object json.RawMessage, gone bool) types.UID {
	var pod corev1.Pod
	if err := json.Unmarshal(object, &pod); err != nil {
		slog.ErrorContext(ctx, "cannot read a pod", "error", err)
		return ""
	}
	k.mutex.Lock()
	defer k.mutex.Unlock()
	w, known := k.workers[pod.UID]
	switch {
	case !known && gone:
		return pod.UID
	case !known:
		w = newWorker(k, &pod)
		k.workers[pod.UID] = w
		k.running.Go(func() {
			w.run(ctx)
			k.mutex.Lock()
			defer k.mutex.Unlock()
			delete(k.workers, pod.UID)
		})
	}
	if gone {
		w.markGone()
	} else if pod.DeletionGracePeriodSeconds != nil {
		w.markDeleted(time.Duration(*pod.DeletionGracePeriodSeconds) * time.Second)
	}
	return pod.UID
}

// removeAll also removes folders without write permission, which a module may have made.
func removeAll(dir string) error {
	if os.RemoveAll(dir) == nil {
		return nil
	}
	_ = filepath.WalkDir(dir, func(path string, entry os.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	return os.RemoveAll(dir)
}
