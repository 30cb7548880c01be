package controlplane

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"time"
)

// authority signs every certificate of one control plane.
type authority struct {
	pair tls.Certificate
	pem  []byte
}

// keyPair is a certificate and its key, in PEM.
type keyPair struct{ certificate, key []byte }

// save writes both into one file, which then serves as either.
func (p keyPair) save(path string) error {
	if err := os.WriteFile(path+".new", append(p.certificate, p.key...), 0o600); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}

// loadAuthority makes the authority on first use, and keeps it so that kubeconfigs outlive a restart.
func loadAuthority(path string) (*authority, error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		created, err := sign(&x509.Certificate{
			Subject: pkix.Name{CommonName: "magos-local"}, IsCA: true, BasicConstraintsValid: true,
			KeyUsage: x509.KeyUsageCertSign,
		}, nil)
		if err != nil {
			return nil, err
		}
		if err := created.save(path); err != nil {
			return nil, err
		}
	}
	pair, err := tls.LoadX509KeyPair(path, path)
	if err != nil {
		return nil, fmt.Errorf("read %s (delete it to have a new one made): %w", path, err)
	}
	return &authority{pair: pair, pem: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: pair.Leaf.Raw})}, nil
}

// issue makes a certificate that is good for a client with this name and these groups, and for a server on loopback.
func (a *authority) issue(name string, groups ...string) (keyPair, error) {
	return sign(&x509.Certificate{
		Subject:     pkix.Name{CommonName: name, Organization: groups},
		KeyUsage:    x509.KeyUsageDigitalSignature,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth, x509.ExtKeyUsageServerAuth},
		IPAddresses: []net.IP{net.ParseIP(loopback)},
	}, a)
}

func sign(template *x509.Certificate, signer *authority) (keyPair, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return keyPair{}, err
	}
	template.NotBefore, template.NotAfter = time.Now().Add(-time.Hour), time.Now().AddDate(10, 0, 0)
	parent, parentKey := template, any(key)
	if signer != nil {
		parent, parentKey = signer.pair.Leaf, signer.pair.PrivateKey
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, parent, key.Public(), parentKey)
	if err != nil {
		return keyPair{}, err
	}
	encodedKey, err := x509.MarshalECPrivateKey(key)
	return keyPair{
		certificate: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}),
		key:         pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: encodedKey}),
	}, err
}
