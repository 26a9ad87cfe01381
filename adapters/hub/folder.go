package hub

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"sbox/ports"
)

// folderOf returns the folder that source names, unless it is a hub's name.
func (c *Client) folderOf(source string) (dir string, isFolder bool) {
	dir = c.settings.expandHome(source)
	if _, err := os.Stat(dir); err == nil {
		return dir, true
	}
	name, _, _ := strings.Cut(source, "@")
	if name == "" || strings.Contains(name, "://") {
		return "", false
	}
	return dir, strings.ContainsAny(name[:1], "./~") || strings.HasSuffix(name, "/") || strings.Count(name, "/") > 1
}

// readFolder describes a folder of the user's own, and changes nothing in it.
func (c *Client) readFolder(ctx context.Context, dir string, parts []part) (ports.ModelFolder, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return ports.ModelFolder{}, err
	}
	switch info, err := os.Stat(dir); {
	case errors.Is(err, fs.ErrNotExist):
		return ports.ModelFolder{}, fmt.Errorf("the folder %s was %w; check the path, or write a hub's model as owner/name", dir, ports.ErrNotFound)
	case err != nil:
		return ports.ModelFolder{}, err
	case !info.IsDir():
		return ports.ModelFolder{}, fmt.Errorf("%s is a file; name the folder that holds the model's config.json, or a checkpoint that ends in .pt", dir)
	}
	names, lacking := filesIn(dir, parts)
	if lacking != nil {
		return ports.ModelFolder{}, lacking.missing(dir)
	}
	return c.describe(ctx, dir, names)
}

func (c *Client) describe(ctx context.Context, dir string, names []string) (_ ports.ModelFolder, err error) {
	folder := ports.ModelFolder{Path: dir, SHA256: map[string]string{}}
	for _, name := range names {
		if folder.SHA256[name], err = c.memo.digest(ctx, filepath.Join(dir, name), ""); err != nil {
			return ports.ModelFolder{}, err
		}
	}
	return folder, nil
}
