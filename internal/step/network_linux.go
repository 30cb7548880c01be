package step

import (
	"fmt"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A pod's containers share its address, by which some clouds know it, and its loopback, where the runner relays git.
// So a check is kept from every socket but a Unix one, by a seccomp filter that it and its children inherit.

var architectures = map[string]uint32{"amd64": unix.AUDIT_ARCH_X86_64, "arm64": unix.AUDIT_ARCH_AARCH64}

// withoutNetwork calls run on a thread that has the filter, and that ends with it.
func withoutNetwork(run func() error) error {
	done := make(chan error)
	go func() {
		runtime.LockOSThread()
		if err := denySockets(); err != nil {
			done <- fmt.Errorf("it cannot be kept off the network here (add Network to its allow): %w", err)
			return
		}
		done <- run()
	}()
	return <-done
}

func denySockets() error {
	architecture, isKnown := architectures[runtime.GOARCH]
	if !isKnown {
		return fmt.Errorf("there is no filter for %s", runtime.GOARCH)
	}
	const (
		// Offsets in struct seccomp_data.
		callAt, architectureAt, firstArgumentAt = 0, 4, 16
		firstX32Call                            = 0x40000000

		load, answer       = unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, unix.BPF_RET | unix.BPF_K
		ifEqual, ifAtLeast = unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, unix.BPF_JMP | unix.BPF_JGE | unix.BPF_K
	)
	// Jt and Jf count the instructions to skip.
	filter := []unix.SockFilter{
		{Code: load, K: architectureAt},
		{Code: ifEqual, K: architecture, Jf: 8},
		{Code: load, K: callAt},
		{Code: ifAtLeast, K: firstX32Call, Jt: 6},
		{Code: ifEqual, K: unix.SYS_IO_URING_SETUP, Jt: 5}, // A ring can open sockets too.
		{Code: ifEqual, K: unix.SYS_SOCKET, Jf: 2},
		{Code: load, K: firstArgumentAt},
		{Code: ifEqual, K: unix.AF_UNIX, Jf: 1},
		{Code: answer, K: unix.SECCOMP_RET_ALLOW},
		{Code: answer, K: unix.SECCOMP_RET_ERRNO | uint32(unix.ENETUNREACH)},
		{Code: answer, K: unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS)},
	}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return err
	}
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	_, _, errno := unix.Syscall(unix.SYS_PRCTL, unix.PR_SET_SECCOMP, unix.SECCOMP_MODE_FILTER,
		uintptr(unsafe.Pointer(&program)))
	if errno != 0 {
		return errno
	}
	return nil
}
