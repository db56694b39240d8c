package access

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"fmt"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/renameio/v2/maybe"
)

// The files of a daemon's own certificate, in its data folder.
const (
	CertificateFile = "cert.pem"
	keyFile         = "key.pem"
)

// Loopback reports whether a host name or address stays on this machine.
func Loopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return err == nil && address.IsLoopback() || strings.EqualFold(host, "localhost")
}

// ServerTLS returns the TLS settings for a listening address: the given
// certificate if there is one, none on loopback, and otherwise a self-signed
// certificate that is kept in dir.
func ServerTLS(listen, certificate, key, dir string) (*tls.Config, error) {
	host, _, err := net.SplitHostPort(listen)
	if err != nil {
		return nil, fmt.Errorf("--listen takes an address such as 127.0.0.1:7420: %w", err)
	}
	if certificate == "" {
		if Loopback(host) {
			return nil, nil
		}
		certificate, key = filepath.Join(dir, CertificateFile), filepath.Join(dir, keyFile)
		if pair, err := tls.LoadX509KeyPair(certificate, key); err != nil || time.Now().After(pair.Leaf.NotAfter) {
			if err := selfSign(certificate, key, host); err != nil {
				return nil, err
			}
		}
	}
	pair, err := tls.LoadX509KeyPair(certificate, key)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", certificate, err)
	}
	return &tls.Config{Certificates: []tls.Certificate{pair}, MinVersion: tls.VersionTLS12}, nil
}

// selfSign makes a certificate for this machine's name and addresses. It is
// not an authority, so trusting it trusts nothing else.
func selfSign(certificatePath, keyPath, host string) error {
	// Apple's systems refuse a server certificate that lasts longer.
	const days = 825
	name, err := os.Hostname()
	if err != nil {
		return err
	}
	template := &x509.Certificate{
		Subject:   pkix.Name{CommonName: "loot serve on " + name},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().AddDate(0, 0, days-1),
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
		DNSNames: []string{name, "localhost"},
	}
	if host != "" && net.ParseIP(host) == nil && !slices.Contains(template.DNSNames, host) {
		template.DNSNames = append(template.DNSNames, host)
	}
	addresses, err := net.InterfaceAddrs()
	if err != nil {
		return err
	}
	for _, address := range addresses {
		if network, ok := address.(*net.IPNet); ok {
			template.IPAddresses = append(template.IPAddresses, network.IP)
		}
	}
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return err
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return err
	}
	private, err := x509.MarshalPKCS8PrivateKey(key)
	if err != nil {
		return err
	}
	if err := maybe.WriteFile(keyPath, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private}), 0o600); err != nil {
		return err
	}
	return maybe.WriteFile(certificatePath, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}), 0o644)
}
