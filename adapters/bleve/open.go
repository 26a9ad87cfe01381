package bleve

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/rs/zerolog"

	"sbox/adapters/internal/disk"
	"sbox/adapters/internal/sealed"
	"sbox/ports"
)

// indexFormat versions the whole folder, and the terms that fulltext.Words gives.
var indexFormat = sealed.Format{Name: "sbox-text-index", Version: 1}

// Options adjust an index. The zero value is silent.
type Options struct {
	// Log gets a warning when an index is discarded.
	Log zerolog.Logger
}

// Open opens the index in dir, making it if need be. One that is damaged or of an
// older format is discarded, and opens empty. Open fails with [ports.ErrLocked]
// or [ports.ErrNewerFormat], and then leaves the index as it was.
func Open(dir string, options Options) (*Index, error) {
	lock, err := disk.TryLock(filepath.Join(dir, "lock"))
	if err != nil {
		return nil, fmt.Errorf("open the text index in %s: %w", dir, err)
	}
	x := &Index{dir: dir, log: options.Log, lock: lock}
	if err := x.open(); err != nil {
		return nil, errors.Join(fmt.Errorf("open the text index in %s: %w", dir, err), lock.Release())
	}
	return x, nil
}

func (x *Index) storeDir() string { return filepath.Join(x.dir, "store") }
func (x *Index) rootPath() string { return filepath.Join(x.storeDir(), "root.bolt") }
func (x *Index) sealPath() string { return filepath.Join(x.dir, "seal") }

func (x *Index) open() error {
	if !exists(x.sealPath()) && !exists(x.storeDir()) {
		return x.start()
	}
	err := x.inspect()
	if err == nil {
		err = x.start()
	}
	for _, notDamage := range []error{nil, ports.ErrLocked, ports.ErrNewerFormat, fs.ErrPermission, syscall.ENOSPC, syscall.EDQUOT, syscall.EROFS} {
		if errors.Is(err, notDamage) {
			return err
		}
	}
	x.log.Warn().Err(err).Str("index", x.dir).Msg("discarding the text index; it is rebuilt from the store")
	return x.startEmpty()
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

// start takes the checksum out of the seal, since a running engine changes root.bolt.
func (x *Index) start() (err error) {
	if err := disk.Write(x.sealPath(), indexFormat.Seal(nil)); err != nil {
		return err
	}
	x.engine, err = startEngine(x.storeDir())
	return err
}

// startEmpty removes the seal first, so that a half-deleted index is never trusted.
func (x *Index) startEmpty() error {
	if err := disk.Remove(x.sealPath()); err != nil {
		return err
	}
	if err := os.RemoveAll(x.storeDir()); err != nil {
		return err
	}
	return x.start()
}

// Close saves the index and frees its folder. Closing again does nothing.
func (x *Index) Close() error {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.lock == nil {
		return nil
	}
	var err error
	if x.engine != nil {
		if err = errors.Join(x.engine.flush(), x.engine.close()); err == nil {
			err = x.seal()
		}
	}
	err = errors.Join(err, x.lock.Release())
	x.lock, x.engine = nil, nil
	if err != nil {
		return fmt.Errorf("close the text index in %s: %w", x.dir, err)
	}
	return nil
}

func (x *Index) seal() error {
	sum, err := checksum(x.rootPath())
	if err != nil {
		return err
	}
	return disk.Write(x.sealPath(), indexFormat.Seal([]byte(sum)))
}
