// Package redfish controls a server's power and virtual media through its
// management controller, by DMTF's Redfish.
package redfish

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/power"
)

const (
	root           = "/redfish/v1"
	operationLimit = 2 * time.Minute
)

// System is a power.Switch and power.Media.
type System struct {
	client *http.Client
	base   *url.URL
	path   string
	opened bool

	mu sync.Mutex
	// drive is the Id of the drive that was asked for, and filled that of the one last used.
	drive, filled string
}

// Open finds a system at an http or https URL, which has the user and password.
// Its path may be left out if the controller has only one system. drive is the
// Id of the virtual drive to use; "" chooses by the kind of image.
func Open(ctx context.Context, client *http.Client, address *url.URL, drive string) (*System, error) {
	system := &System{client: client, base: address, path: address.Path, drive: drive}
	err := system.do(ctx, func(s *service) {
		if slices.Contains([]string{"", root, root + "/Systems"}, strings.TrimSuffix(system.path, "/")) {
			system.path = onlySystem(s)
		}
		s.get(system.path)
	})
	if err != nil {
		return nil, err
	}
	system.opened = true
	return system, nil
}

func onlySystem(s *service) string {
	var paths []string
	for _, member := range s.get(root + "/Systems").Members {
		paths = append(paths, member.ID)
	}
	if len(paths) != 1 {
		s.fail(status.Wrong.Errorf("the controller has %d systems; end the URL with the path of one: %q", len(paths), paths))
		return ""
	}
	return paths[0]
}

func (r *System) do(ctx context.Context, operate func(*service)) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	ctx, cancel := context.WithTimeoutCause(ctx, operationLimit, fmt.Errorf("gave up after %v", operationLimit))
	defer cancel()
	s := &service{ctx: ctx, client: r.client, base: r.base, reached: r.opened}
	operate(s)
	return status.Broken.Mark(s.err)
}

// Close drops idle connections, of which a controller allows few.
func (r *System) Close() error {
	r.client.CloseIdleConnections()
	return nil
}

// resets has, for each action, the reset types that do it, best first. In the
// state idle there is nothing to do; if awaited, it is also the outcome.
var resets = map[power.Action]struct {
	types   []string
	idle    string
	awaited bool
}{
	power.On:       {[]string{"On", "ForceOn", "PushPowerButton"}, "On", true},
	power.Off:      {[]string{"ForceOff"}, "Off", true},
	power.Reset:    {[]string{"ForceRestart", "PowerCycle"}, "Off", false},
	power.Shutdown: {[]string{"GracefulShutdown", "PushPowerButton"}, "Off", false},
}

// IsOn implements power.Sensor.
func (r *System) IsOn(ctx context.Context) (on bool, err error) {
	err = r.do(ctx, func(s *service) {
		state := s.get(r.path).PowerState
		if on = state != "Off"; state == "" {
			s.fail(fmt.Errorf("%w: it does not report the power's state", power.ErrUnsupported))
		}
	})
	return on, err
}

// Power implements power.Switch. On and Off return once the controller reports that state.
func (r *System) Power(ctx context.Context, action power.Action) error {
	reset := resets[action]
	return r.do(ctx, func(s *service) {
		system := s.get(r.path)
		// On its way up or down a system refuses On, or takes a push of the button for the opposite.
		for action == power.On && strings.HasPrefix(system.PowerState, "Powering") && s.pause("the power to settle") {
			system = s.get(r.path)
		}
		if system.PowerState == reset.idle || action == power.Shutdown && system.PowerState == "PoweringOff" {
			return
		}
		allowed := allowedResets(s, system.Actions.Reset)
		at := slices.IndexFunc(reset.types, func(t string) bool { return allowed == nil || slices.Contains(allowed, t) })
		if at < 0 || system.Actions.Reset.Target == "" {
			s.fail(fmt.Errorf("%w: %s needs one of %v, and it has %v", power.ErrUnsupported, action, reset.types, allowed))
			return
		}
		s.change(http.MethodPost, system.Actions.Reset.Target, "", fields{"ResetType": reset.types[at]})
		for waiting := reset.awaited && system.PowerState != ""; waiting; {
			waiting = s.get(r.path).PowerState != reset.idle && s.pause("the power to be "+string(action))
		}
	})
}

// allowedResets is nil if the controller does not say.
func allowedResets(s *service, reset action) []string {
	if reset.ResetTypes == nil && reset.Info != "" {
		for _, parameter := range s.get(reset.Info).Parameters {
			if parameter.Name == "ResetType" {
				return parameter.AllowableValues
			}
		}
	}
	return reset.ResetTypes
}
