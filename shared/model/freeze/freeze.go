// Package freeze says whether Freezes or a Project's windows stop an apply. The functions, the runner and the CLI all
// ask it.
package freeze

import (
	"context"
	"fmt"
	"slices"
	"time"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/platform/kube"
)

// List reads the Freezes that may concern a namespace or, with none, all.
func List(ctx context.Context, reader kube.Reader, namespace, systemNamespace string) (all []api.Freeze, _ error) {
	namespaces := []string{namespace}
	if namespace != "" && namespace != systemNamespace {
		namespaces = append(namespaces, systemNamespace)
	}
	for _, within := range namespaces {
		var list api.FreezeList
		if err := reader.List(ctx, kube.Query{Namespace: within}, &list); err != nil {
			return all, fmt.Errorf("look for a freeze: %w", err)
		}
		all = append(all, list.Items...)
	}
	return all, nil
}

// IsOver reports a Freeze that has been lifted, or has reached its end.
func IsOver(f *api.Freeze, now time.Time) bool {
	return IsLifted(f) || (f.Spec.Until != nil && !now.Before(f.Spec.Until.Time))
}

// IsLifted reports a Freeze that stays only until that has been recorded.
func IsLifted(f *api.Freeze) bool {
	return f.Annotations[api.AnnotationLiftedBy] != ""
}

// CoversInstall reports a Freeze of every namespace.
func CoversInstall(f *api.Freeze, systemNamespace string) bool {
	return f.Namespace == systemNamespace && f.Spec.Project == ""
}

// Describe words a Freeze.
func Describe(f *api.Freeze, systemNamespace string) api.Frozen {
	frozen := api.Frozen{Scope: "namespace " + f.Namespace, Reason: f.Spec.Reason, By: f.Spec.By, Until: f.Spec.Until}
	if CoversInstall(f, systemNamespace) {
		frozen.Scope = "the whole install"
	} else if f.Spec.Project != "" {
		frozen.Scope, frozen.Namespace = "Project "+f.Spec.Project, f.Namespace
	}
	return frozen
}

// Of is what stops the applies of a Workspace now, or nil. Of several, it is the one that lasts longest.
func Of(freezes []api.Freeze, namespace string, check api.FreezeCheck, now time.Time) (longest *api.Frozen) {
	consider := func(frozen *api.Frozen) {
		if frozen != nil && (longest == nil ||
			(longest.Until != nil && (frozen.Until == nil || longest.Until.Before(frozen.Until)))) {
			longest = frozen
		}
	}
	for i := range freezes {
		f := &freezes[i]
		covers := f.Namespace == namespace && (f.Spec.Project == "" ||
			slices.ContainsFunc(check.Projects, func(p api.ProjectWindows) bool { return p.Name == f.Spec.Project }))
		if !IsOver(f, now) && (covers || CoversInstall(f, check.SystemNamespace)) {
			consider(new(Describe(f, check.SystemNamespace)))
		}
	}
	for _, project := range check.Projects {
		consider(ByWindows(project, now))
	}
	return longest.DeepCopy()
}
