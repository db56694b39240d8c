package host

import "github.com/lootrig/lootrig/link/nanokvm"

func init() { addKVM("nanokvm", nanokvm.Open) }
