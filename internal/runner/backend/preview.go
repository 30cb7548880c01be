package backend

import (
	"cmp"
	"errors"
	"slices"

	"github.com/magos-serverless/magos/internal/runner/rootmodule"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// createsStateOnInit are the backends that write an empty state when they find none.
var createsStateOnInit = []string{"azurerm", "cloud", "cos", "gcs", "kubernetes", "oci", "oss", "pg", "remote"}

// wouldCreateState reports a preview that must not open its backend.
func (s *Session) wouldCreateState() bool {
	return s.Run.Spec.IsForPullRequest() && s.Run.Spec.Preview.NoStateYet &&
		slices.Contains(createsStateOnInit, s.Config.Type)
}

// ErrOtherBackend leaves a root out of a preview.
var ErrOtherBackend = errors.New("the pull request moves the state to a backend that would create one on being " +
	"opened, so it is planned only after the merge")

// checkBackendIsKept stops a preview that would create a state for a Workspace that has one elsewhere.
func (s *Session) checkBackendIsKept() error {
	known := cmp.Or(s.Run.Spec.ExpectedState, &api.StateInfo{}).Backend
	if known == api.BackendDefault { // The kubernetes backend may lead to the same Secret.
		known = rootmodule.BackendKubernetes
	}
	movesState := known != "" && known != s.Config.Type
	if s.IsReadOnly() && movesState && slices.Contains(createsStateOnInit, s.Config.Type) {
		return ErrOtherBackend
	}
	return nil
}
