package discovery

import (
	"cmp"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/tfconfig"
	"github.com/magos-serverless/magos/shared/model/yamltree"
)

const (
	maxLinkedFolders = 10 * MaxRoots
	maxLinkHops      = 40
)

// followLinks returns the Terragrunt units that links to folders give a further name, and with it a state of their
// own. A plain root module has one state by whatever name it is reached.
func (f *finder) followLinks(folders []*folder) (units []*folder) {
	if !f.hasUnits {
		return nil
	}
	var linked []*folder
	for _, d := range folders {
		linked = append(linked, f.linkedFrom(d)...)
	}
	if f.linkedFolders > maxLinkedFolders {
		f.report(api.SeverityError, yamltree.Position{}, "links lead to more than %d folders: remove some",
			maxLinkedFolders)
		return nil
	}
	for _, d := range linked {
		f.folders[d.dir] = d
	}
	for _, d := range linked {
		if d.broken || !d.isUnit() || d.has(tfconfig.StackFile) {
			continue
		}
		if f.readTerragrunt(d); d.placesState {
			units = append(units, d)
		} else if f.selects(d.dir) {
			f.report(api.SeveritySkipped, yamltree.Position{File: d.dir},
				"it is %s through a link, and has no remote_state that could give it another state", d.original.dir)
		}
	}
	return units
}

// linkedFrom returns the folders at and under each link in d.
func (f *finder) linkedFrom(d *folder) (linked []*folder) {
	for _, name := range d.links {
		target := f.folders[f.resolve(path.Join(cmp.Or(d.original, d).dir, name))]
		if target != nil && !d.liesIn(target) {
			linked = append(linked, f.copyFolder(target, path.Join(d.dir, name), d)...)
		}
	}
	return linked
}

// liesIn reports that the way to d passes through other, or begins under it. A link to other would lead in a circle.
func (d *folder) liesIn(other *folder) bool {
	return d != nil && (d == other || d.original.liesIn(other) || d.parent.liesIn(other))
}

func (f *finder) copyFolder(original *folder, dir string, parent *folder) []*folder {
	if f.linkedFolders++; f.linkedFolders > maxLinkedFolders {
		return nil
	}
	d := &folder{
		dir: dir, parent: parent, original: original, files: original.files, links: original.links,
		hasConfig: original.hasConfig, broken: original.broken, declared: original.declared, usedBy: original.usedBy,
	}
	f.readPins(d)
	copies := []*folder{d}
	for _, child := range original.children {
		copies = append(copies, f.copyFolder(child, path.Join(dir, path.Base(child.dir)), d)...)
	}
	return append(copies, f.linkedFrom(d)...)
}

// resolve follows the links in a path. It is empty when they lead out of the repository, or in a circle.
func (f *finder) resolve(name string) string {
	dir, rest := ".", strings.Split(name, "/")
	for hops := 0; len(rest) > 0; {
		next := path.Join(dir, rest[0])
		if in := f.folders[dir]; in == nil || !slices.Contains(in.links, rest[0]) {
			dir, rest = next, rest[1:]
			continue
		}
		target, err := fs.ReadLink(f.tree, next)
		target = filepath.ToSlash(target)
		if hops++; err != nil || path.IsAbs(target) || filepath.IsAbs(target) || hops > maxLinkHops {
			return ""
		}
		rest = append(strings.Split(target, "/"), rest[1:]...)
	}
	return dir
}

// placesState reports a Terragrunt file that configures the backend.
func placesState(body *hclsyntax.Body) (places bool) {
	for _, generate := range blocksOf(body, "generate") {
		_ = hclsyntax.VisitAll(generate, func(node hclsyntax.Node) hcl.Diagnostics {
			if text, ok := node.(*hclsyntax.LiteralValueExpr); ok && text.Val.Type() == cty.String {
				places = places || strings.Contains(text.Val.AsString(), `backend "`)
			}
			return nil
		})
	}
	return places || len(blocksOf(body, "remote_state")) > 0 || body.Attributes["remote_state"] != nil
}
