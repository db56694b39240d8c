package ssh

import (
	"crypto/ed25519"
	"errors"
	"io/fs"
	"net"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"

	"github.com/lootrig/lootrig/internal/status"
)

// keyAlgorithms are in OpenSSH's order, so that the key is the one that ssh shows.
var keyAlgorithms = []string{
	ssh.KeyAlgoED25519, ssh.KeyAlgoECDSA256, ssh.KeyAlgoECDSA384, ssh.KeyAlgoECDSA521, ssh.KeyAlgoRSASHA512, ssh.KeyAlgoRSASHA256, ssh.KeyAlgoRSA,
}

// trust makes config accept only the key of the fingerprint, or else those of the known hosts.
func trust(config *ssh.ClientConfig, options Options) error {
	config.HostKeyAlgorithms = keyAlgorithms
	if options.Fingerprint != "" {
		config.HostKeyCallback = func(_ string, _ net.Addr, key ssh.PublicKey) error {
			if seen := ssh.FingerprintSHA256(key); seen != "SHA256:"+strings.TrimPrefix(options.Fingerprint, "SHA256:") {
				return status.Wrong.Errorf("the server's key has the fingerprint %s, not the one in the URL", seen)
			}
			return nil
		}
		return nil
	}
	check, err := knownhosts.New(options.KnownHosts)
	if errors.Is(err, fs.ErrNotExist) {
		check, err = knownhosts.New()
	}
	if err != nil {
		return err
	}
	if known := knownAlgorithms(check, options.Address); known != nil {
		config.HostKeyAlgorithms = known
	}
	config.HostKeyCallback = func(host string, remote net.Addr, key ssh.PublicKey) error {
		if check(host, remote, key) != nil {
			return status.Wrong.Errorf("%s does not vouch for the server's key; if it is the device's own, add ?fingerprint=%s to the URL", options.KnownHosts, ssh.FingerprintSHA256(key))
		}
		return nil
	}
	return nil
}

// knownAlgorithms are those of the keys that are known for a host, which the refusal of any other key lists.
func knownAlgorithms(check ssh.HostKeyCallback, host string) (algorithms []string) {
	other, _ := ssh.NewPublicKey(make(ed25519.PublicKey, ed25519.PublicKeySize)) // its size is right
	refusal, ok := errors.AsType[*knownhosts.KeyError](check(host, &net.TCPAddr{}, other))
	for _, algorithm := range keyAlgorithms {
		kind := algorithm
		if strings.HasPrefix(algorithm, "rsa-") {
			kind = ssh.KeyAlgoRSA
		}
		if ok && slices.ContainsFunc(refusal.Want, func(known knownhosts.KnownKey) bool { return known.Key.Type() == kind }) {
			algorithms = append(algorithms, algorithm)
		}
	}
	return algorithms
}
