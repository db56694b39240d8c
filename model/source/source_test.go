package source_test

import (
	"encoding/xml"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"golang.org/x/text/encoding/unicode"

	"github.com/lootrig/lootrig/model/explore"
	"github.com/lootrig/lootrig/model/generate"
	"github.com/lootrig/lootrig/model/internal/modeltest"
	"github.com/lootrig/lootrig/model/script"
	"github.com/lootrig/lootrig/model/source"
)

const controls = "../../examples/models/controls.xml"

var samples = []string{"testdata/gtk.ui", "testdata/qt.ui", "testdata/classes.loot", "testdata/version1.yaml", controls}

// suite is the checked LOOT of a model's shortest tour, without its first line, which names the file.
func suite(t *testing.T, path string) string {
	t.Helper()
	space := modeltest.Open(t, path)
	written, err := script.Write(space, modeltest.Generate(t, space, "edges", generate.Options{}), script.Options{Path: "testdata/suite.loot"})
	modeltest.Must(t, err)
	_, rest, _ := strings.Cut(written.Source, "\n")
	return rest
}

func TestEachSourceGivesItsEvents(t *testing.T) {
	for path, want := range map[string][]string{
		"testdata/gtk.ui": {
			`Class LoginDialog specialization DialogBox`, `User(Text("User name")): TextBox`, `loginDialog.Bar.WhoIs("File").WhoIs("Save as").Choose()`,
			`loginDialogUser = "test"`, "loginDialog.Remember.Toggle()", "// termination: login -[cancel]", `Test "4: `, "!Print", `!Test "5: `,
		},
		"testdata/qt.ui": {
			`Title(Text("Title")): TextBox`, `Colour(Pattern("mainWindow/Colour")): PushButton`, `Ok(Text("OK"))`, `WhoIs("Find & \"go\"").Choose()`,
			"MainWindow/more -[colour]", "// system-interaction: MainWindow -[Apply]", "!Untitled",
		},
		"testdata/classes.loot": {
			`book.Bar.WhoIs("View").WhoIs("Find contact").Choose()`, "search -[Fill]-> search", "search.Fill(searchName)", "search -[Submit]-> missing", "missing -[Dismiss]-> book", "search -[Leave]-> book",
			"book -[About]-> about", "about -[Dismiss]-> book", "!IsEmpty",
		},
		"testdata/version1.yaml": {`code := "007"`, `pin = "007"`, "count = 2\n", "count = 3\n    rate = 1.0\n    done = true\n", `pin = "a \"b\""`, "errorExpected = true"},
		"testdata/shared.json":   {"e_Enter, shared IN, e_Buy, e_Buy, shared IN, e_Leave", "the model does not say how to cause e_Buy", "!e_Never", "!e3"},
		"testdata/shop.graphml":  {"e_Enter, e_Add, e_Add, e_Pay", "!e_Never", "!v_Group", "!comment"},
		controls:                 {"// restricted-focus: book/View -[Find]-> search", `Screen.Wait(Text("555-0115"))`, "!Modify"},
	} {
		got := suite(t, path)
		for _, part := range want {
			if part, unwanted := strings.CutPrefix(part, "!"); strings.Contains(got, part) == unwanted {
				t.Errorf("%s: %q is wrongly there or missing in:\n%s", path, part, got)
			}
		}
	}
}

func TestYAMLKeepsAModelWholeAndFitsTheSchema(t *testing.T) {
	schema, err := jsonschema.NewCompiler().Compile("../../docs/schemas/model.schema.json")
	modeltest.Must(t, err)
	validate := func(path string) {
		text, err := yaml.YAMLToJSON([]byte(modeltest.Read(t, path)))
		modeltest.Must(t, err)
		document, err := jsonschema.UnmarshalJSON(strings.NewReader(string(text)))
		if err = errors.Join(err, schema.Validate(document)); err != nil {
			t.Errorf("%s: %v", path, err)
		}
	}
	examples, _ := filepath.Glob("../../examples/models/*.yaml")
	for _, path := range append(examples, samples...) {
		if filepath.Ext(path) == ".yaml" {
			validate(path)
		}
		saved := modeltest.Write(t, "saved.yaml", "")
		text, err := source.Marshal(modeltest.Open(t, path).Model, filepath.Dir(saved))
		modeltest.Must(t, errors.Join(err, os.WriteFile(saved, text, 0o600)))
		if validate(saved); suite(t, saved) != suite(t, path) {
			t.Errorf("%s changed when it was saved as:\n%s", path, text)
		}
	}
}

func TestTheExampleFitsTheXSD(t *testing.T) {
	if _, err := exec.LookPath("xmllint"); err != nil {
		t.Skip("this needs xmllint, from libxml2-utils")
	}
	if output, err := exec.Command("xmllint", "--noout", "--nonet", "--schema", "../../docs/schemas/controls.xsd", controls).CombinedOutput(); err != nil {
		t.Errorf("%s", output)
	}
}

func TestFilesSavedOnWindowsReadTheSame(t *testing.T) {
	for _, path := range []string{"testdata/gtk.ui", "testdata/shared.json", "../../examples/models/library.yaml"} {
		text := strings.ReplaceAll(strings.Replace(modeltest.Read(t, path), `"UTF-8"`, `"UTF-16"`, 1), "\n", "\r\n")
		text, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		modeltest.Must(t, err)
		if suite(t, modeltest.Write(t, strings.ToUpper(filepath.Base(path)), text)) != suite(t, path) {
			t.Errorf("%s differs", path)
		}
	}
}

func TestAWrongModelGetsItsPlace(t *testing.T) {
	const vertex = `{"models": [{"vertices": [{"id": "a"}], `
	for _, c := range [][3]string{
		{"m.yaml", "states: {main: }\ntransitions: [{from: mian, event: e}]", `:2:22: there is no state called "mian" (did you mean main?)`},
		{"m.yaml", "transitions: [{from: a, evnt: e}]", `:1:25: a transition has no key "evnt" (did you mean event?)`},
		{"m.yaml", "transitions: [{from: a, event: e, do: 'Print(1'}]", ":1:39: in line 1 of this LOOT: this ( is never closed"},
		{"m.yaml", "transitions:\n- from: a\n  event: e\n  guard: !done", "in quotes"},
		{"m.yaml", "transitions:\n- from: a\n  event: e\n  guard: ! done\n  to: b", "in quotes"},
		{"m.yaml", "inputs: {a: {valid: x}}\ntransitions: [{from: a, event: e, takes: {a: invalid}}]", "has no invalid value"},
		{"m.yaml", "variables: {a b: 1}", "cannot name a LOOT variable"},
		{"m.yaml", "version: 2", "up to version 1"},
		{"m.yaml", "", "has no transitions"},
		{"m.json", "{\n\"models\": 1}", ":2: this is not a GraphWalker model"},
		{"m.json", vertex + `"edges": [{"id": "e", "targetVertexId": "b"}]}]}`, `the edge "e" leads to "b", which is no vertex's id`},
		{"m.json", vertex + `"startElementId": "x"}]}`, `the start element "x" is not there`},
		{"m.json", vertex + `"predefinedPathEdgeIds": ["x"]}]}`, `the predefined path has "x"`},
		{"m.xml", "<gui>\n<control name='a' type='windw'/></gui>", `:2: type cannot be "windw" (did you mean window?)`},
		{"m.xml", "<gui><control name='a' type='window' opens='b'/></gui>", `opens cannot be "b"`},
		{"m.xml", "<gui>\n<control>", ":2: unexpected EOF"},
		{"m.xml", strings.Repeat("<a>", 1e5), "nest more than 200 deep"},
		{"m.ui", xml.Header + "<html/>", "expected <gui>"},
		{"m.loot", "program return", "makes no window"},
		{"m.txt", "", "a model is a .yaml"},
	} {
		if _, err := source.Load(modeltest.Write(t, c[0], c[1])); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%.70s\n got %v\nwant %s", c[1], err, c[2])
		}
	}
}

func TestWrongCasesAreNamedByTheirStep(t *testing.T) {
	space := modeltest.Open(t, "../../examples/models/library.yaml")
	for text, want := range map[string]string{
		`{"events": ["start"]} {"events": ["start", "logn"]}`: "case 2: step 2: home has no event logn (did you mean login?)",
		`[{"states": ["start", "login"]}]`:                    "nothing leads from start to login",
		`{"states": ["home", "login"]}`:                       "it starts at home",
		`{"states": ["start", "home"], "events": ["a", "b"]}`: "2 events need 3 states",
		`{"states": ["start", "home"]`:                        "case 1: unexpected EOF",
		`{"states": ["start", "home"]}} {}`:                   "case 2",
	} {
		if _, err := space.ReadCases(modeltest.Write(t, "c.json", text)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func FuzzLoad(f *testing.F) {
	endings := []string{".yaml", ".json", ".ui"}
	for _, path := range []string{"testdata/version1.yaml", "testdata/shared.json", "testdata/gtk.ui", "testdata/qt.ui", controls} {
		f.Add(modeltest.Read(f, path))
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, ending := range endings {
			m, err := source.Load(modeltest.Write(t, "m"+ending, text))
			if err != nil || m.Scripted() {
				continue
			}
			if space, err := explore.New(m); err == nil {
				cases, _ := generate.Cases(space, "edges", generate.Options{})
				if written, err := script.Write(space, cases, script.Options{}); ending == ".ui" && err != nil {
					t.Fatalf("%v in:\n%s", err, written.Source)
				}
			}
		}
	})
}
