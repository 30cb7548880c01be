package remote_test

import (
	"encoding/hex"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/git/remote"
	"github.com/magos-serverless/magos/shared/model/tfconfig"
	"github.com/magos-serverless/magos/test/support/gitserver"
)

type files = map[string]string

// remoteOf opens a repository with its Secret, saved as a Windows editor would.
func remoteOf(t *testing.T, repo *gitserver.Repo) remote.Remote {
	secret := repo.Secret("team", "git")
	if repo.SSHPrivateKey != "" {
		secret.Data["knownHosts"] = []byte("# comment\n" + repo.KnownHosts())
	}
	for key, value := range secret.Data {
		secret.Data[key] = []byte("\ufeff" + strings.ReplaceAll(string(value)+"\n", "\n", "\r\n"))
	}
	origin, err := remote.New(nil, "team", repo.URL, secret, false)
	require.NoError(t, err)
	return origin
}

func anonymous(t *testing.T, address string) remote.Remote {
	origin, err := remote.New(nil, "team", address, nil, false)
	require.NoError(t, err)
	return origin
}

func read(t *testing.T, dir, name string) string {
	text, err := os.ReadFile(filepath.Join(dir, name))
	require.NoError(t, err)
	return string(text)
}

func TestEveryKindOfRevisionOverEveryTransport(t *testing.T) {
	t.Parallel()
	for name, start := range map[string]func(testing.TB) *gitserver.Server{
		"http": gitserver.New, "https": gitserver.NewHTTPS, "ssh": gitserver.NewSSH, "disk": gitserver.New,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			repo := start(t).NewRepo("acme/infra")
			origin := remoteOf(t, repo)
			if name == "disk" {
				origin = anonymous(t, "file://"+repo.Dir)
				origin.AllowLocal = true
			}
			_, err := origin.Checkout(t.Context(), "main", t.TempDir(), ".")
			require.ErrorIs(t, err, address.ErrRevisionNotFound, "an empty repository")

			commits := files{}
			commit := func(text string) { commits[text] = repo.Commit(files{"dir/file": text}) }
			commit("old")
			commit("light")
			repo.Tag("v1")
			repo.Tag("both")
			commit("annotated")
			repo.AnnotatedTag("v2")
			commit("branch")
			repo.Branch("feature/x")
			repo.Branch("both")
			commit("tip")
			for revision, want := range (files{
				"main": "tip", "HEAD": "tip", "feature/x": "branch", "v1": "light", "v2": "annotated",
				"refs/tags/v2":    "annotated",
				"refs/heads/both": "branch", commits["old"]: "old", strings.ToUpper(commits["tip"]): "tip",
				commits["old"][:8]: "old",
			}) {
				dir := filepath.Join(t.TempDir(), "new")
				checkout, err := origin.Checkout(t.Context(), revision, dir, ".")
				require.NoError(t, err, revision)
				assert.Equal(t, commits[want], checkout.Commit, revision)
				assert.Equal(t, want, read(t, dir, "dir/file"), revision)
				resolved, err := origin.Resolve(t.Context(), revision)
				require.NoError(t, err)
				assert.Equal(t, commits[want], resolved)
			}
			for revision, want := range map[string]error{
				"missing": address.ErrRevisionNotFound, "abcdef12": address.ErrRevisionNotFound,
				strings.Repeat("ab", 20): address.ErrRevisionNotFound,
				"both":                   address.ErrAmbiguousRevision,
			} {
				_, err := origin.Checkout(t.Context(), revision, t.TempDir(), ".")
				assert.ErrorIs(t, err, want, revision)
				assert.ErrorContains(t, err, revision)
			}
			origin.URL.Path += "-missing"
			_, err = origin.ListRefs(t.Context())
			assert.ErrorIs(t, err, remote.ErrRepositoryNotFound)
		})
	}
}

func TestSeveralCommitsCostOneLookUpAndOneFetch(t *testing.T) {
	t.Parallel()
	for _, server := range []*gitserver.Server{gitserver.New(t), gitserver.NewSSH(t)} {
		repo := server.NewRepo("infra")
		tagged := repo.Commit(files{"a": "1"})
		repo.AnnotatedTag("v1")
		head := repo.Commit(files{"a": "2"})
		session, err := remoteOf(t, repo).Open(t.Context())
		require.NoError(t, err)
		snapshots, err := session.Outlines(t.Context(), []string{tagged, head})
		session.Close()
		require.NoError(t, err)
		assert.Equal(t, [2]int{1, 1}, [2]int{repo.LookUps(), repo.Fetches()})
		for commit, want := range (files{tagged: "1", head: "2"}) {
			text, err := fs.ReadFile(snapshots[commit], "a")
			require.NoError(t, err)
			assert.Equal(t, want, string(text))
		}
	}
}

func TestSubmodules(t *testing.T) {
	t.Parallel()
	for name, start := range map[string]func(testing.TB) *gitserver.Server{
		"https": gitserver.NewHTTPS, "ssh": gitserver.NewSSH,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server := start(t)
			inner, library, repo, public := server.NewRepo("other/inner"), server.NewRepo("acme/library"),
				server.NewRepo("acme/infra"), gitserver.NewRepo(t)
			pinned := library.Submodule("inner", "../../other/inner.git", inner.Commit(files{"f": "inner"}))
			library.Commit(files{"later": ""})
			repo.Submodule("vendor/library", "../library.git", pinned)
			repo.Submodule("public", public.URL, public.Commit(files{"f": "public"}))
			if name == "https" {
				repo.Submodule("scp", "git@127.0.0.1:other/inner.git", inner.Git("rev-parse", "HEAD"))
			}

			dir := t.TempDir()
			_, err := remoteOf(t, repo).Checkout(t.Context(), "main", dir, ".")
			require.NoError(t, err)
			assert.Equal(t, "inner", read(t, dir, "vendor/library/inner/f"))
			assert.Equal(t, "public", read(t, dir, "public/f"))
			assert.NoFileExists(t, filepath.Join(dir, "vendor/library/later"))

			repo.Submodule("disk", public.Dir, public.Git("rev-parse", "HEAD"))
			origin := remoteOf(t, repo)
			origin.AllowLocal = true
			checkout, err := origin.Checkout(t.Context(), "main", t.TempDir(), ".")
			require.NoError(t, err)
			assert.ErrorContains(t, checkout.Submodules["disk"],
				"submodule disk: invalid repository URL: "+
					"a remote repository cannot have a submodule on this machine's disk")
		})
	}
}

// rawTree stores a tree that git would refuse to make. Each entry is a mode and name, then an ID.
func rawTree(t *testing.T, repo *gitserver.Repo, entries ...string) string {
	var tree strings.Builder
	for i := 0; i < len(entries); i += 2 {
		id, err := hex.DecodeString(entries[i+1])
		require.NoError(t, err)
		tree.WriteString(entries[i] + "\x00" + string(id))
	}
	return repo.GitWithInput(tree.String(), "hash-object", "-w", "-t", "tree", "--literally", "--stdin")
}

func TestHostileCommitsWriteNothing(t *testing.T) {
	t.Parallel()
	repo, outside := gitserver.NewRepo(t), t.TempDir()
	blob := repo.GitWithInput(outside, "hash-object", "-w", "--stdin")
	inner := rawTree(t, repo, "100644 planted", blob)
	endless := inner
	for range 40 {
		endless = rawTree(t, repo, "40000 a", endless, "40000 b", endless)
	}
	for name, c := range map[string]struct {
		tree string
		want error
	}{
		"a folder named ..":               {rawTree(t, repo, "40000 ..", inner), remote.ErrUnsafeTree},
		"a name with a slash":             {rawTree(t, repo, "100644 ../planted", blob), remote.ErrUnsafeTree},
		"a .git folder":                   {rawTree(t, repo, "40000 .GIT", inner), remote.ErrUnsafeTree},
		"a link and a folder of one name": {rawTree(t, repo, "120000 a", blob, "40000 a", inner), remote.ErrUnsafeTree},
		"trees that multiply":             {endless, remote.ErrTooLarge},
	} {
		repo.Git("update-ref", "refs/heads/main", repo.Git("commit-tree", "-m", "x", c.tree))
		_, err := remoteOf(t, repo).Checkout(t.Context(), "main", filepath.Join(outside, "checkout"), ".")
		assert.ErrorIs(t, err, c.want, name)
		written, err := os.ReadDir(outside)
		require.NoError(t, err)
		assert.Empty(t, written, name)
	}
}

func TestASnapshotIsAFileSystem(t *testing.T) {
	t.Parallel()
	repo := gitserver.NewRepo(t)
	repo.Commit(files{"a/b/c.tf": "c", "a.tf": "a", "a-b": ""})
	repo.Symlink("a/link", "../a.tf")
	snapshot, err := remoteOf(t, repo).Snapshot(t.Context(), "main")
	require.NoError(t, err)
	require.NoError(t, fstest.TestFS(snapshot, "a/b/c.tf", "a.tf", "a/link"))

	repo.Symlink("absolute", "/a.tf")
	repo.Symlink("above", "../a.tf")
	repo.Symlink("loop", "loop")
	snapshot, err = remoteOf(t, repo).Snapshot(t.Context(), "main")
	require.NoError(t, err)
	for name, want := range (files{
		"absolute": "outside the repository", "above": "outside the repository", "loop": "too many levels",
	}) {
		_, err := fs.ReadFile(snapshot, name)
		assert.ErrorContains(t, err, want)
	}
}

// The value is the one that commit 73a7a14 stores.
func TestTheDigestStaysAsFormat1HasIt(t *testing.T) {
	t.Parallel()
	repo := gitserver.NewRepo(t)
	repo.Commit(files{"app/main.tf": "locals {}", "common/providers.tf": ""})
	repo.Symlink("app/providers.tf", "../common/providers.tf")
	snapshot, err := remoteOf(t, repo).Snapshot(t.Context(), "main")
	require.NoError(t, err)
	digest, err := snapshot.Digest([]string{"app", "absent.tfvars"})
	require.NoError(t, err)
	assert.Equal(t, "aa7e25f5dfcc82d6439fb8d2df8c133ce3b953dbe081c2c65c7403e78de06e28", digest)
}

func TestTheDigestChangesWithWhatThePathsHold(t *testing.T) {
	t.Parallel()
	repo := gitserver.NewRepo(t)
	library := repo.NewRepo("acme/library")
	repo.Commit(files{
		"envs/prod/main.tf": "", "envs/dev/main.tf": "", "common/providers.tf": "", "common/other.tf": "",
	})
	repo.Symlink("envs/prod/providers.tf", "../../common/providers.tf")
	repo.Symlink("envs/prod/self", ".")
	repo.Submodule("vendor", "../library.git", library.Commit(files{"net/main.tf": ""}))
	paths := []string{"envs/prod", "vendor/net", "prod.tfvars"}

	checkout, err := remoteOf(t, repo).Checkout(t.Context(), "main", t.TempDir(), ".")
	require.NoError(t, err)
	last, err := checkout.Digest([]string{"/prod.tfvars", "./vendor/net", "envs/prod/.", "envs/prod"})
	require.NoError(t, err)
	for i, c := range []struct {
		file    string
		changes bool
	}{
		{"README.md", false}, {"envs/dev/main.tf", false}, {"envs/production/main.tf", false},
		{"common/other.tf", false},
		{"envs/prod/main.tf", true}, {"envs/prod/files/new", true}, {"common/providers.tf", true},
		{"prod.tfvars", true}, {"vendor", true}, {"envs/.gitattributes", true}, {"envs/dev/.gitattributes", false},
	} {
		if c.file == "vendor" {
			repo.Submodule("vendor", "../library.git", library.Commit(nil))
		} else {
			repo.Commit(files{c.file: fmt.Sprint(i)})
		}
		snapshot, err := remoteOf(t, repo).Snapshot(t.Context(), "main")
		require.NoError(t, err)
		digest, err := snapshot.Digest(paths)
		require.NoError(t, err)
		assert.Equal(t, c.changes, digest != last, c.file)
		last = digest
	}
	_, err = checkout.Digest([]string{"envs/../../x"})
	assert.ErrorContains(t, err, "leads outside the repository")
}

func TestARootInASubmoduleIsNotKnownToBeGone(t *testing.T) {
	t.Parallel()
	repo := gitserver.NewRepo(t)
	repo.Submodule("infra", "../library.git", repo.NewRepo("acme/library").Commit(files{"prod/main.tf": "# prod"}))
	snapshot, err := remoteOf(t, repo).Snapshot(t.Context(), "main")
	require.NoError(t, err)
	assert.False(t, tfconfig.LacksRoot(snapshot, "infra/prod"))
	assert.True(t, tfconfig.LacksRoot(snapshot, "other/prod"))
}
