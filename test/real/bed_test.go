//go:build real

package real_test

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/byhand"
	"github.com/magos-serverless/magos/test/support/forges"
	"github.com/magos-serverless/magos/test/support/gitserver"
	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/story"
	"github.com/magos-serverless/magos/test/support/testtools"
)

// Bed is one case on one engine: a repository, the product's namespace, and a person's clone.
type Bed struct {
	*harness.H
	Case   Case
	Engine api.Terraform
	Repo   *gitserver.Repo
	// Clone is made by Start.
	Clone *byhand.Clone
	// Cloud is the product's and HandCloud the person's. Each has a bucket that is named after the namespace.
	Cloud, HandCloud *cloud
	// Pulls is set in a case with Previews.
	Pulls story.Pulls

	// url is the repository's address for the product, and cloneURL for the person.
	scratch, url, cloneURL string
}

// newBed makes the first commit and runs Setup. A test that is more than a Case may use the Bed's steps itself.
func newBed(t *testing.T, c Case, engine api.Terraform) *Bed {
	c.Revision = cmp.Or(c.Revision, "main")
	b := &Bed{H: harness.New(t), Case: c, Engine: engine, scratch: t.TempDir()}
	b.openClouds()
	if c.Previews {
		forge := forges.NewLocal(t, "github")
		b.Repo, b.url, b.cloneURL = forge.Repo, forge.RepoURL(), forge.Dir
		b.Pulls = story.Previewing(b.H, forge, story.Project(b.H), api.PullRequests{})
		b.Pulls.Listen()
	} else {
		b.Repo = gitserver.NewRepo(t)
		b.url, b.cloneURL = b.Repo.URL, b.Repo.URL
		b.Create(story.Project(b.H))
	}
	b.Commit(Commit{Files: c.Files, Links: c.Links, Setup: c.Setup})
	return b
}

// Roots are the case's, in their order.
func (b *Bed) Roots() []Root { return append(slices.Clone(b.Case.Needs), b.Case.Root) }

// Expand puts the bucket's name in the files.
func (b *Bed) Expand(files Files) Files {
	expanded := Files{}
	for name, text := range files {
		expanded[name] = strings.ReplaceAll(text, "BUCKET", b.Namespace)
	}
	return expanded
}

// Commit changes the repository, and tells neither side. A file that begins with #! can be run.
func (b *Bed) Commit(commit Commit) {
	b.T.Helper()
	if len(commit.Remove) > 0 {
		b.Repo.Remove(commit.Remove...)
	}
	if len(commit.Files) > 0 {
		b.Repo.Commit(b.Expand(commit.Files))
	}
	for name, text := range commit.Files {
		if strings.HasPrefix(text, "#!") {
			b.Repo.MakeExecutable(name)
		}
	}
	for name, target := range commit.Links {
		b.Repo.Symlink(name, target)
	}
	if commit.Setup != nil {
		commit.Setup(b)
	}
}

// Start applies each root on both sides, and compares them.
func (b *Bed) Start() {
	b.T.Helper()
	b.Clone = byhand.NewClone(b.T, b.cloneURL, b.Case.Revision, b.Settings.ProviderMirror)
	for _, root := range b.Roots() {
		b.Create(b.Workspace(root))
		b.compareRoot(root, 0, b.Case.Refused)
	}
	b.compareBuckets(b.Case.Refused)
}

// Follow pushes a commit, has the person apply each root again, and compares. A root that the product does not run
// must have no changes by hand.
func (b *Bed) Follow(commit Commit) {
	b.T.Helper()
	runs := map[string]int64{}
	for _, root := range b.Roots() {
		runs[root.name()] = cmp.Or(story.Current(b.H, root.name()).Status.Run, &api.RunProgress{}).Number
	}
	b.Commit(commit)
	b.Push(b.url, "refs/heads/"+b.Case.Revision, b.head())
	b.Clone.Pull(b.Case.Revision)
	for _, root := range b.Roots() {
		b.compareRoot(root, runs[root.name()], commit.Refused)
	}
	b.compareBuckets(commit.Refused)
}

// Preview opens a pull request, and compares each root's preview with what a person finds who applies that branch.
// The two sides then differ, so it is a case's last step.
func (b *Bed) Preview(files Files) {
	b.T.Helper()
	b.Pulls.Propose("proposal", b.Expand(files), "success")
	b.Clone.Pull("proposal")
	for _, root := range b.Roots() {
		plan := b.Hand(root).Plan()
		plan.Apply()
		changes, _ := b.TakeChanges(root)
		b.requireSame(plan.Changes(), changes, "the preview of "+root.name())
	}
}

func (b *Bed) head() string { return b.Repo.Git("rev-parse", b.Case.Revision+"^{commit}") }

func (b *Bed) tools(root Root) api.Terraform {
	tools := b.Engine
	if tools.Workspace, tools.VarFiles = root.Workspace, root.VarFiles; root.Terragrunt {
		tools.Terragrunt = &api.Terragrunt{Version: testtools.TerragruntVersion}
	}
	return tools
}

// Workspace builds the product's side of a root.
func (b *Bed) Workspace(root Root) *api.Workspace {
	ws := story.Git(b.H, root.name(), b.url)
	spec := &ws.Spec
	spec.Source.Path, spec.Source.TargetRevision = root.Path, b.Case.Revision
	spec.Terraform, spec.AllowEmpty, spec.Pod = b.tools(root), true, &api.PodOverrides{}
	if root.Values != "" {
		spec.Values = &runtime.RawExtension{Raw: []byte(root.Values)}
	}
	env := b.Cloud.env()
	maps.Copy(env, b.Expand(root.Env))
	env[testtools.EnvPlanCopies] = b.planCopies(root)
	for _, name := range slices.Sorted(maps.Keys(env)) {
		spec.Pod.Env = append(spec.Pod.Env, corev1.EnvVar{Name: name, Value: env[name]})
	}
	if root.Spec != nil {
		root.Spec(spec)
	}
	return ws
}

// Hand builds the person's side of a root.
func (b *Bed) Hand(root Root) *byhand.Root {
	hand := b.Clone.Root(root.Path, b.tools(root))
	maps.Copy(hand.Env, b.HandCloud.env())
	maps.Copy(hand.Env, b.Expand(root.Env))
	for _, file := range root.VarFiles {
		hand.VarFlags = append(hand.VarFlags, "-var-file="+filepath.Join(b.Clone.Dir, file))
	}
	if root.Values != "" {
		file := filepath.Join(b.scratch, root.name()+".tfvars.json")
		require.NoError(b.T, os.WriteFile(file, []byte(root.Values), 0o600))
		hand.VarFlags = append(hand.VarFlags, "-var-file="+file)
	}
	if root.ByHand != nil {
		root.ByHand(hand)
	}
	return hand
}

func (b *Bed) planCopies(root Root) string {
	dir := filepath.Join(b.scratch, "plans", root.name())
	require.NoError(b.T, os.MkdirAll(dir, 0o700))
	return dir
}

// TakeChanges returns those of the plans, previews among them, that the product has made of a root since the last
// call, and how many plans there were.
func (b *Bed) TakeChanges(root Root) (_ byhand.Changes, plans int) {
	b.T.Helper()
	files, err := filepath.Glob(filepath.Join(b.planCopies(root), "[0-9]*"))
	require.NoError(b.T, err)
	changes := byhand.Changes{}
	for _, file := range files {
		text, err := os.ReadFile(file)
		require.NoError(b.T, cmp.Or(err, os.Remove(file)))
		maps.Copy(changes, byhand.ChangesIn(b.T, text))
	}
	return changes, len(files)
}
