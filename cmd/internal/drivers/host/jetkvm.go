package host

import "github.com/lootrig/lootrig/link/jetkvm"

func init() { addKVM("jetkvm", jetkvm.Open) }
