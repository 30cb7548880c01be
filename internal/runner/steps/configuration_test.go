package steps

import (
	"os"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestWhichChangesAreToTheConfiguration(t *testing.T) {
	for script, want := range map[string]string{
		"touch main.tf; echo a > a.auto.tfvars; echo a > .terraform.lock.hcl": "",
		"mkdir lib; ln -s lib lib64; ln -s gone broken.tf":                    "",
		"echo a > a_override.tofu.json":                                       "a_override.tofu.json",
		"echo b > one/m/main.tf":                                              "one/m/main.tf",
		"rm main.tf":                                                          "main.tf",
		"echo b > text":                                                       "linked.tf",
		"rm modules; ln -s two modules":                                       "modules",
		"echo a > root.hcl":                                                   "root.hcl",
	} {
		dir := t.TempDir()
		after := func(script string) Configuration {
			command := exec.Command("sh", "-ec", script)
			command.Dir = dir
			require.NoError(t, command.Run())
			found, err := ReadConfiguration(os.DirFS(dir), true)
			require.NoError(t, err)
			return found
		}
		before := after(`mkdir -p one/m two/m; echo a | tee main.tf text one/m/main.tf two/m/main.tf
			ln -s text linked.tf; ln -s one modules`)
		assert.Equal(t, want, before.FirstDifference(after(script)), script)
	}
}
