// Package access decides who may use a daemon: tokens, browser sessions and TLS.
package access

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2/maybe"

	"github.com/lootrig/lootrig/internal/suggest"
	"github.com/lootrig/lootrig/internal/textfile"
)

// Role is what a token allows.
type Role string

// The roles. Control includes View.
const (
	View    Role = "view"
	Control Role = "control"
)

// Allows reports whether the role is enough for something that needs another.
func (r Role) Allows(needed Role) bool { return r == Control || r == View && needed == View }

// User is the owner of a token.
type User struct {
	Name string `json:"name"`
	Role Role   `json:"role"`
}

// The two tokens that every daemon has, each in a file of its data folder.
const (
	ControlFile = "token"
	ViewFile    = "view-token"
)

var builtIn = map[string]User{ControlFile: {"admin", Control}, ViewFile: {"viewer", View}}

const (
	namedFile    = "tokens.json"
	namedVersion = 1
	shortest     = 16
)

func validName(name string) bool {
	return name != "" && len(name) <= 64 && !strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("._@-", r)
	})
}

type entry struct {
	User
	SHA256 string `json:"sha256"`
}

type namedTokens struct {
	Version int     `json:"version"`
	Tokens  []entry `json:"tokens"`
}

// Tokens are those of one data folder. The files are read at each use, so a
// token stops working the moment it is removed.
type Tokens struct{ Dir string }

// Create writes the built-in tokens that do not exist yet, and checks the rest.
func (t Tokens) Create() error {
	for file := range builtIn {
		path := filepath.Join(t.Dir, file)
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
			if err := maybe.WriteFile(path, []byte(newToken()+"\n"), 0o600); err != nil {
				return err
			}
		}
	}
	_, err := t.all()
	return err
}

func newToken() string { return "loot_" + rand.Text() }

func digest(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}

// ReadToken returns the token that a file holds.
func ReadToken(path string) (string, error) {
	text, err := textfile.Read(path, 4<<10)
	if text = strings.TrimSpace(text); err == nil && (len(text) < shortest || strings.ContainsAny(text, " \t\r\n")) {
		return "", fmt.Errorf("%s: a token is one word of at least %d characters", path, shortest)
	}
	return text, err
}

func (t Tokens) all() ([]entry, error) {
	entries, err := t.named()
	// The viewer's comes first, in case both files hold the same token.
	for _, file := range []string{ViewFile, ControlFile} {
		token, readErr := ReadToken(filepath.Join(t.Dir, file))
		if readErr == nil {
			entries = append(entries, entry{builtIn[file], digest(token)})
		} else if !errors.Is(readErr, fs.ErrNotExist) {
			err = errors.Join(err, readErr)
		}
	}
	return entries, err
}

func (t Tokens) named() ([]entry, error) {
	path := filepath.Join(t.Dir, namedFile)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var stored namedTokens
	if err == nil {
		err = json.Unmarshal(data, &stored)
	}
	if err == nil && stored.Version != namedVersion {
		err = fmt.Errorf("version %d is not one that this release reads", stored.Version)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return stored.Tokens, nil
}

func (t Tokens) find(matches func(entry) bool) (entry, bool) {
	entries, _ := t.all() // a file that cannot be read lets nobody in
	at := slices.IndexFunc(entries, matches)
	if at < 0 {
		return entry{}, false
	}
	return entries[at], true
}

func (t Tokens) byToken(token string) (entry, bool) {
	sum := []byte(digest(token))
	return t.find(func(e entry) bool { return hmac.Equal([]byte(e.SHA256), sum) })
}

// Check returns the owner of a token.
func (t Tokens) Check(token string) (User, bool) {
	found, ok := t.byToken(token)
	return found.User, ok
}

// List returns everybody who has a token.
func (t Tokens) List() ([]User, error) {
	entries, err := t.all()
	users := []User{}
	for _, e := range entries {
		users = append(users, e.User)
	}
	return users, err
}

// Add makes a token for a person or a program. Only its digest is kept.
func (t Tokens) Add(user User) (string, error) {
	if !validName(user.Name) {
		return "", fmt.Errorf("%q cannot name a token: use letters, digits and . _ @ -", user.Name)
	}
	token := newToken()
	return token, t.edit(user.Name, func(entries []entry, at int) ([]entry, error) {
		if at >= 0 {
			return nil, fmt.Errorf("%s already has a token; remove it first", user.Name)
		}
		return append(entries, entry{user, digest(token)}), nil
	})
}

// Remove revokes a token and its sessions.
func (t Tokens) Remove(name string) error {
	return t.edit(name, func(entries []entry, at int) ([]entry, error) {
		if at >= 0 {
			return slices.Delete(entries, at, at+1), nil
		}
		var names []string
		for _, e := range entries {
			names = append(names, e.Name)
		}
		return nil, fmt.Errorf("no token is named %q%s", name, suggest.Hint(name, names))
	})
}

func (t Tokens) edit(name string, change func(entries []entry, at int) ([]entry, error)) error {
	for file, user := range builtIn {
		if user.Name == name {
			return fmt.Errorf("the token of %s is the file %s; edit or delete that", name, filepath.Join(t.Dir, file))
		}
	}
	// A mistyped folder must not become a new one, whose tokens no daemon knows.
	if _, err := os.Stat(t.Dir); err != nil {
		return fmt.Errorf("--data: %w; loot serve makes that folder when it first starts", err)
	}
	path := filepath.Join(t.Dir, namedFile)
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	entries, err := t.named()
	if err == nil {
		entries, err = change(entries, slices.IndexFunc(entries, func(e entry) bool { return e.Name == name }))
	}
	if err != nil {
		return err
	}
	data, err := json.MarshalIndent(namedTokens{namedVersion, entries}, "", "  ")
	if err != nil {
		return err
	}
	return maybe.WriteFile(path, append(data, '\n'), 0o600)
}
