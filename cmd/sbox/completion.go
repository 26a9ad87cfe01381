package main

import (
	"maps"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"sbox/domain/curriculum"
	"sbox/domain/episode"
	"sbox/domain/experiment"
	"sbox/domain/fact"
	"sbox/domain/life"
)

var installCompletion = map[string]string{
	"bash":       "source <(sbox completion bash)",
	"zsh":        "source <(sbox completion zsh)",
	"fish":       "sbox completion fish | source",
	"powershell": "sbox completion powershell | Out-String | Invoke-Expression",
}

// addCompletion tells the shell what each flag and argument can be, where that is not any file.
func addCompletion(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	folders := cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	sources := cobra.FixedCompletions([]string{"hcl"}, cobra.ShellCompDirectiveFilterFileExt)
	flags := map[string]cobra.CompletionFunc{
		"box": folders, "out": folders, "artifacts": folders, "folder": folders,
		"device": oneOf(experiment.Devices()...), "precision": oneOf(experiment.Precisions()...), "executor": oneOf(locally, onTemporal),
		"mode": oneOf(episode.Safe, episode.Hybrid, episode.Model), "status": oneOf(fact.Active, fact.Merged, fact.Superseded, fact.Retired),
		"size": oneOf(curriculum.Sizes()...), "stage": oneOf(life.Stages()...), "log-level": oneOf("debug", "info", "warn", "error", "off"),
		"format": oneOf(slices.Sorted(maps.Keys(reportViews))...),
	}
	arguments := map[string]cobra.CompletionFunc{
		"run": sources, "plan": sources, "validate": sources, "fmt": sources, "pretrain": sources,
		"init": folders, "report": folders, "compare": folders, "cancel": folders, "packs": folders,
	}
	var visit func(*cobra.Command)
	visit = func(command *cobra.Command) {
		command.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			if complete := flags[flag.Name]; complete != nil {
				_ = command.RegisterFlagCompletionFunc(flag.Name, complete) // The flag is there, and has none yet.
			}
		})
		switch name := command.Name(); {
		case command.Parent() == root && arguments[name] != nil:
			command.ValidArgsFunction = arguments[name]
		case name == "help":
			command.Example = "  sbox help facts correct"
		case name == "completion":
			command.Example = "  " + installCompletion["bash"]
		case installCompletion[name] != "":
			command.Example = "  " + installCompletion[name]
		}
		for _, inner := range command.Commands() {
			visit(inner)
		}
	}
	visit(root)
}

func oneOf[T ~string](values ...T) cobra.CompletionFunc {
	var words []string
	for _, value := range values {
		words = append(words, string(value))
	}
	return cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)
}
