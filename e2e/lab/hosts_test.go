//go:build e2e

package lab

import (
	"bytes"
	"fmt"
	"image/png"
	"net/http"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/lootrig/lootrig/e2e/harness"
	"github.com/lootrig/lootrig/lab/api"
	"github.com/lootrig/lootrig/lab/api/access"
	"github.com/lootrig/lootrig/lab/cluster/eventlog"
	"github.com/lootrig/lootrig/lab/console/studio"
	"github.com/lootrig/lootrig/lab/queue"
	"github.com/lootrig/lootrig/lab/store/history"
)

func threeHosts(t *testing.T, args ...string) (hosts [3]*daemon) {
	for i, node := range []string{"a", "b", "c"} {
		hosts[i] = newDaemon(t, nodes(node), append([]string{"--name", "host-" + node, "--host-timeout", "8s"}, args...)...).start()
	}
	harness.Eventually(t, "three hosts", func() bool { return len(get[[]api.Host](hosts[0], "/api/hosts")) == 3 })
	return hosts
}

// gatedSuite has nine scripts. The one that lands on node c never ends.
func gatedSuite(d *daemon) {
	for i := range 9 {
		d.write(fmt.Sprintf("suite/%d.loot", i), `program repeatable
    Keyboard.Type("x")
    if Node.Name == "c" then Time.Sleep(60m) endif`)
	}
}

func TestThreeHostsRunOneScriptAndFinishASuiteWhenOneIsKilled(t *testing.T) {
	t.Parallel()
	nats, _ := startNATS(t, 1)
	hosts := threeHosts(t, "--nats", nats)
	first, last := hosts[0], hosts[2]
	first.withPatterns("span")
	first.write("span/all.loot", `nodes a, b, c
program
    OnNode a, b, c {
        Keyboard.Press("Ctrl+F")
        Screen.Wait(Pattern("search/title"))
        Sync("open")
        Keyboard.Type("Mark\tSmith")
        Mouse.Click(Pattern("search/find"))
        Screen.Wait(Pattern("found/marks-phone"))
        Power.Off()
    }`)
	// It is followed, and its report fetched, through a host that does not run it.
	spanning := first.submit("span", queue.Spec{})
	if result := last.loot("runs", "follow", fmt.Sprint(spanning)).Wait().Expect(t, 0); !strings.Contains(result.Stderr, "report:") {
		t.Errorf("no report: %s", result.Stderr)
	}

	gatedSuite(first)
	suite := first.submit("suite", queue.Spec{})
	harness.Eventually(t, "a test on c", func() bool { return get[api.Node](first, "/api/nodes/c").Test != "" })
	var shot bytes.Buffer
	harness.Must(t, first.Download(t.Context(), "/api/nodes/c/screen.png", &shot))
	if config, err := png.DecodeConfig(&shot); err != nil || config.Width != 1024 {
		t.Errorf("another host's screen: %v, %v", config, err)
	}
	// Opening c for the suite closed the machine that the first script had driven from host a.
	if state := last.lastState("c"); !strings.Contains(state.Typed, "Mark\tSmith") || state.Screen != "off" {
		t.Errorf("c has typed %q and shows %s", state.Typed, state.Screen)
	}
	last.kill()
	if run := first.await(suite); run.Verdict != queue.Passed || run.Tally() != "9 passed" {
		t.Fatalf("%s: %s", run.Tally(), run.Message)
	}
	if tries := get[[]history.Result](hosts[1], "/api/runs/%d/results", suite); len(tries) < 9 || get[api.Node](first, "/api/nodes/c").Standing != "offline" {
		t.Errorf("host b knows of %d results", len(tries))
	}
	if tries := get[[]history.Result](last.start(), "/api/runs/%d/results", suite); len(tries) != 10 {
		t.Errorf("back again, host c knows of %d results", len(tries))
	}

	// A host that freezes while it lends a node interrupts the test, and the node is not blamed.
	first.write("lent/t.loot", "nodes a, c\nprogram OnNode a, c { Keyboard.Down(\"Shift\"); Print(\"holding\"); Time.Sleep(60m) }")
	lent := first.loot("submit", "lent")
	lent.AwaitOutput("holding\nholding")
	last.process.Signal(syscall.SIGSTOP)
	if result := lent.Wait().Expect(t, 3); !strings.Contains(result.Stdout, "1 interrupted") || get[api.Node](first, "/api/nodes/c").Aside != "" {
		t.Errorf("%s%s", result.Stdout, result.Stderr)
	}
	last.process.Signal(syscall.SIGCONT)
	harness.Eventually(t, "its return", func() bool { return get[api.Node](first, "/api/nodes/c").Standing == "free" })
	if last.process.Stop(); !last.lastState("c").Released() {
		t.Error("the old holder's key is still down")
	}
}

func TestALabOnAClusterOutlivesOneOfItsServers(t *testing.T) {
	t.Parallel()
	if harness.Rounds(t) == 1 {
		t.Skip("a cluster's elections take up to a minute; set LOOT_ROUNDS above 1")
	}
	nats, servers := startNATS(t, 3)
	d := newDaemon(t, nodes("a")+`commands: {gate: [sh, -c, "until test -e open; do sleep 0.1; done"]}`, "--nats", nats, "--nats-replicas", "3").start()
	d.write("suite/t.loot", `Test "waits" do Keyboard.Type("x"); Exec("gate") endtest
Test "later" 3 times do Keyboard.Type("y") endtest`)
	id := d.submit("suite", queue.Spec{})
	harness.Eventually(t, "the test", func() bool { return get[api.Node](d, "/api/nodes/a").Test != "" })
	victim := servers[0]
	for _, server := range servers {
		if strings.Contains(server.Stderr(), "new stream leader for '$G > LOOT'") {
			victim = server
		}
	}
	victim.Signal(os.Kill)
	d.write("open", "")
	if run := d.await(id); run.Tally() != "4 passed" {
		t.Fatalf("%s: %s", run.Tally(), run.Message)
	}
	harness.Must(t, d.Call(t.Context(), http.MethodGet, "/healthz", nil, nil))
}

func TestAPersonDrivesAnotherHostsNode(t *testing.T) {
	t.Parallel()
	nats, _ := startNATS(t, 1)
	near, far := newDaemon(t, nodes("a"), "--nats", nats).start(), newDaemon(t, nodes("b"), "--nats", nats).start()
	page, same := signIn(t, near, access.ControlFile), twin(t)
	page.Click(`.tile[href$="/b"]`)
	press(page, "Take over")
	page.Wait(`document.querySelector(".driving:not([data-dark]) canvas:focus")`)
	page.Do(chromedp.MouseClickXY(onPage(page, same.Middle("agenda/menu/view"))))
	same.Click("agenda/menu/view")
	awaitPlace(page, same, "item/find")
	if far.process.Stop(); len(far.lastState("b").Menus) != 1 {
		t.Errorf("%+v", far.lastState("b"))
	}
}

func TestHostsShareTheHistorysQuotaAndEachOthersMisses(t *testing.T) {
	t.Parallel()
	nats, _ := startNATS(t, 1)
	first := newDaemon(t, fmt.Sprintf("nodes: {a: {link: %q}}", still+"&theme=dark"), "--nats", nats).start()
	first.write("loud/t.loot", fmt.Sprintf("program for i = 1 to 200 do Print(%q) loop", strings.Repeat("x", 3000)))
	for range 2 {
		first.await(first.submit("loud", queue.Spec{}))
	}
	first.withPatterns("suite")
	first.write("suite/t.loot", `program Screen.Wait(Pattern("menu/view"), 1s)`)
	missed := first.await(first.submit("suite", queue.Spec{})).ID

	second := newDaemon(t, nodes("b"), "--nats", nats, "--history-quota", "1MB").start()
	events, err := eventlog.Open(t.Context(), eventlog.Server{URL: nats})
	harness.Must(t, err)
	defer events.Close()
	harness.Eventually(t, "room", func() bool {
		extent, err := events.Extent(t.Context())
		return err == nil && extent.Bytes <= 1e6 && len(get[[]queue.Run](first, "/api/runs")) == 2
	})
	late := newDaemon(t, nodes("c"), "--nats", nats).start()
	for _, d := range []*daemon{second, late} {
		if runs := get[[]queue.Run](d, "/api/runs"); len(runs) != 2 || runs[1].Tally() != "1 passed" || len(get[[]api.Node](d, "/api/nodes")) != 3 {
			t.Errorf("%+v", runs)
		}
	}
	var proposals []studio.Proposal
	if err := late.Call(t.Context(), http.MethodPost, fmt.Sprintf("/api/runs/%d/repairs", missed), nil, &proposals); err != nil || len(proposals) != 1 {
		t.Errorf("%d proposals: %v", len(proposals), err)
	}
}
