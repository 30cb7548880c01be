// Package config embeds the manifests that every install shares, for local mode. It is no stable API.
package config

import (
	"embed"
	"io/fs"
	"path"
)

//go:embed */*.yaml
var files embed.FS

// Manifests returns the YAML files that local mode applies, in order.
func Manifests() ([][]byte, error) {
	var manifests [][]byte
	for _, folder := range []string{"crd", "policy", "rbac", "admission"} {
		paths, err := fs.Glob(files, folder+"/*.yaml")
		if err != nil {
			return nil, err
		}
		for _, file := range paths {
			if path.Base(file) == "kustomization.yaml" {
				continue
			}
			manifest, err := files.ReadFile(file)
			if err != nil {
				return nil, err
			}
			manifests = append(manifests, manifest)
		}
	}
	return manifests, nil
}
