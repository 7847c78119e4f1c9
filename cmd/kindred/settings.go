package main

import (
	"github.com/spf13/cobra"

	"github.com/kindred/kindred/config"
)

// settingsFlags are the flags that say where the settings come from.
type settingsFlags struct {
	config.Options
}

func (f *settingsFlags) register(command *cobra.Command) {
	command.Flags().StringVarP(&f.File, "config", "c", "", "read settings from this YAML `FILE`")
	command.Flags().StringArrayVar(&f.Sets, "set", nil, "override a setting, as `KEY=VALUE`; may be repeated")
	cobra.CheckErr(command.MarkFlagFilename("config", "yaml", "yml", "json"))
	cobra.CheckErr(command.RegisterFlagCompletionFunc("set", completeKeys))
}

func completeKeys(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var keys []cobra.Completion
	for _, key := range config.Keys() {
		keys = append(keys, cobra.CompletionWithDesc(key.Name+"=", key.Doc))
	}
	return keys, cobra.ShellCompDirectiveNoSpace | cobra.ShellCompDirectiveNoFileComp
}
