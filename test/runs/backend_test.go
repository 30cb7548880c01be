package runs_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// emptyState is a state that has been written once and holds nothing.
const emptyState = `{"version": 4, "serial": 1, "lineage": "ours", "outputs": {}, "resources": []}`

// backend is a server for the engines' http backend.
type backend struct {
	address string

	mu            sync.Mutex
	state, lock   []byte
	refusesWrites bool
}

func (f *fixture) newBackend() *backend {
	b := &backend{}
	server := httptest.NewServer(b)
	f.t.Cleanup(server.Close)
	b.address = server.URL + "/" + f.Namespace // A port is used again, and the place would still have its owner.
	return b
}

func (f *fixture) useBackend() *backend {
	b := f.newBackend()
	f.spec.Backend = &api.Backend{
		Type: "http", Config: raw(fmt.Sprintf(
			`{"address": %[1]q, "lock_address": %[1]q, "unlock_address": %[1]q, "retry_max": 0}`, b.address)),
	}
	return b
}

// with gives a test the backend's content to read or change.
func (b *backend) with(use func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	use()
}

func (b *backend) lockID() (id string) {
	b.with(func() { id = idOf(b.lock) })
	return id
}

func (b *backend) stored() (state string) {
	b.with(func() { state = string(b.state) })
	return state
}

func idOf(lock []byte) string {
	var info struct{ ID string }
	_ = json.Unmarshal(lock, &info)
	return info.ID
}

func (b *backend) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case r.Method == http.MethodGet && b.state == nil:
		w.WriteHeader(http.StatusNotFound)
	case r.Method == http.MethodGet:
		_, _ = w.Write(b.state)
	case r.Method == http.MethodPost && b.refusesWrites:
		w.WriteHeader(http.StatusForbidden)
	case r.Method == http.MethodPost:
		b.state = body
	case r.Method == "LOCK" && b.lock != nil:
		w.WriteHeader(http.StatusLocked)
		_, _ = w.Write(b.lock)
	case r.Method == "LOCK":
		b.lock = body
	case r.Method == "UNLOCK":
		b.lock = nil
	}
}
