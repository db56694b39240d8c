package access

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

const (
	// SessionLife is how long a browser stays signed in.
	SessionLife = 14 * 24 * time.Hour
	// endedFolder has an empty file for each session that was ended early.
	endedFolder = "signed-out"
)

// Session exchanges a token for a cookie's value, which does not reveal the
// token and lasts no longer than it does.
func (t Tokens) Session(token string, now time.Time) (string, bool) {
	found, ok := t.byToken(token)
	if !ok {
		return "", false
	}
	return found.sign(fmt.Sprint(now.Add(SessionLife).Unix(), "-", rand.Text())), true
}

func (e entry) sign(stamp string) string {
	mac := hmac.New(sha256.New, []byte(e.SHA256))
	mac.Write([]byte(stamp))
	return stamp + "." + hex.EncodeToString(mac.Sum(nil))
}

// CheckSession returns the owner of a session.
func (t Tokens) CheckSession(session string, now time.Time) (User, bool) {
	stamp, _, _ := strings.Cut(session, ".")
	expiry, _, _ := strings.Cut(stamp, "-")
	if seconds, err := strconv.ParseInt(expiry, 10, 64); err != nil || now.Unix() > seconds {
		return User{}, false
	}
	if _, err := os.Stat(filepath.Join(t.Dir, endedFolder, digest(session))); !errors.Is(err, fs.ErrNotExist) {
		return User{}, false
	}
	found, ok := t.find(func(e entry) bool { return hmac.Equal([]byte(e.sign(stamp)), []byte(session)) })
	return found.User, ok
}

// EndSession makes a session useless, also to whoever has a copy of it.
func (t Tokens) EndSession(session string, now time.Time) error {
	if _, valid := t.CheckSession(session, now); !valid {
		return nil
	}
	dir := filepath.Join(t.Dir, endedFolder)
	ended, _ := os.ReadDir(dir) // there may be none yet
	for _, file := range ended {
		if info, err := file.Info(); err == nil && now.Sub(info.ModTime()) > SessionLife {
			_ = os.Remove(filepath.Join(dir, file.Name())) // the next sign-out tries again
		}
	}
	return errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(filepath.Join(dir, digest(session)), nil, 0o600))
}
