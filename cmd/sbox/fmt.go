package main

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"sbox/adapters/hcl"
	"sbox/adapters/workspace"
)

func (p *program) fmtCommand() *cobra.Command {
	var check bool
	command := &cobra.Command{
		Use:   "fmt [FILE|FOLDER]...",
		Short: "Put experiment files in the standard layout",
		Long:  "Rewrite HCL files, or those in a folder, in the standard layout, and name the ones that changed.",
		Example: `  sbox fmt
  sbox fmt --check experiments`,
		RunE: func(_ *cobra.Command, args []string) error {
			files, err := hclFiles(args)
			if err != nil {
				return err
			}
			untidy := false
			for _, file := range files {
				changed, fileErr := format(file, !check)
				if changed {
					untidy = true
					fileErr = p.printf(map[string]any{"file": file, "rewritten": !check}, "%s\n", file)
				}
				err = errors.Join(err, fileErr)
			}
			if err == nil && check && untidy {
				return exitCode(exitFailure)
			}
			return err
		},
	}
	command.Flags().BoolVar(&check, "check", false, "change nothing, and fail if anything would change")
	return command
}

func hclFiles(paths []string) (files []string, _ error) {
	if len(paths) == 0 {
		paths = []string{"."}
	}
	for _, path := range paths {
		entries, err := os.ReadDir(path)
		if err != nil {
			files = append(files, path)
		}
		for _, entry := range entries {
			if filepath.Ext(entry.Name()) == ".hcl" && !entry.IsDir() && entry.Name()[0] != '.' {
				files = append(files, filepath.Join(path, entry.Name()))
			}
		}
	}
	if len(files) == 0 {
		return nil, usagef("there is no .hcl file in %s", paths[0])
	}
	return files, nil
}

// format reports whether a file's layout differs from the standard one.
func format(path string, rewrite bool) (bool, error) {
	source, err := readFile(path, largestText)
	if err != nil {
		return false, err
	}
	tidy, err := hcl.Format(path, source)
	if err != nil || bytes.Equal(source, tidy) {
		return false, err
	}
	if rewrite {
		err = workspace.Replace(path, tidy)
	}
	return err == nil, err
}
