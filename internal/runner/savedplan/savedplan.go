// Package savedplan packs a plan with all that its apply needs, so that another pod applies it in the same
// surroundings.
//
// The format is a tar file: the manifest, the engine's plan file, and the working copy's files under tree/.
package savedplan

import (
	"archive/tar"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/magos-serverless/magos/internal/runner/rootmodule"
	"github.com/magos-serverless/magos/internal/runner/terragrunt"
)

const (
	formatVersion = 2
	// oldestVersion has no private files. Its values are among the files of its working copy.
	oldestVersion = 1
	manifestEntry = "manifest.json"
	planEntry     = "plan"
	treePrefix    = "tree/"
)

// Manifest describes a saved plan.
type Manifest struct {
	Version int `json:"version"`
	// Commit must be checked out before the saved files are laid over it. Without it they are the whole working copy.
	Commit string `json:"commit,omitempty"`
	// Merge is the commit that git answers for when that is not the Run's, as for a pull request.
	Merge string `json:"merge,omitempty"`
	// Paths are those of the commit that the plan was made from. Without them it is all.
	Paths []string `json:"paths,omitempty"`
	// Removed are the commit's files that were gone when the plan was made.
	Removed []string `json:"removed,omitempty"`
	// Dir is the root module's folder in the working copy.
	Dir     string             `json:"dir"`
	Backend rootmodule.Backend `json:"backend"`
	// PrivateFiles are those that lie outside the working copy, such as var files and the backend's settings.
	PrivateFiles map[string][]byte `json:"privateFiles,omitempty"`
	// StateSize is about the most that the state will take, compressed, as far as the plan knows.
	StateSize int `json:"stateSize,omitempty"`
	// Unit is the Terragrunt unit's folder, and UnitSources are the outputs that it was planned with.
	Unit        string                       `json:"unit,omitempty"`
	UnitSources map[string]terragrunt.Source `json:"unitSources,omitempty"`
	// UnitKeepsLinks is false for a plan that was made in the folder which the links in Unit lead to.
	UnitKeepsLinks bool `json:"unitKeepsLinks,omitempty"`
	// NewWorkspace is set when the named workspace did not exist. It is a digest of the plan's changes.
	NewWorkspace string `json:"newWorkspace,omitempty"`
	// UnusedSubmodules are those that the apply can do without.
	UnusedSubmodules []string `json:"unusedSubmodules,omitempty"`
	// Prepared is true when steps have changed the checkout. They must find it as it was then, so it is
	// never saved whole.
	Prepared bool `json:"prepared,omitempty"`
	// Initialised is true when the private files hold all that init left, but for the providers.
	Initialised bool `json:"initialised,omitempty"`
	// Converted is false when the plan saw each file as git stores it, without Git LFS or .gitattributes.
	// Unconverted are the files that it saw so all the same, and did not use.
	Converted   bool     `json:"converted,omitempty"`
	Unconverted []string `json:"unconverted,omitempty"`
	// OtherRepositories are the folders that held submodules and clones.
	OtherRepositories []string `json:"otherRepositories,omitempty"`
	// Accessed are the files that the plan opened, and the folders that it listed.
	Accessed []string `json:"accessed,omitempty"`
	// Ephemeral names the variables that the apply must be given again.
	Ephemeral []string `json:"ephemeral,omitempty"`
	// Variables are the other TF_VAR_ values that the plan was made with.
	Variables map[string][]byte `json:"variables,omitempty"`
	// Secrets are the secret values of that time, which the apply may print even if they have since been rotated.
	Secrets [][]byte `json:"secrets,omitempty"`
	// Sensitive are the values that the engine marks in one place and may print in another.
	Sensitive []string `json:"sensitive,omitempty"`
	// SensitiveInStates are the sensitive outputs of the states that the plan read.
	SensitiveInStates []string `json:"sensitiveInStates,omitempty"`
}

// Saved is an opened saved plan.
type Saved struct {
	Manifest
	// Plan is the engine's plan file.
	Plan   []byte
	packed []byte
	files  *tar.Reader
}

// Open reads a saved plan, up to its files.
func Open(packed []byte) (*Saved, error) {
	saved := &Saved{packed: packed, files: tar.NewReader(bytes.NewReader(packed))}
	manifest, err := saved.next(manifestEntry)
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(manifest, &saved.Manifest); err != nil {
		return nil, fmt.Errorf("read the saved plan's manifest: %w", err)
	}
	if saved.Version < oldestVersion || saved.Version > formatVersion {
		return nil, fmt.Errorf("the saved plan has format %d, and this runner reads up to format %d: plan again",
			saved.Version, formatVersion)
	}
	saved.Plan, err = saved.next(planEntry)
	return saved, err
}

func (s *Saved) next(name string) ([]byte, error) {
	if header, err := s.files.Next(); err != nil || header.Name != name {
		return nil, fmt.Errorf("the saved plan has no %s", name)
	}
	return io.ReadAll(s.files)
}

// Restore makes the working copy at treePath what it was when the plan was made.
func (s *Saved) Restore(treePath string) error {
	s, err := Open(s.packed) // Its files have yet to be read.
	if err != nil {
		return err
	}
	tree, err := os.OpenRoot(treePath)
	if err != nil {
		return err
	}
	defer func() { _ = tree.Close() }()
	for _, name := range s.Removed {
		if err := tree.RemoveAll(name); err != nil {
			return err
		}
	}
	for {
		header, err := s.files.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = restoreFile(tree, header, s.files)
		}
		if err != nil {
			return fmt.Errorf("restore the saved plan's files: %w", err)
		}
	}
}

func restoreFile(tree *os.Root, header *tar.Header, from io.Reader) error {
	name := strings.TrimPrefix(header.Name, treePrefix)
	if info, err := tree.Lstat(name); err == nil && info.IsDir() && header.Typeflag == tar.TypeDir {
		return nil // A process may be at work in it.
	}
	if err := errors.Join(tree.MkdirAll(path.Dir(name), 0o755), tree.RemoveAll(name)); err != nil {
		return err
	}
	var content []byte
	var err error
	switch header.Typeflag {
	case tar.TypeDir:
		return tree.Mkdir(name, 0o755)
	case tar.TypeSymlink:
		return tree.Symlink(header.Linkname, name)
	case tar.TypeLink:
		content, err = tree.ReadFile(strings.TrimPrefix(header.Linkname, treePrefix))
	default:
		content, err = io.ReadAll(from)
	}
	if err != nil {
		return err
	}
	return tree.WriteFile(name, content, fs.FileMode(header.Mode).Perm())
}
