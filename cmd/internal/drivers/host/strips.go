package host

import (
	"context"
	"net/url"
	"regexp"
	"strconv"

	"github.com/lootrig/lootrig/cmd/internal/drivers"
	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/power/snmp"
	"github.com/lootrig/lootrig/power/strip"
	"github.com/lootrig/lootrig/rig"
)

func init() { table["snmp"], table["strip"], table["strip+http"] = openSNMP, openStrip, openStrip }

// outletOption has no default, as a guess would cut another machine's power.
func outletOption(options url.Values) (int, error) {
	number, err := strconv.Atoi(options.Get("outlet"))
	if err != nil || number < 1 {
		return 0, status.Wrong.Errorf("name the outlet by its number, as in ?outlet=1 for the first")
	}
	return number, nil
}

func openStrip(ctx context.Context, address *url.URL, node configs.Node) (rig.Devices, error) {
	options, err := configs.Options(address, "fingerprint", "model", "outlet")
	if err != nil {
		return rig.Devices{}, err
	}
	number, err := outletOption(options)
	if err != nil {
		return rig.Devices{}, err
	}
	client, base, err := drivers.Controller(address)
	if err != nil {
		return rig.Devices{}, err
	}
	outlet, err := strip.Open(client, base, options.Get("model"), number)
	if err != nil {
		return rig.Devices{}, err
	}
	return answering(ctx, node, outlet)
}

func openSNMP(ctx context.Context, address *url.URL, node configs.Node) (rig.Devices, error) {
	options, err := configs.Options(address, "model", "outlet", "oid", "on", "off", "version")
	if err != nil {
		return rig.Devices{}, err
	}
	var agent snmp.Agent
	if agent.User, agent.Password = credentials(address); agent.Password == "" {
		return rig.Devices{}, status.Wrong.Errorf("give the community, or the user's password, by ?password_secret=NAME")
	}
	switch version := options.Get("version"); {
	case version == "1" && agent.User == "":
		agent.Version1 = true
	case version != "" && version != map[bool]string{true: "2c", false: "3"}[agent.User == ""]:
		return rig.Devices{}, status.Wrong.Errorf("version must be 1 or 2c without a user, and 3 with one")
	}
	if agent.Host, agent.Port, err = hostAndPort(address, node, "161"); err != nil {
		return rig.Devices{}, err
	}
	outlet, err := snmpOutlet(options)
	if err != nil {
		return rig.Devices{}, err
	}
	return answering(ctx, node, agent.Switch(outlet))
}

var numericOID = regexp.MustCompile(`^\.?\d+(\.\d+)+$`)

func snmpOutlet(options url.Values) (snmp.Outlet, error) {
	if !options.Has("oid") {
		number, err := outletOption(options)
		if err != nil {
			return snmp.Outlet{}, err
		}
		return snmp.Known(options.Get("model"), number)
	}
	on, onErr := strconv.Atoi(options.Get("on"))
	off, offErr := strconv.Atoi(options.Get("off"))
	if onErr != nil || offErr != nil || on == off || !numericOID.MatchString(options.Get("oid")) || options.Has("model") || options.Has("outlet") {
		return snmp.Outlet{}, status.Wrong.Errorf("in place of model and outlet, oid is the outlet's whole variable in numbers, with its two values, as in ?oid=1.3.6.1.4.1.9.3&on=1&off=2")
	}
	return snmp.Simple(options.Get("oid"), on, off), nil
}
