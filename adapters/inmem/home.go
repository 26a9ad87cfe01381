package inmem

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"sbox/adapters/internal/disk"
	"sbox/adapters/internal/overlay"
	"sbox/adapters/internal/sealed"
	"sbox/ports"
)

var snapshotFormat = sealed.Format{Name: "sbox-snapshot", Version: 1}

// A home is the locked folder in which a store keeps its snapshot.
type home struct {
	path string
	lock *disk.Lock
}

// OpenStore returns a store with the records last saved in dir, if any, which
// saves them there again when closed. A process that dies loses its updates since
// opening. It fails with [ports.ErrLocked], [ports.ErrDamaged] or
// [ports.ErrNewerFormat], and then leaves the snapshot as it was.
func OpenStore(dir string) (*Store, error) {
	lock, err := disk.TryLock(filepath.Join(dir, "lock"))
	if err != nil {
		return nil, fmt.Errorf("open the store in %s: %w", dir, err)
	}
	store := &Store{home: &home{path: filepath.Join(dir, "snapshot"), lock: lock}}
	records, err := store.home.load()
	if errors.Is(err, ports.ErrDamaged) {
		err = fmt.Errorf("%w; restore it from a backup, or move it away to start empty", err)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("load %s: %w", store.home.path, err), lock.Release())
	}
	store.records.Store(&records)
	return store, nil
}

func (h *home) load() (records overlay.Tree, err error) {
	file, err := os.ReadFile(h.path)
	if errors.Is(err, fs.ErrNotExist) {
		return records, nil
	}
	if err != nil {
		return records, err
	}
	payload, err := snapshotFormat.Open(file)
	if err != nil {
		return records, err
	}
	entries, err := overlay.Decode(payload)
	for _, entry := range entries {
		records = records.With(entry)
	}
	return records, err
}

// save also removes what a killed save left, which may hold records deleted since.
func (h *home) save(records overlay.Tree) error {
	var payload []byte
	for entry := range records.All() {
		payload = entry.Append(payload)
	}
	if err := errors.Join(disk.RemoveUnfinished(filepath.Dir(h.path)), disk.Write(h.path, snapshotFormat.Header(payload), payload)); err != nil {
		return fmt.Errorf("save the store's snapshot: %w", err)
	}
	return nil
}
