package main

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
)

// copiedFolders each become one file of the chart. Links would do for Helm, but Flux drops them from a git source.
var copiedFolders = []string{
	"config/crd", "config/rbac", "config/admission", "config/policy", "deploy/knative", "deploy/standalone",
}

// addChartCopies takes a manifest from files if it is about to be written, and otherwise from the disk.
func addChartCopies(root string, files map[string][]byte) error {
	for _, folder := range copiedFolders {
		sources, err := filepath.Glob(filepath.Join(root, folder, "*.yaml"))
		if err != nil {
			return err
		}
		joined := fmt.Appendf(nil, "# Code generated from %s by `make generate`. DO NOT EDIT.\n", folder)
		for _, source := range sources {
			if filepath.Base(source) == "kustomization.yaml" {
				continue
			}
			content, isGenerated := files[source]
			if !isGenerated {
				if content, err = os.ReadFile(source); err != nil {
					return err
				}
			}
			joined = fmt.Appendf(joined, "---\n# %s\n%s\n", filepath.Base(source), content)
		}
		// The chart refuses a file without this line.
		joined = append(joined, "# End of the copy.\n"...)
		files[filepath.Join(root, "deploy", "helm", "magos", "manifests", path.Base(folder)+".yaml")] = joined
	}
	return nil
}
