// Package backend opens a root module's backend, and reads, locks, restores and rescues the state in it.
package backend

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"

	"github.com/magos-serverless/magos/internal/runner/job"
	"github.com/magos-serverless/magos/internal/runner/masking"
	"github.com/magos-serverless/magos/internal/runner/rootmodule"
	"github.com/magos-serverless/magos/internal/runner/toolchain"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/model/names"
	"github.com/magos-serverless/magos/shared/model/runprotocol"
)

// Session is a root module's way to its state, for the length of a Job.
type Session struct {
	*job.Job
	Module  *rootmodule.Module
	Engine  *toolchain.Engine
	Secrets *masking.Secrets
	// Config says which backend init opens.
	Config rootmodule.Backend
	// IsNew is true while the named workspace does not exist, or a preview must not open the backend.
	IsNew bool

	// place says where the state is, once init has run.
	place api.StateInfo
	// served is set when the state is in the default backend.
	served *defaultBackend
}

var missingWorkspace = regexp.MustCompile(`(?i)selected workspace "[^"]*" does not exist`)

// Init runs init in the Workspace's named workspace, and creates nothing if there is no such workspace.
func (s *Session) Init(ctx context.Context) (err error) {
	if err := cmp.Or(s.checkBackendIsKept(), s.serveState()); err != nil {
		return err
	}
	if err := s.checkPlaceIsKept(ctx); err != nil {
		return err
	}
	name := s.Workspace().Terraform.NamedWorkspace()
	open := func(workspace string) error {
		return s.Unlocking(ctx, func() error {
			return s.initIn(ctx, s.Config, workspace, s.Phase == runprotocol.Plan)
		})
	}
	switch {
	case s.wouldCreateState():
		s.IsNew = true
		return s.withLocalState(ctx, s.Scratch("new.tfstate"), true, func() error { return nil })
	case name == "":
		if err = open(api.DefaultWorkspace); err != nil && missingWorkspace.MatchString(err.Error()) {
			err = fmt.Errorf("the backend has no default workspace, as when it selects by tags or by a prefix: "+
				"set terraform.workspace: %w", err)
		}
	case s.Config.Type == "http":
		// That backend has no workspaces. The name is in the root before init, which OpenTofu may evaluate it for.
		if err = s.Module.WriteInWorkspace(name); err == nil {
			err = open(api.DefaultWorkspace)
		}
		if err == nil {
			err = s.Module.WriteInWorkspace(name)
		}
	default:
		err = open(name)
		// In place of a missing workspace, an engine may select the only one that there is.
		selectedAnother := err == nil && s.Module.Selected() != name
		saidMissing := err != nil && missingWorkspace.MatchString(err.Error())
		if selectedAnother || saidMissing {
			s.IsNew, err = true, open(api.DefaultWorkspace)
		}
	}
	writesState := s.Phase == runprotocol.Apply || s.Run.Spec.Restore != nil
	if err == nil && s.IsNew && writesState {
		err = s.createWorkspace(ctx, name)
	}
	if err != nil {
		return err
	}
	return s.findPlace()
}

// Resume is Init for a module that has been given what an earlier init left.
func (s *Session) Resume() error {
	if err := s.serveState(); err != nil {
		return err
	}
	return s.findPlace()
}

func (s *Session) findPlace() (err error) {
	s.place.Backend, s.place.Place, err = s.Module.Place(s.Config, s.Run.Namespace,
		names.StateKey(s.Run.Spec.Workspace, s.Workspace()), s.Workspace().Terraform.NamedWorkspace())
	return err
}

// NameWorkspaceAgain is for files that have come since Init, where the backend has no workspaces.
func (s *Session) NameWorkspaceAgain() error {
	if name := s.Workspace().Terraform.NamedWorkspace(); name != "" && s.Config.Type == "http" {
		return s.Module.WriteInWorkspace(name)
	}
	return nil
}

func (s *Session) createWorkspace(ctx context.Context, name string) error {
	// A rescued state is restored in a freeze too, since it only records what has been done.
	if s.Phase == runprotocol.Apply {
		if err := s.ConfirmMayWrite(ctx); err != nil {
			return err
		}
	}
	s.Log.Printf("Creating the workspace %s", name)
	s.IsNew = false
	return s.Engine.NewWorkspace(ctx, name)
}

func (s *Session) initIn(ctx context.Context, config rootmodule.Backend, workspace string, download bool) error {
	if err := errors.Join(s.Module.ForgetBackend(), s.Module.Select(workspace)); err != nil {
		return err
	}
	failure := s.Engine.Init(ctx, config, download)
	return cmp.Or(failure, s.Module.SettleModules()) // An init that failed may be followed by another.
}

// AsNewIfMissing has plan see an empty local state when the named workspace does not exist, since the backends create
// one as soon as it is opened.
func (s *Session) AsNewIfMissing(ctx context.Context, plan func() error) error {
	if !s.IsNew {
		return plan()
	}
	name := s.Workspace().Terraform.Workspace
	if s.wouldCreateState() {
		s.Warn("Opening the %s backend could create a state, so all is planned as new.", s.Config.Type)
	} else {
		s.Warn("The workspace %s does not exist in the %s backend, so all is planned as new. "+
			"Only an apply creates it.", name, s.Config.Type)
	}
	if err := s.Module.WriteInWorkspace(cmp.Or(name, api.DefaultWorkspace)); err != nil {
		return err
	}
	return s.withLocalState(ctx, s.Scratch("new.tfstate"), false, plan)
}

// withLocalState leaves the module in need of another init.
func (s *Session) withLocalState(ctx context.Context, file string, download bool, use func() error) error {
	return s.Module.WithLocalBackend(file, func() error {
		if err := s.initIn(ctx, rootmodule.Backend{}, api.DefaultWorkspace, download); err != nil {
			return err
		}
		return use()
	})
}
