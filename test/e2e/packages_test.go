//go:build e2e

package e2e

import (
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/google/go-containerregistry/pkg/registry"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/magos-serverless/magos/internal/runner/packages"
	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/control/packaging"
	"github.com/magos-serverless/magos/shared/model/toolpackage"
	"github.com/magos-serverless/magos/shared/platform/host"
	"github.com/magos-serverless/magos/shared/platform/settings"
	"github.com/magos-serverless/magos/test/support/providermirror"
)

const providerPrefix = "registry.opentofu.org/hashicorp/"

// toolSources are a provider mirror and an image registry, under the certificate of the node's API server.
type toolSources struct {
	mirror                        *providermirror.Mirror
	mirrorURL, registry, provider string
}

func (c *cluster) serveToolSources(t *testing.T, unpacked, provider, version string) toolSources {
	release, err := providermirror.Zip(
		filepath.Join(unpacked, providerPrefix+provider, version, packages.Platform), version)
	require.NoError(t, err)
	serve := func(handler http.Handler) string {
		listener, err := net.Listen("tcp", net.JoinHostPort(c.ip, "0"))
		require.NoError(t, err)
		t.Cleanup(func() { _ = listener.Close() })
		go func() { _ = http.ServeTLS(listener, handler, "/run/admin.crt", "/run/admin.key") }()
		return listener.Addr().String()
	}
	mirror := providermirror.New(map[string]providermirror.Release{provider: release})
	return toolSources{
		mirror, "https://" + serve(mirror), serve(registry.New(registry.Logger(log.New(io.Discard, "", 0)))) + "/tools",
		provider,
	}
}

func (sources toolSources) helmFlags() []string {
	return []string{
		"--set", "toolRegistry=" + sources.registry, "--set", "settings.MAGOS_PROVIDER_MIRROR=" + sources.mirrorURL,
	}
}

// tamperingModule applies only if the provisioner finds the package, and cannot write to it.
func tamperingModule(value int) string {
	return moduleOf("random_integer.it.id") + fmt.Sprintf(`
resource "random_integer" "it" {
  min = %d
  max = %[1]d
  provisioner "local-exec" {
    command = <<-SCRIPT
      test ${self.min} = 1 && exit
      program=$(find $MAGOS_PACKAGES -type f -name 'terraform-provider-random*') && test -x "$program" &&
        ! chmod u+w "$program" && ! rm -f "$program" && ! touch "$program.other"
    SCRIPT
  }
}`, value)
}

func (c *cluster) catalog(t require.TestingT) toolpackage.Catalog {
	found, err := toolpackage.ReadCatalog(background, c.client, system)
	require.NoError(t, err)
	return found
}

// beginAndPackage applies a module whose output is 1, and waits for the package of its provider.
func (sources toolSources) beginAndPackage(t *testing.T, s *story, module string) toolpackage.Entry {
	authority, err := os.ReadFile("/run/ca.crt")
	require.NoError(t, err)
	secret := &corev1.Secret{Data: map[string][]byte{"ca.crt": authority}}
	secret.Namespace, secret.Name = system, "magos-packages"
	s.create(t, secret)
	release := sources.mirror.Releases[sources.provider]
	s.repo.Commit(map[string]string{".terraform.lock.hcl": fmt.Sprintf(
		"provider %q {\n  version = %q\n  hashes = [%q]\n}\n", providerPrefix+sources.provider, release.Version,
		release.Hash())})
	s.begin(t, module, func(spec *api.WorkspaceSpec) {
		spec.Pod.Resources = nil
		spec.Pod.Env = []corev1.EnvVar{
			{Name: "SSL_CERT_FILE", Value: "/var/run/secrets/kubernetes.io/serviceaccount/ca.crt"},
		}
	})
	tool := s.awaitApplied(t, "1").Footprint.Tools[0].Tool
	eventually(t, "the package", func(t *assert.CollectT) { assert.Contains(t, s.catalog(t).Entries, tool) })
	return s.catalog(t).Entries[tool]
}

func (c *cluster) testPackages(t *testing.T, sources toolSources) {
	s, editor := c.newStory(t, "packages"), toolpackage.Editor{Client: c.client, Namespace: system}
	entry := sources.beginAndPackage(t, s, tamperingModule(1))
	// apply returns the pod that applied a push.
	apply := func(value int, from api.ToolSource) corev1.PodSpec {
		s.push(t, map[string]string{"main.tf": tamperingModule(value)})
		status := s.awaitApplied(t, fmt.Sprint(value))
		require.Equal(t, from, status.Footprint.Tools[0].From)
		pods := s.applyPods(t)
		return pods[slices.IndexFunc(pods, func(pod corev1.Pod) bool {
			return pod.Labels[api.LabelRunID] == status.CurrentRunID
		})].Spec
	}
	sources.mirror.SwitchOff(randomProvider)

	t.Log("without a probe, an init container copies the package")
	require.NoError(t, editor.NoteVolumesWork(background, time.Time{}))
	assert.Equal(t, entry.Image, apply(2, api.FromPackage).InitContainers[1].Image)

	t.Log("after the probe, it is an image volume")
	install := settings.Settings{SystemNamespace: system, RunnerImage: "dev.local/magos/runner:dev",
		ToolRegistry: sources.registry}
	require.NoError(t, packaging.Sweep(background, host.Env{Client: c.client, Settings: install, Now: time.Now}))
	eventually(t, "the probe", func(t *assert.CollectT) { assert.NotZero(t, c.catalog(t).VolumesWorked) })
	assert.Empty(t, apply(3, api.FromPackage).InitContainers)

	t.Log("a registry that is down costs a download")
	sources.mirror.SwitchOn(randomProvider)
	entry.Image = c.ip + ":1/tools@sha256:" + fmt.Sprintf("%064d", 0)
	require.NoError(t, editor.Put(background, entry))
	apply(1, api.FromDownload)
}
