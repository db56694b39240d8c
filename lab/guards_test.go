package lab

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/lootrig/lootrig/lab/api"
	"github.com/lootrig/lootrig/lab/api/access"
	"github.com/lootrig/lootrig/lab/api/client"
	"github.com/lootrig/lootrig/lab/queue"
	"github.com/lootrig/lootrig/lab/store/history"
	"github.com/lootrig/lootrig/lab/store/project"
)

// answer sends a request with headers given as names and values in turn, and returns its status.
func (l *testLab) answer(method, path string, body io.Reader, headers ...string) (int, http.Header) {
	request := must(http.NewRequestWithContext(l.t.Context(), method, l.Address+path, body))
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		l.t.Fatal(err)
	}
	response.Body.Close()
	return response.StatusCode, response.Header
}

func TestEveryRouteWithoutATokenAndWithAViewers(t *testing.T) {
	l := newLab(t, twoNodes).start()
	l.expect(l.submit(queue.Spec{}, `program Keyboard.Type("x")`), queue.Passed, "1 passed")
	manual := string(must(os.ReadFile("../docs/api.md")))
	before := l.Replica.Settled(t.Context(), 0)
	for _, route := range api.New(l.Host, access.Tokens{}).Routes() {
		method, pattern, _ := strings.Cut(route.Pattern, " ")
		path := regexp.MustCompile(`\{.*?\}`).ReplaceAllString(strings.NewReplacer("{$}", "", "{node}", "a").Replace(pattern), "1")
		// What is open and what a viewer may do are stated here, apart from the table under test.
		open := slices.Contains([]string{"/", "/console/", "/healthz"}, path)
		views := method == http.MethodGet && !strings.HasSuffix(path, "/drive") && !strings.HasSuffix(path, "/a/session") && !strings.HasSuffix(path, "/locator") || path == "/api/session"
		for _, authorization := range []string{"", "Bearer ", "Bearer loot_NOT_ONE_OF_THE_TOKENS"} {
			if code, _ := l.answer(method, path+"?token="+l.token(access.ControlFile), nil, "Authorization", authorization); open == (code == http.StatusUnauthorized) {
				t.Errorf("%s with %q: %d", route.Pattern, authorization, code)
			}
		}
		code, _ := l.answer(method, path, nil, "Authorization", "Bearer "+l.token(access.ViewFile))
		if views == (code == http.StatusForbidden) || code == http.StatusUnauthorized || code >= 500 {
			t.Errorf("%s with a viewer's token: %d", route.Pattern, code)
		}
		if !open && !strings.Contains(manual, "`"+strings.ReplaceAll(route.Pattern, "...", "")) {
			t.Errorf("docs/api.md lacks %s", route.Pattern)
		}
	}
	if after := l.Replica.Settled(t.Context(), 0); after != before {
		t.Errorf("%d events were stored", after-before)
	}
}

func TestABrowsersSessionWorksOnlyFromTheConsole(t *testing.T) {
	l := newLab(t, twoNodes).start()
	_, header := l.answer(http.MethodPost, "/api/session", nil, "Authorization", "Bearer "+l.token(access.ControlFile))
	cookie := must(http.ParseSetCookie(header.Get("Set-Cookie")))
	if !cookie.HttpOnly || cookie.SameSite != http.SameSiteStrictMode || strings.Contains(cookie.Value, l.token(access.ControlFile)) {
		t.Errorf("%v", cookie)
	}
	drive := fmt.Sprintf("/api/nodes/a/drive?lease=%d", l.reserve("a").ID)
	for _, origin := range []string{l.Address, "http://127.0.0.1:1", "https://other.example", "null"} {
		from := []string{"Cookie", cookie.Name + "=" + cookie.Value, "Origin", origin}
		upgrade := append([]string{"Connection", "Upgrade", "Upgrade", "websocket", "Sec-WebSocket-Version", "13", "Sec-WebSocket-Key", "AAAAAAAAAAAAAAAAAAAAAA=="}, from...)
		posted, _ := l.answer(http.MethodPut, "/api/nodes/b/aside", nil, from...)
		watched, _ := l.answer(http.MethodGet, "/api/nodes/a/watch", nil, upgrade...)
		driven, _ := l.answer(http.MethodGet, drive, nil, upgrade...)
		want := []int{http.StatusForbidden, http.StatusForbidden, http.StatusForbidden}
		if origin == l.Address {
			want = []int{http.StatusNoContent, http.StatusSwitchingProtocols, http.StatusSwitchingProtocols}
		}
		if got := []int{posted, watched, driven}; !slices.Equal(got, want) {
			t.Errorf("from %s: %v", origin, got)
		}
	}
}

type zeros struct{}

func (zeros) Read(p []byte) (int, error) { clear(p); return len(p), nil }

func TestBadSubmissionsAreRefusedAndLeaveNothing(t *testing.T) {
	skipIfShort(t)
	l := newLab(t, twoNodes).start()
	l.write("outside.loot", `procedure Outside() { }`)
	outside := filepath.Join(l.dir, "outside.loot")
	picture := string(must(os.ReadFile("../examples/demo/patterns/ok.png")))
	l.write("outside.png", picture)
	l.write("project/patterns/ok.png", picture)
	l.write("project/patterns/ok.yaml", "version: 1\nvariants: [../../../../outside.png]")
	const good = `program Keyboard.Type("x")`
	for _, c := range []struct {
		spec         queue.Spec
		script, want string
	}{
		{queue.Spec{Paths: []string{"../.."}}, good, "not a path within"},
		{queue.Spec{Paths: []string{outside}}, good, "not a path within"},
		{queue.Spec{Paths: []string{"u.loot"}}, good, "t.loot"},
		{queue.Spec{On: "pcs"}, good, "did you mean pc"},
		{queue.Spec{Retries: -1}, good, "retries"},
		{queue.Spec{Limit: 1e18}, good, "limit"},
		{queue.Spec{}, `program Mouse.Clik(1, 1)`, "t.loot:1:"},
		{queue.Spec{}, "import \"../../../outside.loot\"\nprogram Outside()", "outside the project"},
		{queue.Spec{}, fmt.Sprintf("import %q\nprogram Outside()", outside), "outside the project"},
		{queue.Spec{}, `Test "t" with row from "../../token" do endtest`, "outside the project"},
		{queue.Spec{}, `program Keyboard.Type(Secret("PATH"))`, "PATH"},
		{queue.Spec{}, `program Screen.Wait(Pattern("../../../../outside"))`, "outside"},
		{queue.Spec{}, `program Screen.Wait(Pattern("ok"))`, "outside.png is outside the project"},
		{queue.Spec{}, `program Exec("sh")`, "no command"},
		{queue.Spec{}, `program Media.Insert("/etc/hostname")`, "no image"},
		{queue.Spec{}, "nodes x, y, z: \"pc\"\nprogram OnNode x, y, z { Keyboard.Type(\"x\") }", `no node with the label "pc" is left for z`},
	} {
		if _, err := l.try(c.spec, c.script); !client.HasCode(err, http.StatusBadRequest) || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "scratch") {
			t.Errorf("%s: got %v, want %q", c.script, err, c.want)
		}
	}

	part := func(name string) string {
		return "\r\n--x\r\nContent-Disposition: form-data; name=\"" + name + "\"\r\n\r\n"
	}
	const end, suite = "\r\n--x--\r\n", `{"suite": "s"}`
	post := func(body io.Reader) int {
		code, _ := l.answer(http.MethodPost, "/api/runs", body, "Authorization", "Bearer "+l.token(access.ControlFile), "Content-Type", "multipart/form-data; boundary=x")
		return code
	}
	for body, want := range map[string]int{
		"": 400, "junk": 400, part("spec") + suite + end: 400, part("spec") + "{" + end: 400, part("spec") + `{"sweet": 1}` + end: 400,
		part("spec") + suite + part("project") + "not an archive" + end: 400,
		part("spec") + suite + part("project") + "cut short":            400,
		part("spec") + `{"suite": "` + strings.Repeat("s", 100<<10):     413,
	} {
		if code := post(strings.NewReader(body)); code != want {
			t.Errorf("%.80q: %d", body, code)
		}
	}
	if code := post(io.MultiReader(strings.NewReader(part("project")), io.LimitReader(zeros{}, project.MaxPacked+1), strings.NewReader(end))); code != http.StatusRequestEntityTooLarge {
		t.Errorf("an oversized project: %d", code)
	}
	if runs, left := must(l.History.Runs(t.Context(), history.RunFilter{}, history.Page{})), must(os.ReadDir(l.Scratch())); len(runs)+len(left) > 0 {
		t.Errorf("left %v and %v", runs, left)
	}
}

func TestNoSecretIsStored(t *testing.T) {
	const secret = "zebra-crossing-42"
	l := newLab(t, twoNodes+"secrets: {PW: {file: pw}, OTHER: {file: other}}\ncommands: {show: [cat, pw, other]}")
	l.write("pw", secret+"a\n")
	l.write("other", secret+"b\n")
	l.write("project/pw.txt", secret)
	id := l.start().submit(queue.Spec{On: "a"}, `program
    Keyboard.Type(Secret("PW"))
    Print(Exec("show"))
    Fail(Exec("show"))`)
	l.expect(id, queue.Failed, "1 failed")
	lease := l.reserve("b")
	l.do(http.MethodPost, fmt.Sprintf("/api/nodes/b/input?lease=%d", lease.ID), api.Input{Type: secret})
	if l.state("a").Typed != secret+"a" || l.state("b").Typed != secret {
		t.Fatalf("typed %q and %q", l.state("a").Typed, l.state("b").Typed)
	}
	l.stop()
	_ = filepath.WalkDir(l.options.Data, func(path string, _ fs.DirEntry, _ error) error {
		if data, _ := os.ReadFile(path); bytes.Contains(data, []byte(secret)) {
			t.Errorf("%s holds the secret", path)
		}
		return nil
	})
}

func TestOnlyTheHolderDrivesAndIsLogged(t *testing.T) {
	l := newLab(t, twoNodes).start()
	kimsToken := must(access.Tokens{Dir: l.options.Data}.Add(access.User{Name: "kim", Role: access.Control}))
	kim := must(client.New(l.Address, kimsToken, ""))
	lease := l.reserve("a")
	input := func(who *client.Client, node string) error {
		return who.Call(t.Context(), http.MethodPost, fmt.Sprintf("/api/nodes/%s/input?lease=%d", node, lease.ID), api.Input{Type: "Hi"}, nil)
	}
	if other, wrongNode := input(kim, "a"), input(l.Client, "b"); !client.HasCode(other, http.StatusConflict) || !client.HasCode(wrongNode, http.StatusConflict) {
		t.Errorf("somebody else: %v; another node: %v", other, wrongNode)
	}
	if err := input(l.Client, "a"); err != nil {
		t.Fatal(err)
	}
	if err := kim.Call(t.Context(), http.MethodDelete, fmt.Sprintf("/api/leases/%d", lease.ID), nil, nil); err != nil {
		t.Fatal(err)
	}
	if late := input(l.Client, "a"); !client.HasCode(late, http.StatusConflict) || l.state("a").Typed != "Hi" {
		t.Errorf("late input: %v; typed %q", late, l.state("a").Typed)
	}
	var log []string
	for _, note := range slices.Backward(must(client.Get[[]history.Note](t.Context(), l.Client, "/api/audit?node=a"))) {
		log = append(log, note.By+" "+note.Action)
	}
	if want := []string{"admin reserved", "admin typed", "kim released"}; !slices.Equal(log, want) {
		t.Errorf("the log has %q", log)
	}
}

func TestTLSNeedsTheDaemonsCertificate(t *testing.T) {
	l := newLab(t, twoNodes)
	must(access.ServerTLS(":0", "", "", l.dir))
	l.options.Certificate, l.options.Key = filepath.Join(l.dir, access.CertificateFile), filepath.Join(l.dir, "key.pem")
	if l.start().node("a").Name != "a" || !strings.HasPrefix(l.Address, "https:") {
		t.Errorf("at %s", l.Address)
	}
	trusting := must(client.New(l.Address, l.token(access.ControlFile), ""))
	if err := trusting.Call(t.Context(), http.MethodGet, "/api/nodes", nil, nil); err == nil || !strings.Contains(err.Error(), "--ca") {
		t.Errorf("without the certificate: %v", err)
	}
	if _, err := client.New("http://lab.example:7420", "token", ""); err == nil {
		t.Error("a token may cross the network in the clear")
	}
}
