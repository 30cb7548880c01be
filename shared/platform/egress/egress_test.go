package egress_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/util/cert"

	"github.com/magos-serverless/magos/shared/platform/egress"
)

type env map[string]string

func (e env) get(name string) string { return e[name] }

func TestSettingsThatCannotBeUsedAreRefusedAndNotQuoted(t *testing.T) {
	certificate, key, err := cert.GenerateSelfSignedCertKey("git.invalid", nil, nil)
	require.NoError(t, err)
	for want, given := range map[string]env{
		"http or https URL":  {egress.EnvProxy: "me:hunter2@proxy.invalid:3128"},
		"name of a file":     {egress.EnvCABundle: "/etc/hunter2.pem"},
		"whole PEM":          {egress.EnvCABundle: string(certificate[:len(certificate)-40])},
		"its entry 3 is non": {egress.EnvCABundle: string(certificate) + string(key)},
		"limit of 64 KiB":    {egress.EnvCABundle: strings.Repeat(string(certificate), 40)},
	} {
		_, err := egress.Read(given.get)
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}

func TestTheAPIServerIsReachedPastAnyProxy(t *testing.T) {
	const apiServer, own = "10.96.0.1", "http://own.invalid"
	install := egress.Settings{Proxy: "http://me:p%40ss@proxy.invalid", NoProxy: "a.invalid, b.invalid"}
	assert.Equal(t, []string{"p@ss", "p%40ss"}, install.Password())
	assert.Empty(t, egress.Settings{}.ProxyVariables(env{}.get, apiServer))
	assert.Equal(t, map[string]string{"NO_PROXY": "c," + apiServer, "no_proxy": "c," + apiServer},
		egress.Settings{}.ProxyVariables(env{"https_proxy": own, "NO_PROXY": "c"}.get, apiServer))

	got := install.ProxyVariables(env{"https_proxy": own, "no_proxy": "c"}.get, apiServer)
	assert.Equal(t, []string{own, own, install.Proxy, install.Proxy},
		[]string{got["HTTPS_PROXY"], got["https_proxy"], got["HTTP_PROXY"], got["http_proxy"]})
	assert.Subset(t, strings.Split(got["no_proxy"], ","),
		[]string{apiServer, "a.invalid", "b.invalid", "c", ".svc", ".cluster.local", "127.0.0.1"})
	assert.Equal(t, "*", install.ProxyVariables(env{"NO_PROXY": "*"}.get, apiServer)["no_proxy"])
}
