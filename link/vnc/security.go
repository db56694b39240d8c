package vnc

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lootrig/lootrig/internal/status"
)

// security is a way to sign in. Those from 256 on are subtypes of VeNCrypt.
type security uint32

const (
	securityNone      = 1
	securityPassword  = 2
	securityVeNCrypt  = 19
	securityApple     = 30
	securityX509None  = 260
	securityX509Vnc   = 261
	securityX509Plain = 262
)

var securityNames = map[security]string{
	securityNone: "None", securityPassword: "VncAuth", 5: "RA2", 6: "RA2ne", 16: "Tight", 18: "anonymous TLS", securityVeNCrypt: "VeNCrypt", 20: "SASL",
	securityApple: "Apple's", 256: "Plain", 257: "TLSNone", 258: "TLSVnc", 259: "TLSPlain",
	securityX509None: "X509None", securityX509Vnc: "X509Vnc", securityX509Plain: "X509Plain", 263: "TLSSASL", 264: "X509SASL",
}

func (s security) String() string { return cmp.Or(securityNames[s], fmt.Sprint("type ", uint32(s))) }

// signIn is the part of a handshake in which the ends prove themselves to each other.
type signIn struct {
	in    *wire
	write func(message)
	// encrypt puts TLS under in and write.
	encrypt        func(*tls.Config) error
	user, password string
	// trust says which certificate to accept, and pinned that nothing but that certificate will do.
	trust  *tls.Config
	pinned bool
	// withoutVeNCrypt is set on the connection that follows errTryWithout.
	withoutVeNCrypt bool
}

// errTryWithout marks a failure of VeNCrypt on a server that also lets us in without it.
var errTryWithout = errors.New("VeNCrypt failed")

func (s *signIn) run(minor int) error {
	var offered []security
	if minor > 3 {
		for range s.in.u8() {
			offered = append(offered, security(s.in.u8()))
		}
	} else if dictated := s.in.u32(); dictated != 0 {
		offered = append(offered, security(dictated))
	}
	if s.in.err != nil {
		return s.in.err
	}
	if len(offered) == 0 {
		return fmt.Errorf("the server refuses connections: %q", s.in.reason())
	}
	chosen, usable := s.choose(offered, securityApple, securityPassword, securityNone)
	if minor > 3 && slices.Contains(offered, securityVeNCrypt) && !s.withoutVeNCrypt {
		s.write(message{securityVeNCrypt})
		err := s.veNCrypt(usable, minor)
		if err != nil && usable {
			err = fmt.Errorf("%w: %w", errTryWithout, err)
		}
		return err
	}
	if !usable {
		return s.refusal(offered)
	}
	if minor > 3 {
		s.write(message{uint8(chosen)})
	}
	return s.prove(chosen, minor)
}

// choose gives the first of some types that is offered, and that we have what it takes for.
func (s *signIn) choose(offered []security, preferred ...security) (security, bool) {
	for _, kind := range preferred {
		if slices.Contains(offered, kind) && s.lacks(kind) == "" && s.allows(kind) {
			return kind, true
		}
	}
	return 0, false
}

// allows is false of a type without a certificate, if one is pinned.
func (s *signIn) allows(kind security) bool { return !s.pinned || kind >= securityX509None }

// lacks says what the URL needs for a type, if anything.
func (s *signIn) lacks(kind security) string {
	switch {
	case (kind == securityApple || kind == securityX509Plain) && (s.user == "" || s.password == ""):
		return "a user name and a password; write the URL as vnc://USER@HOST?password_secret=NAME"
	case (kind == securityPassword || kind == securityX509Vnc) && s.password == "":
		return "a password; add ?password_secret=NAME or ?password_file=PATH to the URL"
	}
	return ""
}

func (s *signIn) refusal(offered []security) error {
	names := make([]string, len(offered))
	for i, kind := range offered {
		if lack := s.lacks(kind); lack != "" && s.allows(kind) {
			return status.Wrong.Errorf("the server wants %s", lack)
		}
		names[i] = kind.String()
	}
	if s.pinned {
		return fmt.Errorf("the URL has a fingerprint, but the server offers no certificate, only %s", strings.Join(names, ", "))
	}
	return fmt.Errorf("the server offers only %s; give it a certificate, and enable X509Vnc or X509Plain", strings.Join(names, ", "))
}

// veNCrypt encrypts if the server has a certificate. optional means that the server would let us in without.
func (s *signIn) veNCrypt(optional bool, minor int) error {
	s.in.skip(2) // its version, and 0.2 is the only one in use
	s.write(message{0, 2})
	if s.in.u8() != 0 {
		return errors.New("the server does not speak VeNCrypt 0.2")
	}
	var offered []security
	for range s.in.u8() {
		offered = append(offered, security(s.in.u32()))
	}
	chosen, usable := s.choose(offered, securityX509Plain, securityX509Vnc, securityX509None, securityPassword, securityNone)
	if !usable {
		return cmp.Or(s.in.err, s.refusal(offered))
	}
	s.write(message{}.u32(uint32(chosen)))
	if chosen < securityX509None {
		return s.prove(chosen, minor)
	}
	if s.in.u8() != 1 {
		return cmp.Or(s.in.err, errors.New("the server cannot start TLS"))
	}
	trust := s.trust
	// An unknown certificate is better than none. But X509Plain would hand its owner the password itself.
	if _, open := s.choose(offered, securityPassword, securityNone); (optional || open) && chosen != securityX509Plain {
		trust = &tls.Config{InsecureSkipVerify: true}
	}
	if err := s.encrypt(trust); err != nil {
		return err
	}
	return s.prove(chosen, minor)
}

func (s *signIn) prove(kind security, minor int) error {
	switch kind {
	case securityPassword, securityX509Vnc:
		s.write(answerChallenge(s.in.fill(make([]byte, challengeSize)), s.password))
	case securityX509Plain:
		s.write(append(message{}.u32(uint32(len(s.user))).u32(uint32(len(s.password))), s.user+s.password...))
	case securityApple:
		s.write(answerApple(s.in, s.user, s.password))
	case securityNone:
		if minor < 8 {
			return nil
		}
	}
	switch {
	case s.in.u32() == 0:
		return s.in.err
	case kind == securityNone || kind == securityX509None:
		return fmt.Errorf("the server refused the connection: %q", s.in.reason())
	}
	return status.Wrong.Errorf("the server refused the password")
}
