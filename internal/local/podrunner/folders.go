package podrunner

import (
	"cmp"
	"context"
	"path/filepath"
	"sync"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// folders hands out the folders that stand for pods' file systems. A saved plan holds absolute paths,
// so all the pods of one Workspace get the same one.
type folders struct {
	mutex sync.Mutex
	held  map[string]holder
}

type holder struct {
	stopping <-chan struct{}
	released chan struct{}
}

// acquire waits for a holder that is on its way out. Beside one that goes on running, the pod gets a folder of its own.
func (f *folders) acquire(ctx context.Context, dir string, w *worker) (root string, release func(), err error) {
	root = filepath.Join(dir, w.pod.Namespace, cmp.Or(w.pod.Labels[api.LabelWorkspace], w.pod.Name))
	mine := holder{stopping: w.deleted, released: make(chan struct{})}
	for {
		other, taken := f.take(root, mine)
		switch {
		case !taken:
			return root, func() {
				_ = removeAll(root) // The next holder tries again, and reports a failure.
				f.mutex.Lock()
				defer f.mutex.Unlock()
				delete(f.held, root)
				close(mine.released)
			}, nil
		case !closed(other.stopping):
			root += "_" + string(w.pod.UID)
		default:
			select {
			case <-other.released:
			case <-ctx.Done():
				return "", nil, ctx.Err()
			}
		}
	}
}

func (f *folders) take(root string, mine holder) (other holder, taken bool) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.held == nil {
		f.held = map[string]holder{}
	}
	if other, taken = f.held[root]; !taken {
		f.held[root] = mine
	}
	return other, taken
}
