package main

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/lootrig/lootrig/lab/api"
	"github.com/lootrig/lootrig/lab/api/client"
	"github.com/lootrig/lootrig/lab/queue"
	"github.com/lootrig/lootrig/lab/queue/leases"
)

// heldFor is how long the nodes of a killed loot nodes reserve --hold stay reserved.
const heldFor = 30 * time.Second

func nodesCommand() *cobra.Command {
	var asJSON bool
	cmd := withDaemon(&cobra.Command{
		Use:     "nodes",
		Short:   "List a daemon's nodes, reserve them and set them aside",
		Example: "  loot nodes\n  loot nodes reserve bench1 --for 2h --note \"new firmware\"\n  loot nodes release bench1\n  loot nodes restore bench2",
		Args:    cobra.NoArgs,
	}, func(cmd *cobra.Command, daemon *client.Client, _ []string) error {
		nodes, err := client.Get[[]api.Node](cmd.Context(), daemon, "/api/nodes")
		if err != nil {
			return err
		}
		return printList(nodes, asJSON, []string{"NODE", "HOST", "LABELS", "STATE", "DETAIL"}, func(n api.Node) []string {
			return []string{n.Name, n.Host, strings.Join(n.Labels, ","), n.Standing, n.Detail}
		})
	})
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a line of JSON for each node")
	cmd.AddCommand(reserveCommand(), releaseCommand(), asideCommand(), restoreCommand())
	return cmd
}

func reserveCommand() *cobra.Command {
	var length time.Duration
	var note string
	var hold, asJSON bool
	cmd := withDaemon(&cobra.Command{
		Use:     "reserve NAME|LABEL...",
		Short:   "Keep nodes for yourself: all of them, or none",
		Example: "  loot nodes reserve bench1 --for 2h\n  loot nodes reserve laptop laptop --hold",
		Args:    cobra.MinimumNArgs(1),
	}, func(cmd *cobra.Command, daemon *client.Client, words []string) error {
		if hold && !cmd.Flags().Changed("for") {
			length = heldFor
		}
		if length < time.Second {
			return fmt.Errorf("--for %v: it must be at least 1s", length)
		}
		var lease leases.Lease
		asked := api.Reservation{Nodes: words, For: queue.SecondsOf(length), Note: note}
		if err := daemon.Call(cmd.Context(), http.MethodPost, "/api/leases", asked, &lease); err != nil {
			return err
		}
		until := "until " + lease.Until.Local().Format(time.DateTime)
		if hold {
			until = "until Ctrl-C"
		}
		if asJSON {
			_ = printJSON(lease) // a closed pipe must not orphan the lease
		} else {
			fmt.Printf("lease %d: %s, %s\n", lease.ID, strings.Join(lease.Nodes, ", "), until)
		}
		if !hold {
			return nil
		}
		ctx, _ := interruptible(cmd.Context())
		return daemon.Hold(ctx, lease.ID, length)
	})
	cmd.Flags().DurationVar(&length, "for", api.DefaultReservation, "the `DURATION` of the lease; with --hold, how long it outlives this command (then "+heldFor.String()+")")
	cmd.Flags().BoolVar(&hold, "hold", false, "stay, renewing the lease, and release it at Ctrl-C")
	cmd.Flags().StringVar(&note, "note", "", "`TEXT` that tells others why")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the lease as JSON")
	return cmd
}

// nodeSubcommand is a command that does the same to each node that it is given.
func nodeSubcommand(use, short, example string, do func(cmd *cobra.Command, daemon *client.Client, node string) error) *cobra.Command {
	cmd := &cobra.Command{Use: use + " NODE...", Short: short, Example: "  " + example, Args: cobra.MinimumNArgs(1)}
	return withDaemon(cmd, func(cmd *cobra.Command, daemon *client.Client, nodes []string) error {
		for _, node := range nodes {
			if err := do(cmd, daemon, url.PathEscape(node)); err != nil {
				return err
			}
		}
		return nil
	})
}

func releaseCommand() *cobra.Command {
	return nodeSubcommand("release", "End the reservation that has a node, whoever holds it", "loot nodes release bench1",
		func(cmd *cobra.Command, daemon *client.Client, name string) error {
			node, err := client.Get[api.Node](cmd.Context(), daemon, "/api/nodes/%s", name)
			if err != nil || node.Lease == nil {
				return err
			}
			return daemon.Call(cmd.Context(), http.MethodDelete, fmt.Sprintf("/api/leases/%d", node.Lease.ID), nil, nil)
		})
}

func asideCommand() *cobra.Command {
	var asked api.Aside
	cmd := nodeSubcommand("aside", "Keep runs off a node, once its present job ends", "loot nodes aside bench2 --note \"loose cable\"",
		func(cmd *cobra.Command, daemon *client.Client, name string) error {
			return daemon.Call(cmd.Context(), http.MethodPut, "/api/nodes/"+name+"/aside", asked, nil)
		})
	cmd.Flags().StringVar(&asked.Reason, "note", "", "`TEXT` that tells others why")
	return cmd
}

func restoreCommand() *cobra.Command {
	return nodeSubcommand("restore", "Put a node that was set aside back in service", "loot nodes restore bench2",
		func(cmd *cobra.Command, daemon *client.Client, name string) error {
			return daemon.Call(cmd.Context(), http.MethodDelete, "/api/nodes/"+name+"/aside", nil, nil)
		})
}
