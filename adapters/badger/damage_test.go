package badger

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sbox/ports"
)

// fill makes 50 updates of 10 records.
func fill(t *testing.T, dir string) *Store {
	store := open(t, dir)
	for i := range 50 {
		must(t, putMany(t.Context(), store, fmt.Sprint(i, "-"), 10, []byte("velmite is green")))
	}
	return store
}

func copyOf(t *testing.T, dir string) string {
	copied := t.TempDir()
	must(t, os.CopyFS(copied, os.DirFS(dir)))
	return copied
}

func only(t *testing.T, dir, pattern string) string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(dir, pattern))
	if err != nil || len(paths) != 1 {
		t.Fatalf("%s matches %v, %v; want one file", pattern, paths, err)
	}
	return paths[0]
}

// flip inverts four bytes of a file, counting from its end if at is negative.
func flip(path string, at int) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	for i := range 4 {
		data[(at+len(data))%len(data)+i] ^= 0xff
	}
	return os.WriteFile(path, data, 0o600)
}

func TestDamageIsReportedAndTablesAreKept(t *testing.T) {
	sound := fill(t, t.TempDir())
	must(t, sound.Close())
	for name, test := range map[string]struct {
		file   string
		damage func(path string) error
	}{
		"data gone":           {"data", os.RemoveAll},
		"table gone":          {"data/*.sst", os.Remove},
		"table cut":           {"data/*.sst", func(path string) error { return os.Truncate(path, 5000) }},
		"table emptied":       {"data/*.sst", func(path string) error { return os.Truncate(path, 0) }},
		"table block changed": {"data/*.sst", func(path string) error { return flip(path, 5000) }},
		"table index changed": {"data/*.sst", func(path string) error { return flip(path, -60) }},
		"table end changed":   {"data/*.sst", func(path string) error { return flip(path, -4) }},
		"manifest gone":       {"data/MANIFEST", os.Remove},
		"manifest cut":        {"data/MANIFEST", func(path string) error { return os.Truncate(path, 16) }},
		"manifest changed":    {"data/MANIFEST", func(path string) error { return flip(path, -4) }},
		"receipt changed":     {"receipt", func(path string) error { return flip(path, -5) }},
	} {
		t.Run(name, func(t *testing.T) {
			dir := copyOf(t, sound.dir)
			must(t, test.damage(only(t, dir, test.file)))
			before := folderSize(t, dir)
			for range 2 {
				_, err := Open(dir, Options{})
				if !errors.Is(err, ports.ErrDamaged) || !strings.Contains(err.Error(), "backup") && !strings.Contains(err.Error(), "delete") {
					t.Fatalf("got %v, want ErrDamaged and a remedy", err)
				}
			}
			if after := folderSize(t, dir); after != before {
				t.Errorf("opening took the folder from %d bytes to %d", before, after)
			}
		})
	}
}

func TestBadLogIsReportedUntilTheLossIsAccepted(t *testing.T) {
	dir := copyOf(t, fill(t, t.TempDir()).dir) // as a kill would leave it
	must(t, flip(only(t, dir, "data/*.mem"), 5000))
	for range 2 {
		if _, err := Open(dir, Options{}); !errors.Is(err, ports.ErrDamaged) || !strings.Contains(err.Error(), "acknowledged 50 updates") {
			t.Fatalf("got %v, want ErrDamaged", err)
		}
	}
	must(t, os.Remove(filepath.Join(dir, "receipt")))
	if count := countKeys(t, open(t, dir), recordPrefix); count == 0 || count >= 500 || count%10 != 0 {
		t.Errorf("%d records are left, want some whole updates", count)
	}
}

func TestHarmlessLeftoversAreIgnored(t *testing.T) {
	dir := copyOf(t, fill(t, t.TempDir()).dir)
	for name, content := range map[string]string{"00009.mem": "", "000009.vlog": "", "._00001.mem": "mac", "._000001.vlog": "mac"} {
		must(t, os.WriteFile(filepath.Join(dir, "data", name), []byte(content), 0o600))
	}
	if count := countKeys(t, open(t, dir), recordPrefix); count != 500 {
		t.Errorf("the store has %d records, want 500", count)
	}
}

func TestNewerStoreIsRefused(t *testing.T) {
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "receipt"), []byte("sbox-store 2 unknown"), 0o600))
	if _, err := Open(dir, Options{}); !errors.Is(err, ports.ErrNewerFormat) {
		t.Errorf("got %v, want ErrNewerFormat", err)
	}
}
