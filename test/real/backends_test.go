//go:build real

package real_test

import (
	"encoding/json"
	"io"
	"maps"
	"mime"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/testtools"
)

// startPostgres returns a database's address, and a function that lists its tables.
func startPostgres(h *harness.H) (address string, tables func() []string) {
	bin, data := filepath.Dir(testtools.Path(h.T, "postgres")), filepath.Join(h.T.TempDir(), "data")
	command := func(name string, args ...string) *exec.Cmd {
		program := exec.Command(filepath.Join(bin, name), args...)
		program.Env, program.SysProcAttr = []string{"LC_ALL=C"}, &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
		if os.Getuid() == 0 { // PostgreSQL runs only as an ordinary user.
			const nobody = 65534
			asNobody := []syscall.SysProcIDMap{{ContainerID: nobody, HostID: 0, Size: 1}}
			attributes := program.SysProcAttr
			attributes.Cloneflags, attributes.UidMappings, attributes.GidMappings = syscall.CLONE_NEWUSER, asNobody,
				asNobody
		}
		return program
	}
	output, err := command("initdb", "--no-sync", "--auth=trust", "--username=postgres", data).CombinedOutput()
	require.NoError(h.T, err, "%s", output)
	port := strconv.Itoa(testtools.ReservePort(h.T))
	server := command("postgres", "-D", data, "-F", "-h", "127.0.0.1", "-p", port, "-k", "")
	require.NoError(h.T, server.Start())
	h.T.Cleanup(func() { _, _ = server.Process.Signal(syscall.SIGQUIT), server.Wait() })
	address = "postgres://postgres@127.0.0.1:" + port + "/postgres?sslmode=disable"
	list := func() ([]byte, error) {
		return command("psql", "--no-psqlrc", "-At", "-c",
			"select schemaname from pg_tables where tablename = 'states' order by 1", address).Output()
	}
	h.Eventually("PostgreSQL to answer", func() bool {
		_, err := list()
		return err == nil
	})
	return address, func() []string {
		found, err := list()
		require.NoError(h.T, err)
		return strings.Fields(string(found))
	}
}

// startGCS serves as much of Cloud Storage as the gcs backend uses, for the bucket "states". It returns its address,
// and a function that lists its objects.
func startGCS(h *harness.H) (address string, names func() []string) {
	var mutex sync.Mutex
	objects, routes := map[string][]byte{}, http.NewServeMux()
	describe := func(name string) map[string]string { return map[string]string{"name": name, "generation": "1"} }
	routes.HandleFunc("GET /storage/v1/b/states/o", func(w http.ResponseWriter, r *http.Request) {
		var items []any
		for name := range objects {
			if strings.HasPrefix(name, r.FormValue("prefix")) {
				items = append(items, describe(name))
			}
		}
		_ = json.NewEncoder(w).Encode(map[string]any{"items": items})
	})
	withObject := func(pattern string, handle func(http.ResponseWriter, string)) {
		routes.HandleFunc(pattern+"/{name...}", func(w http.ResponseWriter, r *http.Request) {
			if _, exists := objects[r.PathValue("name")]; !exists {
				http.NotFound(w, r)
				return
			}
			handle(w, r.PathValue("name"))
		})
	}
	withObject("GET /states", func(w http.ResponseWriter, name string) { _, _ = w.Write(objects[name]) })
	withObject("DELETE /storage/v1/b/states/o", func(_ http.ResponseWriter, name string) { delete(objects, name) })
	withObject("GET /storage/v1/b/states/o", func(w http.ResponseWriter, name string) {
		_ = json.NewEncoder(w).Encode(describe(name))
	})
	routes.HandleFunc("POST /upload/storage/v1/b/states/o", func(w http.ResponseWriter, r *http.Request) {
		_, kind, _ := mime.ParseMediaType(r.Header.Get("Content-Type")) // The parts then cannot be read.
		parts, name := multipart.NewReader(r.Body, kind["boundary"]), r.URL.Query().Get("name")
		_, _ = parts.NextPart() // It repeats the name.
		content, err := parts.NextPart()
		if assert.NoError(h.T, err) {
			objects[name], err = io.ReadAll(content)
			assert.NoError(h.T, err)
		}
		_ = json.NewEncoder(w).Encode(describe(name))
	})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mutex.Lock()
		defer mutex.Unlock()
		routes.ServeHTTP(w, r)
	}))
	h.T.Cleanup(server.Close)
	return server.URL, func() []string {
		mutex.Lock()
		defer mutex.Unlock()
		return slices.Sorted(maps.Keys(objects))
	}
}
