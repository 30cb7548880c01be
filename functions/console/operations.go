package console

import (
	"cmp"
	"context"
	"slices"
	"strings"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/operate"
)

const maxSuggestions = 2000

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
	mayDelete, err := v.MayOn(ctx, "operations", head.Namespace, "", "delete")
	if err != nil {
		return err
	}
	var addresses []string
	// An update leaves the form alone.
	if isUpdate := v.r.Header.Get("Sec-Fetch-Dest") == "empty"; mayAsk && !isUpdate {
		if addresses, err = v.Addresses(ctx, head.Workspace); err != nil {
			return err
		}
	}
	return v.showTab(head, struct {
		Head                heading
		Addresses           []string
		Operations          []api.Operation
		Remark              *remark
		MayAsk, MayWithdraw bool
	}{head, addresses[:min(len(addresses), maxSuggestions)], all, remarkOn(listErr), mayAsk, mayDelete})
}

// withdraw is content with an Operation that has gone, as it has for a repeat.
func (v *visit) withdraw(ctx context.Context, namespace string) error {
	name := v.r.Form.Get("name")
	if name == "" {
		return badRequest("a withdrawal must name the Operation that it is for")
	}
	_, err := v.Withdraw(ctx, namespace, name)
	return err
}

func (v *visit) stateVersions(ctx context.Context) error {
	head, err := v.heading(ctx, "state")
	if err != nil {
		return err
	}
	versions, listErr := v.StateVersions(ctx, head.Workspace)
	slices.SortStableFunc(versions, func(a, b operate.StateVersion) int {
		return cmp.Or(b.ReplacedAt.Compare(a.ReplacedAt), cmp.Compare(b.Number, a.Number))
	})
	mayAsk, err := v.MayOn(ctx, "operations", head.Namespace, "", "create")
	if err != nil {
		return err
	}
	return v.showTab(head, struct {
		Head               heading
		Versions           []operate.StateVersion
		Remark             *remark
		MayAsk, OwnBackend bool
	}{head, versions, remarkOn(listErr), mayAsk, operate.HasOwnBackend(head.Workspace)})
}

// ask reads only the fields that the form shows for the type.
func (v *visit) ask(ctx context.Context, namespace, name string) error {
	ws, err := v.Workspace(ctx, namespace, name)
	if err != nil {
		return err
	}
	if discarded := (heading{Workspace: ws}).DiscardedByOperation(); discarded != "" &&
		discarded != v.r.Form.Get("run") {
		return operate.InapplicableRequest("that would discard the plan of run " + discarded +
			", which is newer than the page: reload it")
	}
	field := func(name string) string { return strings.TrimSpace(v.r.PostForm.Get(name)) }
	spec := api.OperationSpec{Type: api.OperationType(field("type"))}
	switch spec.Type {
	case api.OperationImport:
		spec.ImportID = field("import")
	case api.OperationMove:
		spec.To = api.Address(field("to"))
	case api.OperationRollback:
		if spec, err = v.RollbackTo(ctx, ws, field("version")); err != nil {
			return err
		}
	case api.OperationReplace, api.OperationTarget, api.OperationRefresh, api.OperationRemove:
	default:
		return badRequest("choose one of the form's Operations")
	}
	if address := field("address"); address != "" && operate.TakesAddress(spec.Type) {
		spec.Addresses = []api.Address{api.Address(address)}
	}
	_, _, err = v.Ask(ctx, ws, spec, nil)
	return err
}
