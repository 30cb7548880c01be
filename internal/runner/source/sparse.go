package source

import (
	"cmp"
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/magos-serverless/magos/internal/runner/accesslog"
	"github.com/magos-serverless/magos/internal/runner/rootmodule"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
	"github.com/magos-serverless/magos/shared/model/tfconfig"
)

var everything = []string{"."}

// firstPaths are those to check out before the module has been read. Terragrunt's functions can reach any file,
// and so can a step.
func (s *Source) firstPaths() []string {
	hasSteps := slices.ContainsFunc(s.Run.Spec.Steps,
		func(step api.RunStep) bool { return runprotocol.HasSteps(s.Run, s.Phase, step.When) })
	if spec := s.Workspace(); spec.Terraform.Terragrunt == nil && !hasSteps {
		return []string{path.Clean("./" + spec.Source.Path)}
	}
	return everything
}

// completeCheckout adds what the module can read, until reading it again finds nothing more.
func (s *Source) completeCheckout(ctx context.Context) error {
	for !s.checkout.IsWhole() {
		needed := s.readablePaths(s.Dir)
		if !slices.ContainsFunc(needed, func(one string) bool { return !slices.Contains(s.Paths, one) }) {
			s.Log.Printf("Checked out %s, and left out what the module cannot read", strings.Join(needed, ", "))
			return nil
		}
		s.Paths = slices.Compact(slices.Sorted(slices.Values(append(s.Paths, needed...))))
		if err := s.checkout.Add(ctx, needed...); err != nil {
			return err
		}
	}
	s.Paths = nil
	return nil
}

// readablePaths is everything when in doubt, since a folder that is empty by mistake can plan deletions. A fault of
// the module is reported later.
func (s *Source) readablePaths(dir string) []string {
	module, err := rootmodule.Open(s.TreePath(), dir, s.Workspace().Terraform.Engine, s.Env)
	if err != nil {
		return everything
	}
	defer func() { _ = module.Close() }()
	survey, err := module.Survey()
	if err != nil {
		return everything
	}
	survey.AddInputs(&s.Run.Spec.RunConfig)
	if paths := survey.Readable(s.TreePath()); paths != nil && !s.inputsMayNamePaths() {
		return paths
	}
	return everything
}

// inputsMayNamePaths looks at the values that only the pod is given.
func (s *Source) inputsMayNamePaths() bool {
	references, err := s.Env.Mount(runprotocol.EnvReferencesDir)
	values := s.Env.List()
	for _, value := range references {
		values = append(values, string(value))
	}
	return err != nil || len(s.Run.Spec.FileVariables) > 0 || slices.ContainsFunc(values, func(value string) bool {
		return tfconfig.ClimbsOut([]byte(value)) || strings.Contains(value, s.TreePath())
	})
}

// WidenIfInDoubt checks out everything when a module that init fetched may read the repository, or when nothing
// would show that a plan had missed a file.
func (s *Source) WidenIfInDoubt(ctx context.Context, module *rootmodule.Module, log *accesslog.Log) error {
	if s.Paths == nil {
		return nil
	}
	if _, unobserved := log.Access(); unobserved == nil && !module.DownloadedModulesMayClimb() {
		return nil
	}
	s.Log.Printf("Checking out the rest, since the module may read it")
	return s.Widen(ctx)
}

var missingFile = regexp.MustCompile(`(?i)no\s+such\s+file|no\s+file\s+exists|not\s+exist|not\s+found|missing`)

// MayHaveLacked reports that a plan, which ended with this failure or none, may have wanted what was left out.
func (s *Source) MayHaveLacked(log *accesslog.Log, failure error) bool {
	if s.Paths == nil {
		return false
	}
	access, unobserved := log.Access()
	return unobserved != nil || rootmodule.Unwatched(access.Listed, s.Paths) != "" ||
		(failure != nil && missingFile.MatchString(failure.Error()))
}

// Widen checks out the rest of the commit.
func (s *Source) Widen(ctx context.Context) error {
	s.Paths = nil
	return s.Baseline.Grow(s.TreePath(), func() error {
		return cmp.Or(s.checkout.Add(ctx, everything...), s.RemoveEscapingLinks())
	})
}
