package testtools

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/magos-serverless/magos/internal/local/programs"
)

// promtool comes from Debian, since conda-forge's prometheus has only the server. Any version on PATH will do.
var promtool = programs.Program{
	Name: "promtool", Version: "debian", VersionArgs: []string{"--version"}, Fits: func(string) bool { return true },
	Download: func(ctx context.Context, _ io.Writer, target string) error {
		// Debian 13 gave it a package of its own.
		first := unpackFromDebian(ctx, "promtool", target)
		if first == nil {
			return nil
		}
		if err := unpackFromDebian(ctx, "prometheus", target); err != nil {
			return fmt.Errorf("run apt-get update, or put promtool on PATH: %w", errors.Join(first, err))
		}
		return nil
	},
}

// unpackFromDebian takes one program out of a package. Installing the package would start its server.
func unpackFromDebian(ctx context.Context, name, target string) error {
	if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
		return err
	}
	work, err := os.MkdirTemp(filepath.Dir(target), "unpack-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(work) }()
	command := exec.CommandContext(ctx, "sh", "-ec", `apt-get download "$1"; dpkg-deb --extract ./*.deb .`, "sh", name)
	command.Dir = work
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("unpack Debian's %s: %w: %s", name, err, output)
	}
	return os.Rename(filepath.Join(work, "usr", "bin", filepath.Base(target)), target)
}
