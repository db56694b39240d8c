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
	config := &tls.Config{}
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

// ExplainTLS says how to trust a certificate that the system does not. It leaves other errors as they are.
func ExplainTLS(err error) error {
	if untrusted, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		sum := sha256.Sum256(untrusted.UnverifiedCertificates[0].Raw)
		return status.Wrong.Errorf("%w; if this is the device's own certificate, add ?fingerprint=%x to the URL", untrusted.Err, sum)
	}
	return err
}
