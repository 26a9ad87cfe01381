package workspace

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"io/fs"
	"path/filepath"
	"syscall"

	"github.com/google/renameio/v2"

	"sbox/domain/experiment"
	"sbox/ports"
)

const accessFile = "server.json"

var accessFormat = experiment.Header{Format: "sbox.server", Version: 1}

// Access says how a box's server is reached. Only the box's owner can read its file, and no export has it.
type Access struct {
	experiment.Header
	// URL is empty while no server holds the box, unless the last one was killed.
	URL         string `json:"url,omitempty"`
	Token       string `json:"token"`
	PublicToken string `json:"public_token"`
}

// ReadAccess returns a box's, with new tokens if it has none.
func ReadAccess(dir string) (a Access, _ error) {
	if err := read(filepath.Join(dir, accessFile), accessFormat, &a); err != nil && !errors.Is(err, ports.ErrNotFound) {
		return a, err
	}
	if a.Header = accessFormat; a.Token == "" || a.PublicToken == "" {
		a.Token, a.PublicToken = rand.Text(), rand.Text()
	}
	return a, nil
}

// WriteAccess replaces a box's.
func WriteAccess(dir string, a Access) error {
	data, err := json.MarshalIndent(a, "", "  ")
	if err != nil {
		return err
	}
	return renameio.WriteFile(filepath.Join(dir, accessFile), append(data, '\n'), 0o600, renameio.WithStaticPermissions(0o600))
}

// Sizes returns the bytes of each part of a box.
func Sizes(dir string) map[string]int64 {
	sizes := map[string]int64{}
	for _, part := range []string{"store", "text", "vectors", "adapters"} {
		sizes[part] = sizeOf(filepath.Join(dir, part))
	}
	return sizes
}

func sizeOf(dir string) (size int64) {
	_ = filepath.Walk(dir, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().IsRegular() {
			// An open store keeps large files that are mostly holes.
			if stat, ok := info.Sys().(*syscall.Stat_t); ok {
				size += min(info.Size(), stat.Blocks*512)
			}
		}
		return nil
	})
	return size
}
