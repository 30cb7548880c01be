// Package steps connects the runner with the containers of its steps.
//
// In each of those an agent listens on a Unix socket, takes one connection, and removes the socket. The runner makes
// that connection before any of a module's code runs, so no module can speak for a step, or to one.
package steps

import (
	"io/fs"

	"github.com/magos-serverless/magos/internal/runner/environ"
)

// socketName is relative, since a socket's path must be short.
const socketName = "socket"

// greeting is the agent's first word. Its last is a step.Outcome.
type greeting struct {
	// Secrets are the values that its container was given, for the runner to mask.
	Secrets []string
}

// request is a word of the runner's: any number of pieces, and then one start.
type request struct {
	Piece *piece
	Start *Start
}

// piece is a folder, a link or a part of a file, for the step's own folder.
type piece struct {
	Name string
	Mode fs.FileMode
	// Content is a link's target, or is added to the file's end.
	Content []byte
	IsFirst bool
}

// Start has the step's command run.
type Start struct {
	// Source is empty for the copy that was sent. Module is the root module's folder in it.
	Source, Module string
	// Defaults give way to the container's own variables, and Overrides win over those.
	Defaults, Overrides environ.Env
}
