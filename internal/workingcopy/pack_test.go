package workingcopy

import (
	"crypto/rand"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/shared/git/remote"
)

// folder runs a script in a new folder, where f makes files and commit commits them all.
func folder(t *testing.T, script string) string {
	dir := t.TempDir()
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(dir))
	command := exec.Command("sh", "-ec", `
f() { for name; do mkdir -p "$(dirname "$name")"; echo "# $name" > "$name"; done; }
commit() { git init -q; git add -A; git -c user.name=a -c user.email=a@example.com commit -qm a; }
`+script)
	command.Dir = dir
	output, err := command.CombinedOutput()
	require.NoError(t, err, "%s", output)
	return dir
}

func sent(t *testing.T, bundle *Bundle) (names []string) {
	snapshot, err := remote.OpenBundle(t.Context(), bundle.Pack)
	require.NoError(t, err)
	require.NoError(t, fs.WalkDir(snapshot, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if info, _ := snapshot.Lstat(name); entry.Type() == fs.ModeSymlink {
			target, _ := snapshot.ReadLink(name)
			names = append(names, name+" -> "+target)
		} else if !entry.IsDir() {
			names = append(names, name+map[bool]string{true: "*"}[info.Mode()&0o100 != 0])
		}
		return nil
	}))
	return names
}

func TestWhatIsSent(t *testing.T) {
	dir := folder(t, `
f app/main.tf app/deleted.tf app.tf modules/m/main.tf run.sh old/a committed.tfstate app/.terraform.lock.hcl
chmod +x run.sh; echo '*.tfvars' > .gitignore
(mkdir sub; cd sub; f main.tf; echo hidden > .gitignore; commit; f hidden new.tf)
commit
rm app/deleted.tf; rm -r old; mkdir ignored; f ignored/a; ln -s ignored old; echo ignored/ >> .git/info/exclude
f 'app/new é.tf' app/remote.tfstate.tf app/secret.tfvars app/terraform.tfstate app/terraform.tfstate.backup
f app/.terraform/x app/terraform.tfstate.d/a/x app/.terragrunt-cache/x app/tfplan app/.terraform.tfstate.lock.info
echo '{"serial": 1, "lineage": "a"}' > app/pulled.json; ln -s secret.tfvars app/link`)
	for _, from := range []string{".", "app"} {
		bundle, err := Pack(t.Context(), filepath.Join(dir, from), "app/")
		require.NoError(t, err)
		assert.ElementsMatch(t, []string{
			".gitignore", "app.tf", "app/main.tf", "app/.terraform.lock.hcl", "app/new é.tf", "app/remote.tfstate.tf",
			"app/link -> secret.tfvars", "modules/m/main.tf", "run.sh*", "old -> ignored", "sub/.gitignore",
			"sub/main.tf", "sub/new.tf",
		}, sent(t, bundle))
		assert.Equal(t, []string{"app/link", "app/new é.tf", "app/remote.tfstate.tf", "old", "sub/new.tf"},
			bundle.Untracked)
	}
	_, err := Pack(t.Context(), filepath.Join(dir, "modules/m"), "app")
	assert.ErrorContains(t, err, "the Workspace's root is app")
	_, err = Pack(t.Context(), filepath.Join(dir, "app"), "")
	assert.ErrorContains(t, err, "the Workspace's root is .")
	_, err = Pack(t.Context(), filepath.Join(dir, "nowhere"), "app")
	assert.ErrorContains(t, err, "is not a folder")
}

func TestAFolderOutsideGitKeepsItsIgnoreFileAndTakesTheRootsPlace(t *testing.T) {
	dir := folder(t, `f beside app/main.tf app/secret; echo secret > app/.gitignore`)
	bundle, err := Pack(t.Context(), filepath.Join(dir, "app"), "live/app")
	require.NoError(t, err)
	assert.ElementsMatch(t, []string{"live/app/.gitignore", "live/app/main.tf"}, sent(t, bundle))
}

func TestLargeFilesGoOnlyFromOutsideTheRoot(t *testing.T) {
	dir := folder(t, `f app/main.tf other/main.tf; commit`)
	noise := make([]byte, 17<<20)
	_, _ = rand.Read(noise)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "other", "noise"), noise, 0o600))
	bundle, err := Pack(t.Context(), dir, "app")
	require.NoError(t, err)
	assert.Equal(t, []string{"other/noise"}, bundle.LeftOut)
	assert.ElementsMatch(t, []string{"app/main.tf", "other/main.tf"}, sent(t, bundle))
	_, err = Pack(t.Context(), dir, "other")
	assert.ErrorContains(t, err, "takes 16 MiB compressed")
	assert.ErrorContains(t, err, "other/noise (17408 KiB)")
}

func TestTheRootsFolderMustHoldARoot(t *testing.T) {
	for name, test := range map[string]struct {
		script, root string
		want         []string
	}{
		"any folder":              {"f notes", ".", nil},
		"any checkout":            {"f notes app/main.tf; commit", ".", nil},
		"another root at the top": {"f main.tf app/notes; commit", "app", nil},
		"a root at the top":       {"f main.tf; commit", ".", []string{"main.tf"}},
		"a unit in JSON":          {"f app/terragrunt.hcl.json; commit", "app", []string{"app/terragrunt.hcl.json"}},
		"a folder of its name":    {"f main.tf app/notes", "app", []string{"app/main.tf", "app/app/notes"}},
		"a generated unit": {
			"f terragrunt.stack.hcl; commit", ".terragrunt-stack/a", []string{"terragrunt.stack.hcl"},
		},
	} {
		bundle, err := Pack(t.Context(), folder(t, test.script), test.root)
		if test.want == nil {
			assert.ErrorContains(t, err, "holds no root module", name)
		} else if assert.NoError(t, err, name) {
			assert.ElementsMatch(t, test.want, sent(t, bundle), name)
		}
	}
}

func TestEditsThatGitOverlooksAreNotSent(t *testing.T) {
	dir := folder(t, `
f main.tf skipped assumed both linked run; chmod +x run
(mkdir sub; cd sub; f skipped; commit; git update-index --skip-worktree skipped)
commit
git update-index --skip-worktree skipped both linked run; git update-index --assume-unchanged assumed both
for name in main.tf skipped assumed both run sub/skipped; do echo mine > $name; done; ln -sf mine linked`)
	bundle, err := Pack(t.Context(), dir, ".")
	require.NoError(t, err)
	assert.Equal(t, []string{"assumed", "both", "linked", "run", "skipped", "sub/skipped"}, bundle.FromIndex)
	assert.Subset(t, sent(t, bundle), []string{"linked", "run*"})
	snapshot, err := remote.OpenBundle(t.Context(), bundle.Pack)
	require.NoError(t, err)
	want := map[string]string{"main.tf": "mine\n"}
	for _, name := range bundle.FromIndex {
		want[name] = "# " + filepath.Base(name) + "\n"
	}
	for name, text := range want {
		content, err := fs.ReadFile(snapshot, name)
		require.NoError(t, err)
		assert.Equal(t, text, string(content), name)
	}
}

func TestWhatASparseCheckoutLeavesOutIsNotSent(t *testing.T) {
	for _, index := range []string{"--sparse-index", "--no-sparse-index"} {
		dir := folder(t, "f app/main.tf other/main.tf; commit; git sparse-checkout set --cone "+index+" app")
		bundle, err := Pack(t.Context(), dir, "app")
		require.NoError(t, err)
		assert.Equal(t, []string{"app/main.tf"}, sent(t, bundle))
		assert.Empty(t, bundle.FromIndex)
	}
}
