package workspacesync

import (
	"context"
	"fmt"
	"log/slog"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/stateowner"
	"github.com/magos-serverless/magos/shared/model/rendering"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// converge decides and acts until nothing is left to do, and then reports.
func (r *syncRun) converge(ctx context.Context) error {
	out := outcome{result: r.source.render(r.snapshot.Files)}
	out.empty = len(out.result.Workspaces) == 0 && !r.source.allowEmpty
	f := r.source.facts()
	f.undecided, f.commit, f.defaultRef = out.result.Undecided, r.snapshot.Commit, r.snapshot.DefaultRef
	f.files = r.snapshot.Files
	// Each step is taken once, so a webhook that alters what is written cannot keep this going.
	taken := map[string]bool{}
	for range maxAttempts {
		var err error
		if f.existing, err = r.listWorkspaces(ctx); err != nil {
			return err
		}
		if f.records, err = r.owners().In(ctx, r.source.GetNamespace()); err != nil {
			return err
		}
		f.wanted, f.hold = out.result.Workspaces, out.empty || out.result.Errors() > 0 || out.unreadableSibling != ""
		out.doubts = r.source.match(&f)
		out.notAdopted, out.decision = f.notAdopted, decide(f)
		if f.mayBeWantedElsewhere(out.decision) && f.wantedElsewhere == nil {
			if f.wantedElsewhere, out.unreadableSibling, err = r.consultSiblings(ctx); err != nil {
				return err
			}
			f.hold = f.hold || out.unreadableSibling != ""
			out.decision = decide(f)
		}

		steps := slices.DeleteFunc(out.decision.steps, func(s step) bool { return taken[s.id()] })
		if len(steps) == 0 {
			if err := r.checkCurrent(ctx); err != nil {
				return err
			}
			out.inventory = f.inventory()
			return r.writeStatus(ctx, out.describe)
		}
		for _, next := range steps {
			if err := r.checkCurrent(ctx); err != nil {
				return err
			}
			switch err := r.take(ctx, next); {
			case err == nil:
				slog.InfoContext(ctx, "changed a rendered Workspace", "action", next.verb, "workspace",
					next.workspace.Name, "commit", r.snapshot.Commit)
			case apierrors.IsConflict(err), apierrors.IsAlreadyExists(err), apierrors.IsNotFound(err):
				continue
			case kube.IsRefusal(err):
				out.refusals = append(out.refusals, rendering.Problem{
					Severity: api.SeverityError, At: next.at, Message: fmt.Sprintf(
						"the API server refused to %s %s: %v", next.verb, next.workspace.Name, err),
				})
			default:
				return err
			}
			taken[next.id()] = true
		}
	}
	return errSuperseded
}

func (s step) id() string { return fmt.Sprint(s.verb, "/", s.workspace.Name, "/", s.workspace.UID) }

func (r *syncRun) take(ctx context.Context, next step) error {
	workspace := next.workspace.DeepCopy()
	switch next.verb {
	case create:
		return r.client.Create(ctx, workspace)
	case update, adopt, mark, setAside:
		metav1.SetMetaDataAnnotation(&workspace.ObjectMeta, api.AnnotationRenderedOver, workspace.ResourceVersion)
		return r.client.Update(ctx, workspace)
	case release:
		// The mark keeps another replica from setting Destroy again before the delete lands.
		patch := fmt.Appendf(nil,
			`{"metadata":{"resourceVersion":%q,"annotations":{%q:"true"}},"spec":{"deletionPolicy":%q}}`,
			workspace.ResourceVersion, api.AnnotationClaimReleased, api.DeletionRetain)
		if err := r.client.Patch(ctx, workspace, patch); err != nil {
			return err
		}
	}
	return kube.IgnoreNotFound(r.client.Delete(ctx, workspace))
}

func (r *syncRun) owners() stateowner.Registry {
	return stateowner.Registry{Client: r.client, Namespace: r.env.Settings.SystemNamespace}
}
