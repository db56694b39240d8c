//go:build e2e

package manual

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"

	"github.com/lootrig/lootrig/e2e/harness"
)

func TestTheWorkflowsStepsPassOnEachRig(t *testing.T) {
	t.Parallel()
	var workflow struct {
		Jobs map[string]struct {
			Strategy struct{ Matrix struct{ Rig []string } }
			Steps    []struct{ Run string }
		}
	}
	harness.Must(t, yaml.Unmarshal([]byte(harness.Read(harness.Root("examples", "ci", "loot.yml"))), &workflow))
	job, bin := workflow.Jobs["test"], t.TempDir()
	if len(job.Strategy.Matrix.Rig) == 0 {
		t.Fatal("the workflow names no rig")
	}
	for _, rig := range job.Strategy.Matrix.Rig {
		checkout := t.TempDir()
		harness.Loot(t, checkout, "init", "tests").Expect(t, 0)
		harness.Must(t, os.Symlink(harness.Root(), filepath.Join(checkout, "lootrig")))
		for _, step := range job.Steps {
			// An action runs only on GitHub, and installing packages needs root.
			if step.Run == "" || strings.HasPrefix(step.Run, "sudo apt-get ") {
				continue
			}
			cmd := exec.Command("bash", "-e", "-c", strings.ReplaceAll(step.Run, "${{ matrix.rig }}", rig))
			cmd.Dir, cmd.Env = checkout, append(os.Environ(), "GOBIN="+bin, "PATH="+bin+":"+os.Getenv("PATH"))
			harness.Start(t, cmd).Wait().Expect(t, 0)
		}
		if junit := harness.Read(filepath.Join(checkout, "out", "junit.xml")); strings.Count(junit, "<testcase ") != 3 {
			t.Errorf("%s ran other than the project's three tests:\n%s", rig, junit)
		}
	}
}
