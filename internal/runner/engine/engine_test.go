package engine

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/ProtonMail/go-crypto/openpgp/armor"
	"github.com/ProtonMail/go-crypto/openpgp/packet"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/internal/runner/environ"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

const wanted = "1.2.3"

func script(version string) []byte {
	return []byte("#!/bin/sh\necho '{\"terraform_version\":\"" + version + "\"}'\n")
}

func install(t *testing.T, version string, path ...string) string {
	t.Helper()
	file := filepath.Join(path...)
	require.NoError(t, os.MkdirAll(filepath.Dir(file), 0o755))
	require.NoError(t, os.WriteFile(file, script(version), 0o755))
	return file
}

func newKey(t *testing.T) (*openpgp.Entity, string) {
	t.Helper()
	key, err := openpgp.NewEntity("test", "", "", &packet.Config{Algorithm: packet.PubKeyAlgoEdDSA})
	require.NoError(t, err)
	var public bytes.Buffer
	writer, err := armor.Encode(&public, openpgp.PublicKeyType, nil)
	require.NoError(t, err)
	require.NoError(t, key.Serialize(writer))
	require.NoError(t, writer.Close())
	return key, public.String()
}

func pack(t *testing.T, engine api.Engine, program []byte) []byte {
	t.Helper()
	var packed bytes.Buffer
	if engine == api.EngineTerraform {
		archive := zip.NewWriter(&packed)
		file, err := archive.Create("terraform")
		require.NoError(t, err)
		_, err = file.Write(program)
		require.NoError(t, err)
		require.NoError(t, archive.Close())
		return packed.Bytes()
	}
	compressed := gzip.NewWriter(&packed)
	archive := tar.NewWriter(compressed)
	require.NoError(t, archive.WriteHeader(&tar.Header{Name: "tofu", Mode: 0o755, Size: int64(len(program))}))
	_, err := archive.Write(program)
	require.NoError(t, err)
	require.NoError(t, archive.Close())
	require.NoError(t, compressed.Close())
	return packed.Bytes()
}

// serveMirror signs the checksum of one archive and serves another, in the makers' layout, behind a password.
func serveMirror(t *testing.T, engine api.Engine, key *openpgp.Entity, signed, served []byte) string {
	t.Helper()
	stem := Program(engine) + "_" + wanted
	archive, sums := stem+"_"+runtime.GOOS+"_"+runtime.GOARCH, stem+"_SHA256SUMS"
	files := map[string][]byte{}
	var dir, signature string
	if engine == api.EngineTerraform {
		dir, archive, signature = "/terraform/"+wanted+"/", archive+".zip", sums+".sig"
		files[dir+"index.json"] = fmt.Appendf(nil,
			`{"name":"terraform","version":%q,"shasums":%q,"shasums_signature":%q,"builds":[{"os":%q,"arch":%q,
				"filename":%q,"url":%q}]}`,
			wanted, sums, signature, runtime.GOOS, runtime.GOARCH, archive, dir+archive)
	} else {
		dir, archive, signature = "/v"+wanted+"/", archive+".tar.gz", sums+".gpgsig"
		files["/api.json"] = fmt.Appendf(nil, `{"versions":[{"id":%q,"files":[%q,%q,%q]}]}`, wanted, archive, sums,
			signature)
	}
	files[dir+archive] = served
	files[dir+sums] = fmt.Appendf(nil, "%x  %s\n", sha256.Sum256(signed), archive)
	var detached bytes.Buffer
	require.NoError(t, openpgp.DetachSign(&detached, key, bytes.NewReader(files[dir+sums]), nil))
	files[dir+signature] = detached.Bytes()

	server := httptest.NewServer(
		http.StripPrefix("/releases", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, found := files[r.URL.Path]
			if _, password, _ := r.BasicAuth(); password != "hunter2" || !found {
				http.NotFound(w, r)
				return
			}
			w.Header().Set("Content-Type",
				map[string]string{".json": "application/json", ".zip": "application/zip"}[filepath.Ext(r.URL.Path)])
			w.Header().Set("Content-Length", strconv.Itoa(len(body)))
			_, _ = w.Write(body)
		})))
	t.Cleanup(server.Close)
	return strings.Replace(server.URL, "//", "//reader:hunter2@", 1) + "/releases/"
}

func TestDownload(t *testing.T) {
	key, public := newKey(t)
	stranger, _ := newKey(t)
	for _, engine := range []api.Engine{api.EngineTerraform, api.EngineOpenTofu} {
		genuine, other := pack(t, engine, script(wanted)), pack(t, engine, script("6.6.6"))
		for name, test := range map[string]struct {
			key            *openpgp.Entity
			signed, served []byte
			trusted        string
			version, fault string
		}{
			"a signed release is installed":            {key, genuine, genuine, public, "v" + wanted, ""},
			"a tampered archive is refused":            {key, genuine, other, public, wanted, "checksum"},
			"a stranger's signature is refused":        {stranger, genuine, genuine, public, wanted, "ignature"},
			"only the makers' key is trusted normally": {key, genuine, genuine, "", wanted, "ignature"},
			"a version that does not exist is named":   {key, genuine, genuine, public, "9.9.9", "9.9.9"},
		} {
			t.Run(string(engine)+": "+name, func(t *testing.T) {
				request := Request{
					Engine: engine, Version: test.version, DownloadDir: t.TempDir(), signingKey: test.trusted,
					MirrorURL: serveMirror(t, engine, test.key, test.signed, test.served),
				}
				path, err := Locate(t.Context(), request)
				if test.fault != "" {
					require.ErrorContains(t, err, test.fault)
					require.NotContains(t, err.Error(), "hunter2")
					left, _ := filepath.Glob(filepath.Join(request.DownloadDir, "*", "*", "*"))
					require.Empty(t, left)
					return
				}
				require.NoError(t, err)
				require.Equal(t, filepath.Join(request.DownloadDir, string(engine), wanted, Program(engine)), path)

				request.MirrorURL = "not a mirror"
				again, err := Locate(t.Context(), request)
				require.NoError(t, err, "the download is reused")
				require.Equal(t, path, again)
			})
		}
	}
}

func TestLocateInstalled(t *testing.T) {
	bin, tools := t.TempDir(), t.TempDir()
	onPath := install(t, "1.1.1", bin, "tofu")
	inFolder := install(t, wanted, tools, "opentofu", wanted, "tofu")
	terraform := install(t, wanted, tools, "terraform", wanted, "terraform")
	install(t, "2.0.1", tools, "opentofu", "2.0.0", "tofu")

	for name, test := range map[string]struct {
		engine               api.Engine
		version, path, fault string
	}{
		"the tool folder is used":             {engine: api.EngineOpenTofu, version: wanted, path: inFolder},
		"the default engine is Terraform":     {version: wanted, path: terraform},
		"PATH is used when its version is it": {engine: api.EngineOpenTofu, version: "v1.1.1", path: onPath},
		"PATH is not used for another version": {
			engine: api.EngineOpenTofu, version: "1.1.2", fault: "not in the image",
		},
		"a mislabelled folder is not believed": {
			engine: api.EngineOpenTofu, version: "2.0.0", path: filepath.Join(tools, "opentofu", "2.0.0", "tofu"),
		},
		"an engine that is not known is named":   {engine: "pulumi", version: wanted, fault: "unknown engine"},
		"a range is refused":                     {version: "~> 1.2.3", fault: "exact version"},
		"a partial version is refused":           {version: "1.2", fault: "exact version"},
		"latest is refused":                      {version: "latest", fault: "exact version"},
		"a version cannot leave the tool folder": {version: "../opentofu/1.2.3", fault: "exact version"},
	} {
		t.Run(name, func(t *testing.T) {
			path, err := Locate(t.Context(), Request{
				Engine: test.engine, Version: test.version, ToolDir: tools, Env: environ.Env{"PATH": bin},
			})
			if test.fault != "" {
				require.ErrorContains(t, err, test.fault)
				return
			}
			require.NoError(t, err)
			require.Equal(t, test.path, path)
		})
	}
}

func TestTerragruntIsDownloadedOnlyWithItsMakersSignature(t *testing.T) {
	makers, public := newKey(t)
	stranger, _ := newKey(t)
	toolDir, asset := t.TempDir(), "terragrunt_"+runtime.GOOS+"_"+runtime.GOARCH
	require.NoError(t, os.MkdirAll(filepath.Join(toolDir, "terragrunt"), 0o755))
	require.NoError(t, os.WriteFile(filepath.Join(toolDir, terragruntKeyFile), []byte(public), 0o600))
	program := func(version string) []byte { return []byte("#!/bin/sh\necho terragrunt version " + version + "\n") }
	for refusal, test := range map[string]struct {
		signer         *openpgp.Entity
		signed, served string
	}{
		"": {makers, "v" + wanted, "v" + wanted}, "Gruntwork's signature": {stranger, "v" + wanted, "v" + wanted},
		"signed checksum":     {makers, "v" + wanted, "v" + wanted + " "},
		`is version "latest"`: {makers, "latest", "latest"},
	} {
		sums := fmt.Appendf(nil, "%x  %s\n", sha256.Sum256(program(test.signed)), asset)
		var signature bytes.Buffer
		require.NoError(t, openpgp.DetachSign(&signature, test.signer, bytes.NewReader(sums), nil))
		mirror := httptest.NewServer(http.StripPrefix("/v"+wanted, http.FileServerFS(fstest.MapFS{
			asset: {Data: program(test.served)}, "SHA256SUMS": {Data: sums},
			"SHA256SUMS.gpgsig": {Data: signature.Bytes()},
		})))
		t.Cleanup(mirror.Close)
		path, err := Locate(t.Context(), Request{
			Engine: Terragrunt, Version: wanted, ToolDir: toolDir, MirrorURL: mirror.URL, DownloadDir: t.TempDir(),
		})
		if refusal != "" {
			require.ErrorContains(t, err, refusal)
			continue
		}
		require.NoError(t, err)
		require.FileExists(t, path)
	}
}
