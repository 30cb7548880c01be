package testtools

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/internal/local/filelock"
)

var moduleRoot = sync.OnceValues(func() (string, error) {
	output, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		return "", fmt.Errorf("go env GOMOD: %w", err)
	}
	return filepath.Dir(strings.TrimSpace(string(output))), nil
})

// Root returns the checkout's top folder.
func Root(t testing.TB) string {
	t.Helper()
	root, err := moduleRoot()
	require.NoError(t, err)
	return root
}

var builds sync.Map

// Compile is Build for callers that have no test.
func Compile(pkg string) (string, error) {
	// One build of all the functions reads their packages once.
	if name, ok := strings.CutPrefix(pkg, "./cmd/functions/"); ok && name != "..." {
		dir, err := Compile("./cmd/functions/...")
		return filepath.Join(dir, name), err
	}
	build, _ := builds.LoadOrStore(pkg, sync.OnceValues(func() (string, error) { return compile(pkg) }))
	return build.(func() (string, error))()
}

// Build compiles a main package, named from the checkout's top as in "./cmd/magos", and returns the program's path.
// Test packages share the result, and go links it again only when its sources have changed.
func Build(t testing.TB, pkg string) string {
	t.Helper()
	path, err := Compile(pkg)
	require.NoError(t, err)
	return path
}

func compile(pkg string) (string, error) {
	root, err := moduleRoot()
	if err != nil {
		return "", err
	}
	path := strings.TrimSuffix(filepath.Join(root, "bin", "test", pkg), "...") // Ending in a slash, it is a folder.
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return "", err
	}
	release, err := filelock.Wait(context.Background(), path+".lock")
	if err != nil {
		return "", err
	}
	defer release()
	command := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", path, pkg)
	command.Dir = root
	command.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := command.CombinedOutput(); err != nil {
		return "", fmt.Errorf("build %s: %w\n%s", pkg, err, output)
	}
	return path, nil
}
