package workspacesync

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"slices"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/control/stateowner"
	"github.com/magos-serverless/magos/shared/model/rendering"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

// Effect is what a change of the repository would do to one of a source's Workspaces.
type Effect struct {
	Cause api.PreviewCause
	// Workspace is as it would be stored.
	Workspace *api.Workspace
}

// Namespace is what a source's decisions go by.
type Namespace struct {
	// DefaultRef is the ref that the repository's HEAD names, if that is the source's branch.
	DefaultRef string
	Workspaces []api.Workspace
	Sources    []*Source
	Records    []*stateowner.Record
}

// Effects says what the source would do if its repository went from before to after, and which errors that would
// bring.
func (s *Source) Effects(before, after fs.FS, namespace Namespace) (effects []Effect, problems []string) {
	if s.suspend || s.check() != nil {
		return nil, nil
	}
	// What the source has yet to do about the present commit is none of the change's doing.
	due, known := s.foresee(before, namespace)
	steps, found := s.foresee(after, namespace)
	pending := map[string]bool{}
	for _, next := range due {
		pending[next.outcome()] = true
	}
	for _, next := range steps {
		cause := map[verb]api.PreviewCause{
			create: api.CauseCreated, update: api.CauseEdited, remove: api.CauseRemoved, release: api.CauseRemoved,
			setAside: api.CauseLeft,
		}[next.verb]
		ws := next.workspace.DeepCopy()
		_ = json.Unmarshal(asStored(ws.Spec), &ws.Spec) // It has just been encoded.
		if next.verb == remove && ws.Spec.DeletionPolicy == api.DeletionDestroy &&
			inputs.DestroyBasis(&ws.Status) != "" {
			cause = api.CauseDestroyed
		}
		if cause != "" && !pending[next.outcome()] && !changesOnlyMetadata(next, namespace.Workspaces) {
			effects = append(effects, Effect{cause, ws})
		}
	}
	for _, problem := range found {
		if !slices.ContainsFunc(known, func(old rendering.Problem) bool {
			return old.At.File == problem.At.File && old.Message == problem.Message
		}) {
			problems = append(problems, problem.String())
		}
	}
	return effects, problems
}

func (s step) outcome() string {
	return shorthash.Of(string(s.verb), s.workspace.Name, string(asStored(s.workspace.Spec)))
}

func changesOnlyMetadata(next step, existing []api.Workspace) bool {
	at := slices.IndexFunc(existing, func(ws api.Workspace) bool { return ws.Name == next.workspace.Name })
	return next.verb == update && !existing[at].IsRemoved() &&
		bytes.Equal(asStored(existing[at].Spec), asStored(next.workspace.Spec))
}

// foresee is converge without its writes.
func (s *Source) foresee(repository fs.FS, namespace Namespace) ([]step, []rendering.Problem) {
	result, f := s.render(repository), s.facts()
	f.undecided, f.wanted, f.files = result.Undecided, result.Workspaces, repository
	f.existing, f.records, f.defaultRef = namespace.Workspaces, namespace.Records, namespace.DefaultRef
	f.hold = (len(result.Workspaces) == 0 && !s.allowEmpty) || result.Errors() > 0
	doubts := s.match(&f)
	d := decide(f)
	if f.mayBeWantedElsewhere(d) {
		var siblings []api.ClaimSource
		for _, other := range namespace.Sources {
			if sibling, ok := other.Object.(*api.ClaimSource); ok {
				siblings = append(siblings, *sibling)
			}
		}
		var unreadable string
		f.wantedElsewhere, unreadable = s.renderSiblings(siblings,
			Snapshot{Files: repository, DefaultRef: namespace.DefaultRef})
		f.hold = f.hold || unreadable != ""
		d = decide(f)
	}
	problems := slices.DeleteFunc(slices.Concat(result.Problems, doubts, f.notAdopted, d.conflicts),
		func(p rendering.Problem) bool { return p.Severity != api.SeverityError })
	return d.steps, problems
}
