package console

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"
)

const (
	callbackPath   = "/oidc/callback"
	attemptCookie  = "__Host-magos-sign-in"
	attemptSeconds = 600
)

// OIDC names an identity provider whose ID tokens the API server accepts.
type OIDC struct {
	Issuer       string
	ClientID     string   `split_words:"true"`
	ClientSecret string   `split_words:"true"`
	Scopes       []string `default:"email,profile"`
}

// relyingParty gets an ID token with the authorization code flow and PKCE.
type relyingParty struct {
	OIDC
	callback string
	provider atomic.Pointer[oidc.Provider]
}

// newRelyingParty returns nil when OIDC is not wanted.
func newRelyingParty(options Options) (*relyingParty, error) {
	if options.OIDC.Issuer == "" && options.OIDC.ClientID == "" {
		return nil, nil
	}
	public, err := url.Parse(strings.TrimSuffix(options.URL, "/"))
	if err != nil || public.Host == "" || public.Path != "" || options.OIDC.ClientID == "" ||
		!strings.HasPrefix(options.OIDC.Issuer, "https://") {
		return nil, errors.New("OIDC needs an https MAGOS_CONSOLE_OIDC_ISSUER, MAGOS_CONSOLE_OIDC_CLIENT_ID, " +
			"and a MAGOS_CONSOLE_URL with no path, such as https://magos.example.com")
	}
	return &relyingParty{OIDC: options.OIDC, callback: public.String() + callbackPath}, nil
}

// discover waits for the first sign-in, so that a cold start, and signing in with a token, need no provider.
func (p *relyingParty) discover(ctx context.Context) (*oidc.Provider, *oauth2.Config, error) {
	provider := p.provider.Load()
	if provider == nil {
		var err error
		if provider, err = oidc.NewProvider(ctx, p.Issuer); err != nil {
			return nil, nil, withheld(ctx, "the identity provider cannot be reached", err)
		}
		p.provider.Store(provider)
	}
	return provider, &oauth2.Config{
		ClientID: p.ClientID, ClientSecret: p.ClientSecret, Endpoint: provider.Endpoint(), RedirectURL: p.callback,
		Scopes: append([]string{oidc.ScopeOpenID}, p.Scopes...),
	}, nil
}

// withheld keeps the provider's own words from someone who is not signed in.
func withheld(ctx context.Context, what string, cause error) error {
	slog.WarnContext(ctx, what, "error", cause)
	return fmt.Errorf("%s; the console's log has the cause", what)
}

func (p *relyingParty) start(w http.ResponseWriter, r *http.Request) error {
	_, config, err := p.discover(r.Context())
	if err != nil {
		return err
	}
	state, nonce, verifier := rand.Text(), rand.Text(), oauth2.GenerateVerifier()
	attempt := url.Values{
		"state": {state}, "nonce": {nonce}, "verifier": {verifier}, "next": {localPath(r.URL.Query().Get("next"))},
	}
	setCookie(w, attemptCookie, attempt.Encode(), attemptSeconds)
	http.Redirect(w, r, config.AuthCodeURL(state, oidc.Nonce(nonce), oauth2.S256ChallengeOption(verifier)),
		http.StatusSeeOther)
	return nil
}

func (p *relyingParty) finish(w http.ResponseWriter, r *http.Request) (idToken, next string, _ error) {
	ctx, answer := r.Context(), r.URL.Query()
	var attempt url.Values
	if cookie, err := r.Cookie(attemptCookie); err == nil {
		attempt, _ = url.ParseQuery(cookie.Value) // A damaged one fails the next check.
	}
	setCookie(w, attemptCookie, "", 0)
	if next = attempt.Get("next"); attempt.Get("state") == "" || !same(attempt.Get("state"), answer.Get("state")) {
		return "", next, errors.New("this browser did not start that sign-in, or started it too long ago")
	}
	if refusal := answer.Get("error"); refusal != "" {
		return "", next, fmt.Errorf("the identity provider refused: %.100s", refusal)
	}
	provider, config, err := p.discover(ctx)
	if err != nil {
		return "", next, err
	}
	tokens, err := config.Exchange(ctx, answer.Get("code"), oauth2.VerifierOption(attempt.Get("verifier")))
	if err != nil {
		return "", next, withheld(ctx, "the identity provider gave no token", err)
	}
	idToken, _ = tokens.Extra("id_token").(string)
	verified, err := provider.Verifier(&oidc.Config{ClientID: p.ClientID}).Verify(ctx, idToken)
	if err == nil && !same(verified.Nonce, attempt.Get("nonce")) {
		err = errors.New("its nonce belongs to another sign-in")
	}
	if err != nil {
		return "", next, withheld(ctx, "the identity provider's token is not valid", err)
	}
	return idToken, next, nil
}
