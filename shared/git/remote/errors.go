package remote

import "errors"

// The causes that this package's errors wrap.
var (
	ErrAuthentication     = errors.New("authentication failed")
	ErrHostKey            = errors.New("untrusted SSH host key")
	ErrUnreachable        = errors.New("cannot reach the git server")
	ErrRepositoryNotFound = errors.New("repository not found")
	ErrTooLarge           = errors.New("repository too large")
	ErrConflict           = errors.New("merge conflict")
	ErrNoGit              = errors.New("git 2.38 or later is needed")
	ErrUnsafeTree         = errors.New("unsafe commit")
)
