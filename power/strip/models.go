package strip

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
)

// model is a device's web API.
type model struct {
	signIn signIn
	read   func(outlet int) call
	set    func(outlet int, on bool) call
	// isOn takes the JSON of the answer to read.
	isOn func(reply any, outlet int) (on, ok bool)
}

type signIn int

const (
	byBasic signIn = iota
	byDigest
	inQuery
)

type call struct {
	method, path      string
	query             url.Values
	contentType, body string
}

const form = "application/x-www-form-urlencoded"

var words = map[bool]string{true: "on", false: "off"}

var models = map[string]model{
	"dli": {
		signIn: byDigest,
		read:   func(outlet int) call { return call{method: http.MethodGet, path: dliPath(outlet)} },
		set: func(outlet int, on bool) call {
			return call{method: http.MethodPut, path: dliPath(outlet), contentType: form, body: fmt.Sprint("value=", on)}
		},
		isOn: func(reply any, _ int) (on, ok bool) {
			if chosen, _ := reply.([]any); len(chosen) == 1 {
				on, ok = chosen[0].(bool)
			}
			return on, ok
		},
	},
	"shelly1": {
		signIn: byBasic,
		read:   func(outlet int) call { return call{method: http.MethodGet, path: fmt.Sprint("relay/", outlet-1)} },
		set: func(outlet int, on bool) call {
			return call{method: http.MethodPost, path: fmt.Sprint("relay/", outlet-1), contentType: form, body: "turn=" + words[on]}
		},
		isOn: func(reply any, _ int) (on, ok bool) {
			on, ok = field(reply, "ison").(bool)
			return on, ok
		},
	},
	"shelly2": {
		signIn: byDigest,
		read:   func(outlet int) call { return shellyCall(`"Switch.GetStatus","params":{"id":%d}`, outlet-1) },
		set: func(outlet int, on bool) call {
			return shellyCall(`"Switch.Set","params":{"id":%d,"on":%t}`, outlet-1, on)
		},
		isOn: func(reply any, _ int) (on, ok bool) {
			on, ok = field(field(reply, "result"), "output").(bool)
			return on, ok
		},
	},
	"tasmota": {
		signIn: inQuery,
		read:   func(outlet int) call { return tasmotaCall(fmt.Sprint("Power", outlet)) },
		set:    func(outlet int, on bool) call { return tasmotaCall(fmt.Sprint("Power", outlet, " ", words[on])) },
		isOn: func(reply any, outlet int) (on, ok bool) {
			state, _ := field(reply, fmt.Sprint("POWER", outlet)).(string)
			if only, _ := field(reply, "POWER").(string); outlet == 1 { // a device with one relay gives no number
				state = cmp.Or(state, only)
			}
			return state == "ON", state == "ON" || state == "OFF"
		},
	},
}

func field(object any, name string) any {
	fields, _ := object.(map[string]any)
	return fields[name]
}

func dliPath(outlet int) string { return fmt.Sprintf("restapi/relay/outlets/=%d/state/", outlet-1) }

func shellyCall(methodAndParams string, args ...any) call {
	return call{method: http.MethodPost, path: "rpc", contentType: "application/json", body: `{"id":1,"method":` + fmt.Sprintf(methodAndParams, args...) + "}"}
}

func tasmotaCall(command string) call {
	return call{method: http.MethodGet, path: "cm", query: url.Values{"cmnd": {command}}}
}
