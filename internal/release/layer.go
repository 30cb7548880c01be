// Package release assembles container images from files, with no base image and no container engine.
package release

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
)

// File is a copy of Source, a symbolic link to Link, a folder, or else Content.
type File struct {
	Source, Link string
	Folder       bool
	Content      []byte
	// Mode defaults to 0755 for a folder or an executable Source, and to 0644 for the rest.
	Mode int64
}

// Files are one layer, by absolute path.
type Files map[string]File

// layer is reproducible: it is sorted, owned by root, and holds no times.
func (files Files) layer() (v1.Layer, error) {
	files = maps.Clone(files)
	for _, name := range slices.Collect(maps.Keys(files)) {
		for parent := path.Dir(name); parent != "/"; parent = path.Dir(parent) {
			if _, listed := files[parent]; !listed {
				files[parent] = File{Folder: true}
			}
		}
	}
	var compressed bytes.Buffer
	zip, _ := gzip.NewWriterLevel(&compressed, gzip.BestSpeed) // The level is valid.
	archive := tar.NewWriter(zip)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if err := files[name].write(archive, strings.TrimPrefix(name, "/")); err != nil {
			return nil, fmt.Errorf("add %s: %w", name, err)
		}
	}
	if err := errors.Join(archive.Close(), zip.Close()); err != nil {
		return nil, err
	}
	return tarball.LayerFromOpener(func() (io.ReadCloser, error) {
		return io.NopCloser(bytes.NewReader(compressed.Bytes())), nil
	})
}

func (f File) write(archive *tar.Writer, name string) error {
	header := &tar.Header{Name: name, Mode: 0o644}
	switch {
	case f.Folder:
		header.Typeflag, header.Name, header.Mode = tar.TypeDir, name+"/", 0o755
	case f.Link != "":
		header.Typeflag, header.Linkname, header.Mode = tar.TypeSymlink, f.Link, 0o777
	case f.Source != "":
		info, err := os.Stat(f.Source)
		if err != nil {
			return err
		}
		if info.Mode()&0o100 != 0 {
			header.Mode = 0o755
		}
		if f.Content, err = os.ReadFile(f.Source); err != nil {
			return err
		}
	}
	if f.Mode != 0 {
		header.Mode = f.Mode
	}
	header.Size = int64(len(f.Content))
	if err := archive.WriteHeader(header); err != nil {
		return err
	}
	_, err := archive.Write(f.Content)
	return err
}
