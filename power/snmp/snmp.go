// Package snmp switches an outlet of a power strip, or a switch's PoE port, by SNMP.
package snmp

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/gosnmp/gosnmp"

	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/power"
)

// Setting is a variable with one of its values.
type Setting struct {
	OID   string
	Value int
}

// Outlet says what to set, and what is read back once that has taken effect.
type Outlet struct{ TurnOn, TurnOff, IsOn, IsOff Setting }

// Simple is an outlet with one variable for both.
func Simple(oid string, on, off int) Outlet {
	return Outlet{Setting{oid, on}, Setting{oid, off}, Setting{oid, on}, Setting{oid, off}}
}

const (
	raritan = "1.3.6.1.4.1.13742.6.4.1.2.1" // outletSwitchControlEntry
	eaton   = "1.3.6.1.4.1.534.6.6.7.6.6.1" // outletControlEntry, whose commands take a delay in seconds
)

// models have %d for the outlet's number.
var models = map[string]Outlet{
	"apc":              Simple("1.3.6.1.4.1.318.1.1.12.3.3.1.1.4.%d", 1, 2), // rPDUOutletControlOutletCommand
	"apc-masterswitch": Simple("1.3.6.1.4.1.318.1.1.4.4.2.1.3.%d", 1, 2),    // sPDUOutletCtl
	"cyberpower":       Simple("1.3.6.1.4.1.3808.1.1.3.3.3.1.1.4.%d", 1, 2), // ePDUOutletControlOutletCommand
	"poe":              Simple("1.3.6.1.2.1.105.1.1.1.3.1.%d", 1, 2),        // pethPsePortAdminEnable
	"raritan":          {Setting{raritan + ".2.1.%d", 1}, Setting{raritan + ".2.1.%d", 0}, Setting{raritan + ".3.1.%d", 7}, Setting{raritan + ".3.1.%d", 8}},
	"eaton":            {Setting{eaton + ".4.0.%d", 0}, Setting{eaton + ".3.0.%d", 0}, Setting{eaton + ".2.0.%d", 1}, Setting{eaton + ".2.0.%d", 0}},
}

// Known is a numbered outlet of a known model.
func Known(model string, number int) (Outlet, error) {
	outlet, known := models[model]
	if !known {
		return outlet, status.Wrong.Errorf("model must be one of %s; for another, give oid, on and off", strings.Join(slices.Sorted(maps.Keys(models)), ", "))
	}
	for _, setting := range []*Setting{&outlet.TurnOn, &outlet.TurnOff, &outlet.IsOn, &outlet.IsOff} {
		setting.OID = fmt.Sprintf(setting.OID, number)
	}
	return outlet, nil
}

// Agent says how to reach a device.
type Agent struct {
	Host string
	Port int
	// With a User it speaks version 3, and Password is for both SHA-1 and AES-128. Without, Password is the community.
	User, Password string
	// Version1 is for a device that has no 2c.
	Version1 bool
}

// Switch is an outlet's power.
func (a Agent) Switch(outlet Outlet) power.Sensed {
	read := func(ctx context.Context) (bool, error) {
		answer, err := a.ask(ctx, outlet.IsOn.OID, func(client *gosnmp.GoSNMP) (*gosnmp.SnmpPacket, error) { return client.Get([]string{outlet.IsOn.OID}) })
		if value, _ := answer.Value.(int); err == nil && (answer.Type != gosnmp.Integer || value != outlet.IsOn.Value && value != outlet.IsOff.Value) {
			err = fmt.Errorf("%s is %v, which is neither on (%d) nor off (%d)", outlet.IsOn.OID, answer.Value, outlet.IsOn.Value, outlet.IsOff.Value)
		}
		return answer.Value == outlet.IsOn.Value, err
	}
	return power.Outlet(read, func(ctx context.Context, on bool) error {
		setting := outlet.TurnOff
		if on {
			setting = outlet.TurnOn
		}
		_, err := a.ask(ctx, setting.OID, func(client *gosnmp.GoSNMP) (*gosnmp.SnmpPacket, error) {
			return client.Set([]gosnmp.SnmpPDU{{Name: setting.OID, Type: gosnmp.Integer, Value: setting.Value}})
		})
		return err
	})
}

// ask makes a request about one variable.
func (a Agent) ask(ctx context.Context, oid string, request func(*gosnmp.GoSNMP) (*gosnmp.SnmpPacket, error)) (none gosnmp.SnmpPDU, err error) {
	client := &gosnmp.GoSNMP{Context: ctx, Target: a.Host, Port: uint16(a.Port), Version: gosnmp.Version2c, Community: a.Password, Timeout: 2 * time.Second, Retries: 3}
	if a.Version1 {
		client.Version = gosnmp.Version1
	}
	if a.User != "" {
		client.Version, client.Community, client.SecurityModel, client.MsgFlags = gosnmp.Version3, "", gosnmp.UserSecurityModel, gosnmp.AuthPriv
		client.SecurityParameters = &gosnmp.UsmSecurityParameters{
			UserName: a.User, AuthenticationProtocol: gosnmp.SHA, AuthenticationPassphrase: a.Password, PrivacyProtocol: gosnmp.AES, PrivacyPassphrase: a.Password,
		}
	}
	if err := client.Connect(); err != nil {
		return none, err
	}
	defer client.Close()
	reply, err := request(client)
	switch {
	case err != nil:
		return none, fmt.Errorf("%w; a device also gives no answer to a wrong community, password or version", err)
	case reply.Error != gosnmp.NoError && reply.Error != gosnmp.NoSuchName:
		return none, fmt.Errorf("the device answers %v for %s; check that the community or user may write", reply.Error, oid)
	case reply.Error == gosnmp.NoSuchName || len(reply.Variables) != 1 || reply.Variables[0].Value == nil:
		return none, status.Wrong.Errorf("the device has no %s for this community or user; check the model and the outlet", oid)
	}
	return reply.Variables[0], nil
}
