package main

import (
	"os"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/lootrig/lootrig/lab/api/access"
)

func init() { scriptCommands["use-daemon"] = useDaemon }

// useDaemon waits for a loot serve to print its address into a file, and points the later commands at it: use-daemon ADDRESS-FILE TOKEN-FILE
func useDaemon(ts *testscript.TestScript, _ bool, args []string) {
	for deadline := time.Now().Add(2 * time.Minute); ; time.Sleep(20 * time.Millisecond) {
		address, _ := os.ReadFile(ts.MkAbs(args[0]))
		if strings.HasSuffix(string(address), "\n") {
			ts.Setenv("LOOT_SERVER", strings.TrimSpace(string(address)))
			break
		}
		if time.Now().After(deadline) {
			ts.Fatalf("the daemon did not start")
		}
	}
	token, err := access.ReadToken(ts.MkAbs(args[1]))
	ts.Check(err)
	ts.Setenv("LOOT_TOKEN", token)
}
