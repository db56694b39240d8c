package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"
	"text/tabwriter"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/lootrig/lootrig/cmd/internal/drivers"
	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/hwsim/fault"
	"github.com/lootrig/lootrig/hwsim/simrig"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/rig"
	"github.com/lootrig/lootrig/runner"
)

type simFlags struct {
	nodeFlags
	kit        simrig.Kit
	faults     []string
	seed       uint64
	size, save string
}

func simCommand() *cobra.Command {
	var flags simFlags
	cmd := &cobra.Command{
		Use:   "sim [dongle] [ch9329] | pod | pikvm | comet | nanokvm | jetkvm [-- COMMAND...]",
		Short: "Put simulated hardware in front of simulated or virtual machines",
		Long: `Put simulated hardware in front of the lab's machines, or of sim://agenda if there is
no lab, and write a lab file that reaches them through the real drivers. It serves
until it is interrupted, or until COMMAND ends, whose exit status it then takes.`,
		Example: `  loot sim pod -- loot run --lab lab.sim.yaml demo.loot
  loot sim dongle ch9329 --node vm=vnc://127.0.0.1:5901 --fault compression --fault lag=150ms
  loot sim faults`,
		RunE: func(cmd *cobra.Command, args []string) error {
			var command []string
			if dash := cmd.ArgsLenAtDash(); dash >= 0 {
				args, command = args[:dash], args[dash:]
			}
			if err := flags.chooseKit(args); err != nil {
				return err
			}
			return flags.simulate(cmd, command)
		},
		Args: cobra.ArbitraryArgs,
	}
	flags.add(cmd)
	cmd.Flags().StringArrayVar(&flags.faults, "fault", nil, "add a fault, as `NAME[=VALUE]`; loot sim faults lists them")
	cmd.Flags().Uint64Var(&flags.seed, "seed", 1, "decide by this number, `N`, when the faults strike")
	cmd.Flags().StringVar(&flags.size, "size", "", "make the dongle scale every video mode to `WIDTHxHEIGHT`")
	cmd.Flags().BoolVar(&flags.kit.Serial, "serial", false, "put the pod's link on a serial line")
	cmd.Flags().StringVar(&flags.kit.Correlator, "correlator", "", "give the pod an FPGA, simulated as `verilog|model`")
	cmd.Flags().StringVar(&flags.save, "save", "", "write the lab to this `FILE`, or - to print it (default: "+simrig.LabFile+" beside the lab file)")
	cmd.AddCommand(faultsCommand())
	return cmd
}

func (f *simFlags) chooseKit(parts []string) (err error) {
	if f.kit.Faults, err = fault.Parse(f.seed, f.faults...); err != nil {
		return err
	}
	if size := &f.kit.Size; f.size != "" {
		_, err := fmt.Sscanf(f.size+"\n", "%dx%d\n", &size.X, &size.Y)
		if err != nil || min(size.X, size.Y) < 64 || max(size.X, size.Y) > 4096 {
			return fmt.Errorf("--size %s: expected a size such as 1920x1080, with sides from 64 to 4096", f.size)
		}
	}
	return f.kit.Choose(parts)
}

func (f *simFlags) simulate(cmd *cobra.Command, command []string) (err error) {
	lab, err := f.load()
	if err != nil {
		return err
	}
	if len(lab.Nodes) == 0 {
		lab.Nodes = []configs.Node{{Name: "agenda", Link: configs.Address{URL: "sim://agenda"}}}
	}
	nodes, err := runner.Select(lab.Nodes, f.on)
	if err != nil {
		return err
	}
	path := cmp.Or(f.save, filepath.Join(lab.Dir, simrig.LabFile))
	if err := simrig.MayReplace(path); err != nil {
		return err
	}
	ctx, _ := interruptible(cmd.Context())
	machines := make([]rig.Devices, len(nodes))
	for i, node := range nodes {
		devices, err := drivers.Table().Open(ctx, simrig.Own(node), &redactor)
		if err != nil {
			return err
		}
		defer devices.Close()
		machines[i] = devices
	}
	stand, err := simrig.NewStand(ctx, f.kit)
	if err != nil {
		return status.Broken.Mark(err)
	}
	defer func() { err = cmp.Or(status.Broken.Mark(stand.Close()), err) }()
	if nodes, err = stand.Add(nodes, machines); err != nil {
		return err
	}
	text, err := simrig.LabText(lab, nodes)
	if err != nil {
		return err
	}
	if path == "-" {
		_, err = cmd.OutOrStdout().Write(text)
	} else if err = simrig.SaveLab(path, text); err == nil {
		defer os.Remove(path)
	}
	if err != nil {
		return err
	}
	zerolog.Ctx(ctx).Info().Str("lab", path).Uint64("seed", f.seed).Msg("the simulated rig is ready")
	if len(command) > 0 {
		return runAgainstRig(command)
	}
	select {
	case <-ctx.Done():
	case <-stand.Lost():
	}
	return nil
}

// runAgainstRig outlasts an interrupt, so that the command can release its keys and report.
func runAgainstRig(command []string) error {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer signal.Stop(signals)
	child := exec.Command(command[0], command[1:]...)
	child.Stdin, child.Stdout, child.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := child.Start(); err != nil {
		return err
	}
	ended := make(chan error)
	go func() { ended <- child.Wait() }()
	for {
		select {
		case received := <-signals:
			// A terminal has sent its Ctrl-C to the command too, and a second one would cut it short.
			if received != os.Interrupt || !term.IsTerminal(int(os.Stdin.Fd())) {
				_ = child.Process.Signal(received) // it may have just ended
			}
		case err := <-ended:
			if code := child.ProcessState.ExitCode(); code > 0 {
				return status.Code(code).Mark(errReported)
			}
			return status.Broken.Mark(err)
		}
	}
}

func faultsCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "faults",
		Short:   "List the faults, each with the value that it has when given none",
		Example: "  loot sim faults --json",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return listFaults(cmd.OutOrStdout(), asJSON) },
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print a line of JSON for each fault")
	return cmd
}

func listFaults(out io.Writer, asJSON bool) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, kind := range fault.Kinds {
		if !asJSON {
			fmt.Fprintf(table, "%s=%s\t%s\n", kind.Name, kind.Default, kind.Effect)
		} else if err := json.NewEncoder(out).Encode(kind); err != nil {
			return err
		}
	}
	return table.Flush()
}
