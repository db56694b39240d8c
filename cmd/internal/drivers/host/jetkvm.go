package host

import (
	"github.com/lootrig/lootrig/cmd/internal/drivers"
	"github.com/lootrig/lootrig/link/jetkvm"
)

func init() { drivers.AddKVM("jetkvm", jetkvm.Open) }
