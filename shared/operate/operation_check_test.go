package operate

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

func TestAFaultyOperationIsRefusedInPlainWords(t *testing.T) {
	one := []api.Address{`module.a["k"].x.y`}
	for want, spec := range map[string]api.OperationSpec{
		"give the address of the resource to replace": {Type: api.OperationReplace},
		"an address must look like":                   {Type: api.OperationRefresh, Targets: []api.Address{"web"}},
		"at most 1,024 characters":                    {Addresses: []api.Address{api.Address(strings.Repeat("a.b", 400))}},
		"at most 64 addresses":                        {Type: api.OperationRemove, Addresses: make([]api.Address, 65)},
		"the new address must":                        {Type: api.OperationMove, Addresses: one},
		"give the ID":                                 {Type: api.OperationImport, Addresses: one},
	} {
		assert.ErrorContains(t, checkOperation(spec), want)
	}
	assert.NoError(t, checkOperation(api.OperationSpec{Type: api.OperationMove, Addresses: one, To: "module.b"}))
	assert.NoError(t, checkOperation(api.OperationSpec{Type: api.OperationRefresh}))

	assert.EqualError(t, inPlainWords(apierrors.NewInvalid(schema.GroupKind{Kind: "Operation"}, "op", field.ErrorList{
		field.Invalid(field.NewPath("spec", "version"), "-1", "should match '^[0-9]+$'"),
	})), "the version is not valid or is too long: correct it, and ask again")
}

func TestWhichAddressesAreSuggested(t *testing.T) {
	did := func(action api.Action, result api.Result, changes ...string) api.Record {
		return api.Record{Action: action, Result: result, Changes: changes}
	}
	assert.Equal(t, []string{"a.kept", "a.new", "a.planned", "a.unsure"}, addressesAfter([]api.Record{
		did(api.ActionApply, api.ResultApplied, "create a.kept", "create a.gone", "create a.old", "import a.unsure"),
		did(api.ActionRejection, api.ResultRejected, "delete a.kept", "create a.never"),
		did(api.ActionApply, api.ResultApplied, "delete a.gone", "move a.new from a.old"),
		did(api.ActionApply, api.ResultFailed, "delete a.unsure"),
	}, []string{"create a.planned", "delete a.gone"}))
}
