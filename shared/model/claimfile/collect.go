package claimfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
	"go.yaml.in/yaml/v3"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/rendering"
	"github.com/magos-serverless/magos/shared/model/yamltree"
)

// collection gathers the claims of one Render.
type collection struct {
	options  Options
	claims   []*claim
	problems []rendering.Problem
	seen     map[string]bool
	// bytes counts what was read and what was rendered.
	bytes int
}

func (c *collection) fail(problem *yamltree.Fault) {
	c.problems = append(c.problems,
		rendering.Problem{Severity: api.SeverityError, At: problem.At, Message: problem.Message})
}

func (c *collection) addTree(tree Tree) {
	// The callback records every error itself.
	_ = fs.WalkDir(tree.FS, tree.Path, func(name string, entry fs.DirEntry, err error) error {
		at := yamltree.Position{File: path.Join(tree.Prefix, name)}
		named := name == tree.Path
		switch {
		case err != nil:
			c.fail(yamltree.FaultAt(at, "cannot be read: %v", cause(err)))
		case !named && strings.HasPrefix(entry.Name(), "."):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case entry.IsDir() || c.seen[at.File]:
		case len(c.seen) >= MaxFiles || c.bytes > MaxTotalBytes:
			c.fail(yamltree.FaultAt(at,
				"not read, nor is anything after it: the limit is %d YAML files and %d MiB in all, "+
					"so split the folder", MaxFiles, MaxTotalBytes>>20))
			return fs.SkipAll
		case named || isYAML(name):
			c.seen[at.File] = true
			c.addFile(tree.FS, name, at)
		}
		return nil
	})
}

func (c *collection) addFile(repository fs.FS, name string, at yamltree.Position) {
	data, err := readFile(repository, name)
	if err != nil {
		c.fail(yamltree.FaultAt(at, "cannot be read: %v", err))
		return
	}
	c.bytes += len(data)
	documents, problem := yamltree.ParseDocuments(at.File, data)
	if problem != nil {
		c.fail(problem)
		return
	}
	expander := &yamltree.Expander{File: at.File}
	for _, document := range documents {
		if !mayBeClaim(document) {
			continue
		}
		root, problem := expander.Expand(document)
		if problem == nil && c.bytes > MaxTotalBytes {
			problem = yamltree.FaultAt(root.At, "not rendered: the limit is %d MiB in all, so split the folder",
				MaxTotalBytes>>20)
		}
		if problem != nil {
			c.fail(problem)
			return
		}
		c.addDocument(repository, name, root)
	}
}

// addDocument refuses what looks like a damaged claim. Passing over it would remove its Workspaces.
func (c *collection) addDocument(repository fs.FS, name string, root *yamltree.Node) {
	kind := root.Get("kind")
	switch {
	case root.IsList():
		c.fail(yamltree.FaultAt(root.At, "claims cannot be in a list: separate them with a line of ---"))
	case kind == nil && root.Get("providers").Get("terraform") != nil:
		c.fail(yamltree.FaultAt(root.At, "this looks like a claim but has no kind: add kind: %s", Kind))
	case kind == nil || !resembles(kind.Text, Kind):
	case kind.Text != Kind:
		c.fail(yamltree.FaultAt(kind.At, "the kind %q is not known: did you mean %s?", kind.Text, Kind))
	default:
		claim := &claim{options: c.options, repository: repository, file: name, dir: path.Dir(name)}
		claim.render(root)
		c.claims = append(c.claims, claim)
		c.bytes += claim.bytes
	}
}

// mayBeClaim looks before aliases and tags are resolved, so that other kinds of document need not follow a claim's
// rules.
func mayBeClaim(document *yaml.Node) bool {
	if document.Kind == yaml.SequenceNode {
		return slices.ContainsFunc(document.Content, func(item *yaml.Node) bool {
			return item.Kind == yaml.MappingNode && hasClaimKind(item)
		})
	}
	return document.Kind == yaml.MappingNode &&
		(hasClaimKind(document) || lookup(document, "kind") == nil && lookup(document, "providers") != nil)
}

func hasClaimKind(document *yaml.Node) bool {
	kind := lookup(document, "kind")
	return kind != nil && (kind.Kind == yaml.AliasNode || resembles(kind.Value, Kind) ||
		kind.Value == "" && lookup(document, "providers") != nil)
}

func lookup(mapping *yaml.Node, key string) *yaml.Node {
	for i := 0; i+1 < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return mapping.Content[i+1]
		}
	}
	return nil
}

// resembles reports whether written is known, or a slip of the keys away from it.
func resembles(written, known string) bool {
	allowed := min(2, len(known)/4)
	return len(written) < 2*len(known) &&
		levenshtein.Distance(strings.ToLower(written), strings.ToLower(known), nil) <= allowed
}

func readFile(repository fs.FS, name string) ([]byte, error) {
	// Opening a pipe would block, so look first.
	info, err := fs.Stat(repository, name)
	if err != nil {
		return nil, cause(err)
	}
	if !info.Mode().IsRegular() {
		return nil, errors.New("it is not a regular file")
	}
	file, err := repository.Open(name)
	if err != nil {
		return nil, cause(err)
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(file, MaxFileBytes+1))
	if len(data) > MaxFileBytes {
		return nil, fmt.Errorf("it is larger than the limit of %d MiB", MaxFileBytes>>20)
	}
	return data, cause(err)
}

// cause drops the operation and the path, which the message gives already.
func cause(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}
