package address_test

import (
	"cmp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
	"github.com/magos-serverless/magos/shared/git/address"
)

func forgeSecret(name, url string, more ...string) corev1.Secret {
	secret := corev1.Secret{Data: map[string][]byte{"url": []byte(url), "type": []byte("github\n")}}
	secret.Name, secret.Labels = name, map[string]string{api.LabelSecretType: api.SecretTypeForge}
	for i := 0; i < len(more); i += 2 {
		secret.Data[more[i]] = []byte(more[i+1])
	}
	return secret
}

func TestTheNarrowestSecretOpensARepository(t *testing.T) {
	secrets := []corev1.Secret{
		forgeSecret("host", "a.example"), forgeSecret("owner", "https://a.example/Acme/\n"),
		forgeSecret("cloud", "https://bitbucket.org/acme"),
		{
			ObjectMeta: metav1.ObjectMeta{Name: "own"},
			Data:       map[string][]byte{"repoURL": []byte("https://a.example/acme/own")},
		},
	}
	for repoURL, want := range map[string]string{
		"https://a.example/acme/own.git": "own", "https://a.example/acme/other": "owner",
		"git@a.example:acme/other.git": "owner", "ssh://git@a.example:2222/acme/other": "owner",
		"https://a.example/acme-two/other": "host", "git@ssh.bitbucket.org:acme/x.git": "cloud",
		"http://a.example/acme/other": "", "https://a.example:8443/acme/other": "", "https://b.example/acme/x": "",
	} {
		assert.Equal(t, want, cmp.Or(address.ChooseSecret(secrets, repoURL), &corev1.Secret{}).Name, repoURL)
	}
	assert.Equal(t, address.Label("https://bitbucket.org/acme/x"), address.Label("git@ssh.bitbucket.org:acme/x.git"))
}

func TestAForgeSecretHasATokenOrAnApp(t *testing.T) {
	repository, err := address.ParseURL("git@github.com:acme/infra.git")
	require.NoError(t, err)
	read := func(more ...string) (address.Credentials, error) {
		return address.CredentialsFor(new(forgeSecret("forge", "github.com", more...)), repository)
	}
	token, err := read("token", "abc\r\n")
	require.NoError(t, err)
	assert.Equal(t, "abc", token.Password)
	assert.Equal(t, "https://github.com/acme/infra.git", token.Reach(repository).String())
	app, err := read("appID", "7", "privateKey", "key")
	require.NoError(t, err)
	assert.Equal(t, address.GitHubApp{ID: "7", PrivateKey: "key\n", APIURL: "https://api.github.com"}, app.App)
	for _, wrong := range [][]string{
		nil, {"appID", "7"}, {"token", "a", "appID", "7", "privateKey", "k"}, {"token", "a", "type", "svn"},
		{"type", "gitea", "appID", "7", "privateKey", "k"},
	} {
		_, err := read(wrong...)
		require.ErrorIs(t, err, address.ErrInvalidCredentials, wrong)
	}
}

func TestTheRepositoryOfAModule(t *testing.T) {
	for module, want := range map[string]string{
		"git::https://org@a.example/org/p/_git/net//vpc?ref=v1": "https://a.example/org/p/_git/net",
		"git@a.example:acme/net.git//vpc":                       "git@a.example:acme/net.git",
		"git::ssh://git@a.example:2222/acme/net":                "ssh://git@a.example:2222/acme/net",
		"github.com/acme/net/modules/vpc?ref=v1":                "https://github.com/acme/net.git",

		"acme/net/aws": "", "./net": "", "https://a.example/net.zip": "", "s3::https://a.example/b/net": "", "": "",
	} {
		got := ""
		if repository, isGit := address.OfModule(module); isGit {
			got = repository.String()
		}
		assert.Equal(t, want, got, module)
	}
}

func TestWhereARepositorysAPIIs(t *testing.T) {
	for _, test := range []struct{ forgeType, url, apiURL, repoURL, wanted string }{
		{"github", "github.com", "", "git@github.com:acme/infra.git", "https://api.github.com acme/infra"},
		{"github", "git.example.com", "", "https://git.example.com/acme/infra/",
			"https://git.example.com/api/v3 acme/infra"},
		{"gitlab", "git.example.com/acme", "", "https://git.example.com/acme/team/infra.git",
			"https://git.example.com acme/team/infra"},
		{
			"gitea", "example.com/git", "https://example.com/git/api/v1/", "https://example.com/git/acme/infra.git",
			"https://example.com/git/api/v1 acme/infra",
		},
	} {
		secret := corev1.Secret{Data: map[string][]byte{
			"type": []byte(test.forgeType), "url": []byte(test.url), "apiURL": []byte(test.apiURL),
			"token": []byte("t"),
		}}
		secret.Labels = map[string]string{api.LabelSecretType: api.SecretTypeForge}
		found, err := address.ForgeOf([]corev1.Secret{secret}, test.repoURL)
		require.NoError(t, err)
		assert.Equal(t, test.wanted, found.APIURL+" "+found.Repository)
	}
}
