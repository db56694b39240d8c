package configs

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/lootrig/lootrig/internal/suggest"
	"github.com/lootrig/lootrig/internal/textfile"
)

const secretLimit = 64 << 10

// Secret says where a secret's value is kept.
type Secret struct {
	File string
	Env  string
}

// Value reads the secret. The line ends that close a file are not part of it.
func (s Secret) Value() (string, error) {
	if s.File == "" {
		value := os.Getenv(s.Env)
		if value == "" {
			return "", fmt.Errorf("the environment variable %s is not set", s.Env)
		}
		return value, nil
	}
	text, err := textfile.Read(s.File, secretLimit)
	if err != nil {
		return "", err
	}
	if text = strings.TrimRight(text, "\r\n"); text == "" {
		return "", fmt.Errorf("%s is empty", s.File)
	}
	return text, nil
}

// Secret reads a secret by name. With local set, a name that the lab file
// lacks is looked for in the environment; a daemon must leave it unset, or any
// submitted script could read the daemon's environment.
func (l *Lab) Secret(name string, local bool) (string, error) {
	return lookUp(l.Secrets, name, local)
}

// MaskSecrets tells a redactor of all the lab's secrets, as a command may print one that no script has asked for.
func (l *Lab) MaskSecrets(add func(secret string)) {
	for _, secret := range l.Secrets {
		value, _ := secret.Value() // a script that needs it is told what is wrong
		add(value)
	}
}

func lookUp(secrets map[string]Secret, name string, local bool) (string, error) {
	if secret, declared := secrets[name]; declared {
		value, err := secret.Value()
		if err != nil {
			return "", fmt.Errorf("secret %s: %w", name, err)
		}
		return value, nil
	}
	fix := "add it under secrets in the lab file"
	if local {
		if value := os.Getenv(name); value != "" {
			return value, nil
		}
		fix += ", or set the environment variable of that name"
	}
	return "", fmt.Errorf("there is no secret %s%s; %s", name, suggest.Hint(name, slices.Collect(maps.Keys(secrets))), fix)
}
