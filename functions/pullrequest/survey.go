package pullrequest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/stateowner"
	"github.com/magos-serverless/magos/shared/control/workspacesync"
	"github.com/magos-serverless/magos/shared/git/remote"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/rendering"
	"github.com/magos-serverless/magos/shared/platform/kube"
	"github.com/magos-serverless/magos/shared/platform/parallel"
	"github.com/magos-serverless/magos/shared/platform/shorthash"
)

const (
	maxPreviews = 1000
	maxProblems = 20
)

// merge is the base, and the pull request merged onto it.
type merge struct {
	before, after Tree
	err           error
}

func (m *merge) changes(paths []string) bool {
	before, err := m.before.Digest(paths)
	after, otherErr := m.after.Digest(paths)
	return err != nil || otherErr != nil || before != after
}

// merged fetches once in a pass.
func (p *pass) merged(ctx context.Context) *merge {
	if p.merge != nil {
		return p.merge
	}
	p.merge = &merge{err: errors.New("git is being left alone after a failure")}
	if !p.forgeAway && p.fault == nil {
		origin, err := p.remoteOf(p.estate, p.pr.Spec.RepoURL)
		if p.merge.err = err; err == nil {
			p.merge.before, p.merge.after, p.merge.err = p.outside.Merge(ctx, origin, p.pr.Status.BaseCommit,
				p.pr.Status.Head)
		}
		if p.merge.err != nil && !isLasting(p.merge.err) {
			p.failed(ctx, p.merge.err)
		}
	}
	p.outdated = p.outdated || (p.merge.err != nil && !isLasting(p.merge.err))
	return p.merge
}

// isLasting reports a fault of the commits themselves.
func isLasting(err error) bool {
	return errors.Is(err, remote.ErrConflict) || errors.Is(err, remote.ErrTooLarge) ||
		errors.Is(err, remote.ErrUnsafeTree)
}

// watchedPaths is everything until a run has said what the Workspace reads.
func (p *pass) watchedPaths(ws *api.Workspace) []string {
	var paths []string
	for _, watch := range []*api.Watch{
		cmp.Or(ws.Status.LastSuccess, &api.Success{}).Watch, cmp.Or(ws.Status.Run, &api.RunProgress{}).Watch,
	} {
		paths = append(paths, cmp.Or(watch, &api.Watch{}).Paths...)
	}
	if len(paths) == 0 || !p.env.Settings.PathFilter {
		return []string{"."}
	}
	// The spec may have changed since.
	terraform := ws.Spec.Terraform
	for _, named := range slices.Concat([]string{terraform.TfvarsPath}, terraform.VarFiles) {
		if named != "" {
			paths = append(paths, path.Clean("./"+named))
		}
	}
	if success := ws.Status.LastSuccess; success != nil && ws.Status.Run != nil &&
		success.Inputs.Configuration != ws.Status.Run.Inputs.Configuration {
		paths = append(paths, path.Clean("./"+ws.Spec.Source.Path))
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func (p *pass) followsBase(source api.Source) bool {
	return p.follows(follower{source.RepoURL, source.TargetRevision}, p.pr)
}

func (p *pass) candidates() (workspaces []*api.Workspace, sources []*workspacesync.Source) {
	for i, ws := range p.workspaces {
		if ws.DeletionTimestamp == nil && p.rules(ws.Spec.ProjectRef.Name) != nil && p.followsBase(ws.Spec.Source) {
			workspaces = append(workspaces, &p.workspaces[i])
		}
	}
	for _, source := range p.sources {
		if p.rules(source.Project()) != nil && p.follows(follower{source.RepoURL, source.Revision}, p.pr) {
			sources = append(sources, source)
		}
	}
	return workspaces, sources
}

// surveyKey covers the Previews too, so that one which a slow replica wrote leads to another survey.
func (p *pass) surveyKey() string {
	status := &p.pr.Status
	parts := []string{status.Head, status.BaseCommit, fmt.Sprint(status.Fork && status.Command == 0)}
	workspaces, sources := p.candidates()
	for _, ws := range workspaces {
		parts = append(parts, fmt.Sprint(ws.Name, ws.Spec.ProjectRef.Name, p.watchedPaths(ws)))
	}
	for _, source := range sources {
		parts = append(parts, fmt.Sprint(source.GetUID(), source.GetGeneration(), source.Status.Inventory))
	}
	for _, preview := range p.sortedPreviews() {
		if preview.Spec.Cause != api.CauseUpstream {
			parts = append(parts, fmt.Sprint(preview.UID, preview.Generation))
		}
	}
	return shorthash.Of(parts...)
}

// survey gives a Preview to each Workspace that the merge itself would change. It reports whether they are current.
func (p *pass) survey(ctx context.Context) (current bool, _ error) {
	status := &p.pr.Status
	if status.Absorbed != nil {
		return false, nil
	}
	if status.BaseCommit == "" {
		p.outdated = true
		return false, nil
	}
	if status.Survey.Key == p.surveyKey() {
		return true, nil
	}
	if !p.mayDiscard() {
		return false, nil
	}
	found, wanted := api.Survey{}, map[string]api.PreviewSpec{}
	switch m := p.merged(ctx); {
	case errors.Is(m.err, remote.ErrConflict):
		_, conflict, _ := strings.Cut(m.err.Error(), ": ") // The address says nothing new on the forge's own page.
		found = api.Survey{Reason: api.ReasonMergeConflict, Problems: []string{conflict}}
	case isLasting(m.err):
		found = api.Survey{Reason: api.ReasonFetchFailed, Problems: []string{m.err.Error()}}
	case m.err != nil:
		return false, nil
	default:
		records, err := p.stateRecords(ctx)
		if err != nil {
			return false, err
		}
		if wanted, found.Problems = p.affected(m, records); len(found.Problems) > 0 {
			found.Reason = api.ReasonInvalidFiles
		}
	}
	if len(wanted) > maxPreviews {
		found, wanted = api.Survey{Reason: api.ReasonInvalidFiles, Problems: []string{fmt.Sprintf(
			"It affects %d Workspaces, and the limit is %d. Split it.", len(wanted), maxPreviews)}}, nil
	} else if status.Fork && status.Command == 0 && len(wanted) > 0 {
		found, wanted = api.Survey{Reason: api.ReasonAwaitingCommand}, nil
	}
	found.Problems = found.Problems[:min(len(found.Problems), maxProblems)]
	for i, problem := range found.Problems {
		found.Problems[i] = bounded(problem)
	}
	if err := p.writePreviews(ctx, wanted, &found); err != nil {
		return false, err
	}
	found.Key = p.surveyKey()
	status.Survey = found
	return true, p.commit(ctx)
}

// stateRecords tell a WorkspaceSet which state a root would get.
func (p *pass) stateRecords(ctx context.Context) ([]*stateowner.Record, error) {
	if len(p.sources) == 0 {
		return nil, nil
	}
	return stateowner.Registry{Client: p.env.Client, Namespace: p.env.Settings.SystemNamespace}.In(ctx, p.pr.Namespace)
}

func (p *pass) affected(
	m *merge, records []*stateowner.Record,
) (wanted map[string]api.PreviewSpec, problems []string) {
	wanted = map[string]api.PreviewSpec{}
	workspaces, sources := p.candidates()
	for _, ws := range workspaces {
		if m.changes(p.watchedPaths(ws)) {
			wanted[ws.Name] = p.previewSpec(ws, api.CauseFiles)
		}
	}
	for _, source := range sources {
		effects, found := source.Effects(m.before, m.after,
			workspacesync.Namespace{Workspaces: p.workspaces, Sources: p.sources, Records: records})
		problems = append(problems, found...)
		for _, effect := range effects {
			ws, spec := effect.Workspace, p.previewSpec(effect.Workspace, effect.Cause)
			if effect.Cause == api.CauseCreated || effect.Cause == api.CauseEdited {
				spec.Proposed = &api.ProposedWorkspace{Spec: ws.Spec, ClaimSource: ws.Labels[api.LabelClaimSource]}
				_, spec.Proposed.Annotations = rendering.Metadata(ws)
			}
			wanted[ws.Name] = spec
		}
	}
	return wanted, problems
}

func (p *pass) previewSpec(ws *api.Workspace, cause api.PreviewCause) api.PreviewSpec {
	return api.PreviewSpec{PullRequest: p.pr.Name, Workspace: ws.Name, Project: ws.Spec.ProjectRef.Name, Cause: cause}
}

// writePreviews leaves those downstream to the step that plans, unless nothing is left upstream of them.
func (p *pass) writePreviews(ctx context.Context, wanted map[string]api.PreviewSpec, found *api.Survey) error {
	if err := p.keepOnly(ctx, func(preview *api.Preview) bool {
		_, isWanted := wanted[preview.Spec.Workspace]
		return isWanted || (preview.Spec.Cause == api.CauseUpstream && len(wanted) > 0)
	}); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		if err := p.putPreview(ctx, wanted[name]); kube.IsRefusal(err) {
			found.Reason = api.ReasonInvalidFiles
			found.Problems = append(found.Problems, bounded(fmt.Sprintf("%s cannot be previewed: %v", name, err)))
			break
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (p *pass) putPreview(ctx context.Context, spec api.PreviewSpec) error {
	preview, write := p.previews[spec.Workspace].DeepCopy(), p.env.Client.Update
	if preview == nil {
		preview, write = &api.Preview{ObjectMeta: metav1.ObjectMeta{
			Namespace: p.namespace, Name: names.Preview(p.pr.Name, spec.Workspace), OwnerReferences: kube.OwnedBy(p.pr),
			Labels: map[string]string{
				api.LabelManagedBy: api.ManagedBy, api.LabelPullRequest: p.pr.Name,
				api.LabelWorkspace: names.Label(spec.Workspace),
			},
		}}, p.env.Client.Create
	} else if equality.Semantic.DeepEqual(preview.Spec, spec) {
		return nil
	}
	if err := p.stir(ctx); err != nil {
		return err
	}
	preview.Spec = spec
	if err := write(ctx, preview); err != nil {
		return err
	}
	p.previews[spec.Workspace] = preview
	return nil
}

// keepOnly deletes the Previews that keep does not pick or, without it, all.
func (p *pass) keepOnly(ctx context.Context, keep func(*api.Preview) bool) error {
	var surplus []*api.Preview
	for _, preview := range p.sortedPreviews() {
		if keep == nil || !keep(preview) {
			surplus, p.freedSlots = append(surplus, preview), true
			delete(p.previews, preview.Spec.Workspace)
		}
	}
	return parallel.ForEach(ctx, surplus, func(preview **api.Preview) error {
		return errors.Join(p.remove(ctx, *preview), p.removeRun(ctx, *preview, (*preview).Status.RunID))
	})
}
