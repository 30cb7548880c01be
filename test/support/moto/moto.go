// Package moto runs an emulated AWS on loopback.
package moto

import (
	"net"
	"os"
	"os/exec"
	"strconv"
	"syscall"

	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/test/support/harness"
	"github.com/magos-serverless/magos/test/support/testtools"
)

// Start returns a server that ends with this process, if it is not stopped before.
func Start(h *harness.H) (url string, stop func()) {
	port := strconv.Itoa(testtools.ReservePort(h.T))
	server := exec.Command(testtools.Path(h.T, "moto_server"), "-H", "127.0.0.1", "-p", port)
	server.Env = []string{"HOME=" + h.T.TempDir(), "PATH=" + os.Getenv("PATH"), "AWS_EC2_METADATA_DISABLED=true"}
	server.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	require.NoError(h.T, server.Start())
	h.Eventually("moto to listen", func() bool {
		connection, err := net.Dial("tcp", "127.0.0.1:"+port)
		return err == nil && connection.Close() == nil
	})
	return "http://127.0.0.1:" + port, func() { _, _ = server.Process.Kill(), server.Wait() }
}
