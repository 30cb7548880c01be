package runner

import (
	"cmp"
	"context"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/magos-serverless/magos/internal/runner/rootmodule"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/model/tfconfig"
)

var everything = []string{"."}

// firstPaths are those to check out before the module has been read. Terragrunt's functions can reach any file.
func (r *runner) firstPaths() []string {
	if spec := r.workspace(); spec.Terraform.Terragrunt == nil {
		return []string{path.Clean("./" + spec.Source.Path)}
	}
	return everything
}

// completeCheckout adds what the module can read, until reading it again finds nothing more.
func (r *runner) completeCheckout(ctx context.Context, fetched *source) error {
	for !fetched.checkout.IsWhole() {
		needed := r.readablePaths(fetched.dir)
		if !slices.ContainsFunc(needed, func(one string) bool { return !slices.Contains(fetched.paths, one) }) {
			r.log.Printf("Checked out %s, and left out what the module cannot read", strings.Join(needed, ", "))
			return nil
		}
		fetched.paths = slices.Compact(slices.Sorted(slices.Values(append(fetched.paths, needed...))))
		if err := fetched.checkout.Add(ctx, needed...); err != nil {
			return err
		}
	}
	fetched.paths = nil
	return nil
}

// readablePaths is everything when in doubt, since a folder that is empty by mistake can plan deletions. A fault of
// the module is reported later.
func (r *runner) readablePaths(dir string) []string {
	module, err := rootmodule.Open(r.treePath(), dir, r.workspace().Terraform.Engine)
	if err != nil {
		return everything
	}
	defer func() { _ = module.Close() }()
	survey, err := module.Survey()
	if err != nil {
		return everything
	}
	survey.AddInputs(&r.run.Spec.RunConfig)
	if paths := survey.Readable(r.treePath()); paths != nil && !r.inputsMayNamePaths() {
		return paths
	}
	return everything
}

// inputsMayNamePaths looks at the values that only the pod is given.
func (r *runner) inputsMayNamePaths() bool {
	references, err := readMount(os.Getenv(runprotocol.EnvReferencesDir))
	values := os.Environ()
	for _, value := range references {
		values = append(values, string(value))
	}
	return err != nil || len(r.run.Spec.FileVariables) > 0 || slices.ContainsFunc(values, func(value string) bool {
		return tfconfig.ClimbsOut([]byte(value)) || strings.Contains(value, r.treePath())
	})
}

// widenForDownloadedModules checks out everything when a module that init fetched may read the repository.
func (r *runner) widenForDownloadedModules(ctx context.Context, work *workingCopy, fetched *source) error {
	if fetched.paths == nil || !work.DownloadedModulesMayClimb() {
		return nil
	}
	r.log.Printf("Checking out the rest, since a downloaded module may read it")
	fetched.paths = nil
	return fetched.baseline.Grow(r.treePath(), func() error {
		return cmp.Or(fetched.checkout.Add(ctx, everything...), fetched.removeEscapingLinks(r.treePath()))
	})
}
