package podrunner

import (
	"bytes"
	"io"
	"net/http"
	"os"
	"strconv"
	"time"
)

const pollPause = 100 * time.Millisecond

// logHandler serves what the API server asks a kubelet for on `kubectl logs`. It knows follow and tailLines.
func (k *Kubelet) logHandler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /containerLogs/{namespace}/{pod}/{container}", func(w http.ResponseWriter, r *http.Request) {
		namespace, pod := r.PathValue("namespace"), r.PathValue("pod")
		// A pod is reported as Running just before its process, and so its log, is started.
		for starting := k.activeWorker(namespace, pod); starting != nil && starting.active.Load() &&
			starting.pid.Load() == 0 && r.Context().Err() == nil; {
			time.Sleep(pollPause)
		}
		log, err := os.Open(k.LogFile(namespace, pod))
		if err != nil {
			http.Error(w, "the container in pod "+strconv.Quote(pod)+" is waiting to start", http.StatusBadRequest)
			return
		}
		defer func() { _ = log.Close() }()
		w.Header().Set("Content-Type", "text/plain")
		if count, err := strconv.Atoi(r.URL.Query().Get("tailLines")); err == nil {
			written, _ := io.ReadAll(log)
			_, _ = w.Write(lastLines(written, count))
		}
		for follow := r.URL.Query().Get("follow") == "true"; ; {
			_, running := k.PID(namespace, pod)
			if _, err := io.Copy(w, log); err != nil || !follow || !running {
				return
			}
			_ = http.NewResponseController(w).Flush()
			select {
			case <-r.Context().Done():
				return
			case <-time.After(pollPause):
			}
		}
	})
	return mux
}

func lastLines(text []byte, count int) []byte {
	var lines [][]byte
	for line := range bytes.Lines(text) {
		lines = append(lines, line)
	}
	return bytes.Join(lines[max(0, len(lines)-max(count, 0)):], nil)
}
