package workspacesync

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/model/claimfile"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/rendering"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

// claims generates a ClaimSource's Workspaces.
type claims struct{ *api.ClaimSource }

func (c claims) check() error {
	if _, inside := folderOf(c.ClaimSource); !inside {
		return errors.New("spec.path leaves the repository: give a folder from its root")
	}
	return nil
}

func (c claims) Project() string { return c.Spec.ProjectRef.Name }

func (claims) match(*facts) []rendering.Problem { return nil }

func (c claims) count(result rendering.Result) { c.Status.Claims = int32(result.Claims) }

func (claims) words() words {
	return words{
		label: api.LabelClaimSource, invalidReason: api.ReasonInvalidClaims, emptyReason: api.ReasonNoClaims,
		nothingFound: "spec.path holds no .yaml or .yml file of kind " + claimfile.Kind,
	}
}

func folderOf(source *api.ClaimSource) (folder string, inside bool) {
	folder = path.Clean(strings.TrimLeft(source.Spec.Path, "/"))
	return folder, fs.ValidPath(folder)
}

func originOf(source *api.ClaimSource) string {
	folder, _ := folderOf(source)
	return shorthash.Of(address.Label(source.Spec.RepoURL), source.Spec.TargetRevision, folder)
}

func (c claims) render(repository fs.FS) rendering.Result {
	source := c.ClaimSource
	folder, _ := folderOf(source)
	// Git has no empty folders: one goes with its last file.
	if _, err := fs.Lstat(repository, folder); errors.Is(err, fs.ErrNotExist) {
		return rendering.Result{}
	}
	spec := source.Spec
	result := claimfile.Render(claimfile.Options{
		Namespace: source.Namespace, Project: spec.ProjectRef.Name, Terraform: spec.Terraform,
		AutoApply: spec.AutoApply, ServiceAccountName: spec.ServiceAccountName, Strict: spec.Strict,
		QuoteLongNumbers: true,
	}, claimfile.Tree{FS: repository, Path: folder})
	// A label and no owner reference, so that deleting the ClaimSource deletes nothing.
	for _, rendered := range result.Workspaces {
		rendered.Workspace.Labels[api.LabelClaimSource] = names.Label(source.Name)
		rendered.Workspace.Annotations[api.AnnotationClaimOrigin] = originOf(source)
	}
	return result
}

// consultSiblings finds the claims that moved to the folder of another ClaimSource on the same branch.
// It returns the name of one whose folder has errors, since a claim may have moved there unseen.
func (r *syncRun) consultSiblings(ctx context.Context) (stateKeys map[string]bool, unreadable string, err error) {
	var all api.ClaimSourceList
	if err := r.client.List(ctx, kube.Query{Namespace: r.source.GetNamespace()}, &all); err != nil {
		return nil, "", err
	}
	stateKeys, unreadable = r.source.renderSiblings(all.Items, r.snapshot)
	return stateKeys, unreadable, nil
}

func (s *Source) renderSiblings(
	all []api.ClaimSource, snapshot Snapshot,
) (stateKeys map[string]bool, unreadable string) {
	stateKeys = map[string]bool{}
	for _, sibling := range all {
		_, inside := folderOf(&sibling)
		if sibling.UID == s.GetUID() || !inside || address.Label(sibling.Spec.RepoURL) != address.Label(s.RepoURL) ||
			!mayBeOneRef(sibling.Spec.TargetRevision, s.Revision, snapshot.DefaultRef) {
			continue
		}
		sibling.Spec.Strict = false
		result := claims{&sibling}.render(snapshot.Files)
		if result.Errors() > 0 {
			unreadable = sibling.Name
		}
		for _, rendered := range result.Workspaces {
			stateKeys[stateKey(rendered.Workspace)] = true
		}
	}
	return stateKeys, unreadable
}

// mayBeOneRef takes HEAD for any branch where the server names none, because a wrong guess only keeps infrastructure.
func mayBeOneRef(a, b, defaultRef string) bool {
	return address.SameRevision(a, b, defaultRef) || (defaultRef == address.Head && address.DependsOnDefaultRef(a, b))
}
