// Package providermirror serves providers as a network mirror does, and counts what is fetched.
package providermirror

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"runtime"
	"strings"
	"sync"
)

// Release is a provider's archive.
type Release struct {
	Version string
	Zip     []byte
}

// Zip archives a provider's unpacked folder.
func Zip(dir, version string) (Release, error) {
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	err := errors.Join(writer.AddFS(os.DirFS(dir)), writer.Close())
	return Release{version, archive.Bytes()}, err
}

// Hash is the archive's, as a lock file writes it.
func (r Release) Hash() string { return fmt.Sprintf("zh:%x", sha256.Sum256(r.Zip)) }

// Mirror offers each release under any host and any namespace, so that a test can have a provider to itself.
type Mirror struct {
	*httptest.Server
	// Releases are by the provider's type.
	Releases map[string]Release

	mutex     sync.Mutex
	downloads map[string]int
	closedFor map[string]bool
}

// Start serves HTTPS on loopback, and writes the certificate to a file for SSL_CERT_FILE.
func Start(releases map[string]Release, certificateFile string) (*Mirror, error) {
	m := New(releases)
	m.Server = httptest.NewTLSServer(m)
	return m, os.WriteFile(certificateFile,
		pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: m.Certificate().Raw}), 0o644)
}

// New returns a mirror for a server of the caller's.
func New(releases map[string]Release) *Mirror {
	return &Mirror{Releases: releases, downloads: map[string]int{}, closedFor: map[string]bool{}}
}

func (m *Mirror) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	address, file := path.Split(strings.TrimPrefix(r.URL.Path, "/"))
	address = path.Clean(address)
	release, isKnown := m.Releases[path.Base(address)]
	m.mutex.Lock()
	isClosed := m.closedFor[address]
	if file == "provider.zip" && !isClosed {
		m.downloads[address]++
	}
	m.mutex.Unlock()

	w.Header().Set("Content-Type", "application/json")
	switch {
	case isClosed:
		http.Error(w, "switched off", http.StatusForbidden)
	case isKnown && file == "index.json":
		_, _ = fmt.Fprintf(w, `{"versions": {%q: {}}}`, release.Version)
	case isKnown && file == release.Version+".json":
		_, _ = fmt.Fprintf(w, `{"archives": {"%s_%s": {"url": "provider.zip"}}}`, runtime.GOOS, runtime.GOARCH)
	case isKnown && file == "provider.zip":
		w.Header().Set("Content-Type", "application/zip")
		_, _ = w.Write(release.Zip)
	default:
		http.NotFound(w, r)
	}
}

// Downloads counts those of a provider's archive.
func (m *Mirror) Downloads(address string) int {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return m.downloads[address]
}

// SwitchOff refuses every request for a provider.
func (m *Mirror) SwitchOff(address string) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.closedFor[address] = true
}

// SwitchOn undoes SwitchOff.
func (m *Mirror) SwitchOn(address string) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	delete(m.closedFor, address)
}
