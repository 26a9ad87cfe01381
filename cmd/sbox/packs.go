package main

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"sbox/adapters/hcl"
	"sbox/adapters/render"
	"sbox/adapters/workspace"
	"sbox/domain/experiment"
)

// A profile says how many of a pack's seeds are run, 0 being all, and whether its controls are: the arms after its first.
type profile struct {
	seeds    int
	controls bool
}

var profiles = map[string]profile{"rapid": {1, false}, "lean": {2, false}, "default": {3, true}, "high_assurance": {0, true}}

// A pack is an experiment in a group's folder.
type pack struct {
	hcl.Experiment
	group string
	// past are its finished and failed runs.
	past []experiment.Report
}

type packFlags struct {
	experimentFlags
	profile                                 string
	groups, names                           []string
	failed, weakestFirst, stop, trend, list bool
	offset, limit                           uint
	minPass                                 float64
}

func (p *program) packsCommand() *cobra.Command {
	var flags packFlags
	command := &cobra.Command{
		Use:   "packs [FOLDER]",
		Short: "Run scenario packs, and sum up their gates",
		Long: `Run each experiment in the groups of a folder, FOLDER/GROUP/NAME.hcl, and print a line for each.
The folder is experiments/packs by default. The profiles are:

  rapid           one seed, and only the first arm
  lean            two seeds, and only the first arm
  default         three seeds, with the controls
  high_assurance  every seed, with the controls`,
		Example: `  sbox packs --profile rapid --group revision,provenance
  sbox packs --failed --weakest-first --stop
  sbox packs --offset 6 --limit 6 --list
  sbox packs --judge ollama:llama3.2 --min-pass 0.85
  sbox packs --trend`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if _, ok := profiles[flags.profile]; !ok {
				return usagef("--profile must be rapid, lean, default or high_assurance, and not %q", flags.profile)
			} else if !(flags.minPass >= 0 && flags.minPass <= 1) || p.given("limit") && flags.limit == 0 {
				return usagef("--min-pass must be from 0 to 1, and --limit at least 1")
			}
			packs, err := p.packs(append(args, filepath.Join("experiments", "packs"))[0], flags)
			switch {
			case err != nil:
				return err
			case len(packs) == 0:
				p.log.Info().Msg("no pack failed its last run")
				return nil
			case flags.offset >= uint(len(packs)):
				return usagef("--offset %d leaves none of %s", flags.offset, count(len(packs), "pack", "packs"))
			}
			if packs = packs[flags.offset:]; flags.limit > 0 {
				packs = packs[:min(uint(len(packs)), flags.limit)]
			}
			if flags.list {
				return p.listPacks(packs)
			} else if flags.trend {
				return p.printTrends(packs)
			}
			return p.runPacks(command.Context(), packs, flags)
		},
	}
	flags.addVariables(command)
	command.Flags().StringVar(&flags.profile, "profile", "default", "the `profile`: rapid, lean, default or high_assurance")
	command.Flags().StringSliceVar(&flags.groups, "group", nil, "take only these `groups`")
	command.Flags().StringSliceVar(&flags.names, "pack", nil, "take only these `packs`")
	command.Flags().BoolVar(&flags.failed, "failed", false, "take only the packs whose last run failed")
	command.Flags().BoolVar(&flags.weakestFirst, "weakest-first", false, "begin with those that met the fewest expectations last time")
	command.Flags().BoolVar(&flags.stop, "stop", false, "stop at the first pack that fails a gate")
	command.Flags().BoolVar(&flags.trend, "trend", false, "run nothing, and show each earlier run's expectations met, risk, off_topic and decision")
	command.Flags().BoolVar(&flags.list, "list", false, "run nothing, and list the packs that would run, in order")
	command.Flags().UintVar(&flags.offset, "offset", 0, "pass over the first `n` of the packs that are chosen")
	command.Flags().UintVar(&flags.limit, "limit", 0, "take at most `n` packs")
	command.Flags().Float64Var(&flags.minPass, "min-pass", 1, "the least `share` of the packs that must pass, for the exit code to be 0")
	command.Flags().StringVar(&flags.judge, "judge", "", "a `model` that weighs in the classifier's place; a pack fails if too many of its replies cannot be read")
	command.MarkFlagsMutuallyExclusive("list", "trend")
	return command
}

// packs loads those that the flags choose, in their order.
func (p *program) packs(dir string, flags packFlags) (packs []pack, _ error) {
	paths, _ := filepath.Glob(filepath.Join(dir, "*", "*.hcl")) // A bad pattern finds none.
	if len(paths) == 0 {
		return nil, usagef("%s has no pack; a pack is an experiment, FOLDER/GROUP/NAME.hcl", dir)
	}
	var groups, names []string
	for _, path := range paths {
		group, name := filepath.Base(filepath.Dir(path)), strings.TrimSuffix(filepath.Base(path), ".hcl")
		groups, names = append(groups, group), append(names, name)
		if len(flags.groups)+len(flags.names) > 0 && !slices.Contains(flags.groups, group) && !slices.Contains(flags.names, name) {
			continue
		}
		loaded, err := p.load([]string{path}, flags.experimentFlags)
		if err != nil {
			return nil, err
		}
		past := slices.DeleteFunc(workspace.Reports(loaded.Spec.Name), func(r experiment.Report) bool {
			return r.Status != experiment.Finished && r.Status != experiment.Failed
		})
		if !flags.failed || len(past) > 0 && past[len(past)-1].Decision == experiment.Fail {
			packs = append(packs, pack{loaded, group, past})
		}
	}
	for i, wanted := range slices.Concat(flags.groups, flags.names) {
		kind, all := "pack", names
		if i < len(flags.groups) {
			kind, all = "group", slices.Compact(slices.Clone(groups))
		}
		if !slices.Contains(all, wanted) {
			return nil, usagef("there is no %s %q; there are %s", kind, wanted, strings.Join(all, ", "))
		}
	}
	if flags.weakestFirst {
		slices.SortStableFunc(packs, func(a, b pack) int { return cmp.Compare(a.strength(), b.strength()) })
	}
	return packs, nil
}

// result returns the first arm's first result of a metric.
func (k pack) result(report experiment.Report, metric experiment.Metric) *experiment.Result {
	if i := slices.IndexFunc(report.Results, func(r experiment.Result) bool { return r.Arm == k.Spec.Arms[0].Name && r.Metric == metric }); i >= 0 {
		return &report.Results[i]
	}
	return nil
}

func (p *program) listPacks(packs []pack) error {
	for _, k := range packs {
		row := map[string]string{"group": k.group, "pack": k.Spec.Name, "question": k.Spec.Question}
		if err := p.printf(row, "%-36s %s\n", k.group+"/"+k.Spec.Name, render.Printable(k.Spec.Question)); err != nil {
			return err
		}
	}
	return nil
}
