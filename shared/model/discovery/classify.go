package discovery

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/magos-serverless/magos/shared/model/tfconfig"
)

var (
	exampleFolder = regexp.MustCompile(`(?i)(^|/)_?(examples?|samples?|fixtures?|testdata)(/|$)`)
	// amongExamples leaves out example and sample, which may also be an environment's name.
	amongExamples = regexp.MustCompile(`(?i)(^|/)_?(examples|samples|fixtures?|testdata)(/|$)`)
	// testFolder may also be an environment's name.
	testFolder   = regexp.MustCompile(`(?i)(^|/)tests?(/|$)`)
	moduleFolder = regexp.MustCompile(`(?i)(^|/)([\w.-]*[_.-])?(modules?|vendor)(/|$)`)
	hiddenFolder = regexp.MustCompile(`(^|/)\.[^/]`)
)

// whyNoRoot is empty for a root. inDoubt says that a file could not be read, and so may call any folder.
func (f *finder) whyNoRoot(d *folder, inDoubt bool) string {
	switch {
	case f.isExample(d) && f.namesState(d):
		return "it is an example, although it names a state: if it is a root, list it in atlantis.yaml"
	case f.isExample(d):
		return "it is an example"
	case d.usedBy != "":
		return d.usedBy
	case d.isUnit() || d.has(tfconfig.StackFile):
		return cmp.Or(d.usedInTests, whyNoUnit(d))
	case d.declared.Empty:
		return "its files are empty"
	case f.namesState(d):
		return ""
	}
	// Nothing says where its state is, so any sign of a module counts.
	switch {
	case d.usedInTests != "":
		return d.usedInTests
	case moduleFolder.MatchString(d.dir):
		return "it is among the modules, and names no state"
	case hiddenFolder.MatchString(d.dir), testFolder.MatchString(d.dir) && !hasSiblingRoot(d):
		return "it looks like a test or a tool's folder, and names no state"
	case f.hasUnits:
		return "it names no state, so it may be the module of a Terragrunt unit"
	case inDoubt:
		return "it names no state, so a file that has errors may call it"
	case d.declared.Backend != "" || d.declared.ConfiguresProvider:
		return ""
	case d.parent != nil && d.parent.hasConfig:
		return "it lies in another configuration's folder, and has no backend or provider"
	case f.lacksInputs(d):
		return "it has no backend or provider, and needs variables that no file gives"
	default:
		return ""
	}
}

func (f *finder) namesState(d *folder) bool {
	backend := d.declared.Backend
	return d.placesState || len(d.declared.BackendSettings) > 0 || backend == "cloud" || backend == "remote" ||
		(backend != "" && len(f.settingsOf(d).backendFiles) > 0)
}

// isExample is false for environments/example with a state of its own, unless it shows the module that it lies in.
func (f *finder) isExample(d *folder) bool {
	if !exampleFolder.MatchString(d.dir) {
		return false
	}
	holdsIt := func(module string) bool { return module == "." || strings.HasPrefix(d.dir, module+"/") }
	showsModule := holdsIt(d.source) || slices.ContainsFunc(d.declared.LocalModules, func(source string) bool {
		return holdsIt(path.Join(d.dir, source))
	})
	return amongExamples.MatchString(d.dir) || moduleFolder.MatchString(d.dir) || showsModule ||
		d.declared.Backend == "local" || !f.namesState(d)
}

func whyNoUnit(d *folder) string {
	switch {
	case d.usesValues && !d.has("terragrunt.values.hcl"):
		return "it is a template that takes its values from a stack"
	case d.source == "" && !d.includes && !d.hasConfig && d.has(tfconfig.UnitFile):
		return "it names no module, so it is for other units to include"
	default:
		return ""
	}
}

// hasSiblingRoot finds envs/prod beside envs/test.
func hasSiblingRoot(d *folder) bool {
	return testFolder.MatchString(path.Base(d.dir)) && d.parent != nil && !d.parent.hasConfig &&
		slices.ContainsFunc(d.parent.children, func(sibling *folder) bool {
			return sibling != d && slices.Equal(sibling.declared.Resources, d.declared.Resources)
		})
}

func (f *finder) lacksInputs(d *folder) bool {
	required := false
	for _, variable := range d.declared.Variables {
		required = required || !variable.HasDefault
	}
	return required && !slices.ContainsFunc(d.files, varFile.MatchString) && len(f.settingsOf(d).varFiles) == 0
}
