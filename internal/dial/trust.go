package dial

import (
	"bytes"
	"crypto/sha256"
	"crypto/tls"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"

	"github.com/lootrig/lootrig/internal/status"
)

// Trust accepts the certificates that the system does. Lab devices mostly sign their own:
// a SHA-256 fingerprint, in hex, names the one to accept in their place.
func Trust(fingerprint string) (*tls.Config, error) {
	config := &tls.Config{CipherSuites: cipherSuites()}
	if fingerprint != "" {
		pinned, err := hex.DecodeString(strings.ReplaceAll(fingerprint, ":", ""))
		if err != nil || len(pinned) != sha256.Size {
			return nil, status.Wrong.Errorf("a fingerprint is the 64 hex digits of the certificate's SHA-256")
		}
		config.InsecureSkipVerify = true
		config.VerifyConnection = func(state tls.ConnectionState) error {
			if seen := sha256.Sum256(state.PeerCertificates[0].Raw); !bytes.Equal(seen[:], pinned) {
				return fmt.Errorf("the server's certificate has the fingerprint %x, not the one in the URL", seen)
			}
			return nil
		}
	}
	return config, nil
}

// cipherSuites are Go's, and then those that exchange keys by RSA, as some controllers have no others.
func cipherSuites() (suites []uint16) {
	for _, suite := range tls.CipherSuites() {
		suites = append(suites, suite.ID)
	}
	return append(suites, tls.TLS_RSA_WITH_AES_128_GCM_SHA256, tls.TLS_RSA_WITH_AES_256_GCM_SHA384, tls.TLS_RSA_WITH_AES_128_CBC_SHA, tls.TLS_RSA_WITH_AES_256_CBC_SHA)
}

// ExplainTLS says how to trust a certificate that the system does not, and why a handshake may have failed. It leaves other errors as they are.
func ExplainTLS(err error) error {
	if untrusted, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		sum := sha256.Sum256(untrusted.UnverifiedCertificates[0].Raw)
		return status.Wrong.Errorf("%w; if this is the device's own certificate, add ?fingerprint=%x to the URL", untrusted.Err, sum)
	}
	// crypto/tls has no types for these.
	if text := fmt.Sprint(err); strings.Contains(text, "tls: handshake failure") || strings.Contains(text, "tls: ") && strings.Contains(text, "protocol version") {
		return fmt.Errorf("%w; the device must offer TLS 1.2 or later with AES or ChaCha20, so look at its settings or update its firmware", err)
	}
	return err
}
