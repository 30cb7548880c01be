package address_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/magos-serverless/magos/shared/git/address"
)

func TestCommitPage(t *testing.T) {
	for repository, want := range map[string]string{
		"https://user:token@github.com/Acme/infra.git": "https://github.com/Acme/infra/commit/c0",
		"ssh://git@ssh.github.com:443/acme/infra":      "https://github.com/acme/infra/commit/c0",
		"git@gitlab.com:acme/team/infra.git":           "https://gitlab.com/acme/team/infra/commit/c0",
		"http://forge.example:3000/acme/infra/":        "http://forge.example:3000/acme/infra/commit/c0",
		"git@bitbucket.org:acme/infra.git":             "https://bitbucket.org/acme/infra/commits/c0",
		"https://git.example/scm/ops/infra.git":        "https://git.example/projects/ops/repos/infra/commits/c0",
		"ssh://git@git.example:7999/ops/infra.git":     "https://git.example/projects/ops/repos/infra/commits/c0",
		"git@ssh.dev.azure.com:v3/acme/cloud/infra":    "https://dev.azure.com/acme/cloud/_git/infra/commit/c0",
		"https://dev.azure.com/acme/cloud/_git/infra":  "https://dev.azure.com/acme/cloud/_git/infra/commit/c0",
		"/srv/git/infra": "",
	} {
		parsed, err := address.ParseURL(repository)
		require.NoError(t, err)
		assert.Equal(t, want, parsed.CommitPage("c0"), repository)
	}
}
