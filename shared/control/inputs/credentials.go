package inputs

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// maxGitAccess bounds the repositories of one source that get credentials of their own.
const maxGitAccess = 32

var moduleSource = regexp.MustCompile(`\bsource"?\s*[=:]\s*"([^"\n]+)"`)

// AddCredentials finds the Secrets of the source's repositories. It stands apart from Resolve because the API server
// must look at every Secret of the namespace for it, and only a run that is about to start, or one that failed, has
// use for it.
func (r *Resolved) AddCredentials(ctx context.Context, reader kube.Reader, namespace string) error {
	source := r.Config.WorkspaceSpec.Source
	repositories := repositoriesOf(source)
	if len(repositories) == 0 {
		return nil
	}
	secrets, err := address.ListSecrets(ctx, reader, namespace)
	r.Config.RepositorySecret, r.Config.GitAccess = "", nil
	var versions []string
	for _, repository := range repositories {
		secret := address.ChooseSecret(secrets, repository.String())
		switch {
		case secret == nil || len(r.Config.GitAccess) == maxGitAccess:
			continue
		case source.RepoURL != "" && !address.IsForgeSecret(secret):
			r.Config.RepositorySecret = secret.Name
		default:
			r.Config.GitAccess = append(r.Config.GitAccess,
				api.GitAccess{URL: repository.String(), Secret: secret.Name, Forge: address.IsForgeSecret(secret)})
		}
		versions = append(versions, secret.ResourceVersion)
		r.addSource(api.SourceVersion{Kind: api.KindSecret, Name: secret.Name, Version: secret.ResourceVersion})
	}
	r.Inputs.Credentials = strings.Join(versions, ",")
	return err
}

// repositoriesOf lists the git repositories that a source names, without fetching anything.
func repositoriesOf(source api.Source) (repositories []address.URL) {
	if repository, err := address.ParseURL(source.RepoURL); err == nil {
		return []address.URL{repository}
	}
	modules := []string{source.Module}
	if source.Inline != nil {
		for _, name := range slices.Sorted(maps.Keys(source.Inline.Files)) {
			for _, call := range moduleSource.FindAllStringSubmatch(source.Inline.Files[name], -1) {
				modules = append(modules, call[1])
			}
		}
	}
	seen := map[string]bool{}
	for _, module := range modules {
		if repository, isGit := address.OfModule(module); isGit && !seen[repository.String()] {
			seen[repository.String()], repositories = true, append(repositories, repository)
		}
	}
	return repositories
}

// isReviewable reports a Project whose plans need the review key. It may be nil.
func isReviewable(project *api.Project) bool {
	return project != nil && project.Spec.PullRequests.UsesReviews()
}
