package badger

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/pb"
	"github.com/dgraph-io/badger/v4/table"
	"github.com/dgraph-io/badger/v4/y"
	"github.com/dgraph-io/ristretto/v2/z"
	"google.golang.org/protobuf/proto"

	"sbox/adapters/internal/disk"
)

// tableSize bounds what loading holds in memory, which is a few tables.
const tableSize = 4 << 20

// load makes a new database of the keys that fill puts, in order, and leaves it synced
// and closed. Each byte is written once, straight into a table of the last level.
// Badger's own StreamWriter does likewise, but keeps all that it writes mapped in
// memory, and panics on another goroutine when a write fails.
func (s *Store) load(fill func(put func(key, value []byte) error) error) error {
	if err := disk.MakeDir(s.dataDir()); err != nil {
		return err
	}
	// Badger begins the manifest itself, and so names its version.
	if err := errors.Join(s.openDatabase(), s.closeDatabase()); err != nil {
		return err
	}
	l := loader{settings: s.settings(), pool: z.NewAllocatorPool(2), saved: make(chan error, 1)}
	defer l.pool.Release()
	l.saved <- nil
	err := fill(l.put)
	if err == nil {
		err = l.finishTable()
	}
	if err := errors.Join(err, <-l.saved); err != nil {
		return err
	}
	changes, err := proto.Marshal(&pb.ManifestChangeSet{Changes: l.tables})
	if err != nil {
		return err
	}
	record := binary.BigEndian.AppendUint32(nil, uint32(len(changes)))
	record = binary.BigEndian.AppendUint32(record, crc32.Checksum(changes, y.CastagnoliCrcTable))
	if err := appendSynced(filepath.Join(s.dataDir(), badger.ManifestFilename), append(record, changes...)); err != nil {
		return err
	}
	return disk.SyncDir(s.dataDir())
}

// A loader builds one table while the one before it is saved.
type loader struct {
	settings badger.Options
	// building is nil until the table has a key.
	building *table.Builder
	tables   []*pb.ManifestChange
	// pool and file are reused from table to table, since fresh memory is slow.
	pool *z.AllocatorPool
	file []byte
	// saved always gets one outcome: that of the last table to be finished.
	saved chan error
}

func (l *loader) put(key, value []byte) error {
	if l.building == nil {
		l.building = table.NewTableBuilder(table.Options{
			TableSize: tableSize, BlockSize: l.settings.BlockSize, BloomFalsePositive: l.settings.BloomFalsePositive, AllocPool: l.pool,
		})
	}
	const version, sizeInValueLog = 1, 0
	l.building.Add(y.KeyWithTs(key, version), y.ValueStruct{Value: value}, sizeInValueLog)
	if l.building.ReachedCapacity() {
		return l.finishTable()
	}
	return nil
}

func (l *loader) finishTable() error {
	if l.building == nil {
		return nil
	}
	built, id := l.building, uint64(len(l.tables)+1)
	l.building = nil
	l.tables = append(l.tables, &pb.ManifestChange{Id: id, Op: pb.ManifestChange_CREATE, Level: uint32(l.settings.MaxLevels - 1)})
	earlier := <-l.saved
	go func() { l.saved <- guard(func() error { return l.save(built, id) }) }()
	return earlier
}

func (l *loader) save(built *table.Builder, id uint64) error {
	defer built.Close()
	content := built.Done()
	l.file = slices.Grow(l.file[:0], content.Size)[:content.Size]
	content.Copy(l.file)
	return appendSynced(table.NewFilename(id, l.settings.Dir), l.file)
}

func appendSynced(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	return errors.Join(err, file.Sync(), file.Close())
}
