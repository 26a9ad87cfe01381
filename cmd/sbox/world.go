package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"sbox/adapters/material"
	"sbox/adapters/render"
	"sbox/adapters/workspace"
	"sbox/domain/curriculum"
	"sbox/domain/life"
	"sbox/ports"
)

// worldFlags say which world is meant.
type worldFlags struct {
	world workspace.World
	seed  life.Seed
}

func (f *worldFlags) add(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar((*string)(&f.world.Size), "size", "", "the invented world's `size`: small, medium or full (default full)")
	flags.Uint64Var((*uint64)(&f.seed), "seed", 1, "the `seed` of the invented world, and of a life that begins")
	flags.StringVar(&f.world.Tasks, "tasks", "", "a `file` of tasks for the file's lessons")
	flags.StringVar(&f.world.SourceURL, "source", "", "the source `URL` of lessons that give none")
	flags.StringVar(&f.world.License, "license", "", "the `license` of lessons that give none")
	flags.StringToStringVar(&f.world.Map, "map", nil, "the file's own name for a key, as `key=column`; may be repeated")
}

// over returns the world that the flags name, or else an earlier one at the size that they give.
func (f worldFlags) over(earlier workspace.World, given func(string) bool) (w workspace.World, err error) {
	if w = f.world; w.Source == "" || w.Source == workspace.Invented && earlier.Source == w.Source {
		w, w.Size = earlier, cmp.Or(f.world.Size, earlier.Size)
	}
	if w.Source == "" && w.Size != "" {
		w.Source = workspace.Invented
	}
	switch {
	case given("size") && (!slices.Contains(curriculum.Sizes(), w.Size) || w.Source != workspace.Invented):
		return w, usagef("--size must be small, medium or full, and goes only with the invented world")
	case !f.world.IsFile() && slices.ContainsFunc([]string{"tasks", "source", "license", "map"}, given):
		return w, usagef("--tasks, --source, --license and --map go only with a file of lessons, named beside them")
	case w.Source == "-" || w.Tasks == "-":
		return w, usagef("a world is read again each time, so it cannot come from standard input; save it in a file")
	case w.IsFile():
		if w.Source, err = filepath.Abs(w.Source); err == nil && w.Tasks != "" {
			w.Tasks, err = filepath.Abs(w.Tasks)
		}
	}
	return w, err
}

// readWorld returns an empty one for any that depends on a box.
func readWorld(w workspace.World, seed life.Seed) (curriculum.World, error) {
	if w.Source == workspace.Invented {
		return curriculum.NewWorld(curriculum.InventWorld(seed, cmp.Or(w.Size, curriculum.Full)))
	} else if !w.IsFile() {
		return curriculum.World{}, nil
	}
	data, err := readFile(w.Source, largestData)
	if err != nil {
		return curriculum.World{}, err
	}
	lessons, err := material.Reader{}.Lessons(w.Source, data, ports.LessonOptions{SourceURL: w.SourceURL, License: w.License, Map: w.Map})
	if err == nil && w.Tasks != "" {
		var tasks []curriculum.Task
		if data, err = readFile(w.Tasks, largestData); err == nil {
			tasks, err = material.Reader{}.Tasks(w.Tasks, data)
		}
		if err == nil {
			if lessons, err = curriculum.WithTasks(lessons, tasks); err != nil {
				err = fmt.Errorf("%s: %w", w.Tasks, err)
			}
		}
	}
	if err != nil {
		return curriculum.World{}, ports.Invalid(err)
	}
	world, err := curriculum.NewWorld(lessons)
	return world, ports.Invalid(err)
}

// boxWorld settles which world a box lives in, and returns it. A life keeps the seed that it began with.
func (p *program) boxWorld(ctx context.Context, box *openBox, w *workspace.World, read curriculum.World, seed life.Seed) (world curriculum.World, _ error) {
	b, err := box.Biography(ctx)
	lessons, taught, readErr := box.Holding(ctx)
	if err = errors.Join(err, readErr); err != nil {
		return world, err
	}
	if b != nil && p.given("seed") && seed != b.Seed {
		return world, usagef("this life began with --seed %d; another needs another --box", b.Seed)
	} else if b != nil {
		seed = b.Seed
	}
	if w.Source == "" && b != nil {
		return world, usagef("this life began in an experiment, so the box does not know its world; give --world a file, or %s, or %s for the lessons that it has", workspace.Invented, workspace.Own)
	} else if earlier := box.settings.Life; earlier != nil && earlier.World.Source != w.Source {
		p.log.Warn().Msgf("the life moves from the world %s to %s; lessons that only the first has are closed until it returns", earlier.World.Source, w.Source)
	} else if w.Source == "" {
		w.Source = map[bool]string{true: workspace.Own, false: workspace.Invented}[taught]
	}
	switch world = read; {
	case w.Source == workspace.Invented:
		world, err = readWorld(*w, seed)
	case w.Source == workspace.Own && len(lessons) == 0:
		err = usagef("the box has no verified lesson to live through; teach some with --verify, or give --world %s", workspace.Invented)
	case w.Source == workspace.Own:
		world, err = curriculum.NewWorld(lessons)
	}
	if b == nil && err == nil {
		p.log.Info().Msgf("a life begins, in a world of %s", count(len(world.Units), "lesson", "lessons"))
		p.showGaps(world.Gaps)
	}
	return world, ports.Invalid(err)
}

func (p *program) showGaps(gaps []curriculum.Gap) {
	const mostShown = 50
	for _, gap := range gaps[:min(len(gaps), mostShown)] {
		p.log.Warn().Msgf("the prerequisite %s names no lesson", gap)
	}
	if rest := len(gaps) - mostShown; rest > 0 {
		p.log.Warn().Msgf("and %d more such prerequisites", rest)
	}
}

type unitRow struct {
	Lesson        string     `json:"lesson"`
	Stage         life.Stage `json:"stage"`
	Field         string     `json:"field"`
	Prerequisites []string   `json:"prerequisites"`
	Tasks         int        `json:"tasks"`
}

func (p *program) worldCommand() *cobra.Command {
	var f worldFlags
	var out string
	command := &cobra.Command{
		Use:   "world [FILE]",
		Short: "Check a world, and list its lessons in the order of a life",
		Long: `List the lessons of a file, or of the invented world, with their stages, in an order in which
they can be taught. A prerequisite that names no lesson is a warning, and a circle an error.`,
		Example: `  sbox world --size small --out my-world
  sbox world my-world/lessons.jsonl --tasks my-world/tasks.jsonl`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			f.world.Source = cmp.Or(strings.Join(args, ""), workspace.Invented)
			w, err := f.over(workspace.World{}, p.given)
			if err != nil {
				return err
			}
			world, err := readWorld(w, f.seed)
			if err != nil {
				return err
			} else if len(world.Units) == 0 {
				return usagef("give a file of lessons, or none for the invented world")
			}
			for _, u := range world.Units {
				if u.Supersedes != "" && u.Revises == nil {
					p.log.Warn().Msgf("lesson %q supersedes %q, which the file lacks; only a box that has it can live here", u.ID, u.Supersedes)
				}
			}
			if p.showGaps(world.Gaps); out != "" {
				return p.writeWorld(out, world)
			}
			return p.listWorld(world)
		},
	}
	f.add(command)
	command.Flags().StringVar(&out, "out", "", "write it to a `folder`, as lessons.jsonl and tasks.jsonl")
	return command
}

func (p *program) listWorld(world curriculum.World) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	if !p.json {
		fmt.Fprintln(table, "stage\tlesson\tfield\ttasks\tafter")
	}
	for _, u := range world.Units {
		row := unitRow{u.ID, u.Stage, u.Field, []string{}, len(u.Tasks)}
		for _, need := range u.Needs {
			row.Prerequisites = append(row.Prerequisites, need.ID)
		}
		err := p.print(row, func(io.Writer) error {
			_, err := fmt.Fprintf(table, "%s\t%s\t%s\t%d\t%s\n", row.Stage, render.Printable(row.Lesson), render.Printable(row.Field), row.Tasks, render.Printable(strings.Join(row.Prerequisites, ", ")))
			return err
		})
		if err != nil {
			return err
		}
	}
	return table.Flush()
}

// writeWorld replaces no file.
func (p *program) writeWorld(dir string, world curriculum.World) error {
	var lessons, tasks bytes.Buffer
	var err error
	for _, u := range world.Units {
		lesson := u.Lesson
		lesson.Tasks, lesson.Columns, lesson.Stage = nil, nil, string(u.Stage)
		err = errors.Join(err, json.NewEncoder(&lessons).Encode(lesson))
		for _, task := range u.Tasks {
			err = errors.Join(err, json.NewEncoder(&tasks).Encode(task))
		}
	}
	paths := []string{filepath.Join(dir, "lessons.jsonl"), filepath.Join(dir, "tasks.jsonl")}
	for _, path := range paths {
		if _, missing := os.Lstat(path); missing == nil {
			return usagef("%s is there already; give --out another folder", path)
		}
	}
	if err = errors.Join(err, os.MkdirAll(dir, 0o777)); err == nil {
		err = errors.Join(os.WriteFile(paths[0], lessons.Bytes(), 0o666), os.WriteFile(paths[1], tasks.Bytes(), 0o666))
	}
	if err != nil {
		return err
	}
	return p.printf(map[string]any{"files": paths}, "Wrote %s and %s.\n", paths[0], paths[1])
}
