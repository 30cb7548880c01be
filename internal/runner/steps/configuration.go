package steps

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/magos-serverless/magos/shared/model/tfconfig"
)

// Configuration has a digest of each file of a working copy that the engine or Terragrunt may take as code, and of
// where each link to a folder leads.
type Configuration map[string][sha256.Size]byte

// ReadConfiguration reads through links to files, as the engine does.
func ReadConfiguration(tree fs.FS, withTerragrunt bool) (Configuration, error) {
	isCode := func(name string) bool {
		isUnits := path.Ext(strings.TrimSuffix(name, ".json")) == ".hcl" && name != ".terraform.lock.hcl"
		return tfconfig.IsConfigFile(name) || (withTerragrunt && isUnits)
	}
	found := Configuration{}
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || (entry.Type()&fs.ModeSymlink == 0 && !isCode(entry.Name())) {
			return err
		}
		switch info, _ := fs.Stat(tree, name); {
		case info == nil: // The link leads nowhere.
		case info.Mode().IsRegular() && isCode(entry.Name()):
			text, err := fs.ReadFile(tree, name)
			found[name] = sha256.Sum256(text)
			return err
		case info.IsDir() && !entry.IsDir() && leadsToCode(tree, name, isCode):
			target, err := fs.ReadLink(tree, name)
			found[name] = sha256.Sum256([]byte(target))
			return err
		}
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("compare the configuration with the checks' copy: %w", err)
	}
	return found, nil
}

// leadsToCode is false for the links that a package manager makes.
func leadsToCode(tree fs.FS, link string, isCode func(string) bool) (does bool) {
	_ = fs.WalkDir(tree, link, func(_ string, entry fs.DirEntry, err error) error {
		if does = err != nil || isCode(entry.Name()); does {
			return fs.SkipAll
		}
		return nil
	})
	return does
}

// FirstDifference names a file that only one has, or that differs. It is empty if there is none.
func (c Configuration) FirstDifference(other Configuration) string {
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(other)), slices.Sorted(maps.Keys(c))) {
		if c[name] != other[name] {
			return name
		}
	}
	return ""
}
