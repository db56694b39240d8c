package jetkvm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/lootrig/lootrig/hid"
	"github.com/lootrig/lootrig/power"
)

type request struct {
	ID     any
	Method string
	Params json.RawMessage
}

// arguments are those of every call.
type arguments struct {
	Modifier, Buttons           uint8
	Keys                        [6]hid.Key
	X, Y, DX, DY                int16
	WheelY                      int8
	Action, Filename, Mode, URL string
	Size                        int64
	Enabled                     bool
}

type method struct {
	run func(*Server, arguments) (any, error)
	// needs are the parameters without which a call is refused.
	needs []string
}

var methods = map[string]method{
	"ping":                   {run: state(func(*Server) any { return "pong" })},
	"getVideoState":          {run: state(func(s *Server) any { return s.video })},
	"getKeyboardLedState":    {run: state(func(s *Server) any { return lampsOf(s.leds) })},
	"getActiveExtension":     {run: state(func(s *Server) any { return s.Extension })},
	"getATXState":            {run: state(func(s *Server) any { return fields{"power": s.powered && s.Extension == "atx-power", "hdd": false} })},
	"getDCPowerState":        {run: state(func(s *Server) any { return fields{"isOn": s.powered && s.Extension == "dc-power"} })},
	"getVirtualMediaState":   {run: state(func(s *Server) any { return s.mounted })},
	"getUSBState":            {run: (*Server).usbState},
	"keyboardReport":         {(*Server).keys, []string{"modifier", "keys"}},
	"absMouseReport":         {(*Server).point, []string{"x", "y", "buttons"}},
	"relMouseReport":         {(*Server).move, []string{"dx", "dy", "buttons"}},
	"wheelReport":            {(*Server).scroll, []string{"wheelY"}},
	"setATXPowerAction":      {(*Server).press, []string{"action"}},
	"setDCPowerState":        {(*Server).supply, []string{"enabled"}},
	"listStorageFiles":       {run: (*Server).files},
	"deleteStorageFile":      {(*Server).remove, []string{"filename"}},
	"startStorageFileUpload": {(*Server).beginUpload, []string{"filename", "size"}},
	"mountWithStorage":       {(*Server).mountFile, []string{"filename", "mode"}},
	"mountWithHTTP":          {(*Server).mountURL, []string{"url", "mode"}},
	"unmountImage":           {run: (*Server).unmount},
}

func state(read func(*Server) any) func(*Server, arguments) (any, error) {
	return func(s *Server, _ arguments) (value any, _ error) {
		s.locked(func() { value = read(s) })
		return value, nil
	}
}

// run returns a call's answer, which has no result if the call gives none.
func (s *Server) run(r request) fields {
	m, known := methods[r.Method]
	if !known {
		return fields{"id": r.ID, "error": fields{"code": -32601, "message": "Method not found"}}
	}
	result, err := m.call(s, r.Params)
	switch {
	case err != nil:
		return fields{"id": r.ID, "error": fields{"code": -32603, "message": "Internal error", "data": err.Error()}}
	case result == nil:
		return fields{"id": r.ID}
	}
	return fields{"id": r.ID, "result": result}
}

func (m method) call(s *Server, params json.RawMessage) (any, error) {
	var given fields
	var a arguments
	if params != nil {
		if err := errors.Join(json.Unmarshal(params, &given), json.Unmarshal(params, &a)); err != nil {
			return nil, err
		}
	}
	for _, name := range m.needs {
		if given[name] == nil {
			return nil, fmt.Errorf("the parameter %s is missing", name)
		}
	}
	return m.run(s, a)
}

func lampsOf(leds hid.LEDs) fields {
	return fields{"num_lock": leds&hid.NumLock != 0, "caps_lock": leds&hid.CapsLock != 0, "scroll_lock": leds&hid.ScrollLock != 0}
}

func (s *Server) showLEDs(leds hid.LEDs) {
	s.locked(func() { s.leds = leds })
	s.announce("keyboardLedState", lampsOf(leds))
}

func (s *Server) usbState(arguments) (any, error) {
	if port, knows := s.devices.Input.(interface{ Online() bool }); knows && !port.Online() {
		return "not attached", nil
	}
	return "configured", nil
}

func (s *Server) deliver(report hid.Report) error {
	const sendLimit = 10 * time.Second
	ctx, cancel := context.WithTimeout(context.WithoutCancel(s.life), sendLimit)
	defer cancel()
	err := s.devices.Input.Send(ctx, report)
	if err == nil && report.Kind != hid.Keyboard {
		s.locked(func() { s.pointer = report })
	}
	return err
}

func (s *Server) keys(a arguments) (any, error) {
	return nil, s.deliver(hid.Report{Modifiers: hid.Modifiers(a.Modifier), Keys: a.Keys})
}

func (s *Server) point(a arguments) (any, error) {
	return nil, s.deliver(hid.Report{Kind: hid.AbsolutePointer, X: a.X, Y: a.Y, Buttons: hid.Buttons(a.Buttons)})
}

func (s *Server) move(a arguments) (any, error) {
	return nil, s.deliver(hid.Report{Kind: hid.RelativePointer, X: a.DX, Y: a.DY, Buttons: hid.Buttons(a.Buttons)})
}

func (s *Server) scroll(a arguments) (any, error) {
	var last hid.Report
	s.locked(func() { last = s.pointer })
	report := last.Released()
	report.Kind, report.Buttons, report.Wheel = cmp.Or(last.Kind, hid.RelativePointer), last.Buttons, a.WheelY
	return nil, s.deliver(report)
}

// press does what the buttons of an ATX machine do. Without the extension it does nothing, and succeeds.
func (s *Server) press(a arguments) (any, error) {
	var on bool
	s.locked(func() { on = s.powered })
	action, known := map[string]power.Action{"power-short": power.Shutdown, "power-long": power.Off, "reset": power.Reset}[a.Action]
	switch {
	case !known:
		return nil, errors.New("no such action")
	case s.Extension != "atx-power" || !on && action == power.Reset:
		return nil, nil
	case !on:
		action = power.On
	}
	return nil, s.power(action)
}

func (s *Server) supply(a arguments) (any, error) {
	if s.Extension != "dc-power" {
		return nil, nil
	}
	return nil, s.power(map[bool]power.Action{true: power.On, false: power.Off}[a.Enabled])
}

func (s *Server) power(action power.Action) error {
	s.locked(func() { s.powered = action == power.On || action == power.Reset })
	return s.devices.Power.Power(s.life, action)
}
