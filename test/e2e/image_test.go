//go:build e2e

package e2e

import (
	"archive/zip"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/test/support/gitserver"
	"github.com/magos-serverless/magos/test/support/testtools"
)

const randomProvider = "registry.opentofu.org/hashicorp/random"

// testRunnerImage needs the image's own git and ssh, and a provider that runs beside a read-only root.
func (c *cluster) testRunnerImage(t *testing.T) {
	s := c.newStory(t, "image")
	s.repo = gitserver.NewSSH(t).NewRepo("acme/infra")
	s.repoURL = c.forward(t, s.repo.URL)
	secret := s.repo.Secret(s.namespace, "repository")
	secret.Data["repoURL"] = []byte(s.repoURL)
	s.create(t, secret)

	platform := runtime.GOOS + "_" + runtime.GOARCH
	var packed strings.Builder
	archive := zip.NewWriter(&packed)
	require.NoError(t, archive.AddFS(
		os.DirFS(filepath.Join(testtools.ProviderMirror(t), randomProvider, testtools.RandomProviderVersion,
			platform))))
	require.NoError(t, archive.Close())
	s.repo.Commit(map[string]string{
		fmt.Sprintf("terraform.d/plugins/%s/terraform-provider-random_%s_%s.zip", randomProvider,
			testtools.RandomProviderVersion, platform): packed.String(),
	})
	modules := s.repo.NewRepo("acme/modules")
	modules.Commit(map[string]string{
		"main.tf": "resource \"random_integer\" \"seven\" {\nmin = 7\nmax = 7\n}\noutput \"number\" { value = " +
			"random_integer.seven.id }",
	})

	source := "git::" + strings.Replace(s.repoURL, "acme/infra", "acme/modules", 1)
	s.begin(t, fmt.Sprintf("module \"shared\" { source = %q }\n", source)+moduleOf("module.shared.number"))
	s.await(t, api.ReasonApplySucceeded)
	require.Equal(t, "7", s.output(t, workspaceName))
}

// forward gives a server on loopback an address that pods can reach, and returns its URL there.
func (c *cluster) forward(t *testing.T, serverURL string) string {
	server, err := url.Parse(serverURL)
	require.NoError(t, err)
	listener, err := net.Listen("tcp", net.JoinHostPort(c.ip, "0"))
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	pipe := func(to, from net.Conn) {
		_, _ = io.Copy(to, from)
		_ = to.Close()
	}
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			upstream, err := net.Dial("tcp", server.Host)
			if err != nil {
				_ = client.Close()
				continue
			}
			go pipe(client, upstream)
			go pipe(upstream, client)
		}
	}()
	return strings.Replace(serverURL, server.Host, listener.Addr().String(), 1)
}
