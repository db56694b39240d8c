package host

import (
	"github.com/lootrig/lootrig/cmd/internal/drivers"
	"github.com/lootrig/lootrig/link/nanokvm"
)

func init() { drivers.AddKVM("nanokvm", nanokvm.Open) }
