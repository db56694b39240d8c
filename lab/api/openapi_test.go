package api

import (
	"cmp"
	"encoding/json"
	"flag"
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/lootrig/lootrig/lab/api/access"
	"github.com/lootrig/lootrig/lab/console/studio"
	"github.com/lootrig/lootrig/lab/queue"
	"github.com/lootrig/lootrig/lab/queue/leases"
	"github.com/lootrig/lootrig/lab/store/history"
)

var update = flag.Bool("update", false, "write docs/schemas/openapi.json")

type (
	object = map[string]any
	// media is a body that is not JSON.
	media string
	// operation describes a route. takes and gives are values of the types of its bodies, or nil for none.
	operation struct {
		summary, query string
		takes, gives   any
	}
)

const (
	paged        = "limit from "
	socket media = "websocket"
	form   media = "multipart/form-data"
)

var operations = map[string]operation{
	"GET /{$}":      {"The console", "", nil, media("text/html")},
	"GET /console/": {"The console's files", "", nil, media("*/*")},
	"GET /healthz":  {"Whether this host can take work", "", nil, map[string]string{}},
	"GET /metrics":  {"Figures for Prometheus", "", nil, media("text/plain")},

	"GET /api/session":    {"Your name and role", "", nil, access.User{}},
	"POST /api/session":   {"Exchange a token for a cookie", "", nil, access.User{}},
	"DELETE /api/session": {"Sign out", "", nil, nil},
	"GET /api/hosts":      {"The hosts that are online", "", nil, []Host{}},
	"POST /api/reload":    {"Read this host's lab file again", "", nil, nil},
	"GET /api/audit":      {"Who did what, newest first", paged + "node", nil, []history.Note{}},

	"GET /api/nodes":                     {"The nodes", "", nil, []Node{}},
	"GET /api/nodes/{node}":              {"One node", "", nil, Node{}},
	"PUT /api/nodes/{node}/aside":        {"Keep runs off a node", "", Aside{}, nil},
	"DELETE /api/nodes/{node}/aside":     {"Put a node back in service", "", nil, nil},
	"GET /api/nodes/{node}/screen.png":   {"A node's screen now", "lease", nil, media("image/png")},
	"GET /api/nodes/{node}/watch":        {"Watch a node's screen", "width lease", nil, socket},
	"GET /api/nodes/{node}/drive":        {"Work a reserved node's keyboard and mouse", "lease", nil, socket},
	"GET /api/nodes/{node}/session":      {"Speak the session protocol to a reserved node", "lease release", nil, socket},
	"GET /api/nodes/{node}/locator":      {"A locator for the thing at a point", "lease x y", nil, map[string]string{}},
	"POST /api/nodes/{node}/input":       {"Type and press keys", "lease", Input{}, nil},
	"POST /api/nodes/{node}/power":       {"Switch the power: on, off, reset or shutdown", "lease", powerRequest{}, nil},
	"POST /api/nodes/{node}/media":       {"Insert an image or, without one, eject", "lease", mediaRequest{}, nil},
	"POST /api/nodes/{node}/recording":   {"Start to record", "lease", studio.Take{}, nil},
	"DELETE /api/nodes/{node}/recording": {"Stop and save a recording", "lease", nil, studio.Recorded{}},
	"POST /api/nodes/{node}/patterns":    {"Cut a pattern from the screen", "lease", cutRequest{}, map[string]int{}},

	"GET /api/leases":             {"The leases", "", nil, []leases.Lease{}},
	"POST /api/leases":            {"Reserve all of some nodes, or none", "", Reservation{}, leases.Lease{}},
	"POST /api/leases/{id}/renew": {"Make your reservation last longer", "", Reservation{}, leases.Lease{}},
	"DELETE /api/leases/{id}":     {"End a reservation", "", nil, nil},

	"GET /api/runs":                             {"The runs, newest first", paged + "suite schedule standing", nil, []queue.Run{}},
	"POST /api/runs":                            {"Submit a project", "", form, queue.Run{}},
	"GET /api/runs/{id}":                        {"A run with its jobs and attempts", "", nil, Run{}},
	"GET /api/runs/{id}/results":                {"A run's results, with every try", paged + "verdict standing", nil, []history.Result{}},
	"GET /api/runs/{id}/feed":                   {"A run's printed lines and results, as they come", paged + "after", nil, Feed{}},
	"GET /api/runs/{id}/final":                  {"The last try of every test", "", nil, []history.Result{}},
	"GET /api/runs/{id}/junit.xml":              {"A run's results as JUnit", "", nil, media("application/xml")},
	"POST /api/runs/{id}/cancel":                {"Stop a run", "", nil, queue.Run{}},
	"POST /api/runs/{id}/rerun":                 {"Run the same files again", "", Rerun{}, queue.Run{}},
	"POST /api/runs/{id}/repairs":               {"Propose new pictures for a run's misses", "", nil, []studio.Proposal{}},
	"POST /api/runs/{id}/repairs/approve":       {"Write proposals into the run's draft", "", approval{}, queue.Draft{}},
	"GET /api/attempts/{id}/evidence.zip":       {"An attempt's trace, pictures and attachments", "", nil, media("application/zip")},
	"GET /api/attempts/{id}/evidence/{file...}": {"One file of an attempt's evidence", "", nil, media("*/*")},

	"GET /api/tests":              {"The tests in the history", paged + "suite search standing flaky", nil, []history.Test{}},
	"GET /api/tests/{id}":         {"One test", "", nil, history.Test{}},
	"GET /api/tests/{id}/results": {"A test's results, newest first", paged, nil, []history.Result{}},

	"GET /api/drafts":                           {"The drafts", "", nil, []queue.Draft{}},
	"GET /api/drafts/{name}":                    {"One draft", "", nil, queue.Draft{}},
	"DELETE /api/drafts/{name}":                 {"Delete a draft", "", nil, nil},
	"POST /api/drafts/{name}/run":               {"Queue a draft", "", draftRun{}, queue.Run{}},
	"GET /api/drafts/{name}/files.zip":          {"The files that a draft has made or changed", "", nil, media("application/zip")},
	"GET /api/drafts/{name}/files/{file...}":    {"One of a draft's files", "", nil, media("*/*")},
	"PUT /api/drafts/{name}/files/{file...}":    {"Write a script into a draft", "", media("text/plain"), queue.Draft{}},
	"POST /api/drafts/{name}/check/{file...}":   {"Check a script, and save nothing", "", media("text/plain"), review{}},
	"DELETE /api/drafts/{name}/files/{file...}": {"Delete one of a draft's files", "", nil, queue.Draft{}},

	"GET /api/schedules":             {"This host's schedules", "", nil, []Schedule{}},
	"POST /api/schedules/{name}/run": {"Start a schedule's run now", "", nil, queue.Run{}},
}

func TestTheOpenAPIDescriptionHasEveryRouteAndNoOther(t *testing.T) {
	const file = "../../docs/schemas/openapi.json"
	routes, paths, types := new(Server).Routes(), map[string]object{}, schemas{}
	for _, route := range routes {
		described, known := operations[route.Pattern]
		if !known {
			t.Fatalf("operations lacks %s", route.Pattern)
		}
		method, path, _ := strings.Cut(strings.NewReplacer("{$}", "", "...", "").Replace(route.Pattern), " ")
		if paths[path] == nil {
			paths[path] = object{}
		}
		paths[path][strings.ToLower(method)] = described.on(path, route.Role, types)
	}
	if len(routes) != len(operations) {
		t.Errorf("there are %d routes, and %d are described", len(routes), len(operations))
	}
	text, _ := json.MarshalIndent(object{
		"openapi": "3.1.0", "info": object{"title": "Lootrig's daemon", "version": "1"}, "paths": paths,
		"components": object{
			"responses":       object{"Failure": object{"description": "Why it was refused, or failed", "content": types.content(Failure{})}},
			"securitySchemes": object{"token": object{"type": "http", "scheme": "bearer"}}, "schemas": types,
		},
	}, "", " ")
	if *update {
		if err := os.WriteFile(file, append(text, '\n'), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if have, _ := os.ReadFile(file); string(have) != string(text)+"\n" {
		t.Errorf("%s is out of date; run go test ./lab/api -update", file)
	}
}

var (
	pathParameter  = regexp.MustCompile(`\{(\w+)\}`)
	parameterTypes = map[string]string{"id": "integer", "lease": "integer", "limit": "integer", "from": "integer", "after": "integer", "width": "integer", "x": "integer", "y": "integer", "flaky": "boolean", "release": "boolean"}
)

func (o operation) on(path string, role access.Role, types schemas) object {
	parameters := []object{}
	add := func(name, in string) {
		parameters = append(parameters, object{"name": name, "in": in, "required": in == "path" || name == "lease", "schema": object{"type": cmp.Or(parameterTypes[name], "string")}})
	}
	for _, found := range pathParameter.FindAllStringSubmatch(path, -1) {
		add(found[1], "path")
	}
	for name := range strings.FieldsSeq(o.query) {
		add(name, "query")
	}
	responses := object{"default": object{"$ref": "#/components/responses/Failure"}}
	switch kind, _ := o.gives.(media); {
	case o.gives == nil:
		responses["204"] = object{"description": "Done"}
	case kind == socket:
		responses["101"] = object{"description": "A WebSocket"}
	default:
		responses["200"] = object{"description": "OK", "content": types.content(o.gives)}
	}
	described := object{"summary": o.summary, "parameters": parameters, "responses": responses}
	if role != "" {
		described["security"] = []object{{"token": []access.Role{role}}}
	}
	if o.takes != nil {
		described["requestBody"] = object{"content": types.content(o.takes)}
	}
	return described
}

// schemas has those of the structs, by their packages and names.
type schemas object

func (s schemas) content(body any) object {
	switch kind, isMedia := body.(media); {
	case kind == form:
		parts := object{"spec": s.of(reflect.TypeFor[queue.Spec]()), "project": object{"type": "string", "contentMediaType": "application/gzip"}}
		return object{string(form): object{"schema": object{"type": "object", "properties": parts, "required": []string{"spec", "project"}}}}
	case isMedia:
		return object{string(kind): object{}}
	}
	return object{"application/json": object{"schema": s.of(reflect.TypeOf(body))}}
}

// of follows encoding/json.
func (s schemas) of(t reflect.Type) object {
	switch zero := reflect.Zero(t); {
	case t == reflect.TypeFor[time.Time]():
		return object{"type": "string", "format": "date-time"}
	case t == reflect.TypeFor[[]byte]():
		return object{"type": "string", "contentEncoding": "base64"}
	case zero.CanInt() || zero.CanUint():
		return object{"type": "integer"}
	case zero.CanFloat():
		return object{"type": "number"}
	}
	switch t.Kind() {
	case reflect.Pointer:
		return s.of(t.Elem())
	case reflect.Bool:
		return object{"type": "boolean"}
	case reflect.Slice, reflect.Array:
		return object{"type": []string{"array", "null"}, "items": s.of(t.Elem())}
	case reflect.Map:
		return object{"type": []string{"object", "null"}, "additionalProperties": s.of(t.Elem())}
	case reflect.Struct:
		if properties := (object{}); s[t.String()] == nil {
			s[t.String()] = object{"type": "object", "properties": properties}
			for _, field := range reflect.VisibleFields(t) {
				name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
				if field.IsExported() && name != "-" && (!field.Anonymous || name != "") {
					properties[cmp.Or(name, field.Name)] = s.of(field.Type)
				}
			}
		}
		return object{"$ref": "#/components/schemas/" + t.String()}
	}
	return object{"type": "string"}
}
