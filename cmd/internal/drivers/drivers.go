// Package drivers is the table of URL schemes, shared by loot and loot-pod.
// Each file wires the schemes of one driver. Package host adds those that only loot has.
package drivers

import "github.com/lootrig/lootrig/rig"

var table = rig.Drivers{}

// Table returns every scheme that this build knows.
func Table() rig.Drivers { return table }
