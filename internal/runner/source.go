package runner

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/magos-serverless/magos/internal/runner/rootmodule"
	"github.com/magos-serverless/magos/internal/runner/savedplan"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/git/remote"
)

// source is a fresh working copy.
type source struct {
	// dir is the root module's folder in it.
	dir string
	// checkout and baseline are set for a git source.
	checkout *remote.Checkout
	baseline savedplan.Baseline
	// paths are those that were asked of the checkout. They are nil when it is whole.
	paths []string
	// gaps says why each part that the working copy lacks is missing.
	gaps map[string]error
}

// fetch fills the working copy.
func (r *runner) fetch(ctx context.Context, tools *toolchain) (fetched source, err error) {
	spec := r.workspace().Source
	fetched = source{dir: spec.Path, gaps: map[string]error{}}
	if spec.RepoURL != "" {
		if err := r.fetchCommit(ctx, &fetched); err != nil {
			return fetched, err
		}
	}
	if err := r.relayGit(); err != nil {
		return fetched, fmt.Errorf("open the repository's host to modules: %w", err)
	}
	switch {
	case spec.Inline != nil:
		err = r.writeInline(spec.Inline.Files)
	case spec.Module != "":
		fetched.dir, err = r.downloadModule(ctx, tools, spec.Module)
		fetched.dir = filepath.Join(fetched.dir, spec.Path)
	}
	return fetched, err
}

func (r *runner) fetchCommit(ctx context.Context, fetched *source) error {
	fetched.paths = r.firstPaths()
	checkout, err := r.checkOut(ctx, cmp.Or(r.run.Spec.Commit, r.workspace().Source.TargetRevision), fetched.paths)
	if err != nil {
		return err
	}
	fetched.checkout, r.run.Status.Commit, r.run.Status.DefaultRef = checkout, checkout.Commit, checkout.DefaultRef
	subject, author := checkout.Describe()
	r.run.Status.Subject, r.run.Status.Author = r.presentable(subject), r.presentable(author)
	for submodule, err := range checkout.Submodules {
		if err == nil {
			continue
		}
		if strings.HasPrefix(path.Join("/", fetched.dir)+"/", "/"+submodule+"/") {
			return err
		}
		fetched.gaps[submodule] = err
		r.log.Printf("Going on without %v", err)
	}
	if r.run.Status.Tree, err = checkout.Digest([]string{"."}); err != nil {
		return err
	}
	if err := r.completeCheckout(ctx, fetched); err != nil {
		return err
	}
	fetched.baseline, err = savedplan.NewBaseline(r.treePath(), checkout.Commit)
	return err
}

func (r *runner) checkOut(ctx context.Context, revision string, paths []string) (*remote.Checkout, error) {
	remotes, err := r.remotes()
	if err != nil {
		return nil, err
	}
	origin := remotes[0]
	if r.run.Spec.IsForPullRequest() {
		return r.writeSource(ctx, origin, paths)
	}
	checkout, err := origin.Checkout(ctx, revision, r.treePath(), paths...)
	if err != nil {
		return nil, fmt.Errorf("fetch %s from %s: %w", revision, origin.URL, err)
	}
	r.log.Printf("Fetched %s of %s", checkout.Commit, origin.URL)
	return checkout, nil
}

func (s source) removeEscapingLinks(treePath string) error {
	removed, err := rootmodule.RemoveEscapingLinks(treePath)
	maps.Copy(s.gaps, removed)
	return err
}

// checkGaps fails only for a part that the module uses, so that no other can stop it.
func (s source) checkGaps(survey *rootmodule.Survey) error {
	for _, gap := range slices.Sorted(maps.Keys(s.gaps)) {
		if survey.Uses(gap) {
			return s.gaps[gap]
		}
	}
	return nil
}

// noteUse records the parts of the repository that the plan depends on.
func (r *runner) noteUse(work *workingCopy, survey *rootmodule.Survey, fetched source) {
	if fetched.checkout == nil {
		return
	}
	for _, submodule := range slices.Sorted(maps.Keys(fetched.checkout.Submodules)) {
		if !survey.Uses(submodule) {
			work.manifest.UnusedSubmodules = append(work.manifest.UnusedSubmodules, submodule)
		}
	}
	if paths := survey.Watched(); paths != nil {
		if digest, err := fetched.checkout.Digest(paths); err != nil {
			r.log.Printf("Every commit will start a run, because the module's paths cannot be compared: %v", err)
		} else {
			r.run.Status.Watch = &api.Watch{Paths: paths, Digest: digest}
		}
	}
}

func (r *runner) writeInline(files map[string]string) error {
	for name, text := range files {
		if !filepath.IsLocal(name) {
			return fmt.Errorf("the inline file %q would be outside the source: give it a name such as main.tf", name)
		}
		path := filepath.Join(r.treePath(), name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755),
			os.WriteFile(path, []byte(text), 0o644)); err != nil {
			return fmt.Errorf("write the inline file %q: %w", name, err)
		}
	}
	return os.MkdirAll(r.treePath(), 0o755)
}

var (
	localAddress = regexp.MustCompile(`^(\.\.?(/|$)|/|file:)`)
	// versionedAddress is a registry's address, which has no place of its own for a version.
	versionedAddress = regexp.MustCompile(`^([^:?]+(?::[0-9]+/[^:?]+)?)\?version=(.+)$`)
	// installedAt finds the downloaded package, and the module's folder in it.
	installedAt = regexp.MustCompile(`(?m)^- source in (\.terraform/modules/source)(/.*)?$`)
)

// downloadModule has the engine download a module as the only call of an otherwise empty one. Unlike init
// -from-module, that keeps the rest of the package, which a module in a subfolder may call.
func (r *runner) downloadModule(ctx context.Context, tools *toolchain, address string) (dir string, err error) {
	if localAddress.MatchString(address) {
		return "", fmt.Errorf(
			"source.module %q is a path on the runner's disk: give an address that can be downloaded", address)
	}
	caller := hclwrite.NewEmptyFile()
	call := caller.Body().AppendNewBlock("module", []string{"source"}).Body()
	if parts := versionedAddress.FindStringSubmatch(address); parts != nil {
		address = parts[1]
		call.SetAttributeValue("version", cty.StringVal(parts[2]))
	}
	call.SetAttributeValue("source", cty.StringVal(address))
	callerDir := r.path("download")
	if err := errors.Join(os.MkdirAll(callerDir, 0o755),
		os.WriteFile(filepath.Join(callerDir, "main.tf"), caller.Bytes(), 0o600)); err != nil {
		return "", err
	}
	engine, err := tools.newDriver(ctx, callerDir)
	if err != nil {
		return "", err
	}
	// The engine may object to the call, which gives no variables. By then it has the files, and has said where.
	var progress bytes.Buffer
	failure := engine.run(&progress, func() error { return engine.tf.Get(ctx) })
	installed := installedAt.FindStringSubmatch(progress.String())
	if installed == nil || ctx.Err() != nil {
		return "", cmp.Or(failure, errors.New("the engine did not download source.module"))
	}
	r.log.Printf("Downloaded source.module")
	return installed[2], os.Rename(filepath.Join(callerDir, installed[1]), r.treePath())
}
