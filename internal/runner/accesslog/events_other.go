//go:build !linux

package accesslog

import (
	"errors"
	"sync"
)

type eventSource struct{}

func newEventSource(sync.Locker, func()) (*eventSource, error) { return nil, errors.ErrUnsupported }
func (*eventSource) watch(_, _ string) error                   { return errors.ErrUnsupported }
func (*eventSource) read(func(string, bool)) error             { return errors.ErrUnsupported }
func (*eventSource) close()                                    {}
