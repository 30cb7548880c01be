// Package stateserver offers one default-backend state to an engine on loopback, as its http backend.
package stateserver

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/magos-serverless/magos/shared/model/artifact"
	"github.com/magos-serverless/magos/shared/model/statestore"
)

// AddressVariables lead an engine's http backend to the server. A plan does not store them, so its apply may have
// another port.
var AddressVariables = []string{"TF_HTTP_ADDRESS", "TF_HTTP_LOCK_ADDRESS", "TF_HTTP_UNLOCK_ADDRESS"}

// Server serves one request at a time.
type Server struct {
	// URL has a secret path, since other users may share the machine's loopback.
	URL string

	store  statestore.Store
	author string
	report func(error)
	http   *http.Server

	mutex sync.Mutex
	// identity and content are the state as it was last read or saved. A save must build on it.
	identity string
	content  []byte
	// savedUnder is the lock of the last save. An apply saves often, and is still one change.
	savedUnder string
	// expectedSize is that of the states which the next holder of the lock may save, and reservedUnder is that lock.
	expectedSize  int
	reservedUnder string
}

// Start serves until Close. Versions name author, and report is told each fault, since an engine shows only its code.
func Start(store statestore.Store, author string, report func(error)) (*Server, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("serve the state on loopback: %w", err)
	}
	path, routes := "/"+rand.Text(), http.NewServeMux()
	s := &Server{
		URL: "http://" + listener.Addr().String() + path, store: store, author: author, report: report,
		http: &http.Server{Handler: routes, ReadHeaderTimeout: time.Minute},
	}
	routes.Handle("GET "+path, s.handler(s.read))
	routes.Handle("POST "+path, s.handler(s.save))
	routes.Handle("LOCK "+path, s.handler(s.lock))
	routes.Handle("UNLOCK "+path, s.handler(s.unlock))
	go func() { _ = s.http.Serve(listener) }() // It ends with Close.
	return s, nil
}

// Close lets a save that has begun finish.
func (s *Server) Close() {
	_ = s.http.Shutdown(context.Background())
	s.release(context.Background()) // An engine that was killed has not unlocked.
}

func (s *Server) handler(answer func(http.ResponseWriter, *http.Request, []byte) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, artifact.MaxContent))
		if err == nil {
			s.mutex.Lock()
			defer s.mutex.Unlock()
			err = answer(w, r, body)
		}
		if err != nil {
			s.report(err)
			// An engine repeats a request after a 5xx, and the client here has already done that.
			http.Error(w, err.Error(), http.StatusFailedDependency)
		}
	}
}

// State is what an engine would be sent now, or nil.
func (s *Server) State(ctx context.Context) ([]byte, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	err := s.refresh(ctx)
	return s.content, err
}

func (s *Server) refresh(ctx context.Context) error {
	head, err := s.store.Open(ctx)
	if err != nil || head.Identity() == s.identity {
		return err
	}
	content, err := head.Read(ctx)
	if err == nil {
		s.identity, s.content = head.Identity(), content
	}
	return err
}

func (s *Server) read(w http.ResponseWriter, r *http.Request, _ []byte) error {
	if err := s.refresh(r.Context()); err != nil {
		return err
	}
	if s.content == nil {
		w.WriteHeader(http.StatusNotFound)
	}
	_, _ = w.Write(s.content) // The engine reports a cut answer itself.
	return nil
}

func (s *Server) save(_ http.ResponseWriter, r *http.Request, content []byte) error {
	ctx, id := context.WithoutCancel(r.Context()), r.URL.Query().Get("ID")
	if holder, err := s.store.Holder(ctx); err != nil {
		return err
	} else if holder != nil && holder.ID != id {
		return fmt.Errorf("the state's lock is held by %s", holder.Who)
	}
	head, err := s.store.Open(ctx)
	if err != nil {
		return err
	}
	if head.Identity() != s.identity {
		return statestore.ErrChanged
	}
	author := s.author
	if id != "" && id == s.savedUnder {
		author = ""
	}
	if err := head.Save(ctx, content, author); err != nil {
		return err
	}
	s.identity, s.content, s.savedUnder = head.Identity(), content, id
	return nil
}

func (s *Server) lock(w http.ResponseWriter, r *http.Request, body []byte) error {
	return changeLock(w, body, func(lock statestore.Lock) (*statestore.Lock, error) {
		other, err := s.store.Lock(r.Context(), lock)
		if other != nil || err != nil {
			return other, err
		}
		return nil, s.reserve(context.WithoutCancel(r.Context()), lock.ID)
	})
}

func (s *Server) unlock(w http.ResponseWriter, r *http.Request, body []byte) error {
	return changeLock(w, body, func(lock statestore.Lock) (*statestore.Lock, error) {
		s.release(context.WithoutCancel(r.Context()))
		return s.store.Unlock(context.WithoutCancel(r.Context()), lock.ID)
	})
}

func changeLock(w http.ResponseWriter, body []byte, change func(statestore.Lock) (*statestore.Lock, error)) error {
	var lock statestore.Lock
	if json.Unmarshal(body, &lock) != nil || lock.ID == "" {
		return errors.New("the engine named no lock: release one with magos unlock")
	}
	other, err := change(lock)
	if other != nil {
		w.WriteHeader(http.StatusLocked)
		return json.NewEncoder(w).Encode(other)
	}
	return err
}
