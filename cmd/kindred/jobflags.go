package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kindred/kindred/config"
	"github.com/kindred/kindred/jobs"
	"github.com/kindred/kindred/jobs/reduce"
)

// jobFlags are the flags that run and check share.
type jobFlags struct {
	settingsFlags
	asOf     string
	selected []string
	publish  bool
}

// keyFlags are the flags that stand for a setting.
var keyFlags = []struct{ name, key, usage string }{
	{"edges", "edges.from", "read edges from `SRC`: a file, folder, glob, - or postgres:// URL"},
	{"nodes", "nodes.from", "read the nodes' labels from `SRC`"},
	{"time", "edges.time", "the `COLUMN` of the edges' times, by name or position"},
}

func (f *jobFlags) register(command *cobra.Command) {
	f.settingsFlags.register(command)
	flags := command.Flags()
	for _, flag := range keyFlags {
		flags.String(flag.name, "", flag.usage)
	}
	flags.StringVar(&f.asOf, "as-of", "", "use the edges up to the end of `DATE`: 2026-01-31, yesterday, or FIRST..LAST for a run a day")
	flags.StringSliceVar(&f.selected, "select", nil, "run only these `STEPS` and what they need: "+strings.Join(jobs.StepNames(), ", "))
	flags.BoolVar(&f.publish, "publish", false, "if the checks pass, make this the run that the recommender reads")
	cobra.CheckErr(command.RegisterFlagCompletionFunc("select", cobra.FixedCompletions(jobs.StepNames(), cobra.ShellCompDirectiveNoFileComp)))
	cobra.CheckErr(command.RegisterFlagCompletionFunc("as-of", cobra.FixedCompletions([]string{"yesterday", "today"}, cobra.ShellCompDirectiveNoFileComp)))
}

func (f *jobFlags) job(command *cobra.Command) (*jobs.Job, error) {
	for i, step := range f.selected {
		f.selected[i] = strings.TrimSpace(step)
	}
	options := jobs.Options{
		Settings: f.Options, AsOf: f.asOf, Select: f.selected, Publish: f.publish,
		Version: version(), Stdin: command.InOrStdin(),
	}
	// An unset shell variable must not pass for "no flag".
	for _, name := range []string{"config", "edges", "nodes", "time", "as-of"} {
		if flag := command.Flags().Lookup(name); flag.Changed && flag.Value.String() == "" {
			return nil, usageError{fmt.Errorf("--%s is empty", name)}
		}
	}
	for _, flag := range keyFlags {
		if given := command.Flags().Lookup(flag.name); given.Changed {
			options.Settings.Flags = append(options.Settings.Flags, config.Flag{Name: "--" + flag.name, Key: flag.key, Value: given.Value.String()})
		}
	}
	if isTerminal(command.ErrOrStderr()) {
		options.Progress = progressBars(command.ErrOrStderr())
	}
	job, err := jobs.New(options)
	if err != nil {
		return nil, usageError{err}
	}
	return job, nil
}

// noFileArguments answers the likeliest first try, "kindred run edges.csv".
func noFileArguments(_ *cobra.Command, args []string) error {
	if len(args) > 0 {
		return fmt.Errorf("%q needs a flag before it: --edges, --nodes, or -c for a config; put quotes around a glob", args[0])
	}
	return nil
}

// asUsage marks a setting that turned out not to fit the input.
func asUsage(err error) error {
	if errors.As(err, new(reduce.SettingsError)) {
		return usageError{err}
	}
	return err
}
