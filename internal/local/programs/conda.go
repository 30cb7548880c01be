package programs

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"
)

func findConda() string {
	for _, name := range []string{"micromamba", "mamba", "conda"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	return ""
}

func installWithConda(ctx context.Context, progress io.Writer, conda, prefix string, program Program) error {
	_, _ = fmt.Fprintf(progress, "Installing %s %s from conda-forge into %s ", program.CondaPackage,
		program.Version, prefix)
	if err := os.RemoveAll(prefix); err != nil {
		return err
	}
	command := exec.CommandContext(ctx, conda, "create", "--yes", "--quiet", "--prefix", prefix,
		"--override-channels", "--channel", "conda-forge", program.CondaPackage+"=="+program.Version)
	finished := make(chan error, 1)
	go func() {
		output, err := command.CombinedOutput()
		if err != nil {
			err = fmt.Errorf("%s: %w\n%s", conda, err, output)
		}
		finished <- err
	}()
	for {
		select {
		case err := <-finished:
			_, _ = fmt.Fprintln(progress)
			return err
		case <-time.After(time.Second):
			_, _ = fmt.Fprint(progress, ".")
		}
	}
}
