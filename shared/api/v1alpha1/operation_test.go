package v1alpha1_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

func TestAnOperationThatNoRunnerHasMaskedShowsNoKey(t *testing.T) {
	for address, want := range map[api.Address]string{
		`a.b`: `a.b`, `a.b[7]`: `a.b[7]`, `a.b[123456]`: `a.b[…]`,
		`module.m["s"].a.b[ "s" ]`: `module.m[…].a.b[…]`,
		`a.b["s\"].s"].c`:          `a.b[…].c`, `a.b[s].s]`: `a.b[…]`, `a.b["s`: `a.b[…]`,
	} {
		spec := api.OperationSpec{
			Type: api.OperationMove, Addresses: []api.Address{address}, Targets: []api.Address{address}, To: address,
			ImportID: "s",
		}
		assert.Equal(t, "state mv "+want+" --target "+want+" "+want, spec.String())
		assert.Equal(t, spec.String(), spec.WithoutSecrets().String())
		assert.Empty(t, spec.WithoutSecrets().ImportID)
	}
}

func TestAnOperationIsMaskedBeforeItIsCut(t *testing.T) {
	secret := strings.Repeat("s", 300)
	spec := api.OperationSpec{Type: api.OperationRemove, Addresses: []api.Address{api.Address("a.b[" + secret + "]")}}
	assert.Equal(t, "state rm a.b[*]", spec.Masked(strings.NewReplacer(secret, "*").Replace))
}
