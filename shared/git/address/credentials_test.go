package address_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/magos-serverless/magos/shared/git/address"
)

func secret(name, repoURL string, keys ...string) corev1.Secret {
	s := corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Name: name}, Data: map[string][]byte{"repoURL": []byte(repoURL + "\n")},
	}
	for _, key := range keys {
		s.Data[key] = []byte("value")
	}
	return s
}

func TestCredentialsStayOnTheirHost(t *testing.T) {
	for _, c := range []struct {
		name, secret, target string
		fits                 bool
	}{
		{"another repository of the host gets the password", "https://a.example/x", "https://A.example:443/y", true},
		{"another host does not", "https://a.example/x", "https://b.example/x", false},
		{"a subdomain does not", "https://a.example/x", "https://sub.a.example/x", false},
		{"another port does not", "https://a.example/x", "https://a.example:8443/x", false},
		{"plain HTTP does not", "https://a.example/x", "http://a.example/x", false},
		{"plain HTTP does not on the same port", "https://a.example:3000/x", "http://a.example:3000/x", false},
		{"plain HTTP does not when the Secret says SSH", "git@a.example:x", "http://a.example/x", false},
		{"plain HTTP does when the Secret says so", "http://a.example:3000/x", "http://a.example:3000/x", true},
		{"HTTPS does when the Secret says HTTP", "http://a.example/x", "https://a.example/x", true},
		{"the host gets the key", "https://a.example/x", "ssh://git@a.example:2222/y", true},
		{"the forge's other SSH host gets the key", "git@github.com:a/b", "ssh://git@ssh.github.com:443/a/b", true},
		{"another host does not get the key", "git@a.example:x", "git@b.example:x", false},
	} {
		credentials, err := address.ParseCredentials(secret("s", c.secret, "password", "sshPrivateKey").Data)
		require.NoError(t, err)
		target, err := address.ParseURL(c.target)
		require.NoError(t, err)
		assert.Equal(t, c.fits, credentials.PasswordFits(target) || credentials.KeyFits(target), c.name)
	}
}

func TestTheSecretThatCanBeUsedIsChosen(t *testing.T) {
	secrets := []corev1.Secret{
		secret("unreadable", "nonsense", "password"),
		secret("a-other", "https://a.example/acme/other", "password"),
		secret("z-token", "https://a.example/acme/infra", "password"),
		secret("m-token", "https://a.example/acme/infra.git", "password"),
		secret("key", "git@a.example:acme/infra.git", "sshPrivateKey"),
	}
	for repoURL, want := range map[string]string{
		"ssh://git@a.example/acme/infra": "key", "https://a.example/acme/infra": "z-token",
		"https://a.example/Acme/infra/": "m-token",
	} {
		assert.Equal(t, want, address.ChooseSecret(secrets, repoURL).Name, repoURL)
	}
	assert.Nil(t, address.ChooseSecret(secrets, "https://a.example/acme/third"))
}
