package backend

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/magos-serverless/magos/internal/runner/rootmodule"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
)

// createsStateOnInit are the backends that write an empty state when they find none.
var createsStateOnInit = []string{"azurerm", "cloud", "cos", "gcs", "kubernetes", "oci", "oss", "pg", "remote"}

// wouldCreateState reports a preview that must not open its backend.
func (s *Session) wouldCreateState() bool {
	return s.Run.Spec.IsForPullRequest() && s.Run.Spec.Preview.NoStateYet &&
		slices.Contains(createsStateOnInit, s.Config.Type)
}

// ErrOtherBackend leaves a root out of a preview.
var ErrOtherBackend = errors.New("the pull request moves the state to a place where the backend would create one " +
	"on being opened, so it is planned only after the merge")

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

// checkPlaceIsKept is checkBackendIsKept for a move within a backend. It comes before init, which would do the harm.
func (s *Session) checkPlaceIsKept(ctx context.Context) error {
	if !s.Run.Spec.IsForPullRequest() || s.wouldCreateState() || !slices.Contains(createsStateOnInit, s.Config.Type) {
		return nil
	}
	known, spec := s.Run.Spec.ExpectedState.GetPlace(), s.Workspace()
	if known == "" {
		return errors.New("no run has recorded where the state is, so a preview might create another: " +
			"run the Workspace once")
	}
	name := spec.Terraform.NamedWorkspace()
	settings, err := s.Module.ForeseeSettings(s.Config, s.Engine.BackendConfig(),
		func(expression string) (value []byte, err error) {
			if err := s.Module.WriteInWorkspace(cmp.Or(name, api.DefaultWorkspace)); err != nil {
				return nil, err
			}
			err = s.withLocalState(ctx, s.Scratch("new.tfstate"), true, func() (err error) {
				value, err = s.Engine.Evaluate(ctx, expression)
				return err
			})
			return value, err
		})
	if err != nil {
		return fmt.Errorf("find where the %s backend would keep the state: %w", s.Config.Type, err)
	}
	_, place, err := s.Module.PlaceWith(s.Config.Type, settings, s.Run.Namespace,
		names.StateKey(s.Run.Spec.Workspace, spec), name)
	if err == nil && place != known {
		return ErrOtherBackend
	}
	return err
}
