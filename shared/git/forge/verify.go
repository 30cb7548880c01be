package forge

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"net/http"
	"strings"
)

// TokenHeader carries the secret of an Azure DevOps hook that does not use Basic authentication.
const TokenHeader = "X-Magos-Token"

const maxSignatures = 8

// Verified is a hook whose sender knows a key. Only such a hook can be parsed.
type Verified struct{ hook Hook }

// Keys returns the usable keys of a Secret. A value counts both as it is and without the white space
// that editors and echo put around it. An empty value is no key.
func Keys(data map[string][]byte) [][]byte {
	var keys [][]byte
	for _, value := range data {
		trimmed := bytes.TrimSpace(bytes.TrimPrefix(value, []byte("\ufeff")))
		if len(trimmed) == 0 {
			continue
		}
		keys = append(keys, trimmed)
		if len(trimmed) < len(value) {
			keys = append(keys, value)
		}
	}
	return keys
}

// Verify tries every key, and compares in constant time.
func (h Hook) Verify(keys [][]byte) (Verified, bool) {
	proofs, valid := h.proofs(), false
	for _, key := range keys {
		for _, proves := range proofs {
			valid = len(key) > 0 && proves(key) || valid
		}
	}
	if !valid {
		return Verified{}, false
	}
	return Verified{h}, true
}

// HasProof reports whether the request carries any signature or token that a key could match.
func (h Hook) HasProof() bool { return len(h.proofs()) > 0 }

// proof reports whether something in the request was made with a key.
type proof func(key []byte) bool

func (h Hook) proofs() []proof {
	_, password, _ := (&http.Request{Header: h.header}).BasicAuth()
	switch h.Forge {
	case Gitea, Forgejo: // They sign a form's payload field, where GitHub signs the body.
		payload, err := h.payload()
		if err != nil {
			return nil
		}
		return signed(h.header.Get("X-"+h.Forge+"-Signature"), "", payload)
	case GitHub:
		return signed(h.header.Get("X-Hub-Signature-256"), "sha256=", h.body)
	case GitLab:
		return append(token(h.header.Get("X-Gitlab-Token")), h.standardSignatures()...)
	case BitbucketCloud:
		return signed(h.header.Get("X-Hub-Signature"), "sha256=", h.body)
	case BitbucketDataCenter:
		return append(signed(h.header.Get("X-Hub-Signature"), "sha256=", h.body), token(password)...)
	}
	return append(token(password), token(h.header.Get(TokenHeader))...)
}

func signed(signature, prefix string, message []byte) []proof {
	digits, ok := strings.CutPrefix(signature, prefix)
	sum, err := hex.DecodeString(digits)
	if !ok || err != nil || len(sum) != sha256.Size {
		return nil
	}
	return []proof{func(key []byte) bool { return hmac.Equal(sum, sign(key, message)) }}
}

// token compares digests, so that the time taken does not show the key's length.
func token(sent string) []proof {
	if sent == "" {
		return nil
	}
	got := sha256.Sum256([]byte(sent))
	return []proof{func(key []byte) bool {
		want := sha256.Sum256(key)
		return hmac.Equal(got[:], want[:])
	}}
}

// standardSignatures reads what GitLab sends for a signing token, whose form is whsec_<base64>.
func (h Hook) standardSignatures() []proof {
	signatures := strings.Fields(h.header.Get("Webhook-Signature"))
	if len(signatures) == 0 || len(signatures) > maxSignatures {
		return nil
	}
	preamble := []byte(h.header.Get("Webhook-Id") + "." + h.header.Get("Webhook-Timestamp") + ".")
	return []proof{func(key []byte) (valid bool) {
		encoded, ok := strings.CutPrefix(string(key), "whsec_")
		secret, err := base64.StdEncoding.DecodeString(encoded)
		if !ok || err != nil || len(secret) == 0 {
			return false
		}
		want := []byte("v1," + base64.StdEncoding.EncodeToString(sign(secret, preamble, h.body)))
		for _, signature := range signatures {
			valid = hmac.Equal([]byte(signature), want) || valid
		}
		return valid
	}}
}

func sign(key []byte, parts ...[]byte) []byte {
	mac := hmac.New(sha256.New, key)
	for _, part := range parts {
		mac.Write(part)
	}
	return mac.Sum(nil)
}
