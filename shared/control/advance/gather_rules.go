package advance

import (
	"context"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/freeze"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// rules are what Projects and Freezes ask of an apply.
type rules struct {
	// projects are those that bind the Workspace and exist.
	projects []api.Project
	frozen   *api.Frozen
}

// gatherRules reads the Workspace's own Project, and the others that bind it or its state.
func gatherRules(ctx context.Context, reader *kube.Memo, f *facts) error {
	ws, found := f.ws, &rules{}
	freezes, err := freeze.List(ctx, reader, ws.Namespace, f.settings.SystemNamespace)
	if apierrors.IsNotFound(err) && f.namespaceOrCRDDeleting {
		err = nil // The kind has gone with the product, and nothing will be applied.
	}
	if err != nil {
		return err
	}
	own := ws.Spec.ProjectRef.Name
	for _, name := range union(f.bindingProjects(), own) {
		project, err := kube.Find[api.Project](ctx, reader, ws.Namespace, name)
		if err != nil {
			return err
		}
		isFrozen := slices.ContainsFunc(freezes, func(one api.Freeze) bool {
			return one.Namespace == ws.Namespace && one.Spec.Project == name && !freeze.IsOver(&one, f.now)
		})
		if project == nil && isFrozen {
			project = &api.Project{ObjectMeta: metav1.ObjectMeta{Name: name}}
		}
		if project == nil {
			continue
		}
		bindsFormerMember := (project.HasRules() || isFrozen) && !slices.Contains(project.Spec.Released, ws.Name)
		if name == own || bindsFormerMember {
			found.projects = append(found.projects, *project)
		}
	}
	f.rules = found
	found.frozen = freeze.Of(freezes, ws.Namespace, f.freezeCheck(), f.now)
	return nil
}

func (f *facts) freezeCheck() api.FreezeCheck {
	check := api.FreezeCheck{SystemNamespace: f.settings.SystemNamespace}
	for _, project := range f.rules.projects {
		check.Projects = append(check.Projects, api.ProjectWindows{Name: project.Name, Windows: project.Spec.Windows})
	}
	return check
}

func union(list []string, more ...string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(list, more))))
}
