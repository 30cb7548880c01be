package gitrepo

import "errors"

// The causes that this package's errors wrap.
var (
	ErrInvalidURL         = errors.New("invalid repository URL")
	ErrInvalidCredentials = errors.New("invalid repository Secret")
	ErrAuthentication     = errors.New("authentication failed")
	ErrHostKey            = errors.New("untrusted SSH host key")
	ErrUnreachable        = errors.New("cannot reach the git server")
	ErrRepositoryNotFound = errors.New("repository not found")
	ErrRevisionNotFound   = errors.New("revision not found")
	ErrAmbiguousRevision  = errors.New("ambiguous revision")
	ErrTooLarge           = errors.New("repository too large")
	ErrUnsafeTree         = errors.New("unsafe commit")
)
