package release

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
)

// mozillaRoots is read instead of the system's bundle, which may hold authorities private to the build machine.
const mozillaRoots = "/usr/share/ca-certificates/mozilla/*.crt"

// Build makes an image that runs program as /usr/local/bin/<command>, as a user other than root.
// Below the program are the CA roots, that user's account, and the given layers.
func Build(command, program string, layers ...Files) (v1.Image, error) {
	base, err := baseFiles()
	if err != nil {
		return nil, err
	}
	entrypoint := path.Join("/usr/local/bin", command)
	built, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{
		OS: "linux", Architecture: runtime.GOARCH, RootFS: v1.RootFS{Type: "layers"},
		Config: v1.Config{
			User: "65532:65532", Entrypoint: []string{entrypoint}, Env: []string{"PATH=/usr/local/bin:/usr/bin:/bin"},
		},
	})
	if err != nil {
		return nil, err
	}
	for _, files := range append(append([]Files{base}, layers...), Files{entrypoint: {Source: program}}) {
		layer, err := files.layer()
		if err != nil {
			return nil, err
		}
		if built, err = mutate.AppendLayers(built, layer); err != nil {
			return nil, err
		}
	}
	return built, nil
}

func baseFiles() (Files, error) {
	certificates, _ := filepath.Glob(mozillaRoots) // The pattern is valid.
	if len(certificates) == 0 {
		return nil, fmt.Errorf("no CA roots at %s: build on Debian or Ubuntu, with ca-certificates installed",
			mozillaRoots)
	}
	var bundle []byte
	for _, certificate := range certificates {
		content, err := os.ReadFile(certificate)
		if err != nil {
			return nil, err
		}
		bundle = append(append(bundle, content...), '\n')
	}
	return Files{
		"/etc/ssl/certs/ca-certificates.crt": {Content: bundle},
		// ssh refuses to run for a user who has no entry.
		"/etc/passwd": {Content: []byte("root:x:0:0::/:/sbin/nologin\nmagos:x:65532:65532::/tmp:/sbin/nologin\n")},
		"/etc/group":  {Content: []byte("root:x:0:\nmagos:x:65532:\n")},
		"/tmp":        {Folder: true, Mode: 0o1777},
	}, nil
}

// Save writes an archive that `ctr images import` reads, in the format of `docker save`.
func Save(built v1.Image, tag name.Tag, file string) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	return tarball.WriteToFile(file, tag, built)
}

// Push uploads an image with the credentials of `docker login`.
func Push(ctx context.Context, built v1.Image, tag name.Tag) error {
	return remote.Write(tag, built, remote.WithContext(ctx), remote.WithAuthFromKeychain(authn.DefaultKeychain))
}
