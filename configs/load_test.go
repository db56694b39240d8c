package configs

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
)

const sample = "testdata/version1.yaml"

func write(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func load(t *testing.T, path string) *Lab {
	t.Helper()
	lab, err := Load(path)
	if err != nil {
		t.Fatal(err)
	}
	return lab
}

func read(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func equal(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v\nwant %#v", got, want)
	}
}

func TestVersion1(t *testing.T) {
	lab := load(t, sample)
	bench, vm, still := lab.Nodes[0], lab.Nodes[1], lab.Nodes[2]
	equal(t, bench.Input, Address{"ch9329:///dev/ttyUSB0?baud=9600", sample + ":5:12"})
	equal(t, bench.Place("layout"), sample+":8:13")
	equal(t, bench.Lag, 120*time.Millisecond)
	equal(t, bench.Labels, []string{"uefi", "laptop"})
	equal(t, bench.Vars, map[string]string{"setup_key": "F1", "pin": "007", "release": "1.10", "secure": "on"})
	equal(t, vm.Start, []string{"qemu-system-x86_64", "-vnc", "127.0.0.1:1", "-serial", "null"})
	equal(t, still.PowerCommands, map[string][]string{"on": {"pdu", "3", "on"}, "off": {"pdu", "3", "off"}})
	equal(t, lab.Secrets, map[string]Secret{"DISK_PW": {File: filepath.Join(lab.Dir, "disk-pw")}, "BMC_PW": {Env: "LAB_BMC"}})
	equal(t, lab.Images, map[string]string{"installer": filepath.Join(lab.Dir, "iso/os.iso"), "remote": "http://files.example/os.iso"})
	equal(t, lab.Schedules, []Schedule{{
		Name: "nightly", Place: sample + ":24:3", Cron: "0 2 * * *", Folder: filepath.Join(lab.Dir, "suite"),
		Paths: []string{"tests"}, On: "uefi", Retries: 1, Limit: 6 * time.Hour,
	}})
	equal(t, lab.Commands, map[string][]string{"reset-db": {"/srv/bin/reset-db"}})
}

func TestAsPeopleSaveAndTypeIt(t *testing.T) {
	clean := read(t, sample)
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, text := range map[string]string{
		"CRLF":     strings.ReplaceAll(clean, "\n", "\r\n"),
		"BOM":      "\ufeff" + clean,
		"UTF-16":   utf16,
		"markers":  "# our lab\n---\n" + clean + "...\n",
		"capitals": strings.NewReplacer("nodes:", "Nodes:", "layout: de", "LAYOUT: DE").Replace(clean),
		"loose":    strings.NewReplacer("[uefi, laptop]", "uefi, laptop", "120ms", "120 ms", "\n", "  \n\n").Replace(clean),
	} {
		t.Run(name, func(t *testing.T) {
			equal(t, settingsOf(load(t, write(t, "lab.yaml", text)).Nodes), settingsOf(load(t, sample).Nodes))
		})
	}
}

func TestAnchorsShareSettings(t *testing.T) {
	lab := load(t, write(t, "lab.yaml", "nodes:\n  a: &base\n    link: sim://a\n    layout: de\n  b:\n    <<: *base\n    link: sim://b\n"))
	equal(t, []string{lab.Nodes[1].Link.URL, lab.Nodes[1].Layout}, []string{"sim://b", "de"})
}

var mistakes = [][2]string{
	{"node:\n  a: {}", `:1:1: a lab file has no key "node" (did you mean nodes?)`},
	{"nodes:\n  a:\n    vidoe: file:///a.png", `:3:5: node a has no key "vidoe" (did you mean video?)`},
	{"nodes:\n  a:\n    link: 127.0.0.1:5901", ":3:11: expected a URL with its scheme"},
	{"nodes:\n  a:\n    link: localhost:5901", ":3:11: expected a URL with its scheme"},
	{"nodes:\n  a:\n    link: vnc://:hunter2/x@h", ":3:11: the URL is malformed; in a password"},
	{"nodes:\n  a:\n    link: vnc://u:1#hunter2@h", ":3:11: the URL is malformed; in a password"},
	{"nodes:\n  a:\n    link: redfish://admin:hunter2", ":3:11: the URL is malformed; a port"},
	{"nodes:\n  a:\n    link:vnc://:hunter2@h", ":3:5: expected the keys of node a"},
	{"nodes:\n  a:\n    link: \"vnc://:hunter2@h", ":3:11: could not find end character"},
	{"nodes:\n  a:\n\tlink: sim://a", "indent with spaces"},
	{"nodes:\n  a:\n  link: sim://a", ":2:3: node a has no device; indent"},
	{"nodes:\n  link: sim://a", ":2:3: link is a key of a node"},
	{"nodes:\n  - name: a", ":2:3: expected each node's name"},
	{"nodes:\n  a: {link: sim://a}\n  a: {link: sim://b}", ":3:3: mapping key \"a\" already defined"},
	{"nodes:\n  a: {link: sim://a, LINK: sim://b}", "link is given twice"},
	{"nodes:\n  ../a: {link: sim://a}", ":2:3: a node's name is"},
	{"nodes:\n  a: {link: sim://a, labels: [../x]}", ":2:31: a label is"},
	{"nodes:\n  a: {link: sim://a, lag: 200}", ":2:27: expected a duration with its unit"},
	{"nodes:\n  a: {link: sim://a, start: qemu -m 1}", "write it as a list: start: ["},
	{"nodes:\n  a: {power: {of: [x]}}", "did you mean off?"},
	{"secrets: {PW: hunter2}", ":1:11: a lab file says only where"},
	{"future: 1\nversion: 2", ":2:10: this lab file is of version 2"},
	{"nodes:\n  a: &a\n    <<: *a", "refers to itself"},
	{"nodes:\n  a:\n    link:\u00a0sim://a", ":3:10: this is a no-break space"},
	{"nodes: " + strings.Repeat("[", 99), ":1:40: brackets or dashes nest"},
	{"nodes: *a", ":1:8: no anchor"},
	{"nodes:\n---\nnodes:", "a second YAML document"},
}

func TestMistakesHaveAPlaceAndAFixButNoPassword(t *testing.T) {
	for _, mistake := range mistakes {
		_, err := decode("lab.yaml", mistake[0])
		if err == nil || !strings.Contains(err.Error(), mistake[1]) || !strings.HasPrefix(err.Error(), "lab.yaml:") || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q\ngot  %v\nwant %s", mistake[0], err, mistake[1])
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(read(f, sample))
	for _, mistake := range mistakes {
		f.Add(mistake[0])
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, err := decode("lab.yaml", text)
		if err == nil {
			_, err = merge("lab.yaml", text, []Node{{Name: "vm", Link: Address{URL: "sim://agenda"}, Lag: time.Second}})
		}
		if err != nil && !strings.HasPrefix(err.Error(), "lab.yaml:") {
			t.Errorf("no place in %v", err)
		}
	})
}

func TestNodeFlagsAddToTheFileAndOverrideIt(t *testing.T) {
	lab, err := Open(sample, []string{"vm=sim://agenda?seed=3", "extra=vnc://h"})
	if err != nil {
		t.Fatal(err)
	}
	equal(t, lab.Nodes[1].Link, Address{"sim://agenda?seed=3", "--node vm"})
	equal(t, lab.Nodes[1].Start, []string(nil))
	equal(t, lab.Nodes[3].Name, "extra")
	for _, flags := range [][]string{{"vnc://:hunter2@h"}, {"vnc://:hunter2@h?a=b"}, {"a b=sim://x"}, {"a="}, {"a=sim://x", "a=sim://y"}} {
		if _, err := Open("", flags); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: got %v", flags, err)
		}
	}
	if _, err := Open("absent.yaml", nil); err == nil {
		t.Error("a named lab file may not be missing")
	}
}

func TestAURLNamesItsPassword(t *testing.T) {
	t.Setenv("LAB_BMC", "a/b#c")
	node := load(t, sample).Nodes[0]
	node.Dir = filepath.Dir(write(t, "pw", "from a file\r\n"))
	for address, want := range map[Address]string{node.Power: "a/b#c", {URL: "vnc://h?password_file=pw"}: "from a file"} {
		parsed, err := node.URL(address)
		if err != nil {
			t.Fatal(err)
		}
		password, _ := parsed.User.Password()
		equal(t, []string{password, parsed.RawQuery}, []string{want, ""})
	}
	equal(t, Address{URL: "vnc://:hunter2@h:1?token=x"}.String(), "vnc://[secret]@h:1")
	equal(t, Address{URL: "http://h/stream?user=a@b&token=hunter2"}.String(), "http://[secret]")
}

func TestOnlyALocalRunReadsUndeclaredSecrets(t *testing.T) {
	t.Setenv("UNDECLARED", "value")
	lab := load(t, sample)
	if value, err := lab.Secret("UNDECLARED", true); value != "value" {
		t.Errorf("got %q, %v", value, err)
	}
	if value, err := lab.Secret("UNDECLARED", false); err == nil {
		t.Errorf("got %q", value)
	}
}

func TestSavedNodesReadBack(t *testing.T) {
	nodes, path := load(t, sample).Nodes, filepath.Join(t.TempDir(), "lab.yaml")
	if err := Save(path, nodes...); err != nil {
		t.Fatal(err)
	}
	equal(t, settingsOf(load(t, path).Nodes), settingsOf(nodes))
}

func TestAMarshalledLabReadsBack(t *testing.T) {
	lab := load(t, sample)
	text, err := lab.Marshal()
	if err != nil {
		t.Fatal(err)
	}
	again := load(t, write(t, "lab.yaml", string(text)))
	again.Schedules[0].Place = lab.Schedules[0].Place
	equal(t, settingsOf(again.Nodes), settingsOf(lab.Nodes))
	equal(t, []any{again.Secrets, again.Images, again.Commands, again.Schedules}, []any{lab.Secrets, lab.Images, lab.Commands, lab.Schedules})
}

func TestSaveKeepsWhatPeopleWrote(t *testing.T) {
	path := write(t, "lab.yaml", `# our lab
nodes:
    # by the window
    a:
        video: sim://old # the blue dongle
        vars: {pin: 007}
    b: {link: sim://b}
images: {os: os.iso}
`)
	err := Save(path,
		Node{Name: "a", Video: Address{URL: "sim://new"}, Lag: time.Second},
		Node{Name: "b", Labels: []string{"x"}},
		Node{Name: "c", Link: Address{URL: "sim://c"}})
	if err != nil {
		t.Fatal(err)
	}
	equal(t, read(t, path), `# our lab
nodes:
    # by the window
    a:
        video: sim://new # the blue dongle
        vars: {pin: 007}
        lag: 1s
    b: {link: sim://b, labels: [x]}
    c:
      link: sim://c
images: {os: os.iso}
version: 1
`)
}

func TestSaveLeavesAFileThatItWouldSpoil(t *testing.T) {
	const text = "nodes:\n  a: &a\n    link: sim://a\n  b: *a\n"
	path := write(t, "lab.yaml", text)
	if err := Save(path, Node{Name: "a", Lag: time.Second}); err == nil {
		t.Error("node b would have changed too")
	}
	equal(t, read(t, path), text)
}
