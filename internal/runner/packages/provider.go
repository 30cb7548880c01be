package packages

import (
	"archive/zip"
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ProtonMail/go-crypto/openpgp"
	pgperrors "github.com/ProtonMail/go-crypto/openpgp/errors"
	"golang.org/x/mod/sumdb/dirhash"
)

const (
	maxDocumentBytes = 1 << 20
	// maxProviderBytes limits the archive, and what it unpacks to. The largest providers have about 1 GiB.
	maxProviderBytes = 3 << 30
)

// fetchProvider takes the provider from where a pod without a package would. It never runs it.
func (m Maker) fetchProvider(ctx context.Context, p *Package, scratch string) (err error) {
	mirror, archive := m.Settings.ProviderMirror, filepath.Join(scratch, "provider.zip")
	var promised []string
	switch unpacked := filepath.Join(mirror, p.Name, p.Version, p.Platform); {
	case mirror == "":
		promised, err = m.downloadFromRegistry(ctx, p, archive)
	case strings.Contains(mirror, "://"):
		promised, err = m.downloadFromMirror(ctx, p, archive)
	case isFolder(unpacked):
		return copyFiles(os.DirFS(unpacked), p.Dir)
	default:
		archive = filepath.Join(mirror, p.Name,
			fmt.Sprintf("terraform-provider-%s_%s_%s.zip", path.Base(p.Name), p.Version, p.Platform))
	}
	if err == nil {
		err = p.unpack(archive)
	}
	if err != nil || len(promised) == 0 || slices.Contains(promised, p.ZipHash) {
		return err
	}
	if hash, err := dirhash.HashDir(p.Dir, "", dirhash.Hash1); err != nil || !slices.Contains(promised, hash) {
		return errors.Join(err, errors.New("the archive does not match the checksum that was published with it"))
	}
	return nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func (p *Package) unpack(archive string) error {
	file, err := os.Open(archive)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	hash := sha256.New()
	size, err := io.Copy(hash, file)
	if err != nil {
		return err
	}
	p.ZipHash = fmt.Sprintf("zh:%x", hash.Sum(nil))
	files, err := zip.NewReader(file, size)
	if err != nil {
		return err
	}
	room := uint64(maxProviderBytes)
	for _, entry := range files.File {
		if entry.UncompressedSize64 > room {
			return fmt.Errorf("it unpacks to more than %d GiB", maxProviderBytes>>30)
		}
		room -= entry.UncompressedSize64
	}
	return copyFiles(files, p.Dir)
}

// downloadFromMirror returns the hashes of which the mirror says that one will match.
func (m Maker) downloadFromMirror(ctx context.Context, p *Package, archive string) ([]string, error) {
	var release struct {
		Archives map[string]struct {
			URL    string
			Hashes []string
		}
	}
	listing, err := m.getJSON(ctx, nil,
		strings.TrimSuffix(m.Settings.ProviderMirror, "/")+"/"+p.Name+"/"+p.Version+".json",
		&release)
	if err != nil {
		return nil, err
	}
	offered, isOffered := release.Archives[p.Platform]
	if !isOffered {
		return nil, fmt.Errorf("the mirror does not have it for %s", p.Platform)
	}
	return offered.Hashes, m.download(ctx, listing, offered.URL, archive)
}

// registryRelease is a registry's answer for one platform.
type registryRelease struct {
	Filename    string
	Archive     string `json:"download_url"`
	Sums        string `json:"shasums_url"`
	Signature   string `json:"shasums_signature_url"`
	SigningKeys struct {
		Keys []struct {
			Armored string `json:"ascii_armor"`
		} `json:"gpg_public_keys"`
	} `json:"signing_keys"`
}

// downloadFromRegistry returns the archive's hash, as its makers have listed it.
func (m Maker) downloadFromRegistry(ctx context.Context, p *Package, archive string) ([]string, error) {
	host, provider, _ := strings.Cut(p.Name, "/")
	var services struct {
		Providers string `json:"providers.v1"`
	}
	at, err := m.getJSON(ctx, nil, "https://"+host+"/.well-known/terraform.json", &services)
	if err != nil {
		return nil, err
	}
	var release registryRelease
	at, err = m.getJSON(ctx, at, strings.TrimSuffix(services.Providers, "/")+"/"+
		path.Join(provider, p.Version, "download", strings.Replace(p.Platform, "_", "/", 1)), &release)
	if err != nil {
		return nil, err
	}
	sums, isSigned, err := m.checksums(ctx, at, release)
	if err != nil {
		return nil, err
	}
	var promised []string
	for line := range strings.Lines(sums) {
		fields := strings.Fields(line)
		if len(fields) == 2 && isSigned {
			p.SignedHashes = append(p.SignedHashes, "zh:"+fields[0])
		}
		if len(fields) == 2 && fields[1] == release.Filename {
			promised = []string{"zh:" + fields[0]}
		}
	}
	if promised == nil {
		return nil, errors.New("the list of checksums does not name its archive")
	}
	return promised, m.download(ctx, at, release.Archive, archive)
}

// checksums checks the signature wherever the registry knows a key. OpenTofu's has providers without one.
func (m Maker) checksums(ctx context.Context, at *url.URL, release registryRelease) (_ string, isSigned bool, _ error) {
	var sums, signature bytes.Buffer
	if _, err := m.get(ctx, at, release.Sums, &sums, maxDocumentBytes); err != nil ||
		len(release.SigningKeys.Keys) == 0 {
		return sums.String(), false, err
	}
	if _, err := m.get(ctx, at, release.Signature, &signature, maxDocumentBytes); err != nil {
		return "", false, err
	}
	var keys openpgp.EntityList
	for _, key := range release.SigningKeys.Keys {
		read, _ := openpgp.ReadArmoredKeyRing(strings.NewReader(key.Armored)) // Another of the keys may be the one.
		keys = append(keys, read...)
	}
	_, err := openpgp.CheckDetachedSignature(keys, bytes.NewReader(sums.Bytes()), &signature, nil)
	// A release stays valid after its key has expired, as it does for the engines.
	if err != nil && !errors.Is(err, pgperrors.ErrKeyExpired) {
		return "", false, fmt.Errorf("the list of checksums does not carry its makers' signature: %w", err)
	}
	return sums.String(), true, nil
}

func (m Maker) getJSON(ctx context.Context, base *url.URL, address string, into any) (*url.URL, error) {
	var text bytes.Buffer
	at, err := m.get(ctx, base, address, &text, maxDocumentBytes)
	if err != nil {
		return nil, err
	}
	return at, json.Unmarshal(text.Bytes(), into)
}

func (m Maker) download(ctx context.Context, base *url.URL, address, path string) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = m.get(ctx, base, address, file, maxProviderBytes)
	return errors.Join(err, file.Close())
}

// get reads an address, which may be relative to base, and returns where the answer came from.
func (m Maker) get(ctx context.Context, base *url.URL, address string, to io.Writer, limit int64) (*url.URL, error) {
	target, err := url.Parse(address)
	if err != nil {
		return nil, errors.New("an address is not a URL") // The error would quote a mirror's password.
	}
	if base != nil {
		target = base.ResolveReference(target)
	}
	if target.Scheme != "https" {
		return nil, fmt.Errorf("%s is not an https address", target.Redacted())
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, target.String(), nil)
	if err != nil {
		return nil, err
	}
	response, err := m.Client.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answered %s", target.Redacted(), response.Status)
	}
	_, err = io.Copy(to, http.MaxBytesReader(nil, response.Body, limit))
	return response.Request.URL, err
}
