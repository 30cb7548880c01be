package discovery

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/yamltree"
)

// ParseWorkspaces reads PATTERN=NAME,NAME as an override that lists workspaces.
func ParseWorkspaces(text string) (api.RootOverride, error) {
	at := strings.LastIndex(text, "=")
	if at <= 0 {
		return api.RootOverride{}, fmt.Errorf("%q is not PATTERN=NAME,NAME: write it as in apps/*=dev,prod", text)
	}
	override := api.RootOverride{Paths: []string{text[:at]}, Workspaces: strings.Split(text[at+1:], ",")}
	for _, name := range override.Workspaces {
		if !workspaceName.MatchString(name) {
			return override, fmt.Errorf("%q cannot name a workspace: use up to 90 letters, digits, dots, _ and -",
				name)
		}
	}
	return override, checkOverride(override)
}

func workspaceOf(root Root) string { return cmp.Or(root.Terraform.Workspace, api.DefaultWorkspace) }

// listedFor is the workspaces that the overrides list for a folder, in order. One with a template lists none, since
// what reads like a filter must not replace a root with another whose state is empty.
func (f *finder) listedFor(dir string) (names []string) {
	for _, override := range f.Overrides {
		if override.Template == nil && covers(override.Paths, dir) {
			names = append(names, override.Workspaces...)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// inListedWorkspaces repeats Terragrunt units for each workspace that is listed for them.
func (f *finder) inListedWorkspaces(units ...Root) (roots []Root) {
	for _, unit := range units {
		listed := f.listedFor(unit.Dir)
		if len(listed) == 0 {
			roots = append(roots, unit)
		}
		for _, name := range listed {
			unit.Terraform.Workspace = api.Terraform{Workspace: name}.NamedWorkspace()
			roots = append(roots, unit)
		}
	}
	return roots
}

// listedEnvironmentsOf is environmentsOf for a module whose workspaces are listed. Those that its var files name stay,
// so that an override for one of them removes no other.
func (f *finder) listedEnvironmentsOf(d *folder) (roots []Root) {
	files := f.settingsOf(d)
	named := func(byEnvironment map[string][]string) []string {
		return slices.DeleteFunc(slices.Sorted(maps.Keys(byEnvironment)), func(name string) bool { return name == "" })
	}
	// spelt has each name as it is without a list, since the spelling is part of a root's ID.
	spelt, unused, variants := map[string]string{}, named(files.varFiles), named(files.backendFiles)
	for _, name := range f.listedFor(d.dir) {
		spelt[name] = api.Terraform{Workspace: name}.NamedWorkspace()
	}
	onlyVarFile := ""
	if len(variants) == 0 {
		variants = []string{""}
		for _, name := range unused {
			if d.declared.UsesWorkspace() && workspaceName.MatchString(name) {
				spelt[name] = name
			} else if len(unused) == 1 {
				onlyVarFile = name
			}
		}
	}
	for _, variant := range variants {
		for _, name := range slices.Sorted(maps.Keys(spelt)) {
			root, environments := d.root(), []string{"", variant, name}
			if name == api.DefaultWorkspace && onlyVarFile != "" {
				environments[2] = onlyVarFile // The default workspace keeps what it has without a list.
			}
			root.Variant, root.Terraform.Workspace = variant, spelt[name]
			for _, environment := range slices.Compact(environments) {
				root.Terraform.VarFiles = append(root.Terraform.VarFiles, files.varFiles[environment]...)
				unused = slices.DeleteFunc(unused, func(other string) bool { return other == environment })
			}
			for _, environment := range slices.Compact([]string{"", variant}) {
				root.Backend.ConfigFiles = append(root.Backend.ConfigFiles, files.backendFiles[environment]...)
			}
			roots = append(roots, root)
		}
	}
	if len(unused) > 0 {
		f.report(api.SeverityWarning, yamltree.Position{File: d.dir}, "its var files for %s are not used, since no "+
			"listed workspace has such a name: list it, or set terraform.varFiles", strings.Join(unused, ", "))
	}
	return roots
}

// warnOfUnknownProjects leaves atlantis.yaml the last word on its folders, since only it knows a workspace's inputs.
func (f *finder) warnOfUnknownProjects(projects atlantisProjects) {
	for _, dir := range slices.Sorted(maps.Keys(projects.folders)) {
		missing := slices.DeleteFunc(f.listedFor(dir), func(name string) bool {
			return slices.ContainsFunc(projects.roots, func(root Root) bool {
				return root.Dir == dir && workspaceOf(root) == name
			})
		})
		if len(missing) > 0 && f.selects(dir) {
			f.report(api.SeverityWarning, yamltree.Position{File: dir}, "the listed workspaces %s are left out, "+
				"since atlantis.yaml has this folder's projects: add them there", strings.Join(missing, ", "))
		}
	}
}
