package discovery

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/rendering"
	"github.com/magos-serverless/magos/shared/model/yamltree"
)

// noEquivalent says what takes the place of each key that is not carried over.
var noEquivalent = map[string]string{
	"automerge": "a merge is what applies", "delete_source_branch_on_merge": "use the forge's own setting",
	"parallel_plan": "Workspaces run in parallel", "parallel_apply": "Workspaces run in parallel",
	"abort_on_execution_order_fail": "a Rollout always stops at a failed step",
	"policies":                      "give the Project a check that runs Conftest",
	"custom_policy_check":           "a check fails by its exit status",
	"emoji_reaction":                "the only command is magos plan",
	"allowed_regexp_prefixes":       "the only command is magos plan",
	"silence_pr_comments":           "one comment is edited in place",
	"repo_locks":                    "only the state is locked", "repo_locking": "only the state is locked",
	"plan_requirements": "use the forge's branch protection", "apply_requirements": "use autoApply: false",
	"import_requirements": "use import blocks", "branch": "every Workspace follows the one revision",
}

// atlantisProjects are the roots that atlantis.yaml lists.
type atlantisProjects struct {
	roots   []Root
	folders map[string]bool
	// exclusive is true when Atlantis would look for no others, and ignored are patterns that it would leave out.
	exclusive bool
	ignored   []string
}

func (p atlantisProjects) whyLeftOut(dir string) string {
	if p.exclusive || covers(p.ignored, dir) {
		return "atlantis.yaml leaves it out"
	}
	return ""
}

// atlantisFile reads the file. Aliases may show it one line many times, and it reports each once.
type atlantisFile struct {
	*finder
	workflows *yamltree.Node
	reported  map[rendering.Problem]bool
	failed    bool
}

func (a *atlantisFile) say(severity api.Severity, n *yamltree.Node, format string, args ...any) {
	problem := rendering.Problem{Severity: severity, At: n.At, Message: fmt.Sprintf(format, args...)}
	if a.failed = a.failed || severity == api.SeverityError; !a.reported[problem] {
		a.reported[problem], a.Problems = true, append(a.Problems, problem)
	}
}

func (a *atlantisFile) checkKeys(n *yamltree.Node, what string, known ...string) {
	if n != nil && !n.IsMap() {
		a.say(api.SeverityError, n, "%s must be a map", what)
	}
	for _, key := range n.Keys() {
		switch instead, dropped := noEquivalent[key]; {
		case slices.Contains(known, key):
		case dropped:
			a.say(api.SeverityWarning, n.Fields[key], "%s has no equivalent: %s", key, instead)
		default:
			a.say(api.SeverityError, n.Fields[key], "%q is not a key of %s: correct or remove it", key, what)
		}
	}
}

func (a *atlantisFile) text(n *yamltree.Node, key string) string {
	field := n.Get(key)
	if field == nil {
		return ""
	}
	if !field.IsScalar() {
		a.say(api.SeverityError, field, "%s must be text", key)
	}
	return field.Text
}

func (a *atlantisFile) list(n *yamltree.Node, key string) []*yamltree.Node {
	field := n.Get(key)
	if field == nil {
		return nil
	}
	if !field.IsList() {
		a.say(api.SeverityError, field, "%s must be a list: begin each entry with a dash", key)
	}
	return field.Items
}

// readAtlantis reports false when there is such a file and it cannot be used, since all else would be a guess.
func (f *finder) readAtlantis() (projects atlantisProjects, usable bool) {
	i := slices.IndexFunc(f.folders["."].files, func(name string) bool {
		return name == "atlantis.yaml" || name == "atlantis.yml"
	})
	if i < 0 {
		return projects, true
	}
	top, fault := f.parseAtlantis(f.folders["."].files[i])
	if fault != nil {
		f.report(api.SeverityError, fault.At, "%s", fault.Message)
		return projects, false
	}
	a := &atlantisFile{finder: f, workflows: top.Get("workflows"), reported: map[rendering.Problem]bool{}}
	a.checkKeys(top, "atlantis.yaml", "version", "projects", "workflows", "autodiscover")
	if version := a.text(top, "version"); version != "2" && version != "3" {
		a.say(api.SeverityError, cmp.Or(top.Get("version"), top), "version must be 2 or 3")
	}
	var entries []*project
	for _, entry := range a.list(top, "projects") {
		entries = append(entries, a.readProject(entry))
	}
	a.order(entries)
	projects = a.collect(entries)
	search := top.Get("autodiscover")
	mode := a.text(search, "mode")
	projects.exclusive = mode == "disabled" || (mode != "enabled" && len(entries) > 0)
	for _, pattern := range a.list(search, "ignore_paths") {
		projects.ignored = append(projects.ignored, strings.TrimSuffix(pattern.Text, "/**"))
	}
	return projects, !a.failed
}

func (f *finder) parseAtlantis(name string) (*yamltree.Node, *yamltree.Fault) {
	text, err := fs.ReadFile(f.tree, name)
	if err != nil {
		return nil, yamltree.FaultAt(yamltree.Position{File: name}, "cannot be read: %v", err)
	}
	if len(text) > MaxAtlantisBytes {
		at := yamltree.Position{File: name, Line: 1 + bytes.Count(text[:MaxAtlantisBytes], []byte("\n"))}
		return nil, yamltree.FaultAt(at, "the file passes the limit of %d MiB here: list projects by pattern",
			MaxAtlantisBytes>>20)
	}
	return yamltree.ParseOne(name, text)
}

// project is one entry of projects. With a pattern for its dir, it has several roots.
type project struct {
	node  *yamltree.Node
	name  string
	roots []Root
	// group is execution_order_group, and level the place that it and depends_on give the project.
	group, level int
}

func (a *atlantisFile) readProject(n *yamltree.Node) *project {
	a.checkKeys(n, "a project", "name", "dir", "workspace", "workflow", "terraform_version", "terraform_distribution",
		"autoplan", "depends_on", "execution_order_group", policyCheck)
	p := &project{node: n, name: a.text(n, "name")}
	dir := path.Clean("./" + a.text(n, "dir"))
	if a.text(n, "dir") == "" || !fs.ValidPath(dir) {
		a.say(api.SeverityError, cmp.Or(n.Get("dir"), n), "a project needs a dir inside the repository")
		return p
	}
	matches := []string{dir}
	if a.folders[dir] == nil && strings.ContainsAny(dir, "*?[{") {
		matches = slices.DeleteFunc(slices.Sorted(maps.Keys(a.folders)), func(candidate string) bool {
			d := a.folders[candidate]
			matched, _ := doublestar.Match(dir, candidate) // A broken pattern matches nothing, which is reported.
			return !matched || d.usedBy != "" || a.isExample(d) || (!d.hasConfig && !d.isUnit())
		})
	}
	for _, match := range matches {
		if d := a.folders[match]; d != nil && (d.hasConfig || d.isUnit()) {
			p.roots = append(p.roots, a.rootOf(p, d))
		}
	}
	if len(p.roots) == 0 {
		a.say(api.SeverityWarning, n.Get("dir"), "skipped, because %s holds no configuration", dir)
	}
	return p
}

func (a *atlantisFile) rootOf(p *project, d *folder) Root {
	root, n := d.root(), p.node
	root.Name, root.At, root.Terraform.Workspace = p.name, n.At, a.text(n, "workspace")
	if root.Terraform.Workspace = root.Terraform.NamedWorkspace(); root.Terraform.Workspace != "" &&
		!workspaceName.MatchString(root.Terraform.Workspace) {
		a.say(api.SeverityError, n.Get("workspace"), "a workspace's name may hold letters, digits, ., _ and -")
	}
	a.readAutoplan(n.Get("autoplan"), &root)
	called := a.readWorkflow(n, &root)
	a.readEngine(n, d, &root, called)
	return root
}

// readEngine lets the engine that the workflow or Terragrunt calls win, since Atlantis chooses only for its own steps.
func (a *atlantisFile) readEngine(n *yamltree.Node, d *folder, root *Root, called api.Engine) {
	engine, version := api.Engine(a.text(n, "terraform_distribution")), a.text(n, "terraform_version")
	switch {
	case engine != "" && engine != api.EngineTerraform && engine != api.EngineOpenTofu:
		a.say(api.SeverityError, n.Get("terraform_distribution"),
			"terraform_distribution must be terraform or opentofu")
	case version != "" && exact(version) == "":
		a.say(api.SeverityError, n.Get("terraform_version"), "terraform_version must be one version, such as 1.9.6")
	case engine != "" && called != "" && engine != called:
		a.say(api.SeverityWarning, n.Get("terraform_distribution"), "this and terraform_version are left out, "+
			"because the workflow or terraform_binary calls %s", called)
		version = ""
	}
	d.useEngine(root, cmp.Or(called, engine))
	root.Terraform.Version = cmp.Or(exact(version), root.Terraform.Version)
}

// readAutoplan adds the patterns that reach beyond the root's own folder, each as the folder that holds its matches.
func (a *atlantisFile) readAutoplan(autoplan *yamltree.Node, root *Root) {
	a.checkKeys(autoplan, "autoplan", "enabled", "when_modified")
	if a.text(autoplan, "enabled") == "false" {
		a.say(api.SeverityWarning, autoplan.Get("enabled"), "enabled: false has no equivalent: a change is planned")
	}
	for _, pattern := range a.list(autoplan, "when_modified") {
		watched := path.Join(root.Dir, pattern.Text)
		if strings.ContainsAny(watched, "*?[{") {
			watched, _ = doublestar.SplitPattern(watched)
		}
		switch {
		case strings.HasPrefix(pattern.Text, "!"):
			a.say(api.SeverityWarning, pattern, "an exclusion has no equivalent: such a change is planned too")
		case fs.ValidPath(watched) && root.Dir != "." && !strings.HasPrefix(watched+"/", root.Dir+"/"):
			root.WatchPaths = append(root.WatchPaths, watched)
		}
	}
	root.WatchPaths = slices.Compact(slices.Sorted(slices.Values(root.WatchPaths)))
}

// collect tells the roots of one folder and workspace apart by their names, as Atlantis does.
func (a *atlantisFile) collect(entries []*project) atlantisProjects {
	projects, places := atlantisProjects{folders: map[string]bool{}}, map[[2]string]int{}
	for _, p := range entries {
		for _, root := range p.roots {
			places[[2]string{root.Dir, root.Terraform.Workspace}]++
		}
	}
	seen := map[string]bool{}
	for _, p := range entries {
		for _, root := range p.roots {
			if places[[2]string{root.Dir, root.Terraform.Workspace}] > 1 {
				root.Variant = cmp.Or(root.Name, root.Variant)
			}
			if seen[root.ID()] {
				a.say(api.SeverityError, p.node, "another project has this dir, workspace and name: rename one")
			}
			root.Order, seen[root.ID()], projects.folders[root.Dir] = p.level, true, true
			if !a.folders[root.Dir].broken && !root.unknowable {
				projects.roots = append(projects.roots, root)
			}
		}
	}
	return projects
}
