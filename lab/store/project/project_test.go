package project

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func archive(headers ...tar.Header) []byte {
	var packed bytes.Buffer
	zipped := gzip.NewWriter(&packed)
	w := tar.NewWriter(zipped)
	for _, header := range headers {
		_ = w.WriteHeader(&header) // some archives here are meant to be cut short
	}
	w.Close()
	zipped.Close()
	return packed.Bytes()
}

func files(dir string) (names []string) {
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() {
			names = append(names, name)
		}
		return nil
	})
	return names
}

func TestOnlyWhatScriptsReadIsSent(t *testing.T) {
	sent := []string{"a.loot", "data/Rows.CSV", "patterns/ok.png", "patterns/ok.yaml"}
	tree := fstest.MapFS{"same.loot": {Mode: fs.ModeSymlink, Data: []byte("a.loot")}}
	for _, name := range append([]string{"lab.yaml", "rack.yaml", "disk-pw", "pw.txt", ".git/x.loot", "loot-out/fail.png"}, sent...) {
		tree[name] = &fstest.MapFile{Data: []byte(name)}
	}
	from, to := t.TempDir(), t.TempDir()
	if err := os.CopyFS(from, tree); err != nil {
		t.Fatal(err)
	}
	packed, err := Pack(from)
	if err == nil {
		err = Unpack(packed, to)
	}
	if got := files(to); err != nil || !slices.Equal(got, append(sent, "same.loot")) {
		t.Fatalf("got %v, %v", got, err)
	}
	if text, _ := os.ReadFile(filepath.Join(to, "same.loot")); string(text) != "a.loot" {
		t.Errorf("the link holds %q", text)
	}
}

func TestALinkOutOfTheProjectIsRefused(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, fstest.MapFS{"private.csv": {}, "project/rows.csv": {Mode: fs.ModeSymlink, Data: []byte("../private.csv")}}); err != nil {
		t.Fatal(err)
	}
	if _, err := Pack(filepath.Join(dir, "project")); err == nil || !strings.Contains(err.Error(), "rows.csv links to something outside") {
		t.Fatal(err)
	}
}

func TestBadArchivesAreRefused(t *testing.T) {
	good := archive(tar.Header{Name: "./", Typeflag: tar.TypeDir}, tar.Header{Name: "./a.loot"})
	if err := Unpack(good, t.TempDir()); err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	for _, c := range []struct {
		packed []byte
		want   string
	}{
		{nil, "not a gzipped tar"},
		{[]byte("PK\x03\x04 a zip file"), "not a gzipped tar"},
		{good[:len(good)-4], "damaged"},
		{archive(tar.Header{Name: "../out.loot"}), "leaves its folder"},
		{archive(tar.Header{Name: "a/../../out.loot"}), "leaves its folder"},
		{archive(tar.Header{Name: filepath.Join(dir, "out.loot")}), "leaves its folder"},
		{archive(tar.Header{Name: `..\out.loot`}), "leaves its folder"},
		{archive(tar.Header{Name: "up", Typeflag: tar.TypeSymlink, Linkname: ".."}), "only plain files"},
		{archive(tar.Header{Name: "up", Typeflag: tar.TypeLink, Linkname: "../x"}), "only plain files"},
		{archive(tar.Header{Name: "pipe", Typeflag: tar.TypeFifo}), "only plain files"},
		{archive(tar.Header{Name: "twice"}, tar.Header{Name: "twice"}), "exists"},
		{archive(tar.Header{Name: "huge", Size: MaxUnpacked + 1}), "at most"},
		{archive(tar.Header{Name: strings.Repeat("d/", 40) + "x"}), "deep"},
		{archive(slices.Repeat([]tar.Header{{Name: "d/", Typeflag: tar.TypeDir}}, MaxEntries+1)...), "at most"},
	} {
		inside, _ := os.MkdirTemp(dir, "")
		if err := Unpack(c.packed, inside); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
		os.RemoveAll(inside)
	}
	if escaped := files(dir); len(escaped) > 0 {
		t.Errorf("written outside: %v", escaped)
	}
}

func FuzzUnpack(f *testing.F) {
	for _, header := range []tar.Header{{Name: "a/b.loot"}, {Name: "./", Typeflag: tar.TypeDir}, {Name: strings.Repeat("é", 90)}, {Name: "up", Typeflag: tar.TypeSymlink, Linkname: ".."}} {
		var plain bytes.Buffer
		_ = tar.NewWriter(&plain).WriteHeader(&header) // to memory
		f.Add(plain.Bytes())
	}
	f.Fuzz(func(t *testing.T, plain []byte) {
		var packed bytes.Buffer
		zipped, _ := gzip.NewWriterLevel(&packed, gzip.NoCompression) // the level is valid
		_, _ = zipped.Write(plain)
		zipped.Close()
		parent := t.TempDir()
		dir, _ := UnpackTemp(packed.Bytes(), parent)
		for _, name := range files(parent) {
			if info, _ := os.Lstat(filepath.Join(parent, name)); !info.Mode().IsRegular() || filepath.Base(dir) != strings.Split(name, "/")[0] {
				t.Errorf("it left %s", name)
			}
		}
	})
}
