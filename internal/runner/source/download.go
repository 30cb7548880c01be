package source

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

var (
	localAddress = regexp.MustCompile(`^(\.\.?(/|$)|/|file:)`)
	// versionedAddress is a registry's address, which has no place of its own for a version.
	versionedAddress = regexp.MustCompile(`^([^:?]+(?::[0-9]+/[^:?]+)?)\?version=(.+)$`)
	// installedAt finds the downloaded package, and the module's folder in it.
	installedAt = regexp.MustCompile(`(?m)^- source in (\.terraform/modules/source)(/.*)?$`)
)

// downloadModule has the engine download a module as the only call of an otherwise empty one. Unlike init
// -from-module, that keeps the rest of the package, which a module in a subfolder may call.
func (s *Source) downloadModule(ctx context.Context, downloader Downloader, address string) (dir string, err error) {
	if localAddress.MatchString(address) {
		return "", fmt.Errorf(
			"source.module %q is a path on the runner's disk: give an address that can be downloaded", address)
	}
	caller := hclwrite.NewEmptyFile()
	call := caller.Body().AppendNewBlock("module", []string{"source"}).Body()
	if parts := versionedAddress.FindStringSubmatch(address); parts != nil {
		address = parts[1]
		call.SetAttributeValue("version", cty.StringVal(parts[2]))
	}
	call.SetAttributeValue("source", cty.StringVal(address))
	callerDir := s.Scratch("download")
	if err := errors.Join(os.MkdirAll(callerDir, 0o755),
		os.WriteFile(filepath.Join(callerDir, "main.tf"), caller.Bytes(), 0o600)); err != nil {
		return "", err
	}
	// The engine may object to the call, which gives no variables. By then it has the files, and has said where.
	var progress bytes.Buffer
	failure := downloader.GetModules(ctx, callerDir, &progress)
	installed := installedAt.FindStringSubmatch(progress.String())
	if installed == nil || ctx.Err() != nil {
		return "", cmp.Or(failure, errors.New("the engine did not download source.module"))
	}
	s.Log.Printf("Downloaded source.module")
	return installed[2], os.Rename(filepath.Join(callerDir, installed[1]), s.TreePath())
}
