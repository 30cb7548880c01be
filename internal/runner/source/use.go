package source

import (
	"maps"
	"slices"
	"strings"

	"github.com/magos-serverless/magos/internal/runner/accesslog"
	"github.com/magos-serverless/magos/internal/runner/modulegit"
	"github.com/magos-serverless/magos/internal/runner/rootmodule"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// CheckGaps fails only for a part that the module uses, so that no other can stop it.
func (s *Source) CheckGaps(survey *rootmodule.Survey) error {
	s.UnusedSubmodules = nil
	if s.checkout != nil {
		s.UnusedSubmodules = slices.DeleteFunc(slices.Sorted(maps.Keys(s.checkout.Submodules)), survey.Uses)
	}
	return s.firstGap(survey.Uses)
}

func (s *Source) firstGap(isUsed func(part string) bool) error {
	s.noteUnconverted()
	for _, gap := range slices.Sorted(maps.Keys(s.gaps)) {
		if isUsed(gap) {
			return s.gaps[gap]
		}
	}
	return nil
}

// NoteUse records the parts of the repository that a plan depends on. It fails if the plan used a gap.
func (s *Source) NoteUse(survey *rootmodule.Survey, log *accesslog.Log) error {
	if err := modulegit.Refusal(gitDir(s.Job)); err != nil || s.checkout == nil {
		return err
	}
	access, err := log.Access()
	accessed := survey.BesidesCopying(slices.Concat(access.Opened, access.Listed))
	wasAccessed := func(part string) bool {
		isWithin := func(inside string) bool { return strings.HasPrefix(inside+"/", part+"/") }
		return slices.ContainsFunc(accessed, isWithin)
	}
	s.UnusedSubmodules = slices.DeleteFunc(s.UnusedSubmodules, wasAccessed)
	if modulegit.WasAsked(gitDir(s.Job)) {
		s.Log.Printf("Every commit will start a run, because the module asks git about commits")
	} else if err == nil {
		err = s.watch(survey.Watched(s.checkout, access))
	}
	if err != nil {
		s.Log.Printf("Every commit will start a run, because what the plan read is not known: %v", err)
	}
	return s.firstGap(wasAccessed)
}

func (s *Source) watch(paths []string) error {
	if paths == nil {
		return nil
	}
	digest, err := s.checkout.Digest(paths)
	if err != nil {
		return err
	}
	s.Run.Status.Watch = &api.Watch{Paths: paths, Digest: digest}
	files := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return strings.HasSuffix(path, "/") })
	if len(files) < len(paths) {
		s.Run.Status.Watch.ContentDigest, err = s.checkout.Digest(files)
	}
	return err
}
