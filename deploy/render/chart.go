package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

var semanticVersion = regexp.MustCompile(`^v?\d+\.\d+\.\d+(-[0-9A-Za-z.-]+)?$`)

// chartVersion is the tag where Helm accepts that as a version.
func chartVersion(tag string) string {
	if semanticVersion.MatchString(tag) {
		return strings.TrimPrefix(tag, "v")
	}
	return "0.0.0-dev"
}

// packageChart makes the release's registry and tag the chart's defaults.
func packageChart(helm, registry, tag, out string) error {
	work, err := os.MkdirTemp("", "magos-chart-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(work) }()
	chart := filepath.Join(work, "magos")
	if err := os.CopyFS(chart, os.DirFS("deploy/helm/magos")); err != nil {
		return err
	}
	values, err := os.ReadFile(filepath.Join(chart, "values.yaml"))
	if err != nil {
		return err
	}
	values = bytes.ReplaceAll(values, []byte("dev.local/magos"), []byte(registry))
	if err := os.WriteFile(filepath.Join(chart, "values.yaml"), values, 0o644); err != nil {
		return err
	}
	output, err := exec.Command(helm, "package", chart, "--destination", out, "--app-version", tag,
		"--version", chartVersion(tag)).CombinedOutput()
	if err != nil {
		return fmt.Errorf("%w: %s", err, output)
	}
	return nil
}
