// Package discovery finds a repository's root modules and Terragrunt units. It reads files, and runs nothing.
package discovery

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/rendering"
	"github.com/magos-serverless/magos/shared/model/resemblance"
	"github.com/magos-serverless/magos/shared/model/tfconfig"
	"github.com/magos-serverless/magos/shared/model/yamltree"
)

// Limits. A repository past them gives an error.
const (
	MaxRoots = 5000
	// MaxAtlantisBytes is the size of the largest atlantis.yaml.
	MaxAtlantisBytes = 4 << 20
)

// Options say where to look.
type Options struct {
	// Paths and Exclude are patterns of folders. Each covers all that is under it.
	Paths, Exclude []string
	// Ignored reports a file or folder that is on the disk, but not in the repository. It may be nil.
	Ignored func(name string) bool
	// Steps has Atlantis's commands become steps. It is only for output that a person reads before it is applied.
	Steps bool
	// Overrides count here for the workspaces that they list.
	Overrides []api.RootOverride
}

// Root is one state's worth of configuration.
type Root struct {
	Dir string
	// Name is the Atlantis project's. Variant tells roots of one folder and workspace apart.
	Name, Variant string
	IsUnit        bool
	// Terraform and Backend hold what the repository says. Terragrunt is set only when it names a version.
	Terraform            api.Terraform
	Backend              api.Backend
	BackendSettings, Env map[string]string
	Values               map[string]any
	WatchPaths           []string
	Steps                []api.Step
	// Order is zero, or counts the groups of atlantis.yaml from 1.
	Order int
	At    yamltree.Position

	requiredVersion string
	likeness        resemblance.Likeness
	// linkTo is the folder that Dir leads to through a link.
	linkTo string
	// unknowable is true when its state or its inputs depend on what only a shell can tell.
	unknowable bool
}

// ID tells the root from every other of its repository.
func (r Root) ID() string {
	return strings.Join([]string{r.Dir, r.Terraform.Workspace, r.Variant}, "#")
}

// Findings are the roots in order, and what is wrong or was skipped.
type Findings struct {
	Roots    []Root
	Problems []rendering.Problem
	// Undecided are the folders that were skipped although they may hold roots.
	Undecided []string
}

// finder is one search.
type finder struct {
	Options
	Findings
	tree    fs.FS
	folders map[string]*folder
	// terragrunt has each file that was parsed, or nil for one that could not be.
	terragrunt map[string]*hclsyntax.Body
	// assigned has each var file or backend file that was read.
	assigned                   map[string]assignments
	hasUnits                   bool
	stackBlocks, linkedFolders int
}

// Find searches a repository from its root.
func Find(tree fs.FS, options Options) Findings {
	f := &finder{
		Options: options, tree: tree, folders: map[string]*folder{}, terragrunt: map[string]*hclsyntax.Body{},
		assigned: map[string]assignments{},
	}
	for _, pattern := range slices.Concat(options.Paths, options.Exclude) {
		if !doublestar.ValidatePattern(pattern) {
			f.report(api.SeverityError, yamltree.Position{}, "%q is not a pattern: close its brackets", pattern)
			return f.Findings
		}
	}
	f.walk(".", nil)
	folders := slices.SortedFunc(maps.Values(f.folders), func(a, b *folder) int { return cmp.Compare(a.dir, b.dir) })
	for _, folder := range folders {
		f.readModule(folder)
		f.readTerragrunt(folder)
	}
	linked := f.followLinks(folders)
	projects, usable := f.readAtlantis()
	if !usable {
		return f.Findings
	}
	f.Roots = projects.roots
	f.warnOfUnknownProjects(projects)
	inDoubt := (rendering.Result{Problems: f.Problems}).Errors() > 0
	for _, folder := range append(folders, linked...) {
		if f.selects(folder.dir) && !projects.folders[folder.dir] {
			f.takeFolder(folder, projects, inDoubt)
		}
	}
	for i, root := range f.Roots {
		if folder := f.folders[root.Dir]; folder != nil && folder.original != nil {
			f.Roots[i].linkTo = folder.original.dir
		}
	}
	f.Roots = slices.DeleteFunc(f.Roots, func(root Root) bool { return !f.selects(root.Dir) })
	for _, root := range f.Roots {
		f.warnOfUnchosenWorkspace(root)
	}
	slices.SortStableFunc(f.Roots, func(a, b Root) int { return cmp.Compare(a.Dir, b.Dir) })
	if len(f.Roots) > MaxRoots {
		f.report(api.SeverityError, yamltree.Position{}, "there are %d roots, and the limit is %d: narrow the paths",
			len(f.Roots), MaxRoots)
		f.Roots = nil
	}
	return f.Findings
}

func (f *finder) takeFolder(folder *folder, projects atlantisProjects, inDoubt bool) {
	if folder.broken || (!folder.hasConfig && !folder.isUnit() && !folder.has(tfconfig.StackFile)) {
		return
	}
	switch why := cmp.Or(f.whyNoRoot(folder, inDoubt), projects.whyLeftOut(folder.dir)); {
	case why != "":
		if folder.usedBy == "" && !amongExamples.MatchString(folder.dir) && projects.whyLeftOut(folder.dir) == "" {
			f.Undecided = append(f.Undecided, folder.dir)
		}
		f.report(api.SeveritySkipped, yamltree.Position{File: folder.dir}, "%s", why)
	case folder.has(tfconfig.StackFile):
		f.Roots = append(f.Roots, f.inListedWorkspaces(folder.stackUnits...)...)
	case folder.isUnit():
		f.Roots = append(f.Roots, f.inListedWorkspaces(folder.root())...)
	case len(f.listedFor(folder.dir)) > 0:
		f.Roots = append(f.Roots, f.listedEnvironmentsOf(folder)...)
	default:
		f.Roots = append(f.Roots, f.environmentsOf(folder)...)
	}
}

func (f *finder) selects(dir string) bool {
	return (len(f.Paths) == 0 || covers(f.Paths, dir)) && !covers(f.Exclude, dir)
}

func covers(patterns []string, dir string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		pattern = path.Clean("./" + pattern)
		return pattern == "." || doublestar.MatchUnvalidated(pattern+"/**", dir)
	})
}

func (f *finder) report(severity api.Severity, at yamltree.Position, format string, args ...any) {
	f.Problems = append(f.Problems,
		rendering.Problem{Severity: severity, At: at, Message: fmt.Sprintf(format, args...)})
}

// reportFault leaves out the faults of folders that could hold no root, so that those stop nothing.
func (f *finder) reportFault(in *folder, file string, err error) {
	if in.broken, in.fault = true, err; !f.selects(in.dir) {
		return
	}
	severity, at, message := api.SeverityError, yamltree.Position{File: file}, err.Error()
	if problems, ok := errors.AsType[hcl.Diagnostics](err); ok && problems[0].Subject != nil {
		first := problems[0]
		at = yamltree.Position{File: first.Subject.Filename, Line: first.Subject.Start.Line}
		message = first.Summary + ": " + first.Detail
	}
	if exampleFolder.MatchString(in.dir) {
		severity = api.SeveritySkipped
		if !amongExamples.MatchString(in.dir) { // It may be an environment of that name.
			f.Undecided = append(f.Undecided, in.dir)
		}
	}
	f.report(severity, at, "%s", message)
}
