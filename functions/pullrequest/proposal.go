package pullrequest

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/magos-serverless/magos/functions/pullrequest/decide"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// proposal is a kube.Reader of the namespace as it would be after the merge and the applies upstream, so that a
// preview's inputs are resolved as a real run's are.
type proposal struct {
	kube.Reader
	workspaces map[string]*api.Workspace
	projects   map[string]*api.Project
	// byLabel has the names of the Workspaces that carry each index label.
	byLabel map[string][]string
}

func newProposal(ns *namespaceSnapshot, pr *api.PullRequest, steps []*decide.Step) *proposal {
	p := &proposal{
		Reader: ns.reader, workspaces: map[string]*api.Workspace{}, projects: ns.Projects,
		byLabel: map[string][]string{},
	}
	for i, ws := range ns.Workspaces {
		p.workspaces[ws.Name] = &ns.Workspaces[i]
	}
	for _, step := range steps {
		name, proposed := step.Spec.Workspace, step.Spec.Proposed
		if proposed == nil {
			continue
		}
		ws := &api.Workspace{ObjectMeta: metav1.ObjectMeta{Namespace: ns.Name, Name: name}}
		if stored := p.workspaces[name]; stored != nil && step.Spec.Cause == api.CauseEdited {
			ws = stored.DeepCopy()
		}
		proposed = proposed.DeepCopy()
		proposed.Spec.Suspend = ws.Spec.Suspend
		ws.Spec, ws.Annotations, ws.Labels = proposed.Spec, proposed.Annotations, map[string]string{}
		for _, key := range inputs.AliasLabels(ws) {
			ws.Labels[key] = "true"
		}
		p.workspaces[name] = ws
	}
	isUnitOfItsRepository := func(ws *api.Workspace) bool {
		return ws != nil && ws.Spec.Terraform.Terragrunt != nil &&
			ns.RepositoryOf(ws.Spec.Source.RepoURL) == ns.RepositoryOf(pr.Spec.RepoURL)
	}
	for _, step := range steps {
		// A Terragrunt unit has the dependencies that a run of its preview found.
		if found := step.Status.Dependencies; found != nil {
			p.edit(step.Spec.Workspace, func(ws *api.Workspace) { ws.Status.Dependencies = *found })
		}
		if reads := step.Status.StateReads; len(reads) > 0 {
			p.edit(step.Spec.Workspace, func(ws *api.Workspace) {
				ws.Status.StateReads = decide.WithPreviewedReads(ws.Status.StateReads, reads)
			})
		}
		// A unit that has yet to run does not know which branch HEAD names.
		if ws := p.workspaces[step.Spec.Workspace]; pr.Status.BaseIsDefault && isUnitOfItsRepository(ws) {
			p.edit(ws.Name, func(ws *api.Workspace) { ws.Status.DefaultRef = decide.DefaultBase(pr) })
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.workspaces)) {
		for key := range p.workspaces[name].Labels {
			if strings.HasPrefix(key, api.LabelPrefixIndex) {
				p.byLabel[key] = append(p.byLabel[key], name)
			}
		}
	}
	return p
}

func (p *proposal) Get(ctx context.Context, namespace, name string, into kube.Object) error {
	switch into := into.(type) {
	case *api.Workspace:
		return kube.FromMemory(p.workspaces, name, into)
	case *api.Project:
		return kube.FromMemory(p.projects, name, into)
	default:
		return p.Reader.Get(ctx, namespace, name, into)
	}
}

// List takes Workspaces by one index label, which is how inputs asks for them.
func (p *proposal) List(ctx context.Context, query kube.Query, into kube.ObjectList) error {
	list, isWorkspaces := into.(*api.WorkspaceList)
	if !isWorkspaces {
		return p.Reader.List(ctx, query, into)
	}
	for _, name := range p.byLabel[query.Labels] {
		list.Items = append(list.Items, *p.workspaces[name])
	}
	return nil
}

// edit changes a Workspace for the previews that come after.
func (p *proposal) edit(name string, change func(*api.Workspace)) {
	if ws := p.workspaces[name].DeepCopy(); ws != nil {
		change(ws)
		p.workspaces[name] = ws
	}
}

// apply gives a Workspace the outputs that its plan would leave.
func (p *proposal) apply(name string, planned []api.PlannedOutput) {
	p.edit(name, func(ws *api.Workspace) {
		status := &ws.Status
		status.LastSuccess = cmp.Or(status.LastSuccess, &api.Success{})
		status.LastSuccess.Unapplied = false
		for _, output := range planned {
			status.Outputs = slices.DeleteFunc(status.Outputs,
				func(old api.Output) bool { return old.Name == output.Name })
			if !output.Removed {
				status.Outputs = append(status.Outputs, output.Output)
			}
		}
		slices.SortFunc(status.Outputs, func(a, b api.Output) int { return cmp.Compare(a.Name, b.Name) })
	})
}
