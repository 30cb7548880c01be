package gitserver

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// Repo is a repository whose commits can be fetched as soon as they are made. Its default branch is main.
type Repo struct {
	*Server
	// URL is the clone address, and Dir the repository on disk.
	URL, Dir string

	workTree string
}

// NewRepo returns an empty repository on a public HTTP server of its own.
func NewRepo(t testing.TB) *Repo { return New(t).NewRepo("acme/infra") }

// NewRepo returns an empty repository with a name such as acme/infra.
func (s *Server) NewRepo(name string) *Repo {
	r := &Repo{
		Server: s, URL: s.URL + "/" + name + ".git", Dir: filepath.Join(s.root, name+".git"), workTree: s.t.TempDir(),
	}
	require.NoError(s.t, os.MkdirAll(r.Dir, 0o755))
	r.Git("init", "--quiet", "--template=", "--initial-branch=main")
	return r
}

// Git runs git in the repository and returns what it prints.
func (r *Repo) Git(args ...string) string {
	r.t.Helper()
	return r.GitWithInput("", args...)
}

// GitWithInput is Git with a standard input.
func (r *Repo) GitWithInput(input string, args ...string) string {
	r.t.Helper()
	var complaint strings.Builder
	command := exec.Command("git", args...)
	command.Dir, command.Stdin, command.Stderr = r.workTree, strings.NewReader(input), &complaint
	command.Env = append(gitEnvironment(), "GIT_DIR="+r.Dir, "GIT_WORK_TREE="+r.workTree)
	output, err := command.Output()
	require.NoError(r.t, err, "git %s: %s", args[0], &complaint)
	return strings.TrimSpace(string(output))
}

// Commit adds or replaces files on main, and returns the commit.
func (r *Repo) Commit(files map[string]string) string {
	r.t.Helper()
	for name, text := range files {
		require.NoError(r.t, os.WriteFile(r.prepare(name), []byte(text), 0o644))
	}
	r.Git("add", "--all")
	r.Git("commit", "--quiet", "--allow-empty", "--message", "Change files")
	return r.Git("rev-parse", "HEAD")
}

// CommitMany adds small files under a folder, a hundred to each subfolder.
func (r *Repo) CommitMany(folder string, count int) string {
	files := map[string]string{}
	for i := range count {
		files[fmt.Sprintf("%s/%d/%d.txt", folder, i/100, i)] = fmt.Sprintln("file", i)
	}
	return r.Commit(files)
}

func (r *Repo) prepare(name string) string {
	path := filepath.Join(r.workTree, name)
	require.NoError(r.t, os.MkdirAll(filepath.Dir(path), 0o755))
	return path
}

// Remove commits the removal of files.
func (r *Repo) Remove(names ...string) string {
	r.Git(append([]string{"rm", "--quiet", "-r", "--"}, names...)...)
	return r.Commit(nil)
}

// Symlink commits a symbolic link.
func (r *Repo) Symlink(name, target string) string {
	require.NoError(r.t, os.RemoveAll(r.prepare(name)))
	require.NoError(r.t, os.Symlink(target, r.prepare(name)))
	return r.Commit(nil)
}

// MakeExecutable commits a file's mode.
func (r *Repo) MakeExecutable(name string) string {
	require.NoError(r.t, os.Chmod(r.prepare(name), 0o755))
	return r.Commit(nil)
}

// Submodule commits a new submodule, or a move of one to another commit.
func (r *Repo) Submodule(path, url, commit string) string {
	require.NoError(r.t, os.MkdirAll(r.prepare(path), 0o755))
	r.Git("config", "--file", ".gitmodules", "submodule."+path+".path", path)
	r.Git("config", "--file", ".gitmodules", "submodule."+path+".url", url)
	r.Git("update-index", "--add", "--cacheinfo", "160000,"+commit+","+path)
	return r.Commit(nil)
}

// Branch points a branch at the current commit, without switching to it.
func (r *Repo) Branch(name string) { r.Git("branch", "--force", name) }

// Tag points a light tag at the current commit.
func (r *Repo) Tag(name string) { r.Git("tag", "--force", name) }

// AnnotatedTag points an annotated tag at the current commit.
func (r *Repo) AnnotatedTag(name string) { r.Git("tag", "--force", "--message", name, name) }

// Secret returns the repository Secret that opens the repository. It has no knownHosts.
func (r *Repo) Secret(namespace, name string) *corev1.Secret {
	secret := &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: namespace, Name: name, Labels: map[string]string{api.LabelSecretType: api.SecretTypeRepository},
		},
		Data: map[string][]byte{},
	}
	for key, value := range map[string]string{
		"repoURL": r.URL, "username": r.Username, "password": r.Password, "caBundle": r.CABundle,
		"sshPrivateKey": r.SSHPrivateKey,
	} {
		if value != "" {
			secret.Data[key] = []byte(value)
		}
	}
	return secret
}
