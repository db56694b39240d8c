package access

import (
	"crypto/x509"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestATokenAndItsSessionsEndTogether(t *testing.T) {
	tokens, now := Tokens{t.TempDir()}, time.Now()
	kim := User{"kim", View}
	token, err := tokens.Add(kim)
	if err != nil {
		t.Fatal(err)
	}
	if stored, _ := os.ReadFile(filepath.Join(tokens.Dir, namedFile)); strings.Contains(string(stored), token) {
		t.Error("the token itself is stored")
	}
	session, _ := tokens.Session(token, now)
	byToken, _ := tokens.Check(token)
	if bySession, _ := tokens.CheckSession(session, now); byToken != kim || bySession != kim {
		t.Fatalf("got %v and %v", byToken, bySession)
	}
	if _, ok := tokens.CheckSession(session, now.Add(SessionLife+time.Minute)); ok {
		t.Error("the session never ends")
	}
	if _, ok := tokens.CheckSession("9"+session, now); ok {
		t.Error("a session's end can be edited")
	}
	other, _ := tokens.Session(token, now)
	if err := tokens.EndSession(other, now); err != nil {
		t.Fatal(err)
	}
	_, otherWorks := tokens.CheckSession(other, now)
	if _, firstWorks := tokens.CheckSession(session, now); otherWorks || !firstWorks {
		t.Error("signing out must end that session, and only that")
	}
	if err := tokens.Remove("kim"); err != nil {
		t.Fatal(err)
	}
	_, tokenWorks := tokens.Check(token)
	if _, sessionWorks := tokens.CheckSession(session, now); tokenWorks || sessionWorks {
		t.Error("it still works")
	}
}

func TestAnEmptyOrShortTokenFileLetsNobodyIn(t *testing.T) {
	for _, text := range []string{"", "\n", "secret"} {
		tokens := Tokens{t.TempDir()}
		if err := os.WriteFile(filepath.Join(tokens.Dir, ControlFile), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, ok := tokens.Check(strings.TrimSpace(text)); ok || tokens.Create() == nil {
			t.Errorf("%q is taken for a token", text)
		}
	}
}

func TestTokensOfVersion1StillWork(t *testing.T) {
	if user, _ := (Tokens{"testdata/v1"}).Check("loot_A_SAMPLE_THAT_OPENS_NOTHING"); user != (User{"ci", Control}) {
		t.Errorf("got %v", user)
	}
}

func TestOnlyLoopbackGoesWithoutTLS(t *testing.T) {
	dir := t.TempDir()
	for listen, plain := range map[string]bool{
		"127.0.0.1:1": true, "[::1]:1": true, "localhost:1": true,
		":1": false, "0.0.0.0:1": false, "[::]:1": false, "localhost.example:1": false,
	} {
		if config, err := ServerTLS(listen, "", "", dir); err != nil || (config == nil) != plain {
			t.Errorf("%s: TLS %v, %v", listen, config != nil, err)
		}
	}
	trusted, _ := os.ReadFile(filepath.Join(dir, CertificateFile))
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(trusted)
	config, _ := ServerTLS(":1", "", "", dir)
	if _, err := config.Certificates[0].Leaf.Verify(x509.VerifyOptions{Roots: roots, DNSName: "localhost"}); err != nil {
		t.Errorf("the certificate changed, or is not trusted by its own file: %v", err)
	}
}
