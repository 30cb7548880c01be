package workspacesync

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/rendering"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// Kinds of Source.
const (
	KindClaimSource  = "ClaimSource"
	KindWorkspaceSet = "WorkspaceSet"
)

// Source is a ClaimSource or a WorkspaceSet, as far as the two are alike.
type Source struct {
	kube.Object
	Kind, RepoURL, Revision string
	// Status lies within Object.
	Status *api.SyncStatus

	suspend, allowEmpty bool
	generator
}

// generator is what differs between the kinds.
type generator interface {
	// check finds a spec that cannot be used.
	check() error
	render(repository fs.FS) rendering.Result
	// match may rename wanted Workspaces after existing ones, or hold them back.
	match(f *facts) []rendering.Problem
	// count puts in the status what only this kind has.
	count(rendering.Result)
	words() words
	// Project is that of the Workspaces which it renders.
	Project() string
}

// words are a kind's names for things.
type words struct {
	label                      string
	invalidReason, emptyReason string
	// nothingFound ends a sentence that begins with where was looked.
	nothingFound string
}

func sourceOf(object kube.Object) *Source {
	switch object := object.(type) {
	case *api.ClaimSource:
		return &Source{
			Object: object, Kind: KindClaimSource, RepoURL: object.Spec.RepoURL, Revision: object.Spec.TargetRevision,
			Status: &object.Status.SyncStatus, suspend: object.Spec.Suspend, allowEmpty: object.Spec.AllowEmpty,
			generator: claims{object},
		}
	case *api.WorkspaceSet:
		return &Source{
			Object: object, Kind: KindWorkspaceSet, RepoURL: object.Spec.RepoURL, Revision: object.Spec.TargetRevision,
			Status: &object.Status, suspend: object.Spec.Suspend, allowEmpty: object.Spec.AllowEmpty,
			generator: roots{object},
		}
	default:
		panic(fmt.Sprintf("workspacesync: %T renders no Workspaces", object))
	}
}

// Owns reports whether the source rendered a Workspace.
func (s *Source) Owns(workspace *api.Workspace) bool { return s.facts().owns(workspace) }

func (s *Source) facts() facts {
	f := facts{kind: s.Kind, label: s.words().label, owner: names.Label(s.GetName())}
	if source, ok := s.Object.(*api.ClaimSource); ok {
		f.origin = originOf(source)
	}
	return f
}

// findSource returns nil for one that does not exist.
func findSource(ctx context.Context, reader kube.Reader, kind, namespace, name string) (*Source, error) {
	var object kube.Object = &api.ClaimSource{}
	if kind == KindWorkspaceSet {
		object = &api.WorkspaceSet{}
	}
	if err := reader.Get(ctx, namespace, name, object); err != nil {
		return nil, kube.IgnoreNotFound(err)
	}
	return sourceOf(object), nil
}

// List returns the sources of both kinds.
func List(ctx context.Context, reader kube.Reader, query kube.Query) (sources []*Source, _ error) {
	var claimSources api.ClaimSourceList
	var sets api.WorkspaceSetList
	err := errors.Join(reader.List(ctx, query, &claimSources), reader.List(ctx, query, &sets))
	for i := range claimSources.Items {
		sources = append(sources, sourceOf(&claimSources.Items[i]))
	}
	for i := range sets.Items {
		sources = append(sources, sourceOf(&sets.Items[i]))
	}
	return sources, err
}
