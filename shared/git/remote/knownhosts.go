package remote

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha1"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"
)

// knownHost is what a known_hosts text says about one host. The library's reader takes only files.
type knownHost struct {
	keys, authorities, revoked []ssh.PublicKey
}

func parseKnownHosts(lines, hostPort string) (knownHost, error) {
	var known knownHost
	host := knownhosts.Normalize(hostPort)
	for rest := []byte(lines); ; {
		marker, patterns, key, _, next, err := ssh.ParseKnownHosts(rest)
		if errors.Is(err, io.EOF) {
			return known, nil
		}
		if err != nil {
			return knownHost{}, fmt.Errorf("%w: the known hosts are not in the form that ssh-keyscan prints",
				ErrHostKey)
		}
		rest = next
		switch {
		case !hostMatches(patterns, host):
		case marker == "revoked":
			known.revoked = append(known.revoked, key)
		case marker == "cert-authority":
			known.authorities = append(known.authorities, key)
		case marker == "":
			known.keys = append(known.keys, key)
		}
	}
}

func hostMatches(patterns []string, host string) (matched bool) {
	for _, pattern := range patterns {
		pattern, negated := strings.CutPrefix(pattern, "!")
		if patternMatches(pattern, host) {
			if negated {
				return false
			}
			matched = true
		}
	}
	return matched
}

func patternMatches(pattern, host string) bool {
	if hashed, ok := strings.CutPrefix(pattern, "|1|"); ok {
		encodedSalt, sum, _ := strings.Cut(hashed, "|")
		salt, err := base64.StdEncoding.DecodeString(encodedSalt)
		mac := hmac.New(sha1.New, salt)
		mac.Write([]byte(host))
		return err == nil && sum == base64.StdEncoding.EncodeToString(mac.Sum(nil))
	}
	matched, _ := path.Match(strings.NewReplacer("[", `\[`, "]", `\]`).Replace(strings.ToLower(pattern)), host)
	return matched
}

func (k knownHost) trusts(hostPort string, key ssh.PublicKey) bool {
	certificate, certified := key.(*ssh.Certificate)
	if !certified {
		return containsKey(k.keys, key) && !containsKey(k.revoked, key)
	}
	checker := ssh.CertChecker{IsHostAuthority: func(authority ssh.PublicKey, _ string) bool {
		return containsKey(k.authorities, authority) && !containsKey(k.revoked, authority)
	}}
	return !containsKey(k.revoked, certificate.Key) && checker.CheckHostKey(hostPort, nil, key) == nil
}

func containsKey(keys []ssh.PublicKey, key ssh.PublicKey) bool {
	return slices.ContainsFunc(keys, func(k ssh.PublicKey) bool { return bytes.Equal(k.Marshal(), key.Marshal()) })
}

// algorithms makes a server with several keys show one that is known, or else the best one to pin.
func (k knownHost) algorithms() []string {
	var algorithms []string
	if len(k.authorities) > 0 {
		algorithms = append(algorithms, ssh.CertAlgoED25519v01, ssh.CertAlgoECDSA256v01, ssh.CertAlgoECDSA384v01,
			ssh.CertAlgoECDSA521v01, ssh.CertAlgoRSASHA512v01, ssh.CertAlgoRSASHA256v01)
	}
	for _, key := range k.keys {
		if key.Type() == ssh.KeyAlgoRSA {
			algorithms = append(algorithms, ssh.KeyAlgoRSASHA512, ssh.KeyAlgoRSASHA256)
		}
		algorithms = append(algorithms, key.Type())
	}
	// The rest follow so that a host whose key has changed type still shows it, for the error to name.
	return append(algorithms, ssh.KeyAlgoED25519, ssh.KeyAlgoECDSA256, ssh.KeyAlgoECDSA384, ssh.KeyAlgoECDSA521,
		ssh.KeyAlgoRSASHA512, ssh.KeyAlgoRSASHA256)
}
