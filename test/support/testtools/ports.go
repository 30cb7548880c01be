package testtools

import (
	"fmt"
	"math/rand/v2"
	"net"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

// ReservePort returns a TCP port on loopback for a program that cannot choose its own. The kernel hands out none so
// low, and no other test gets it until this one has ended.
func ReservePort(t testing.TB) (port int) {
	t.Helper()
	var err error
	for range 100 {
		port = 20000 + rand.IntN(10000)
		if err = claimPort(t, port); err == nil {
			break
		}
	}
	require.NoError(t, err)
	return port
}

// claimPort holds the UDP port of the same number, which tells other tests, in any process, that it is taken.
func claimPort(t testing.TB, port int) error {
	address := fmt.Sprint("127.0.0.1:", port)
	claim, err := net.ListenPacket("udp", address)
	if err != nil {
		return err
	}
	t.Cleanup(func() { _ = claim.Close() })
	// A child that is forked meanwhile would keep the listener open for a moment.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	return listener.Close()
}
