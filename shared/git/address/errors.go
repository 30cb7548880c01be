package address

import "errors"

// The causes that this package's errors wrap.
var (
	ErrInvalidURL         = errors.New("invalid repository URL")
	ErrInvalidCredentials = errors.New("invalid repository Secret")
	ErrRevisionNotFound   = errors.New("revision not found")
	ErrAmbiguousRevision  = errors.New("ambiguous revision")
)
