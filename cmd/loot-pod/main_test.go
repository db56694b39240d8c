package main

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	_ "github.com/lootrig/lootrig/cmd/internal/drivers/host" // lends the scripts sim://agenda as their devices
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"loot-pod": main})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata", RequireExplicitExec: true})
}
