//go:build e2e

package files

import (
	"cmp"
	"flag"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lootrig/lootrig/e2e/harness"
)

var all = flag.Bool("all", false, "give every shape to every command, which takes minutes")

// shape is an input at a limit or just past one, in a form that costs much for its size.
type shape struct {
	name  string
	files func(t *testing.T) map[string]string
	// commands may end with " !text": they are then refused with that text. Those that start with * run without -all too.
	commands []string
}

func TestInputsAtTheirLimitsFitTheCap(t *testing.T) {
	for _, s := range append(scriptShapes(), append(tableShapes(), modelShapes()...)...) {
		t.Run(s.name, func(t *testing.T) {
			var dir string
			for _, command := range s.commands {
				command, always := strings.CutPrefix(command, "*")
				if !always && !*all {
					continue
				}
				if dir == "" {
					dir = t.TempDir()
					for name, text := range s.files(t) {
						harness.Write(t, filepath.Join(dir, name), text)
					}
				}
				command, refusal, _ := strings.Cut(command, " !")
				// Status 1 is that of an untidy script.
				status, output := underCap(t, dir, command)
				if refusal == "" && status != 0 && (status != 1 || !strings.HasPrefix(command, "fmt")) || refusal != "" && (status != 2 || !strings.Contains(output, refusal)) {
					t.Errorf("%s: want %s", command, cmp.Or(refusal, "it to work"))
				}
			}
		})
	}
}

// repeated is count copies of some text, in which # stands for the number of each.
func repeated(count int, text string) string {
	if !strings.Contains(text, "#") {
		return strings.Repeat(text, count)
	}
	var all strings.Builder
	for i := range count {
		all.WriteString(strings.ReplaceAll(text, "#", fmt.Sprint(i)))
	}
	return all.String()
}
