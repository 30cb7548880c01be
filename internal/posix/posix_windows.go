package posix

import (
	"os"
	"syscall"
)

// OwnGroup asks for nothing.
func OwnGroup() *syscall.SysProcAttr { return nil }

// OwnSession asks for nothing.
func OwnSession() *syscall.SysProcAttr { return nil }

// SignalGroup fails.
func SignalGroup(int, syscall.Signal) error { return syscall.EWINDOWS }

// Lock fails.
func Lock(*os.File) error { return syscall.EWINDOWS }

// TryLock fails.
func TryLock(*os.File) error { return syscall.EWINDOWS }

// MakePipe fails.
func MakePipe(string) error { return syscall.EWINDOWS }

// HasSecondName cannot tell, and gives the careful answer.
func HasSecondName(string) bool { return true }
