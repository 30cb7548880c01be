package operate

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/inventory"
)

func TestAFaultyOperationIsRefusedInPlainWords(t *testing.T) {
	one := []api.Address{`module.a["k"].x.y`}
	for want, spec := range map[string]api.OperationSpec{
		"give the address of the resource to replace": {Type: api.OperationReplace},
		"an address must look like":                   {Type: api.OperationRefresh, Targets: []api.Address{"web"}},
		"at most 1,024 characters": {
			Addresses: []api.Address{api.Address(strings.Repeat("a.b", 400))},
		},
		"at most 64 addresses": {Type: api.OperationRemove, Addresses: make([]api.Address, 65)},
		"the new address must": {Type: api.OperationMove, Addresses: one},
		"give the ID":          {Type: api.OperationImport, Addresses: one},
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
	assert.Equal(t, []string{"a.adopted", "a.made", "a.planned"}, addressesOf(
		[]inventory.Resource{{Address: "a.made"}, {Address: "a.adopted"}},
		[]string{"create a.planned", "create a.made", "delete a.gone"}))
}
