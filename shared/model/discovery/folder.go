package discovery

import (
	"cmp"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/resemblance"
	"github.com/magos-serverless/magos/shared/model/tfconfig"
	"github.com/magos-serverless/magos/shared/model/yamltree"
)

// folder is what is known of one folder.
type folder struct {
	dir      string
	parent   *folder
	children []*folder
	files    []string
	// links name its symbolic links. original is set when the folder is reached through one.
	links    []string
	original *folder
	// pins are the versions that its own files, or the nearest above, name. They are keyed by program.
	pins map[string]string

	hasConfig, broken bool
	fault             error
	declared          tfconfig.Declarations
	// usedBy is why it is part of something else, and usedInTests the same for an example or a test.
	usedBy, usedInTests string

	// The rest is for Terragrunt.
	source                            string
	includes, usesValues, placesState bool
	stackUnits                        []Root
	tools                             unitTools
	// hasArguments is true when it has extra_arguments.
	hasArguments bool
}

func (d *folder) has(name string) bool {
	_, found := slices.BinarySearch(d.files, name)
	return found
}

func (d *folder) isUnit() bool { return d.has(tfconfig.UnitFile) || d.has(tfconfig.UnitJSONFile) }

var caches = []string{".terraform", ".terragrunt-cache", tfconfig.StackDir, "node_modules"}

func (f *finder) walk(dir string, parent *folder) *folder {
	here := &folder{dir: dir, parent: parent}
	f.folders[dir] = here
	entries, err := fs.ReadDir(f.tree, dir)
	if err != nil {
		f.reportFault(here, dir, err)
	}
	entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool {
		return f.Ignored != nil && f.Ignored(path.Join(dir, entry.Name()))
	})
	for _, entry := range entries {
		if entry.Type()&fs.ModeSymlink != 0 {
			here.links = append(here.links, entry.Name())
		}
		if !entry.IsDir() {
			here.files = append(here.files, entry.Name())
			here.hasConfig = here.hasConfig || tfconfig.IsConfigFile(entry.Name())
		}
	}
	f.readPins(here)
	for _, entry := range entries {
		switch name := path.Join(dir, entry.Name()); {
		case !entry.IsDir():
		case slices.Contains(caches, entry.Name()):
			f.report(api.SeveritySkipped, yamltree.Position{File: name}, "it is a cache")
		case entry.Name() != ".git":
			here.children = append(here.children, f.walk(name, here))
		}
	}
	return here
}

var (
	pinFiles = map[string]string{
		".terraform-version": "terraform", ".opentofu-version": "opentofu", ".terragrunt-version": "terragrunt",
	}
	exactVersion = regexp.MustCompile(`^[\s\x{FEFF}]*=?\s*v?(\d+\.\d+\.\d+(?:-[0-9A-Za-z]+)?)\s*$`)
	toolVersion  = regexp.MustCompile(`(?m)^\x{FEFF}?(terraform|opentofu|terragrunt)[ \t]+(\S+)`)
)

// exact returns the one version that the text names, or empty.
func exact(text string) string {
	if found := exactVersion.FindStringSubmatch(text); found != nil {
		return found[1]
	}
	return ""
}

func (f *finder) readPins(here *folder) {
	own := map[string]string{}
	if here.has(".tool-versions") {
		text, _ := fs.ReadFile(f.tree, path.Join(here.dir, ".tool-versions")) // It then names no version.
		for _, line := range toolVersion.FindAllSubmatch(text, -1) {
			own[string(line[1])] = exact(string(line[2]))
		}
	}
	for name, program := range pinFiles {
		if here.has(name) {
			text, _ := fs.ReadFile(f.tree, path.Join(here.dir, name))
			own[program] = exact(string(text))
		}
	}
	if here.pins = own; here.parent == nil {
		return
	}
	// An engine that is named here also replaces the other one from above.
	namesEngine := own["terraform"]+own["opentofu"] != ""
	for program, version := range here.parent.pins {
		if own[program] == "" && (program == "terragrunt" || !namesEngine) {
			own[program] = version
		}
	}
}

// readModule reads as OpenTofu would, which sees every file.
func (f *finder) readModule(here *folder) {
	if !here.hasConfig {
		return
	}
	var err error
	if here.declared, err = tfconfig.Read(f.tree, here.dir, api.EngineOpenTofu); err != nil {
		f.reportFault(here, here.dir, err)
	}
	for _, source := range here.declared.LocalModules {
		f.markUsed(path.Join(here.dir, source), here, "it is a module that "+here.dir+" calls")
	}
}

func (f *finder) markUsed(dir string, by *folder, why string) {
	switch used := f.folders[dir]; {
	case used == nil || used == by:
	case exampleFolder.MatchString(by.dir) || (testFolder.MatchString(by.dir) && by.declared.Backend == ""):
		used.usedInTests = cmp.Or(used.usedInTests, why)
	default:
		used.usedBy = cmp.Or(used.usedBy, why)
	}
}

// root is the folder as one root, with the engine and versions that its files point to.
func (d *folder) root() Root {
	root := Root{
		Dir: d.dir, IsUnit: d.isUnit(), At: yamltree.Position{File: d.dir}, requiredVersion: d.declared.RequiredVersion,
		likeness: d.likeness(),
	}
	onlyTofu := slices.ContainsFunc(d.files, func(name string) bool {
		return strings.HasSuffix(strings.TrimSuffix(name, ".json"), ".tofu")
	}) || d.declared.Encryption != ""
	switch terraform, tofu := d.pins["terraform"], d.pins["opentofu"]; {
	case onlyTofu || (tofu != "" && terraform == ""):
		root.Terraform = api.Terraform{Engine: api.EngineOpenTofu, Version: tofu}
	case terraform != "" && tofu == "":
		root.Terraform = api.Terraform{Engine: api.EngineTerraform, Version: terraform}
	}
	root.Terraform.Version = cmp.Or(exact(d.declared.RequiredVersion), root.Terraform.Version)
	if root.IsUnit {
		d.useTools(&root, d.tools)
	}
	return root
}

// useEngine changes nothing when no engine is named.
func (d *folder) useEngine(root *Root, engine api.Engine) {
	if engine != "" && engine != root.Terraform.Engine {
		root.Terraform.Engine = engine
		root.Terraform.Version = cmp.Or(exact(root.requiredVersion), d.pins[string(engine)])
	}
}

func (d *folder) likeness() resemblance.Likeness {
	parts := slices.Clone(d.declared.Resources)
	if d.source != "" {
		parts = append(parts, d.source)
	}
	return resemblance.Of(string(d.declared.Text)+d.source, parts)
}
