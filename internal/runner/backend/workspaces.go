package backend

import (
	"context"
	"slices"
	"time"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

const listingTimeout = 10 * time.Second

// NoteOtherWorkspaces reports the named workspaces that the backend holds besides this one. A backend that does not
// say fails nothing, since an account may well be allowed its own state alone.
func (s *Session) NoteOtherWorkspaces(ctx context.Context) {
	if s.Config.Default || s.Config.Type == "http" {
		s.Run.Status.OtherWorkspaces = &api.OtherWorkspaces{}
		return
	}
	ctx, cancel := context.WithTimeout(ctx, listingTimeout)
	defer cancel()
	others, err := s.Engine.UnselectedWorkspaces(ctx)
	if err != nil {
		s.Log.Printf("The backend did not list its workspaces (%v), which does not affect this run", err)
		return
	}
	// The engines list the default workspace whether or not it has a state.
	others = slices.DeleteFunc(others, func(name string) bool {
		return name == api.DefaultWorkspace || s.Log.Secrets.String(name) != name
	})
	slices.Sort(others)
	named := min(len(others), api.MaxOtherWorkspaces)
	s.Run.Status.OtherWorkspaces = &api.OtherWorkspaces{Names: others[:named], More: int32(len(others) - named)}
}
