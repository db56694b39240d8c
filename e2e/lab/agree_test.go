//go:build e2e

package lab

import (
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/lootrig/lootrig/e2e/harness"
)

const password = "zebra-crossing-42"

// agreeing are scripts, and the flags of loot run and loot submit, with their exit status. The last sets its node aside.
var agreeing = []struct {
	name, flags, script string
	status              int
}{
	{"verdicts", "", `Test "passes" tags "smoke" do Print("hello"); Metric("size", 3) endtest
Test "fails" do Expect(1 == 2, "sums") endtest
Test "skips" do Skip("not today") endtest
Test "known" known "BUG-1" do Fail("as ever") endtest
Test "mended" known "BUG-2" do Print(1) endtest
Test "follows" after "fails" do Print(1) endtest
Test "wrong" do Print([1][Integer(Param("n", "5"))]) endtest`, 2},
	{"screen", "--timeout 1s", `Test "finds" do Keyboard.Press("Ctrl+F"); Screen.Wait(Pattern("search/title"), 2m) endtest
Test "misses" do Screen.Wait(Pattern("warning")) endtest`, 1},
	{"retries", "--retries 1", `instantiation
    tries := 0
Test "flaky" do tries = tries + 1; Expect(tries > 1) endtest
Test "hopeless" do Fail("always") endtest`, 1},
	{"fast", "--fail-fast", `Test "bad" do Fail() endtest
Test "left out" tags "slow" 2 times do Print(1) endtest`, 1},
	{"chosen", "--tag smoke --test row --param n=7", `Test "row" tags "smoke" with row from "../rows.csv" do Print(row["Name"], Param("n")) endtest
Test "other" do Fail() endtest`, 0},
	{"matrix", "", `Teardown do Print(Verdict()) endteardown
Test "m" with a in ["x", "y"], b in [1, 2] do AttachFiles("copy"); Expect(a != "y" or b != 2) endtest`, 1},
	{"skipped", "", `program Skip()`, 1},
	{"nodes", "", `nodes x, y: "pc"
program OnNode x, y { Keyboard.Type("a"); Sync("both") }`, 0},
	{"secrets", "", `Test "leaks" do
    Keyboard.Press("Ctrl+F"); Keyboard.Type(Secret("PW"))
    Print(Exec("show")); Attach("log.txt", Exec("show")); Fail(Exec("show"))
endtest`, 1},
	{"teardown", "", `Teardown do Fail("untidy") endteardown
Test "good" do Print(1) endtest`, 1},
}

// incidental is what may differ between two runs: times, and the folders of the evidence.
var incidental = regexp.MustCompile(` time(stamp)?="[^"]*"|(local|remote)/(attempt-\d+/)?`)

func TestRunAndSubmitAgree(t *testing.T) {
	t.Parallel()
	d := newDaemon(t, small(nodes("a", "b"))+"secrets: {PW: {file: pw}}\ncommands: {show: [cat, pw], copy: [cp, pw]}")
	d.write("pw", password+"\n")
	d.write("rows.csv", "Name\nAda\nMark\n")
	d.withPatterns("suite")
	d.start()
	told := ""
	for _, c := range agreeing {
		t.Run(c.name, func(t *testing.T) {
			if strings.Contains(c.script, "endtest") {
				c.script += "\nSetup do _ = Screen.Size() endsetup" // a test that fails before the first frame has no picture
			}
			d.write("suite/t.loot", c.script)
			flags := func(out string) []string {
				return append(strings.Fields(c.flags), "--on", "pc", "--junit", c.name+"-"+out+".xml", "--out", c.name+"-"+out, "suite")
			}
			local := harness.Loot(t, d.dir, append([]string{"run"}, flags("local")...)...).Expect(t, c.status)
			remote := d.loot(append([]string{"submit"}, flags("remote")...)...).Wait().Expect(t, c.status)
			junit := func(out string) string {
				return incidental.ReplaceAllString(harness.Read(filepath.Join(d.dir, c.name+"-"+out+".xml")), "")
			}
			if junit("local") != junit("remote") || !strings.Contains(junit("local"), "<testcase") {
				t.Errorf("run:\n%s\nsubmit:\n%s", junit("local"), junit("remote"))
			}
			if strings.Contains(remote.Stderr, "WRN") {
				t.Errorf("submit warns: %s", remote.Stderr)
			}
			told += local.Stdout + local.Stderr + remote.Stdout + remote.Stderr
		})
	}
	if strings.Contains(told, password) {
		t.Error("the secret was printed")
	}
	harness.Must(t, filepath.WalkDir(d.dir, func(path string, entry fs.DirEntry, err error) error {
		// a.json is what the machine itself was typed.
		if err == nil && entry.Name() != "pw" && entry.Name() != "a.json" && strings.Contains(harness.Read(path), password) {
			t.Errorf("%s holds the secret", path)
		}
		return nil
	}))
}
