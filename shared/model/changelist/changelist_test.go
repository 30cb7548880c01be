package changelist

import (
	"crypto/rand"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

func TestWhatASearchFinds(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"update x.db", "x.db"}:                        true,
		{"update x.db_replica", "x.db"}:                false,
		{"update aws_x.db", "x.db"}:                    false,
		{"update x.db[0]", "X.DB"}:                     true,
		{"update x.db[10]", "x.db[1]"}:                 false,
		{"update module.a.x.db", "x.db"}:               true,
		{`update module.a["k"].x.db`, "module.a"}:      true,
		{"update module.ab.x.db", "module.a"}:          false,
		{`update y.z["a.x.db.b"]`, "x.db"}:             false,
		{`update y.z["a \" b"]`, `y.z["a \" b"]`}:      true,
		{`update y.z["www.example"]`, "www.example"}:   true,
		{"update x.db_replica", "replica"}:             true,
		{"update x.db", "x."}:                          true,
		{"update x.db", "update"}:                      false,
		{"move x.new from x.db", "x.db"}:               true,
		{"move x.new from x.db" + Unconfirmed, "x.db"}: true,
		{"create x.db" + Unconfirmed, "confirmed"}:     false,
		{"delete x.db (deposed object 1f)", "x.db"}:    true,
	} {
		assert.Equal(t, want, Concerns(pair[0], pair[1]), pair)
	}
}

func TestAListIsKeptAsFarAsItFits(t *testing.T) {
	list := func(count int, key func(int) string) (changes []string) {
		for i := range count {
			changes = append(changes, fmt.Sprintf("create module.tenants.aws_iam_role.reader[%q]", key(i)))
		}
		return changes
	}
	for _, count := range []int{0, 50, 51, 10_000} {
		changes := list(count, func(i int) string { return fmt.Sprint("tenant-", i) })
		kept, isWhole := Unpack(Pack(changes))
		assert.True(t, isWhole, count)
		assert.Equal(t, changes, kept)
	}

	changes := list(10_000, func(int) string { return rand.Text() })
	packed := Pack(changes)
	kept, isWhole := Unpack(packed)
	assert.False(t, isWhole)
	assert.Greater(t, len(kept), 1000)
	assert.Equal(t, changes[:len(kept)], kept)
	assert.LessOrEqual(t, len(packed.Packed), api.MaxPackedBytes)

	packed.Packed = []byte("damaged")
	kept, isWhole = Unpack(packed)
	assert.False(t, isWhole)
	assert.Len(t, kept, api.MaxChanges)
}
