// Package ipmi switches a machine's power, and reaches its serial port, through a controller that speaks IPMI 2.0.
package ipmi

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/bougou/go-ipmi/pkg/client"
	"github.com/bougou/go-ipmi/pkg/command/chassis"
	"github.com/bougou/go-ipmi/pkg/types"

	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/power"
)

// Controller says how to reach one.
type Controller struct {
	Host           string
	Port           int
	User, Password string
	// Operator asks for that privilege, in place of an administrator's.
	Operator bool
}

// farewell is how long a controller gets to take note that a session ends.
const farewell = 2 * time.Second

// signIn takes only the two suites that encrypt with AES, of which every controller must have the second.
func (c Controller) signIn(ctx context.Context) (*client.Client, error) {
	session, err := client.NewClient(c.Host, c.Port, c.User, c.Password)
	if err != nil {
		return nil, status.Wrong.Mark(err)
	}
	if session.WithCipherSuiteID(types.CipherSuiteID17, types.CipherSuiteID3); c.Operator {
		session.WithMaxPrivilegeLevel(types.PrivilegeLevelOperator)
	}
	if err = session.Connect(ctx); err == nil {
		return session, nil
	}
	ended, cancel := context.WithCancel(ctx)
	cancel()
	_ = session.Close(ended) // only the socket is left to close
	if refusesUser(err) {
		return nil, status.Wrong.Errorf("the controller refused the user or the password; write USER@HOST and ?password_secret=NAME, and add privilege=operator for a user who is no administrator")
	}
	return nil, fmt.Errorf("no IPMI 2.0 session; check that IPMI over LAN is on: %w", err)
}

// refusesUser reads the text, as the library joins the failures of the suites into one.
func refusesUser(err error) bool {
	refusals := []string{client.ErrRAKPAuthentication.Error(), types.RmcpStatusCodeUnauthorizedName.String(), types.RmcpStatusCodeUnauthorizedRoleOfPriLevel.String()}
	return slices.ContainsFunc(refusals, func(refusal string) bool { return strings.Contains(err.Error(), refusal) })
}

func signOut(ctx context.Context, session *client.Client) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), farewell)
	defer cancel()
	_ = session.Close(ctx) // a controller also ends a silent session by itself
}

// inSession signs in for each operation, as a controller has few sessions and forgets them when it restarts.
func (c Controller) inSession(ctx context.Context, operate func(*client.Client) error) error {
	session, err := c.signIn(ctx)
	if err != nil {
		return err
	}
	defer signOut(ctx, session)
	return operate(session)
}

var controls = map[power.Action]chassis.ChassisControl{
	power.On: chassis.ChassisControlPowerUp, power.Off: chassis.ChassisControlPowerDown,
	power.Reset: chassis.ChassisControlHardReset, power.Shutdown: chassis.ChassisControlSoftShutdown,
}

// Switch is the machine's power.
func (c Controller) Switch() power.Sensed {
	read := func(ctx context.Context) (on bool, err error) {
		err = c.inSession(ctx, func(session *client.Client) error {
			state, err := session.GetChassisStatus(ctx)
			on = err == nil && state.PowerIsOn
			return err
		})
		return on, err
	}
	do := func(ctx context.Context, action power.Action) error {
		return c.inSession(ctx, func(session *client.Client) error {
			_, err := session.ChassisControl(ctx, controls[action])
			return err
		})
	}
	return power.Sensed{Read: read, Do: do}
}
