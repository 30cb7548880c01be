package address_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/shared/git/address"
	"github.com/magos-serverless/magos/shared/git/remote"
)

// spellings lists the addresses of each repository by its key.
var spellings = map[string][]string{
	"github.com/acme/infra": {
		"https://github.com/acme/infra", "https://github.com/acme/infra.git", "https://github.com/acme/infra.git/",
		"https://github.com/acme/infra/",
		"HTTPS://GitHub.com/Acme/Infra.GIT", "https://token@github.com/acme/infra",
		"https://me:pw@github.com:443/acme/infra", "http://github.com:80/acme/infra",
		"git@github.com:acme/infra.git", "github.com:acme/infra", "git@github.com:/acme/infra",
		"ssh://git@github.com/acme/infra.git", "ssh://git@github.com:22/acme/infra",
		"git+ssh://git@github.com/acme/infra", "ssh://git@ssh.github.com:443/acme/infra.git",
		"https://www.github.com/acme/infra", "\ufeff https://github.com/acme/infra\r\n",
	},
	"github.com/acme/infra2":            {"https://github.com/acme/infra2"},
	"github.com/acme/infra/sub":         {"https://github.com/acme/infra/sub"},
	"github.com.example.com/acme/infra": {"https://github.com.example.com/acme/infra"},
	"example.com/acme/infra":            {"https://github.com@example.com/acme/infra"},
	"example.com:3000/acme/infra": {
		"https://example.com:3000/acme/infra", "http://example.com:3000/acme/infra.git",
	},
	"example.com:2222/acme/infra": {"ssh://git@example.com:2222/acme/infra"},
	"[::1]:3000/acme/infra":       {"http://[::1]:3000/acme/infra"},
	"[::1]/acme/infra":            {"git@[::1]:acme/infra", "https://[::1]/acme/infra"},
	"gitlab.com/scm/ops/infra":    {"https://gitlab.com/scm/ops/infra.git", "git@gitlab.com:scm/ops/infra.git"},
	"gitlab.com/ops/infra": {
		"https://gitlab.com/ops/infra.git", "ssh://git@altssh.gitlab.com:443/ops/infra.git",
	},
	"example.com/scm/infra": {"https://example.com/scm/infra"},
	"example.com/ops/infra": {
		"https://example.com/scm/OPS/infra.git", "https://example.com/bitbucket/scm/ops/infra.git",
		"ssh://git@example.com:7999/ops/infra.git",
	},
	"dev.azure.com/acme/infra/infra": {
		"https://dev.azure.com/acme/_git/infra", "https://acme.visualstudio.com/_git/infra",
		"git@ssh.dev.azure.com:v3/acme/infra/infra",
	},
	"dev.azure.com/other/my ops/infra": {"https://other.visualstudio.com/My%20Ops/_git/infra"},
	"dev.azure.com/acme/my ops/infra": {
		"https://acme@dev.azure.com/acme/My%20Ops/_git/infra",
		"https://acme.visualstudio.com/DefaultCollection/My%20Ops/_git/infra",
		"https://acme.visualstudio.com/My%20Ops/_git/infra", "git@ssh.dev.azure.com:v3/acme/My%20Ops/infra",
		"acme@vs-ssh.visualstudio.com:v3/acme/My%20Ops/infra",
	},
	"file:/srv/infra": {"/srv/infra", "file:///srv/infra.git", "/srv/infra/.git", "/srv/infra/"},
	"file:/srv/Infra": {"/srv/Infra"},
}

func TestSpellingsOfOneRepositoryMatchEachOtherAndNothingElse(t *testing.T) {
	labels := map[string]bool{}
	for key, addresses := range spellings {
		for _, text := range addresses {
			u, err := address.ParseURL(text)
			require.NoError(t, err, text)
			assert.Equal(t, key, u.Key(), text)
			labels[address.Label(text)] = true
		}
	}
	assert.Len(t, labels, len(spellings))
}

func TestBadAddressesAreRefusedWithoutBeingQuoted(t *testing.T) {
	for text, want := range map[string]string{
		"":                                       "neither a URL nor an absolute path",
		"github.com/acme/infra":                  "neither a URL nor an absolute path",
		"me:hunter2@github.com:acme/infra":       "neither a URL nor an absolute path",
		"ext::sh -c hunter2":                     "neither a URL nor an absolute path",
		"git://github.com/acme/infra":            "scheme",
		"file://host/srv/infra":                  "scheme",
		"https://me:hunter2@github.com":          "names no repository",
		"https://me:hunter2%@github.com/a":       "malformed",
		"https://me:12/hunter2@github.com/a":     "percent-encode",
		"https://github.com/a?token=hunter2":     "query",
		"https://me:hunter2@github.com:99999/a":  "port",
		"https://github.com/a/../b":              ". or ..",
		"https://github.com/a%0Ab":               "control character",
		"ssh://-oProxyCommand/a":                 "host",
		"git@github.com:--help":                  "names no repository",
		"https://h/" + strings.Repeat("a", 2048): "longer than",
	} {
		_, err := address.ParseURL(text)
		require.ErrorIs(t, err, address.ErrInvalidURL, text)
		assert.ErrorContains(t, err, want, text)
		assert.NotContains(t, err.Error(), "hunter2")
		assert.Empty(t, address.Label(text))
	}
}

func TestPrintingShowsNoSecret(t *testing.T) {
	u, err := address.ParseURL("https://token:hunter2@github.com:443/acme/infra.git")
	require.NoError(t, err)
	assert.Equal(t, "https://github.com/acme/infra.git", u.String())
	printed := fmt.Sprintf("%+v",
		remote.Remote{URL: u, Credentials: address.Credentials{Password: "hunter2", SSHPrivateKey: "hunter2"}})
	assert.NotContains(t, printed, "hunter2")
}

// FuzzParseURL checks that what is printed, and so connected to, is the repository that was parsed.
func FuzzParseURL(f *testing.F) {
	for _, addresses := range spellings {
		f.Add(addresses[len(addresses)-1])
	}
	f.Fuzz(func(t *testing.T, text string) {
		u, err := address.ParseURL(text)
		if err != nil || len(u.String()) > 2048 || u.IsSSH() {
			return
		}
		again, err := address.ParseURL(u.String())
		require.NoError(t, err, u.String())
		require.Equal(t, u.Key(), again.Key())
		require.Equal(t, u.HostPort(), again.HostPort())
		user, password := again.UserInfo()
		require.Empty(t, user+password)
	})
}
