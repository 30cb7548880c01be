package stock

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/magos-serverless/magos/internal/runner/lockfile"
	"github.com/magos-serverless/magos/internal/runner/rootmodule"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/platform/shorten"
)

const maxNameBytes, maxVersionBytes = 300, 100

// userInfo is greedy, since a password may hold a slash.
var userInfo = regexp.MustCompile(`://.*@`)

// Components lists the engines, the providers and the modules of a run, each once.
func Components(
	spec *api.WorkspaceSpec, lock lockfile.Lock, modules []rootmodule.CalledModule, mask func(string) string,
) (all []api.Component) {
	add := func(kind api.ComponentKind, name, version string) {
		all = append(all, api.Component{
			Kind: kind, Name: shorten.ToBytes(mask(name), maxNameBytes, shorten.Ellipsis),
			Version: shorten.ToBytes(mask(version), maxVersionBytes, shorten.Ellipsis),
		})
	}
	exact := func(version string) string { return strings.TrimPrefix(strings.TrimSpace(version), "v") }
	add(api.ComponentEngine, string(cmp.Or(spec.Terraform.Engine, api.EngineTerraform)), exact(spec.Terraform.Version))
	if terragrunt := spec.Terraform.Terragrunt; terragrunt != nil {
		add(api.ComponentEngine, "terragrunt", exact(terragrunt.Version))
	}
	for name, entry := range lock {
		add(api.ComponentProvider, name, entry.Version)
	}
	for _, module := range modules {
		if name, version := nameOf(module.Source, spec.Source.RepoURL); name != "" {
			add(api.ComponentModule, name, cmp.Or(module.Version, version))
		}
	}
	// Modules come last, and so are the first to be left out.
	order := []api.ComponentKind{api.ComponentEngine, api.ComponentProvider, api.ComponentModule}
	slices.SortFunc(all, func(a, b api.Component) int {
		return cmp.Or(slices.Index(order, a.Kind)-slices.Index(order, b.Kind), cmp.Compare(a.Name, b.Name),
			cmp.Compare(a.Version, b.Version))
	})
	return slices.Compact(all)
}

// nameOf gives all spellings of a repository one name, and keeps nothing that could be a credential.
func nameOf(source, repoURL string) (name, version string) {
	if folder, isLocal := strings.CutPrefix(source, "./"); isLocal {
		repository, err := address.ParseURL(repoURL)
		if err != nil {
			return "", ""
		}
		return repository.Key() + "//" + folder, ""
	}
	name, rawQuery, _ := strings.Cut(source, "?")
	query, _ := url.ParseQuery(rawQuery) // The parameters that can be read will do.
	version = cmp.Or(query.Get("ref"), query.Get("version"))
	repository, isGit := address.OfModule(name)
	if !isGit {
		name = strings.TrimPrefix(strings.TrimPrefix(userInfo.ReplaceAllString(name, "://"), "tfr:///"), "tfr://")
		return name, version
	}
	if _, folder, has := strings.Cut(strings.Replace(name, "://", "", 1), "//"); has && folder != "" {
		return repository.Key() + "//" + folder, version
	}
	return repository.Key(), version
}
