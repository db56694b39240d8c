package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/lootrig/lootrig/kernel"
	"github.com/lootrig/lootrig/runner"
)

// scriptFlags are the settings of every command that runs LOOT.
type scriptFlags struct {
	timeout time.Duration
	scale   float64
	params  []string
}

func (f *scriptFlags) add(cmd *cobra.Command) {
	cmd.Flags().DurationVar(&f.timeout, "timeout", kernel.DefaultTimeout, "the `DURATION` of a wait that names no timeout")
	cmd.Flags().Float64Var(&f.scale, "timeout-scale", 1, "stretch every timeout, but never a Within, by this `FACTOR`")
	cmd.Flags().StringArrayVar(&f.params, "param", nil, "give Param(\"NAME\") a value, as `NAME=VALUE`")
}

// shortenTimeout is for the commands that try things out, as each miss waits a timeout out.
func (f *scriptFlags) shortenTimeout(cmd *cobra.Command) {
	f.timeout = 10 * time.Second
	cmd.Flag("timeout").DefValue = f.timeout.String()
}

// options are the settings of a local run in the lab that nodes describe.
func (f *scriptFlags) options(nodes *nodeFlags) (runner.Options, error) {
	options, err := f.settings()
	if err == nil {
		options.Lab, err = nodes.load()
	}
	if err == nil {
		options.Lab.MaskSecrets(options.Redactor.Add)
	}
	return options, err
}

// settings are the options that do not depend on a lab.
func (f *scriptFlags) settings() (runner.Options, error) {
	const largestScale = 1000
	options := runner.Options{Timeout: f.timeout, TimeoutScale: f.scale}
	options.World = runner.World{Local: true, Params: map[string]string{}, Redactor: &redactor}
	if f.timeout <= 0 {
		return options, fmt.Errorf("--timeout %v: it must be above zero, as in 30s", f.timeout)
	}
	if !(f.scale > 0 && f.scale <= largestScale) {
		return options, fmt.Errorf("--timeout-scale %v: it must be above 0 and at most %d", f.scale, largestScale)
	}
	for _, param := range f.params {
		name, value, ok := strings.Cut(param, "=")
		if !ok || name == "" {
			return options, fmt.Errorf("--param %s: write it as NAME=VALUE", param)
		}
		options.Params[name] = value
	}
	return options, nil
}
