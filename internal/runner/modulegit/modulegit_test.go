package modulegit_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/internal/runner/environ"
	"github.com/magos-serverless/magos/internal/runner/modulegit"
	"github.com/magos-serverless/magos/shared/git/remote"
	"github.com/magos-serverless/magos/test/support/gitserver"
)

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == modulegit.Command {
		os.Exit(modulegit.Answer(environ.OfProcess(), os.Args[2:]))
	}
	os.Exit(m.Run())
}

func shell(env environ.Env, dir, script string) (string, error) {
	command := exec.Command("sh", "-ec", script)
	command.Dir, command.Env = dir, env.List()
	output, err := command.CombinedOutput()
	return string(output), err
}

func plainEnv() environ.Env {
	return environ.Env{"PATH": os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM": "1"}
}

// install checks a revision out below another repository, as local mode may.
func install(t *testing.T, repo *gitserver.Repo, revision string) (modulegit.WorkingCopy, environ.Env) {
	above, env := t.TempDir(), plainEnv()
	output, err := shell(env, above, "git init; mkdir work")
	require.NoError(t, err, output)
	work := filepath.Join(above, "work")
	c := modulegit.WorkingCopy{
		Tree: work + "/source", Dir: work + "/git", Modules: work + "/modules", URL: repo.URL,
		FetchFrom: "file://" + repo.Dir, Revision: revision, Others: []string{"vendor"},
	}
	origin, err := remote.New(nil, "", repo.URL, nil, false)
	require.NoError(t, err)
	checkout, err := origin.Checkout(t.Context(), revision, c.Tree, ".")
	require.NoError(t, err)
	c.Commit = checkout.Commit
	self, err := os.Executable()
	require.NoError(t, err)
	require.NoError(t, modulegit.Fence(env, work))
	require.NoError(t, modulegit.Install(c, env, []string{self}))
	return c, env
}

func history(t *testing.T) *gitserver.Repo {
	repo := gitserver.NewRepo(t)
	repo.Commit(map[string]string{"app/main.tf": "1", "vendor/x": "1", ".gitignore": "*.zip"})
	repo.AnnotatedTag("v1")
	repo.Commit(map[string]string{"app/main.tf": "2"})
	repo.Tag("light")
	repo.Commit(map[string]string{"notes": "1"})
	repo.Branch("trial")
	repo.Commit(map[string]string{"notes": "2"})
	return repo
}

func TestGitAnswersAsInAClone(t *testing.T) {
	t.Parallel()
	const questions = `git branch --show-current; git rev-parse HEAD --abbrev-ref HEAD; git describe --tags --long
		git describe; git rev-list --count HEAD; git --no-pager log --stat --format='%h %an %ct' -- .; git tag
		git -C .. ls-files; git remote -v; git config --get remote.origin.url; git branch -r; git check-ignore a.zip
		git diff --name-only v1 HEAD; git -c core.abbrev=9 show -s --format=%h; git rev-parse --show-prefix
		git fetch --tags; git ls-remote origin; git remote show -n origin | head -2; git shortlog -s HEAD`
	repo := history(t)
	for _, revision := range []string{"trial", "refs/heads/trial", "HEAD", "light", repo.Git("rev-parse", "trial")} {
		t.Run(revision, func(t *testing.T) {
			t.Parallel()
			wanted, err := shell(plainEnv(), t.TempDir(), "git clone -q "+repo.URL+" .; git checkout -q "+
				strings.TrimPrefix(revision, "refs/heads/")+"; cd app; "+questions)
			require.NoError(t, err, wanted)
			c, env := install(t, repo, revision)
			env["GIT_CONFIG_COUNT"], env["GIT_CONFIG_KEY_0"] = "1", "url.relayed://.insteadOf"
			env["GIT_CONFIG_VALUE_0"] = "http://"
			found, _ := shell(env, c.Tree+"/app", questions)
			assert.Equal(t, wanted, found)
			assert.True(t, modulegit.WasAsked(c.Dir))
			assert.NoError(t, modulegit.Refusal(c.Dir))
			assert.NoFileExists(t, c.Tree+"/.git")
		})
	}
}

func TestWhatNeedsNoHistoryFetchesNone(t *testing.T) {
	t.Parallel()
	repo := history(t)
	c, env := install(t, repo, "main")
	fetches := repo.Fetches()
	found, err := shell(env, c.Tree+"/app", `git rev-parse --show-cdup; git remote get-url origin
		git -C ../vendor rev-parse --show-cdup; git init -q -b own nested; git -C nested branch --show-current`)
	require.NoError(t, err, found)
	assert.Equal(t, "../\n"+repo.URL+"\n\nown\n", found)
	assert.Equal(t, fetches, repo.Fetches())
	assert.False(t, modulegit.WasAsked(c.Dir))
}

func TestGitFailsWhereItCouldBeWrong(t *testing.T) {
	t.Parallel()
	c, env := install(t, history(t), "main")
	require.NoError(t, os.Mkdir(c.Modules, 0o700))
	for _, script := range []string{
		"git status --porcelain", "git diff --quiet", "git diff HEAD", "git describe --dirty", "git describe --broken",
		"git ls-files --modified", "git ls-files -o", "git grep 1", "git add .", "git checkout trial", "git stash",
		"cd vendor; git rev-parse HEAD", "git -C vendor remote get-url origin", "git -C ../modules rev-parse HEAD",
	} {
		output, err := shell(env, c.Tree, script)
		assert.Error(t, err, script)
		assert.Contains(t, output, "cannot be answered as in a clone", script)
		assert.Error(t, modulegit.Refusal(c.Dir))
	}
	program, err := exec.LookPath("git")
	require.NoError(t, err)
	for _, script := range []string{program + " rev-parse --git-dir", "env -i " + program + " rev-parse --git-dir"} {
		output, err := shell(env, c.Tree, script)
		assert.Error(t, err, "%s finds the repository above: %s", script, output)
	}
}

func TestATagCanBePushedWithTheModulesOwnAccess(t *testing.T) {
	t.Parallel()
	repo := history(t)
	repo.Git("config", "http.receivepack", "true")
	c, env := install(t, repo, "trial")
	output, err := shell(env, c.Tree, "git tag deployed; git push origin deployed")
	require.NoError(t, err, output)
	assert.Equal(t, c.Commit, repo.Git("rev-parse", "deployed"))
}
