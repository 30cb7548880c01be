package console

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/inputs"
	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/operate/explain"
)

// heading is the top of each of a Workspace's pages.
type heading struct {
	*api.Workspace
	Path, Tab, User string
	// Repository has no user name or password.
	Repository string
	MayEdit    bool
	Frozen     *api.Frozen
	OldSecrets []string
	// Requested says when a run that has been asked for starts.
	Requested string
	// ShowsLatest is true when the page shows the latest run, so that its plan may be discarded from there.
	ShowsLatest bool
	// Claim and Parent are set for a rendered claim and its variants. ParentPath is empty when the parent is not found.
	Claim, Parent, ParentPath string
	// Set is the WorkspaceSet that it is a member of.
	Set string
}

// OffersRun reports that asking for a run would discard nothing that the page does not show.
func (h heading) OffersRun() bool {
	if h.IsRemoved() && h.DeletionTimestamp == nil {
		return false
	}
	run := h.Status.Run
	return !run.Open() || run.Operation == nil && (h.ShowsLatest || run.Stage == api.StageApplying)
}

// DiscardedByOperation is the run whose plan an Operation would replace, or empty.
func (h heading) DiscardedByOperation() string {
	if run := h.Status.Run; run.Open() && run.Stage == api.StagePlanned && run.Operation == nil {
		return h.Status.CurrentRunID
	}
	return ""
}

func logicalName(ws *api.Workspace) string {
	return cmp.Or(ws.Annotations[api.AnnotationExternalName], ws.Name)
}

func (v *visit) heading(ctx context.Context, tab string) (h heading, err error) {
	if h.Workspace, err = v.Workspace(ctx, v.r.PathValue("namespace"), v.r.PathValue("name")); err != nil {
		return h, err
	}
	h.Path, h.Tab, h.User = workspacePath(h.Namespace, h.Name), tab, v.user
	if address, err := address.ParseURL(h.Spec.Source.RepoURL); err == nil {
		h.Repository = address.Key()
	}
	if explain.IsRequested(h.Workspace) {
		h.Requested = explain.Requested(h.Workspace)
	}
	h.Set = h.Labels[api.LabelWorkspaceSet]
	_, h.Claim, _ = strings.Cut(h.Annotations[api.AnnotationClaimRef], "/")
	if h.Parent = h.Annotations[api.AnnotationVariantOf]; h.Parent != "" {
		parents, err := inputs.Producers(ctx, v.Client, h.Namespace, h.Parent)
		if len(parents) > 0 {
			h.ParentPath = workspacePath(h.Namespace, parents[0].Name)
		} else if err != nil && !apierrors.IsForbidden(err) {
			return h, err
		}
	}
	if h.Frozen, err = v.Frozen(ctx, h.Workspace); err != nil {
		return h, err
	}
	if h.OldSecrets, err = v.OldSecrets(ctx, h.Workspace); err != nil {
		return h, err
	}
	h.MayEdit, err = v.MayEdit(ctx, h.Namespace, h.Name)
	return h, err
}

// showTab shows one of the tabs beside the runs.
func (v *visit) showTab(head heading, data any) error {
	v.show(http.StatusOK, head.Tab,
		page{Title: head.Name, Section: "workspaces", Poll: v.r.URL.Path, Pause: whileIdle, Data: data})
	return nil
}
