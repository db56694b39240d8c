package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/lootrig/lootrig/lab/api/access"
)

func tokensCommand() *cobra.Command {
	var tokens access.Tokens
	var asJSON, view bool
	cmd := &cobra.Command{
		Use:     "tokens --data DIR",
		Short:   "List, add and remove a daemon's tokens, on its own machine",
		Long:    "Give each person and program a token, so that the log names who did what. Changes take effect at once.",
		Example: "  loot tokens add ci --data /var/lib/lootrig\n  loot tokens add wall-display --view --data /var/lib/lootrig\n  loot tokens remove ci --data /var/lib/lootrig",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			users, err := tokens.List()
			if _, missing := os.Stat(tokens.Dir); err != nil || missing != nil {
				return fmt.Errorf("--data: %w", errors.Join(err, missing))
			}
			return printList(users, asJSON, []string{"NAME", "ROLE"}, func(u access.User) []string { return []string{u.Name, string(u.Role)} })
		},
	}
	cmd.PersistentFlags().StringVar(&tokens.Dir, "data", "", "the daemon's data `DIR`")
	_ = cmd.MarkPersistentFlagRequired("data") // the flag exists
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a line of JSON for each token")
	add := &cobra.Command{
		Use: "add NAME", Short: "Print a new token; it is not shown again", Example: "  loot tokens add ci --data /var/lib/lootrig", Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			user := access.User{Name: args[0], Role: access.Control}
			if view {
				user.Role = access.View
			}
			token, err := tokens.Add(user)
			if err == nil {
				fmt.Println(token)
			}
			return err
		},
	}
	add.Flags().BoolVar(&view, "view", false, "allow only viewing")
	cmd.AddCommand(add, &cobra.Command{
		Use: "remove NAME", Short: "Revoke a token and its browser sessions", Example: "  loot tokens remove ci --data /var/lib/lootrig", Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error { return tokens.Remove(args[0]) },
	})
	return cmd
}
