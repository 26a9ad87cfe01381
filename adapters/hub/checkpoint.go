package hub

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"sbox/ports"
)

// nanoTokenizer is the source of the tokenizer that build-nanogpt trains with, and does not save.
const nanoTokenizer = "openai-community/gpt2"

var stepPattern = regexp.MustCompile(`^model_\d+\.pt$`)

// checkpointOf returns the file of PyTorch's that a source names, or the latest in a folder with no config.json.
func (c *Client) checkpointOf(source string) (path string, ok bool) {
	path, err := filepath.Abs(c.settings.expandHome(source))
	if err != nil || isFile(filepath.Join(path, "config.json")) {
		return "", false
	} else if isFile(path) {
		return path, strings.HasSuffix(path, ".pt")
	}
	var latest string
	entries, _ := os.ReadDir(path) // What is no folder has no checkpoint.
	for _, entry := range entries {
		if name := entry.Name(); stepPattern.MatchString(name) && cmp.Or(len(name)-len(latest), strings.Compare(name, latest)) > 0 {
			latest = name
		}
	}
	return filepath.Join(path, latest), latest != ""
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// readCheckpoint describes a checkpoint with what goes with it. One of nanochat's has a meta file.
func (c *Client) readCheckpoint(ctx context.Context, path string) (ports.ModelFolder, error) {
	dir, name := filepath.Split(path)
	meta := "meta_" + strings.TrimSuffix(strings.TrimPrefix(name, "model_"), ".pt") + ".json"
	names, _ := filesIn(dir, []part{optionalPart(name), optionalPart(meta), optionalPart("sbox.json")})
	nanochat, places := slices.Contains(names, meta), part{choices: append([][]string{{"tokenizer.pkl"}}, tokenizerPart.choices...)}
	if nanochat {
		for _, place := range []string{"tokenizer", "../../tokenizer", "../tokenizer", "../nanochat-tokenizer"} {
			places.choices = append(places.choices, []string{filepath.Join(place, "tokenizer.pkl")}, []string{filepath.Join(place, "tokenizer.json")})
		}
	}
	words, _ := filesIn(dir, []part{places})
	if words == nil && nanochat {
		return ports.ModelFolder{}, fmt.Errorf("the tokenizer.pkl of %s was %w beside it, or in nanochat's folder ../../tokenizer; copy it beside the checkpoint", path, ports.ErrNotFound)
	}
	folder, err := c.describe(ctx, filepath.Clean(dir), append(names, words...))
	if err != nil || words != nil {
		return folder, err
	}
	usual, err := c.resolve(ctx, nanoTokenizer, []part{tokenizerPart})
	if err != nil {
		return folder, fmt.Errorf("%s has no tokenizer beside it, so it needs GPT-2's: %w", path, err)
	}
	for name, sum := range usual.SHA256 {
		if name, err = filepath.Rel(dir, filepath.Join(usual.Path, name)); err != nil {
			return folder, err
		}
		folder.SHA256[name] = sum
	}
	return folder, nil
}
