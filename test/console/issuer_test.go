package console_test

import (
	"crypto/rand"
	"crypto/rsa"
	"encoding/json"
	"encoding/pem"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/go-jose/go-jose/v4"
	"golang.org/x/oauth2"
)

const clientID, clientSecret = "magos", "the-client-secret"

// issuer is an identity provider on loopback that the real API server trusts. It signs anyone in without asking.
var issuer mockIssuer

type mockIssuer struct {
	*httptest.Server
	key *rsa.PrivateKey
	// authority is a file with the server's certificate.
	authority string

	mu sync.Mutex
	// claims override those of the next tokens.
	claims map[string]any
	grants map[string]url.Values
}

// start returns the API server's flags.
func (m *mockIssuer) start() (flags []string, err error) {
	if m.key, err = rsa.GenerateKey(rand.Reader, 2048); err != nil {
		return nil, err
	}
	m.grants = map[string]url.Values{}
	mux := http.NewServeMux()
	mux.HandleFunc("/.well-known/openid-configuration", func(w http.ResponseWriter, _ *http.Request) {
		reply(w, map[string]any{
			"issuer": m.URL, "authorization_endpoint": m.URL + "/authorize", "token_endpoint": m.URL + "/token",
			"jwks_uri": m.URL + "/keys",
		})
	})
	mux.HandleFunc("/keys", func(w http.ResponseWriter, _ *http.Request) {
		reply(w, jose.JSONWebKeySet{
			Keys: []jose.JSONWebKey{{Key: m.key.Public(), Algorithm: string(jose.RS256), Use: "sig"}},
		})
	})
	mux.HandleFunc("/authorize", m.authorize)
	mux.HandleFunc("/token", m.token)
	m.Server = httptest.NewTLSServer(mux)

	// The certificate is the one that httptest always uses, so every run may share the file.
	cache, err := os.UserCacheDir()
	if err == nil {
		m.authority = filepath.Join(cache, "magos", "test-issuer.crt")
		err = os.MkdirAll(filepath.Dir(m.authority), 0o700)
	}
	if err != nil {
		return nil, err
	}
	err = os.WriteFile(m.authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: m.Certificate().Raw}),
		0o600)
	return []string{
		"--oidc-issuer-url=" + m.URL, "--oidc-client-id=" + clientID, "--oidc-ca-file=" + m.authority,
		"--oidc-username-claim=email",
	}, err
}

func reply(w http.ResponseWriter, body any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(body)
}

func (m *mockIssuer) issue(claims map[string]any) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.claims = claims
}

func (m *mockIssuer) authorize(w http.ResponseWriter, r *http.Request) {
	m.mu.Lock()
	defer m.mu.Unlock()
	code, asked := rand.Text(), r.URL.Query()
	m.grants[code] = asked
	http.Redirect(w, r, asked.Get("redirect_uri")+"?"+
		url.Values{"code": {code}, "state": {asked.Get("state")}}.Encode(), http.StatusFound)
}

func (m *mockIssuer) token(w http.ResponseWriter, r *http.Request) {
	m.mu.Lock()
	defer m.mu.Unlock()
	asked := m.grants[r.FormValue("code")]
	if _, secret, _ := r.BasicAuth(); secret != clientSecret ||
		asked.Get("code_challenge") != oauth2.S256ChallengeFromVerifier(r.FormValue("code_verifier")) {
		http.Error(w, "invalid_grant", http.StatusBadRequest)
		return
	}
	claims := map[string]any{
		"iss": m.URL, "aud": clientID, "sub": "1", "email": "user@example.com", "nonce": asked.Get("nonce"),
		"exp": time.Now().Add(time.Hour).Unix(),
	}
	maps.Copy(claims, m.claims)
	payload, _ := json.Marshal(claims)
	signer, _ := jose.NewSigner(jose.SigningKey{Algorithm: jose.RS256, Key: m.key}, nil)
	signed, _ := signer.Sign(payload)
	token, _ := signed.CompactSerialize() // The console refuses the empty token that any failure here leaves.
	reply(w, map[string]string{"access_token": "unused", "token_type": "Bearer", "id_token": token})
}
