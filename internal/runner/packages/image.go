package packages

import (
	"archive/tar"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/remote/transport"
	"github.com/google/go-containerregistry/pkg/v1/stream"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/toolpackage"
)

// Registry is the image repository that holds packages.
type Registry struct{ Repository name.Repository }

func registryOptions(ctx context.Context) []remote.Option {
	return []remote.Option{remote.WithContext(ctx), remote.WithAuthFromKeychain(authn.DefaultKeychain)}
}

// Holds reports whether the registry has the image of a tool that the catalog names. It fails when the registry does
// not answer, which spares the download of a package that could not be pushed.
func (r Registry) Holds(ctx context.Context, tool api.Tool, image string) (bool, error) {
	found, err := remote.Head(r.Repository.Tag(toolpackage.Key(tool)), registryOptions(ctx)...)
	if isAbsent(err) {
		return false, nil
	} else if err != nil {
		return false, fmt.Errorf("ask the registry, with the credentials of the Secret magos-packages: %w", err)
	}
	return image == r.Repository.Digest(found.Digest.String()).String(), nil
}

func isAbsent(err error) bool {
	answer, ok := errors.AsType[*transport.Error](err)
	return ok && answer.StatusCode == http.StatusNotFound
}

// Push makes an image of a folder that holds one package, and returns its name with its digest.
func (r Registry) Push(ctx context.Context, folder string, tool api.Tool) (string, error) {
	system, architecture, _ := strings.Cut(tool.Platform, "_")
	image, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{
		OS: system, Architecture: architecture, RootFS: v1.RootFS{Type: "layers"},
		Config: v1.Config{User: "65532:65532"},
	})
	if err != nil {
		return "", err
	}
	reader, writer := io.Pipe()
	defer func() { _ = reader.Close() }()
	go func() {
		archive := tar.NewWriter(writer)
		_ = writer.CloseWithError(errors.Join(archive.AddFS(os.DirFS(folder)), archive.Close()))
	}()
	layer := stream.NewLayer(reader, stream.WithCompressionLevel(gzip.BestSpeed))
	if image, err = mutate.AppendLayers(image, layer); err != nil {
		return "", err
	}
	if err := remote.Write(r.Repository.Tag(toolpackage.Key(tool)), image, registryOptions(ctx)...); err != nil {
		return "", fmt.Errorf("push the package: %w", err)
	}
	digest, err := image.Digest()
	return r.Repository.Digest(digest.String()).String(), err
}

// Delete removes an image.
func (r Registry) Delete(ctx context.Context, image string) error {
	_, digest, _ := strings.Cut(image, "@")
	if err := remote.Delete(r.Repository.Digest(digest), registryOptions(ctx)...); err != nil && !isAbsent(err) {
		return fmt.Errorf("delete %s, which nothing uses any more: %w", image, err)
	}
	return nil
}
