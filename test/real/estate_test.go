//go:build real

package real_test

import (
	"io/fs"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const estatePassword = "correct-horse-battery"

// The estate's roots, each after those that it reads.
var (
	// awsRoots need a Case with OwnClouds. Each of their plans costs seconds.
	awsRoots = []Root{
		{Path: "live/network"}, {Path: "live/security"},
		{Path: "live/orders", Env: map[string]string{"TF_VAR_password": estatePassword}},
	}
	// lightRoots only read files, and no state of awsRoots.
	lightRoots = []Root{
		{Path: "live/reports"}, {Path: "live/bastion"}, {Path: "live/monitoring"},
		{Path: "units/queues", Terragrunt: true}, {Path: "units/workers", Terragrunt: true},
	}
)

// estate is a case with all the files of testdata/estate, and these of its roots.
func estate(t *testing.T, roots ...Root) Case {
	tree, files := os.DirFS("testdata/estate"), Files{}
	require.NoError(t, fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(tree, name)
		files[name] = string(text)
		return err
	}))
	last := len(roots) - 1
	return Case{Files: files, Needs: slices.Clone(roots[:last]), Root: roots[last]}
}

func TestTheEstate(t *testing.T) {
	inCloud := estate(t, awsRoots...)
	inCloud.OwnClouds = true
	inCloud.Check = func(b *Bed) {
		assert.Equal(b.T, estatePassword, b.Cloud.parameter("/shop/orders/password"))
		for key, state := range b.Cloud.objects(b.Namespace) {
			assert.NotContains(b.T, string(state), estatePassword, key)
		}
	}
	differAll(t, map[string]Case{"in the cloud": inCloud, "from files": estate(t, lightRoots...)})
}
