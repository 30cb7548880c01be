package console

import (
	"context"
	"net/http"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

func (v *visit) operations(ctx context.Context) error {
	head, err := v.heading(ctx, "operations")
	if err != nil {
		return err
	}
	all, listErr := v.Operations(ctx, head.Namespace, head.Name)
	mayAsk, err := v.MayOn(ctx, "operations", head.Namespace, "", "create")
	if err != nil {
		return err
	}
	v.show(http.StatusOK, "operations", page{
		Title: head.Name, Section: "workspaces", Poll: v.r.URL.Path, Pause: whileIdle, Data: struct {
			Head       heading
			Operations []api.Operation
			Error      string
			MayAsk     bool
		}{head, all, sentence(listErr), mayAsk},
	})
	return nil
}

// ask leaves it to the API server to say which fields a type needs.
func (v *visit) ask(ctx context.Context, namespace, name string) error {
	ws, err := v.Workspace(ctx, namespace, name)
	if err != nil {
		return err
	}
	field := func(name string) string { return strings.TrimSpace(v.r.PostForm.Get(name)) }
	spec := api.OperationSpec{Type: api.OperationType(field("type"))}
	switch spec.Type {
	case api.OperationImport:
		spec.ImportID = field("with")
	case api.OperationMove:
		spec.To = api.Address(field("with"))
	case api.OperationRollback:
		if spec, err = v.RollbackTo(ctx, ws, field("with")); err != nil {
			return err
		}
	}
	if address := field("address"); address != "" {
		spec.Addresses = []api.Address{api.Address(address)}
	}
	_, err = v.Ask(ctx, ws, spec, nil)
	return err
}
