package main

import (
	"os/exec"
	"regexp"
	"testing"
)

// A pod is a small board, so its program holds nothing that only a host needs: no language, reader, simulator or link to another machine.
func TestThePodHoldsNothingOfAHosts(t *testing.T) {
	packages, err := exec.CommandContext(t.Context(), "go", "list", "-deps", ".").Output()
	if err != nil {
		t.Fatal(err)
	}
	if !regexp.MustCompile(`(?m)/firmware/pod$`).Match(packages) {
		t.Fatalf("go list does not name the firmware:\n%s", packages)
	}
	forHosts := regexp.MustCompile(`(?m)^.*(` +
		`lootrig/lootrig/(loot|scene|locate|kernel|runner|trace|model|capture|lab|hwsim|doctor|session)\b|` +
		`lootrig/link/(pod$|vnc|pikvm|nanokvm|jetkvm)|lootrig/power/(qmp|ipmi|libvirt|snmp|ssh|strip|telnet)|` +
		`excelize|pion|websocket|x/image/font).*$`)
	if found := forHosts.FindAll(packages, -1); found != nil {
		t.Errorf("loot-pod imports %s", found)
	}
}
