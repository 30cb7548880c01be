package runner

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

	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/git/remote"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
)

// source is a fresh working copy.
type source struct {
	// dir is the root module's folder in it.
	dir string
	// checkout is set for a git source.
	checkout *remote.Checkout
}

// fetch fills the working copy, and lets the engine use the repository's credentials for modules.
func (r *runner) fetch(ctx context.Context, tools *toolchain) (source, error) {
	spec := r.workspace().Source
	origin, err := r.remote()
	if err != nil {
		return source{}, err
	}
	fetched := source{dir: spec.Path}
	if spec.RepoURL != "" {
		if fetched.checkout, err = r.checkOut(ctx, origin, cmp.Or(r.run.Spec.Commit, spec.TargetRevision)); err != nil {
			return source{}, err
		}
		r.run.Status.Commit = fetched.checkout.Commit
	}
	if err := r.shareCredentials(ctx, origin); err != nil {
		return source{}, fmt.Errorf("pass the repository's credentials on to modules: %w", err)
	}
	switch {
	case spec.Inline != nil:
		err = r.writeInline(spec.Inline.Files)
	case spec.Module != "":
		fetched.dir, err = r.downloadModule(ctx, tools, spec.Module)
		fetched.dir = filepath.Join(fetched.dir, spec.Path)
	}
	return fetched, err
}

// remote is the source's repository or, for other sources, the one that the repository Secret names.
func (r *runner) remote() (remote.Remote, error) {
	data, err := readMount(os.Getenv(runprotocol.EnvRepositoryDir))
	if err != nil {
		return remote.Remote{}, err
	}
	credentials, err := address.ParseCredentials(data)
	if err != nil {
		return remote.Remote{}, fmt.Errorf("the Secret %s: %w", r.run.Spec.RepositorySecret, err)
	}
	origin := remote.Remote{
		URL: credentials.URL, Credentials: credentials, AllowLocal: os.Getenv(runprotocol.EnvLocalSources) == "true",
		HostKeys: remote.HostKeys{Client: r.client, Namespace: r.run.Namespace},
	}
	if repoURL := r.workspace().Source.RepoURL; repoURL != "" {
		origin.URL, err = address.ParseURL(repoURL)
	}
	return origin, err
}

func (r *runner) checkOut(ctx context.Context, origin remote.Remote, revision string) (*remote.Checkout, error) {
	checkout, err := origin.Checkout(ctx, revision, r.treePath())
	if err != nil {
		return nil, fmt.Errorf("fetch %s from %s: %w", revision, origin.URL, err)
	}
	r.log.Printf("Fetched %s of %s", checkout.Commit, origin.URL)
	return checkout, nil
}

func (r *runner) writeInline(files map[string]string) error {
	for name, text := range files {
		if !filepath.IsLocal(name) {
			return fmt.Errorf("the inline file %q would be outside the source: give it a name such as main.tf", name)
		}
		path := filepath.Join(r.treePath(), name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755),
			os.WriteFile(path, []byte(text), 0o644)); err != nil {
			return fmt.Errorf("write the inline file %q: %w", name, err)
		}
	}
	return os.MkdirAll(r.treePath(), 0o755)
}

var (
	localAddress = regexp.MustCompile(`^(\.\.?(/|$)|/|file:)`)
	// versionedAddress is a registry's address, which has no place of its own for a version.
	versionedAddress = regexp.MustCompile(`^([^:?]+(?::[0-9]+/[^:?]+)?)\?version=(.+)$`)
	// installedAt finds the downloaded package, and the module's folder in it.
	installedAt = regexp.MustCompile(`(?m)^- source in (\.terraform/modules/source)(/.*)?$`)
)

// downloadModule has the engine download a module as the only call of an otherwise empty one. Unlike init
// -from-module, that keeps the rest of the package, which a module in a subfolder may call.
func (r *runner) downloadModule(ctx context.Context, tools *toolchain, address string) (dir string, err error) {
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
	callerDir := r.path("download")
	if err := errors.Join(os.MkdirAll(callerDir, 0o755),
		os.WriteFile(filepath.Join(callerDir, "main.tf"), caller.Bytes(), 0o600)); err != nil {
		return "", err
	}
	engine, err := tools.newDriver(ctx, callerDir)
	if err != nil {
		return "", err
	}
	// The engine may object to the call, which gives no variables. By then it has the files, and has said where.
	var progress bytes.Buffer
	failure := engine.run(&progress, func() error { return engine.tf.Get(ctx) })
	installed := installedAt.FindStringSubmatch(progress.String())
	if installed == nil || ctx.Err() != nil {
		return "", cmp.Or(failure, errors.New("the engine did not download source.module"))
	}
	r.log.Printf("Downloaded source.module")
	return installed[2], os.Rename(filepath.Join(callerDir, installed[1]), r.treePath())
}
