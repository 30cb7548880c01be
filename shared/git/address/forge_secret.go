package address

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	corev1 "k8s.io/api/core/v1"

	api "github.com/magos-serverless/magos/shared/api/v1alpha1"
)

// The keys of a forge Secret, besides KeyCABundle.
const (
	KeyURL   = "url"
	KeyType  = "type"
	KeyToken = "token"
	// KeyGitToken, when present, is what runners get in place of the token.
	KeyGitToken   = "gitToken"
	KeyAppID      = "appID"
	KeyPrivateKey = "privateKey"
	KeyAPIURL     = "apiURL"
)

// tokenUsers gives each type of forge the name that git sends beside a token.
var tokenUsers = map[string]string{"github": "x-access-token", "gitlab": "oauth2", "gitea": "git"}

// GitHubApp is an App's identity, and the API that knows it.
type GitHubApp struct{ ID, PrivateKey, APIURL string }

// IsForgeSecret tells a forge Secret from a repository Secret.
func IsForgeSecret(secret *corev1.Secret) bool {
	return secret.Labels[api.LabelSecretType] == api.SecretTypeForge
}

// forgeScope reads a forge Secret's url. Its path is the owner, or empty for a whole host.
func forgeScope(data map[string][]byte) (URL, error) {
	written := word(data[KeyURL])
	if !strings.Contains(written, "://") {
		written = SchemeHTTPS + "://" + written
	}
	scope, err := parseWithScheme(written)
	if err != nil || scope.IsSSH() || scope.Host == "" {
		return URL{}, fmt.Errorf("%w: write %s as https://host or https://host/owner", ErrInvalidCredentials, KeyURL)
	}
	scope.Path, scope.user, scope.password = strings.TrimRight(scope.Path, "/"), "", ""
	return scope, nil
}

// covers ignores the port of an SSH address, which is never that of the forge's web server.
func (u URL) covers(repository URL) bool {
	sameServer := u.forgeHost() == repository.forgeHost() &&
		(repository.IsSSH() || (u.Scheme == repository.Scheme && u.Port == repository.Port))
	return sameServer && repository.isUnder(u.Path)
}

func (u URL) isUnder(owner string) bool {
	return strings.HasPrefix(strings.ToLower(path.Join("/", u.Path)), strings.ToLower(owner)+"/")
}

// chooseForgeSecret picks the narrowest that covers the repository, and then the first by name.
func chooseForgeSecret(secrets []corev1.Secret, repository URL) (best *corev1.Secret) {
	longest := -1
	for i := range secrets {
		scope, err := forgeScope(secrets[i].Data)
		if err != nil || !IsForgeSecret(&secrets[i]) || !scope.covers(repository) {
			continue
		}
		if length := len(scope.Path); length > longest || (length == longest && secrets[i].Name < best.Name) {
			best, longest = &secrets[i], length
		}
	}
	return best
}

// forgeCredentials are what a repository Secret for this one repository would hold.
func forgeCredentials(data map[string][]byte, repository URL) (Credentials, error) {
	web, err := forgeScope(data)
	if err != nil {
		return Credentials{}, err
	}
	kind := strings.ToLower(word(data[KeyType]))
	app := GitHubApp{ID: word(data[KeyAppID]), PrivateKey: file(data[KeyPrivateKey])}
	web.Path = path.Join("/", repository.Path)
	c := Credentials{
		URL: web, Username: tokenUsers[kind], Password: word(data[KeyToken]), CABundle: file(data[KeyCABundle]),
	}
	switch isApp := app != (GitHubApp{}); {
	case c.Username == "":
		return Credentials{}, fmt.Errorf("%w: %s must be github, gitlab or gitea", ErrInvalidCredentials, KeyType)
	case !isApp && c.Password != "":
		return c, nil
	case kind != "github" || c.Password != "" || app.ID == "" || app.PrivateKey == "":
		return Credentials{}, fmt.Errorf("%w: give either %s or, for a GitHub App, %s and %s", ErrInvalidCredentials,
			KeyToken, KeyAppID, KeyPrivateKey)
	}
	app.APIURL = strings.TrimRight(cmp.Or(word(data[KeyAPIURL]), githubAPI(web)), "/")
	c.App = app
	return c, nil
}

// Forge is the API that knows a repository.
type Forge struct {
	// Type is github, gitlab or gitea, and APIURL is what its client calls the base.
	Type, APIURL string
	// Repository is such as acme/infra.
	Repository string
	Credentials
}

// ForgeOf finds the API for a repository. It is nil when no forge Secret covers that.
func ForgeOf(secrets []corev1.Secret, repoURL string) (*Forge, error) {
	repository, err := ParseURL(repoURL)
	secret := chooseForgeSecret(secrets, repository)
	if err != nil || secret == nil {
		return nil, err
	}
	forge := &Forge{Type: strings.ToLower(word(secret.Data[KeyType]))}
	if forge.Credentials, err = forgeCredentials(secret.Data, repository); err != nil {
		return nil, fmt.Errorf("the Secret %s: %w", secret.Name, err)
	}
	web := forge.URL
	usual := web.Scheme + "://" + web.Authority()
	if forge.Type == "github" {
		usual = githubAPI(web)
	}
	forge.APIURL = strings.TrimRight(cmp.Or(word(secret.Data[KeyAPIURL]), usual), "/")
	forge.Repository = strings.TrimSuffix(strings.Trim(web.Path, "/"), ".git")
	// A forge that is served under a path has that path before its repositories' names too.
	if parsed, err := ParseURL(forge.APIURL); err == nil && !repository.IsSSH() {
		prefix, _, _ := strings.Cut(parsed.Path+"/", "/api/")
		forge.Repository = strings.TrimPrefix(forge.Repository, strings.Trim(prefix, "/")+"/")
	}
	return forge, nil
}

// GitToken is the token that a forge Secret has for pods, or empty.
func GitToken(secret *corev1.Secret) string { return word(secret.Data[KeyGitToken]) }

// Owner is the path of a forge Secret's url. It is empty for a whole host.
func Owner(secret *corev1.Secret) string {
	scope, _ := forgeScope(secret.Data) // One that cannot be read opens nothing.
	return scope.Path
}

func word(value []byte) string { return strings.TrimSpace(line(value)) }

func githubAPI(web URL) string {
	if host := web.forgeHost(); host == "github.com" || strings.HasSuffix(host, ".ghe.com") {
		return "https://api." + host
	}
	return web.Scheme + "://" + web.Authority() + "/api/v3"
}
