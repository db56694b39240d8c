package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lootrig/lootrig/lab"
	"github.com/lootrig/lootrig/lab/api/access"
	"github.com/lootrig/lootrig/lab/api/client"
)

// withDaemon gives a command the flags that say which daemon it talks to, and runs it with a client.
func withDaemon(cmd *cobra.Command, run func(cmd *cobra.Command, daemon *client.Client, args []string) error) *cobra.Command {
	var server, tokenFile, ca string
	cmd.Flags().StringVar(&server, "server", "", "the daemon's `URL` (default: $LOOT_SERVER, or "+lab.DefaultListen+")")
	cmd.Flags().StringVar(&tokenFile, "token-file", "", "the `FILE` that holds your token (default: the token in $LOOT_TOKEN)")
	cmd.Flags().StringVar(&ca, "ca", "", "trust the daemon by this certificate `FILE` (default: $LOOT_CA)")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		token := strings.TrimSpace(os.Getenv("LOOT_TOKEN"))
		if tokenFile != "" {
			if token, err = access.ReadToken(tokenFile); err != nil {
				return err
			}
		}
		if token == "" {
			return errors.New("this needs a token: set LOOT_TOKEN or give --token-file; the daemon keeps one in the file \"token\" of its data folder")
		}
		redactor.Add(token)
		daemon, err := client.New(cmp.Or(server, os.Getenv("LOOT_SERVER"), lab.DefaultListen), token, cmp.Or(ca, os.Getenv("LOOT_CA")))
		if err != nil {
			return err
		}
		return run(cmd, daemon, args)
	}
	return cmd
}

func parseNumber(what, text string) (int64, error) {
	number, err := strconv.ParseInt(text, 10, 64)
	if err != nil || number <= 0 {
		return 0, fmt.Errorf("%q is not the number of a %s", text, what)
	}
	return number, nil
}
