package main

import _ "github.com/lootrig/lootrig/cmd/internal/drivers/host" // adds its schemes to the table
