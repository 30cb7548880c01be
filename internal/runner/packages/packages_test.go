package packages

import (
	"archive/tar"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/ProtonMail/go-crypto/openpgp/armor"
	"github.com/ProtonMail/go-crypto/openpgp/packet"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/settings"
	"github.com/magos-serverless/magos/test/support/providermirror"
)

func release(t *testing.T, content string) providermirror.Release {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "terraform-provider-thing"), []byte(content), 0o644))
	zipped, err := providermirror.Zip(dir, "1.0.0")
	require.NoError(t, err)
	return zipped
}

func newKey(t *testing.T) (_ *openpgp.Entity, public string) {
	key, err := openpgp.NewEntity("makers", "", "", &packet.Config{Algorithm: packet.PubKeyAlgoEdDSA})
	require.NoError(t, err)
	var text bytes.Buffer
	armored, err := armor.Encode(&text, openpgp.PublicKeyType, nil)
	require.NoError(t, err)
	require.NoError(t, key.Serialize(armored))
	require.NoError(t, armored.Close())
	return key, text.String()
}

func TestAProviderIsTakenFromItsRegistryOnlyAsItsMakersSignedIt(t *testing.T) {
	genuine := release(t, "genuine")
	makers, public := newKey(t)
	stranger, _ := newKey(t)
	sums := strings.TrimPrefix(genuine.Hash(), "zh:") + "  linux.zip\n" + strings.Repeat("0", 64) + "  mac.zip\n"
	for fault, served := range map[string]struct {
		signer  *openpgp.Entity
		archive providermirror.Release
	}{"": {makers, genuine}, "signature": {stranger, genuine}, "checksum": {makers, release(t, "other")}} {
		var signature bytes.Buffer
		require.NoError(t, openpgp.DetachSign(&signature, served.signer, strings.NewReader(sums), nil))
		answer, err := json.Marshal(map[string]any{
			"filename": "linux.zip", "download_url": "/linux.zip", "shasums_url": "/sums",
			"shasums_signature_url": "/sig",
			"signing_keys":          map[string]any{"gpg_public_keys": []any{map[string]string{"ascii_armor": public}}},
		})
		require.NoError(t, err)
		server := httptest.NewTLSServer(http.FileServerFS(fstest.MapFS{
			".well-known/terraform.json":               {Data: []byte(`{"providers.v1": "/v1/"}`)},
			"v1/acme/thing/1.0.0/download/linux/amd64": {Data: answer},
			"sums": {Data: []byte(sums)}, "sig": {Data: signature.Bytes()}, "linux.zip": {Data: served.archive.Zip},
		}))
		t.Cleanup(server.Close)
		folder := t.TempDir()
		tool := api.Tool{Name: server.Listener.Addr().String() + "/acme/thing", Version: "1.0.0",
			Platform: "linux_amd64"}

		_, err = Maker{Client: server.Client()}.Make(t.Context(), folder, tool)
		found, _ := Find([]string{folder}, tool)
		if fault != "" {
			assert.ErrorContains(t, err, fault)
			assert.Nil(t, found)
			continue
		}
		require.NoError(t, err)
		assert.Equal(t, []string{found.FilesHash, "zh:" + strings.Repeat("0", 64), genuine.Hash()},
			found.LockHashes(nil))
		assert.False(t, found.Matches([]string{"zh:" + strings.Repeat("0", 64)}), "that is another platform's archive")
	}
}

var thing = api.Tool{Name: "example.test/acme/thing", Version: "1.0.0", Platform: Platform}

func made(t *testing.T) (folder string, _ *Package) {
	mirror, folder := t.TempDir(), t.TempDir()
	require.NoError(t, os.CopyFS(mirror, fstest.MapFS{
		fmt.Sprintf("%s/terraform-provider-thing_1.0.0_%s.zip", thing.Name,
			Platform): {Data: release(t, "genuine").Zip},
	}))
	p, err := Maker{Settings: settings.Settings{ProviderMirror: mirror}}.Make(t.Context(), folder, thing)
	require.NoError(t, err)
	return folder, p
}

func TestAFileThatIsAddedOrRewrittenInPlaceIsNoticed(t *testing.T) {
	for _, file := range []string{"terraform-provider-thing", "terraform-provider-a"} {
		folder, p := made(t)
		path := filepath.Join(p.Dir, file)
		_ = os.Chmod(path, 0o755) // The second does not exist.
		require.NoError(t, os.WriteFile(path, []byte("altered"), 0o755))
		found, err := Find([]string{folder}, thing)
		assert.Nil(t, found)
		assert.ErrorContains(t, err, "altered")
	}
}

func TestAnImageCopiesItselfAsThePackageThatWasPushed(t *testing.T) {
	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	defer server.Close()
	repository, err := name.NewRepository(server.Listener.Addr().String() + "/tools")
	require.NoError(t, err)
	images := Registry{repository}
	folder, pushed := made(t)
	isThere, err := images.Holds(t.Context(), thing, "")
	require.NoError(t, err)
	assert.False(t, isThere)

	reference, err := images.Push(t.Context(), folder, thing)
	require.NoError(t, err)
	isThere, err = images.Holds(t.Context(), thing, reference)
	require.NoError(t, err)
	assert.True(t, isThere)
	digest, err := name.NewDigest(reference)
	require.NoError(t, err)
	image, err := remote.Image(digest)
	require.NoError(t, err)
	files, layers := fstest.MapFS{}, tar.NewReader(mutate.Extract(image))
	for header, err := layers.Next(); err == nil; header, err = layers.Next() {
		if content, _ := io.ReadAll(layers); header.Typeflag == tar.TypeReg {
			files[header.Name] = &fstest.MapFile{Data: content}
		}
	}
	copied := t.TempDir()
	require.NoError(t, copyPackage(files, copied))
	found, err := Find([]string{copied}, thing)
	require.NoError(t, err)
	assert.Equal(t, pushed.FilesHash, found.FilesHash)

	require.NoError(t, images.Delete(t.Context(), reference))
	_, err = remote.Image(digest)
	assert.Error(t, err)
	server.Close()
	_, err = images.Holds(t.Context(), thing, reference)
	assert.ErrorContains(t, err, "ask the registry")
}
