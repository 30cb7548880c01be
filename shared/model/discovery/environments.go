package discovery

import (
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/yamltree"
)

var (
	varFile     = regexp.MustCompile(`\.tfvars(\.json)?$`)
	autoVarFile = regexp.MustCompile(`(^terraform|\.auto)\.tfvars(\.json)?$`)
	sampleFile  = regexp.MustCompile(`(?i)example|sample|template`)
	// fillerWord is a part of a file's path that does not name an environment.
	fillerWord = regexp.MustCompile(
		`(?i)^(tfvars|tfbackend|json|hcl|conf|configs?|backends?|vars|variables|terraform|` +
			`envs?|environments?|workspaces?|s3|gcs|azurerm|consul|http|kubernetes|pg)$`)
	// commonName is that of files for every environment, unless they lead to a state of their own.
	commonName    = regexp.MustCompile(`(?i)^(common|shared|global|base)$`)
	namesState    = regexp.MustCompile(`(?m)^\s*(key|prefix|address|secret_suffix|path|schema_name)\s*=`)
	word          = regexp.MustCompile(`[^/._-]+`)
	workspaceName = regexp.MustCompile(`^\w[\w.-]{0,89}$`)
)

// settings are a root module's var files and backend files, by environment. Those for every one are under "".
type settings struct {
	varFiles, backendFiles map[string][]string
	// unused says of each file that looks like one of those why it is neither.
	unused map[string]string
}

func (s settings) union() map[string][]string {
	all := maps.Clone(s.varFiles)
	maps.Copy(all, s.backendFiles)
	return all
}

// settingsOf looks in the folder, and in the two levels under it that hold no configuration.
func (f *finder) settingsOf(root *folder) settings {
	found := settings{map[string][]string{}, map[string][]string{}, map[string]string{}}
	var search func(*folder, int)
	search = func(d *folder, depth int) {
		for _, name := range d.files {
			file := path.Join(d.dir, name)
			below := strings.TrimPrefix(file, root.dir+"/")
			if !settingsFile.MatchString(name) || (d == root && autoVarFile.MatchString(name)) {
				continue
			}
			isForBackend, isNamedSo := f.isBackendFile(root, file, below), backendName.MatchString(below)
			switch environment := environmentOf(below); {
			case !isForBackend && !isNamedSo && !varFile.MatchString(name):
			case sampleFile.MatchString(below):
				found.unused[file] = "its name says that it is a sample"
			case isForBackend:
				found.backendFiles[environment] = append(found.backendFiles[environment], file)
			case !varFile.MatchString(name):
				found.unused[file] = "what it holds are not the settings of the module's backend"
			default:
				if isNamedSo && environment == "" { // It is no more common to all than frontend.tfvars is.
					environment = "backend"
				}
				found.varFiles[environment] = append(found.varFiles[environment], file)
			}
		}
		for _, child := range d.children {
			if depth < 2 && !child.hasConfig && !child.isUnit() && !testFixtures(child) {
				search(child, depth+1)
			}
		}
	}
	search(root, 0)
	for _, name := range slices.Sorted(maps.Keys(found.union())) {
		hasState := slices.ContainsFunc(found.backendFiles[name], func(file string) bool {
			text, _ := fs.ReadFile(f.tree, file) // The run reports a file that cannot be read.
			return namesState.Match(text)
		})
		for _, files := range []map[string][]string{found.varFiles, found.backendFiles} {
			if commonName.MatchString(name) && !hasState && files[name] != nil {
				files[""] = append(files[""], files[name]...)
				delete(files, name)
			}
		}
	}
	return found
}

func testFixtures(d *folder) bool {
	return hiddenFolder.MatchString(path.Base(d.dir)) || path.Base(d.dir) == "tests"
}

// environmentOf keeps the spelling from the first word that says something to the last.
func environmentOf(file string) string {
	from, to := len(file), 0
	for _, at := range word.FindAllStringIndex(file, -1) {
		if !fillerWord.MatchString(file[at[0]:at[1]]) {
			from, to = min(from, at[0]), at[1]
		}
	}
	if from > to {
		return ""
	}
	// In prod/network.tfvars and prod/dns.tfvars, the folder is the environment.
	environment, _, _ := strings.Cut(file[from:to], "/")
	return environment
}

// environmentsOf makes a root of each state that the module's files point to.
func (f *finder) environmentsOf(d *folder) (roots []Root) {
	files, at := f.settingsOf(d), yamltree.Position{File: d.dir}
	for _, file := range slices.Sorted(maps.Keys(files.unused)) {
		f.report(api.SeveritySkipped, yamltree.Position{File: file}, "%s", files.unused[file])
	}
	named := func(byEnvironment map[string][]string) []string {
		return slices.DeleteFunc(slices.Sorted(maps.Keys(byEnvironment)), func(name string) bool { return name == "" })
	}
	rootFor := func(environment string) Root {
		root := d.root()
		root.Terraform.VarFiles, root.Backend.ConfigFiles = files.varFiles[""], files.backendFiles[""]
		if environment != "" {
			root.Terraform.VarFiles = slices.Concat(files.varFiles[""], files.varFiles[environment])
			root.Backend.ConfigFiles = slices.Concat(files.backendFiles[""], files.backendFiles[environment])
		}
		return root
	}
	switch withVars, withBackend := named(files.varFiles), named(files.backendFiles); {
	case len(withBackend) > 0:
		for _, environment := range withBackend {
			roots = append(roots, rootFor(environment))
			roots[len(roots)-1].Variant = environment
		}
		if slices.ContainsFunc(withVars, func(name string) bool { return files.backendFiles[name] == nil }) {
			f.report(api.SeverityWarning, at, "its var files are for %s, and only those for %s are used",
				strings.Join(withVars, ", "), strings.Join(withBackend, ", "))
		}
	case d.declared.UsesWorkspace() && len(withVars) > 0:
		for _, environment := range withVars {
			if !workspaceName.MatchString(environment) {
				f.report(api.SeverityWarning, at, "the var files for %q are left out, because a workspace's name "+
					"may hold only ASCII letters, digits, ., _ and -: list that project in atlantis.yaml", environment)
				continue
			}
			roots = append(roots, rootFor(environment))
			roots[len(roots)-1].Terraform.Workspace = environment
		}
		return roots
	case len(withVars) > 1:
		f.report(api.SeverityWarning, at, "skipped, because it has var files for %s, and nothing says which state "+
			"each goes with: list them in atlantis.yaml, or write its Workspaces", strings.Join(withVars, ", "))
		f.Undecided = append(f.Undecided, d.dir)
		return nil
	default:
		roots = []Root{rootFor(strings.Join(withVars, ""))}
	}
	if d.declared.UsesWorkspace() && !d.selectsSeveralWorkspaces() {
		f.report(api.SeverityWarning, at, "it uses terraform.workspace, but no file names its workspaces, "+
			"so only the default one is taken: list them with --workspaces, or in a set's overrides")
	}
	return roots
}

func (d *folder) selectsSeveralWorkspaces() bool {
	return d.declared.WorkspaceSelector == "tags" || d.declared.WorkspaceSelector == "prefix"
}

// warnOfUnchosenWorkspace guesses no names: only the service knows them, and an apply would create a wrong one.
func (f *finder) warnOfUnchosenWorkspace(root Root) {
	switch d := f.folders[root.Dir]; {
	case d == nil:
	case d.selectsSeveralWorkspaces() && root.Terraform.Workspace == "":
		f.report(api.SeverityWarning, root.At, "its %s block selects workspaces by %s, and no file says which there "+
			"are: list them with --workspaces, in a set's overrides, or as projects in atlantis.yaml",
			d.declared.Backend, d.declared.WorkspaceSelector)
	case d.declared.Backend == "cloud" && d.declared.WorkspaceSelector == "":
		f.report(api.SeverityWarning, root.At, "its cloud block has no workspaces, and the runner gives the engine "+
			"no TF_WORKSPACE: write a name or tags in the block")
	}
}
