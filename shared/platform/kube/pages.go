package kube

import (
	"context"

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
