// Package packages_test runs a cluster that makes tool packages, beside a network mirror of a real provider.
package packages_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/internal/runner/packages"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/toolpackage"
	"github.com/magos-serverless/magos/shared/platform/settings"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/providermirror"
	"github.com/magos-serverless/magos/test/support/story"
	"github.com/magos-serverless/magos/test/support/testtools"
)

const version = testtools.NullProviderVersion

var mirror *providermirror.Mirror

func TestMain(m *testing.M) {
	unpacked, err := testtools.FindProviderMirror()
	if err != nil {
		log.Fatal(err)
	}
	release, err := providermirror.Zip(
		filepath.Join(unpacked, "registry.opentofu.org/hashicorp/null", version, packages.Platform), version)
	if err != nil {
		log.Fatal(err)
	}
	options := harness.Options{MakesPackages: true, APIServerFlags: []string{"--feature-gates=ImageVolume=true"}}
	options.Settings = func(s *settings.Settings) {
		certificate := filepath.Join(s.ToolPackageDir, "mirror.pem")
		if mirror, err = providermirror.Start(map[string]providermirror.Release{"null": release},
			certificate); err != nil {
			log.Fatal(err)
		}
		_ = os.Setenv("SSL_CERT_FILE", certificate) // The name is valid.
		s.ProviderMirror, s.MaxAttempts = mirror.URL, 1
	}
	harness.Main(m, options)
}

// fixture is a namespace with a provider that no other test uses.
type fixture struct {
	*harness.H
	tool api.Tool
}

func newFixture(t *testing.T) fixture {
	h := harness.New(t)
	h.Create(story.Project(h))
	return fixture{h,
		api.Tool{Name: "example.test/" + h.Namespace + "/null", Version: version, Platform: packages.Platform}}
}

// workspace plans a change whenever the lock file is not what it was. Without hashes it has no lock file.
func (f fixture) workspace(name string, hashes ...string) *api.Workspace {
	ws := story.Inline(f.H, name, fmt.Sprintf(`
		terraform {
		  required_providers {
		    null = { source = %q }
		  }
		}
		variable "word" { default = "" }
		resource "null_resource" "lock" { triggers = { text = file(".terraform.lock.hcl") } }
		resource "null_resource" "word" { triggers = { word = var.word } }`, f.tool.Name))
	if len(hashes) > 0 {
		lock := fmt.Sprintf("# This file is ours.\n\nprovider %q {\n  version = %q\n  hashes = [\n", f.tool.Name,
			version)
		for _, hash := range hashes {
			lock += fmt.Sprintf("    %q,\n", hash)
		}
		ws.Spec.Source.Inline.Files[".terraform.lock.hcl"] = lock + "  ]\n}\n"
	}
	return ws
}

func (f fixture) catalog() toolpackage.Catalog {
	catalog, err := toolpackage.ReadCatalog(f.T.Context(), f.Client, f.Settings.SystemNamespace)
	require.NoError(f.T, err)
	return catalog
}

func (f fixture) editor() toolpackage.Editor {
	return toolpackage.Editor{Client: f.Client, Namespace: f.Settings.SystemNamespace}
}

func (f fixture) awaitPackage() *packages.Package {
	f.T.Helper()
	var found *packages.Package
	f.Eventually("the package", func() bool {
		found, _ = packages.Find([]string{f.Settings.ToolPackageDir}, f.tool)
		return found != nil && !f.catalog().Entries[f.tool].Made.IsZero()
	})
	return found
}

// ended waits for a run's end, and requires its result.
func (f fixture) ended(name string, number int64, result api.Result) *api.Workspace {
	f.T.Helper()
	ws := story.AwaitEnd(f.H, name, number)
	require.Equal(f.T, result, ws.Status.Run.Result(), ws.Status.Message)
	return ws
}

func (f fixture) runAgain(name string, number int64, result api.Result) *api.Workspace {
	f.T.Helper()
	story.Annotate(f.H, name, api.AnnotationReconcileRequest, strconv.FormatInt(number, 10))
	return f.ended(name, number, result)
}
