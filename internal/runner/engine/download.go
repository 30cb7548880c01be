package engine

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hc-install/product"
	"github.com/hashicorp/hc-install/releases"
	"github.com/opentofu/tofudl"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

const downloadTimeout = 10 * time.Minute

// download puts the program at path only once it is whole and verified.
func (r Request) download(ctx context.Context, path string) error {
	if path == "" {
		return errors.New("there is no folder to download into")
	}
	mirror, client, err := mirrorClient(r.MirrorURL)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	staging, err := os.MkdirTemp(filepath.Dir(path), ".download-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(staging) }()

	ctx, cancel := context.WithTimeout(ctx, downloadTimeout)
	defer cancel()
	fetch := map[api.Engine]func(context.Context, *http.Client, string, string) error{
		api.EngineTerraform: r.fetchTerraform, api.EngineOpenTofu: r.fetchOpenTofu, Terragrunt: r.fetchTerragrunt,
	}[r.Engine]
	if err := fetch(ctx, client, mirror, staging); err != nil {
		return err
	}
	program, err := r.confirm(ctx, filepath.Join(staging, Program(r.Engine)))
	if err != nil {
		return err
	}
	return os.Rename(program, path)
}

func (r Request) fetchTerraform(ctx context.Context, client *http.Client, mirror, dir string) error {
	exact, err := version.NewVersion(r.Version)
	if err != nil {
		return err
	}
	release := releases.ExactVersion{
		Product: product.Terraform, Version: exact, InstallDir: dir, Timeout: downloadTimeout,
		ApiBaseURL: mirror, ArmoredPublicKey: r.signingKey, HTTPClient: client,
	}
	_, err = release.Install(ctx)
	// hc-install unpacks nothing from a bad archive, but loses the reason and then reports the missing program.
	if missing, ok := errors.AsType[*os.PathError](err); ok && missing.Op == "chmod" && errors.Is(err, os.ErrNotExist) {
		return errors.New("the archive does not match its signed checksum or its Content-Length")
	}
	return err
}

func (r Request) fetchOpenTofu(ctx context.Context, client *http.Client, mirror, dir string) error {
	options := []tofudl.ConfigOpt{tofudl.ConfigHTTPClient(client), tofudl.ConfigGPGKey(r.signingKey)}
	if mirror != "" {
		options = append(options,
			tofudl.ConfigAPIURL(mirror+"/api.json"),
			tofudl.ConfigDownloadMirrorURLTemplate(mirror+"/v{{ .Version }}/{{ .Artifact }}"))
	}
	downloader, err := tofudl.New(options...)
	if err != nil {
		return err
	}
	program, err := downloader.Download(ctx, tofudl.DownloadOptVersion(tofudl.Version(r.Version)))
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, Program(r.Engine)), program, 0o755)
}

// mirrorClient moves a password out of the mirror's address, which the libraries quote in their errors.
func mirrorClient(mirrorURL string) (mirror string, client *http.Client, err error) {
	if mirrorURL == "" {
		return "", &http.Client{}, nil
	}
	address, err := url.Parse(mirrorURL)
	if err != nil || address.Host == "" || (address.Scheme != "http" && address.Scheme != "https") {
		return "", nil, errors.New("the mirror's address is not an http or https URL")
	}
	client = &http.Client{Transport: basicAuth{host: address.Host, user: address.User}}
	address.User = nil
	return strings.TrimRight(address.String(), "/"), client, nil
}

type basicAuth struct {
	host string
	user *url.Userinfo
}

func (a basicAuth) RoundTrip(request *http.Request) (*http.Response, error) {
	if a.user != nil && request.URL.Host == a.host {
		password, _ := a.user.Password()
		request = request.Clone(request.Context())
		request.SetBasicAuth(a.user.Username(), password)
	}
	return http.DefaultTransport.RoundTrip(request)
}
