package kube

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

const pageSize = 500

// EachWorkspacePage visits the selected Workspaces a page at a time, so that memory does not grow with the fleet.
func EachWorkspacePage(ctx context.Context, reader Reader, query Query, visit func([]api.Workspace) error) error {
	query.Limit = pageSize
	for {
		var page api.WorkspaceList
		if err := reader.List(ctx, query, &page); err != nil {
			return err
		}
		if err := visit(page.Items); err != nil || page.Continue == "" {
			return err
		}
		query.Continue = page.Continue
	}
}

// EachMetadata visits the metadata of the selected objects of a kind. No Secret's data is transferred.
func EachMetadata(ctx context.Context, reader Reader, kind Object, query Query, visit func(metav1.ObjectMeta)) error {
	query.Limit = pageSize
	for {
		var page metav1.PartialObjectMetadataList
		page.SetGroupVersionKind(KindOf(kind))
		if err := reader.List(ctx, query, &page); err != nil {
			return err
		}
		for _, item := range page.Items {
			item.ManagedFields = nil // They are most of it.
			visit(item.ObjectMeta)
		}
		if query.Continue = page.Continue; page.Continue == "" {
			return nil
		}
	}
}

// ListMetadata is EachMetadata for objects that are few enough to hold at once.
func ListMetadata(ctx context.Context, reader Reader, kind Object, query Query) (all []metav1.ObjectMeta, err error) {
	err = EachMetadata(ctx, reader, kind, query, func(meta metav1.ObjectMeta) { all = append(all, meta) })
	return all, err
}
