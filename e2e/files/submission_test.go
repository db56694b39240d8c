//go:build e2e

package files

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"net/http"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/lootrig/lootrig/e2e/harness"
	"github.com/lootrig/lootrig/lab/api/access"
	"github.com/lootrig/lootrig/lab/api/client"
	"github.com/lootrig/lootrig/lab/queue"
	"github.com/lootrig/lootrig/lab/store/project"
)

func TestDamagedSubmissionsAreRefusedAndTheDaemonGoesOn(t *testing.T) {
	dir, address := t.TempDir(), harness.FreeAddress(t)
	harness.Write(t, filepath.Join(dir, "tests", "a.loot"), `program Print("whole")`)
	sound, err := project.Pack(filepath.Join(dir, "tests"))
	harness.Must(t, err)
	harness.Start(t, exec.Command("sh", "-c", capped+`serve --data "$1" --listen `+address, harness.Binary(t, "loot"), dir)).AwaitOutput("serving")
	token, err := access.ReadToken(filepath.Join(dir, access.ControlFile))
	harness.Must(t, err)
	daemon, err := client.New(address, token, "")
	harness.Must(t, err)

	var swollen bytes.Buffer
	packer := gzip.NewWriter(&swollen)
	harness.Must(t, tar.NewWriter(packer).WriteHeader(&tar.Header{Name: "a.loot", Size: 4 << 30}))
	harness.Must(t, packer.Close())
	for form, c := range map[string]struct {
		packed []byte
		code   int
	}{
		"empty":     {nil, http.StatusBadRequest},
		"cut":       {sound[:len(sound)/2], http.StatusBadRequest},
		"oversized": {make([]byte, project.MaxPacked+1), http.StatusRequestEntityTooLarge},
		"swollen":   {swollen.Bytes(), http.StatusRequestEntityTooLarge},
	} {
		if _, err := daemon.Submit(t.Context(), queue.Spec{Suite: "s"}, c.packed); !client.HasCode(err, c.code) {
			t.Errorf("%s: got %v, want status %d", form, err, c.code)
		}
	}
	_, err = daemon.Submit(t.Context(), queue.Spec{Suite: "s"}, sound)
	harness.Must(t, err)
}
