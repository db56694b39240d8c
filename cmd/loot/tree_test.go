package main

import (
	"cmp"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// sharedFlags are the flags that several commands may have, each with what it takes and its one meaning.
var sharedFlags = map[string]string{
	"out":           "DIR",        // the folder for what the command makes
	"save":          "FILE",       // the one file that it makes
	"json":          "",           // a line of JSON for each item, on standard output
	"junit":         "FILE",       // the results as JUnit XML
	"steps":         "",           // list each step as it begins
	"lab":           "FILE",       // the lab file
	"node":          "NAME=URL",   // a node besides the lab's
	"on":            "NAME|LABEL", // the node to use
	"each":          "LABEL",      // every such node at once
	"test":          "TEXT",       // only the tests whose names contain it
	"tag":           "NAME",       // only the tests that have it
	"retries":       "N",          // of a failed test
	"from":          "MILESTONE",  // to resume at
	"limit":         "DURATION",   // of the whole run
	"fail-fast":     "",           // start no test after a failure
	"param":         "NAME=VALUE", // a value for Param
	"timeout":       "DURATION",   // of a wait that names none
	"timeout-scale": "FACTOR",     // stretches every timeout
	"budget":        "DURATION",   // only the best tests that fit in it
	"order":         "RANKING",    // how tests are ranked
	"weights":       "WEIGHTS",    // of events in that ranking
	"seed":          "N",          // decides what is random
	"setup":         "LOOT",       // brings an application to its start
	"exact":         "",           // patterns match by their pixels alone
	"count":         "N",          // how many random cases
	"max-length":    "N",          // the most steps in a case
	"sessions":      "RUN|CASES",  // what people really do
	"import":        "FILE",       // LOOT for a model's events and states
	"replace":       "",           // overwrite a pattern
	"variant":       "",           // add a picture to a pattern
	"name":          "NAME",       // of what the command makes
	"listen":        "ADDR",       // where the command serves

	"password-secret": "NAME", // the secret that a VNC viewer must give

	"data":       "DIR",     // a daemon's folder
	"server":     "URL",     // the daemon to talk to
	"token-file": "FILE",    // the token for it
	"ca":         "FILE",    // the certificate to trust it by
	"suite":      "NAME",    // under which it compares runs
	"detach":     "",        // do not follow its run
	"note":       "TEXT",    // tells others why
	"allow":      "ABILITY", // what a client may use besides the screen, the keyboard and the mouse
	"dir":        "DIR",     // where its imports and patterns are
}

func allCommands(cmd *cobra.Command) []*cobra.Command {
	all := []*cobra.Command{cmd}
	for _, child := range cmd.Commands() {
		all = append(all, allCommands(child)...)
	}
	return all
}

func TestEveryCommandKeepsToTheSameConventions(t *testing.T) {
	users := map[string][]string{}
	for _, cmd := range allCommands(rootCommand()) {
		path := cmd.CommandPath()
		if strings.HasPrefix(cmd.Short, "List") && cmd.Flag("json") == nil {
			t.Errorf("%s lists, and has no --json", path)
		}
		if !strings.Contains(cmd.Example, path) {
			t.Errorf("%s has no example", path)
		}
		for _, example := range exampleLine.FindAllStringSubmatch(cmd.Example, -1) {
			if err := parse(example[1]); err != nil {
				t.Errorf("%s: %s: %v", path, example[0], err)
			}
		}
		cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			users[flag.Name] = append(users[flag.Name], path)
			takes, _ := pflag.UnquoteUsage(flag)
			if takes != "" && !strings.Contains(flag.Usage, "`") {
				t.Errorf("%s --%s does not name what it takes", path, flag.Name)
			}
			// A trace knows no labels, so loot report takes only the NAME of NAME|LABEL.
			if want, shared := sharedFlags[flag.Name]; shared && takes != want && !strings.HasPrefix(want, takes+"|") {
				t.Errorf("%s --%s takes %q, and elsewhere %q", path, flag.Name, takes, want)
			}
		})
	}
	for name, paths := range users {
		if _, shared := sharedFlags[name]; shared != (len(paths) > 1) {
			t.Errorf("--%s is in %q; sharedFlags is for just those that are in several commands, with one meaning", name, paths)
		}
	}
}

var (
	exampleLine = regexp.MustCompile(`\bloot ((?:'[^']*'|"[^"]*"|[^\n#|<>&])+)`)
	shellWord   = regexp.MustCompile(`(?:'[^']*'|"[^"]*"|[^\s'"])+`)
)

// parse does all that comes before running a command.
func parse(line string) error {
	var args []string
	for _, word := range shellWord.FindAllString(line, -1) {
		args = append(args, strings.NewReplacer("'", "", `"`, "").Replace(word))
	}
	cmd, rest, err := rootCommand().Find(args)
	if err == nil {
		err = cmd.ParseFlags(rest)
	}
	return cmp.Or(err, cmd.ValidateArgs(cmd.Flags().Args()), cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
}
