package main

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"sbox/adapters/workspace"
	"sbox/curricula"
	"sbox/experiments"
)

func (p *program) initCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "init [FOLDER]",
		Short:   "Write a starter experiment with its curricula",
		Long:    "Write a working experiment and its curricula into a folder. Nothing that is there is overwritten.",
		Example: "  sbox init study && cd study && sbox run",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			dir, next := ".", "sbox plan, then sbox run"
			if len(args) > 0 {
				dir, next = args[0], "cd "+args[0]+", then "+next
			}
			files, err := starterFiles(dir)
			if err != nil {
				return err
			}
			names := slices.Sorted(maps.Keys(files))
			for _, name := range names {
				if exists(name) {
					return usagef("%s exists already; give sbox init another folder", name)
				}
			}
			if err := workspace.CreateAll(files); err != nil {
				return err
			}
			return p.printf(map[string]any{"files": names}, "Wrote %s.\nNext: %s.\n", strings.Join(names, ", "), next)
		},
	}
}

// starterFiles returns the starter's files by their paths under dir.
func starterFiles(dir string) (map[string][]byte, error) {
	// In the repository the curricula stand beside the experiment's folder, and here in it.
	starter := strings.ReplaceAll(experiments.Starter, `"../curricula/`, `"curricula/`)
	files := map[string][]byte{filepath.Join(dir, "starter.hcl"): []byte(starter)}
	if ignore := filepath.Join(dir, ".gitignore"); !exists(ignore) {
		files[ignore] = []byte("/runs/\n")
	}
	err := fs.WalkDir(curricula.Starter, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[filepath.Join(dir, "curricula", name)], err = curricula.Starter.ReadFile(name)
		}
		return err
	})
	return files, err
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
