package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/lootrig/lootrig/cmd/internal/drivers"
	"github.com/lootrig/lootrig/configs"
	"github.com/lootrig/lootrig/doctor"
	"github.com/lootrig/lootrig/internal/status"
	"github.com/lootrig/lootrig/runner"
)

type doctorFlags struct {
	nodeFlags
	doctor        doctor.Doctor
	parts         doctor.Parts
	write, asJSON bool
	save          string
	problems      int
}

func doctorCommand() *cobra.Command {
	var flags doctorFlags
	cmd := &cobra.Command{
		Use:   "doctor [URL]",
		Short: "Find attached hardware, check and measure it, and write the lab file",
		Long: `Find the grabbers and CH9329s that are plugged in, pair them by moving each machine's
pointer, and measure each node's lag and colour range. It never clicks, presses only
the keys of --keys, and changes no file without --write.

With a URL, try that one device, of any kind, and say what it can do and what is wrong.`,
		Example: `  loot doctor --write
  loot doctor --on bench1 --keys Down,Up --write     # a menu with no pointer
  loot doctor --on bench1 --no-signal --write        # with the video cable pulled
  loot doctor --video http://10.0.0.5:8080/stream --input ch9329://COM3
  loot doctor 'redfish://admin@bmc1.lab?password_secret=BMC_PW' --save bmc1.json`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			flags.prepare(cmd.OutOrStdout())
			if len(args) == 1 {
				return flags.runOnDevice(cmd, args[0])
			}
			return flags.run(cmd)
		},
	}
	flags.add(cmd)
	cmd.Flags().BoolVar(&flags.write, "write", false, "put what was found into the lab file")
	cmd.Flags().BoolVar(&flags.doctor.NoSignal, "no-signal", false, "learn what the node's grabber shows now as its own no-signal picture")
	cmd.Flags().BoolVar(&flags.doctor.Passive, "passive", false, "move no pointer and ask no unknown serial port")
	cmd.Flags().StringSliceVar(&flags.doctor.Keys, "keys", nil, "press these `KEYS` in turn, in place of moving the pointer")
	cmd.Flags().StringArrayVar(&flags.parts.Videos, "video", nil, "pair the grabber at this `URL`, in place of those found")
	cmd.Flags().StringArrayVar(&flags.parts.Inputs, "input", nil, "pair the keyboard at this `URL`, in place of those found")
	cmd.Flags().BoolVar(&flags.asJSON, "json", false, "print a line of JSON for each finding")
	cmd.Flags().StringVar(&flags.save, "save", "", "with a URL, save the findings and the device's answers, without secrets, as `FILE`")
	cmd.MarkFlagsMutuallyExclusive("passive", "keys")
	return cmd
}

func (f *doctorFlags) prepare(out io.Writer) {
	f.doctor.Drivers, f.doctor.Secrets = drivers.Table(), &redactor
	f.doctor.Report = func(finding doctor.Finding) {
		if f.print(out, finding); finding.Level == doctor.Problem {
			f.problems++
		}
	}
}

func (f *doctorFlags) runOnDevice(cmd *cobra.Command, address string) error {
	for _, name := range []string{"write", "no-signal", "video", "input", "node", "on"} {
		if cmd.Flags().Changed(name) {
			return fmt.Errorf("--%s is for a lab's nodes, and goes with no URL; to put a link into the lab file, give it as --node NAME=URL", name)
		}
	}
	lab, err := f.load()
	if err != nil {
		return err
	}
	ctx, _ := interruptible(cmd.Context())
	probe, err := f.doctor.Device(ctx, configs.Node{Name: "device", Link: configs.Address{URL: address, Place: "the URL"}, Dir: ".", Secrets: lab.Secrets})
	if f.save != "" && probe.Findings != nil {
		err = errors.Join(err, probe.Save(f.save))
	}
	if err == nil && f.problems > 0 {
		return status.Broken.Mark(errReported)
	}
	return err
}

func (f *doctorFlags) run(cmd *cobra.Command) error {
	if f.save != "" {
		return errors.New("--save is for one device; give its URL")
	}
	labFile := cmp.Or(f.lab, configs.DefaultFile)
	if _, err := os.Stat(labFile); errors.Is(err, fs.ErrNotExist) && f.lab != "" && f.write {
		f.lab = os.DevNull // it is about to be made
	}
	lab, err := f.load()
	if err != nil {
		return err
	}
	if lab.Dir, err = filepath.Abs(filepath.Dir(labFile)); err != nil {
		return err
	}
	nodes, err := runner.Select(lab.Nodes, f.on)
	if err != nil {
		return err
	}
	if f.doctor.NoSignal && len(nodes) != 1 {
		return errors.New("--no-signal is for one node, whose video cable is pulled; name it with --on")
	}
	ctx, _ := interruptible(cmd.Context())

	out, d := cmd.OutOrStdout(), &f.doctor
	d.Host()
	if f.on == "" && len(f.nodes) == 0 && !d.NoSignal {
		f.parts = d.Complete(f.parts, lab)
	}
	results, err := d.Round(ctx, lab, nodes, f.parts)
	if err == nil && len(results) > 0 {
		err = f.conclude(out, labFile, results)
	}
	switch {
	case err != nil:
		return err
	case f.problems > 0:
		return status.Broken.Mark(errReported)
	case len(nodes)+len(results) == 0:
		return status.Failed.Errorf("found no machine to attach; docs/attaching.md lists the parts, and loot sim simulates them")
	}
	return nil
}

func (f *doctorFlags) print(out io.Writer, finding doctor.Finding) {
	if f.asJSON {
		_ = json.NewEncoder(out).Encode(finding) // as for Fprintf, nobody is left to tell
		return
	}
	fmt.Fprintf(out, "%-7s %s: %s\n", finding.Level, finding.Subject, finding.Text)
	if finding.Fix != "" {
		fmt.Fprintf(out, "        fix: %s\n", finding.Fix)
	}
}

func (f *doctorFlags) conclude(out io.Writer, labFile string, results []doctor.Result) error {
	text, err := configs.Marshal(doctor.Changes(results)...)
	finding := doctor.Finding{Subject: labFile, Level: doctor.Note, Text: "run again with --write to set these keys:"}
	if f.write && err == nil {
		finding.Level, finding.Text, err = doctor.OK, "set these keys:", doctor.Write(labFile, results)
	}
	if err == nil {
		finding.Text += "\n" + redactor.Text(string(text))
		f.print(out, finding)
	}
	return err
}
