package bleve

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"strings"

	"github.com/blevesearch/bleve/v2/util"
	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"sbox/ports"
)

// inspect checks the files before bleve opens them. bleve verifies no checksum,
// so a changed byte would give a panic or, worse, other scores.
func (x *Index) inspect() error {
	rootSum, sealErr := x.readSeal()
	if errors.Is(sealErr, ports.ErrNewerFormat) {
		return sealErr
	}
	// This comes before any verdict, since it also finds out if the index is locked.
	segments, err := liveSegments(x.rootPath())
	if err != nil {
		return err
	}
	if sealErr != nil {
		return sealErr
	}
	// After a crash there is no checksum, and root.bolt is taken on trust.
	if sum, err := checksum(x.rootPath()); err != nil {
		return err
	} else if rootSum != "" && sum != rootSum {
		return fmt.Errorf("%s has changed since it was closed", x.rootPath())
	}
	if err := checkForStrays(x.storeDir()); err != nil {
		return err
	}
	for _, name := range segments {
		if err := checkSegment(filepath.Join(x.storeDir(), name)); err != nil {
			return err
		}
	}
	return nil
}

func (x *Index) readSeal() (rootSum string, err error) {
	file, err := os.ReadFile(x.sealPath())
	if err != nil {
		return "", err
	}
	payload, err := indexFormat.Open(file)
	if err != nil {
		return "", fmt.Errorf("%s: %w", x.sealPath(), err)
	}
	return string(payload), nil
}

func checksum(path string) (string, error) {
	data, err := os.ReadFile(path)
	return fmt.Sprintf("%x\n", sha256.Sum256(data)), err
}

// liveSegments names the files of the newest snapshot in root.bolt. Others may
// be half written, after a crash, and bleve removes them.
func liveSegments(rootPath string) (names []string, err error) {
	err = guard(func() error {
		root, err := bbolt.Open(rootPath, 0, &bbolt.Options{ReadOnly: true, Timeout: lockPatience})
		if err != nil {
			return lockedIfTimedOut(err)
		}
		defer func() { _ = root.Close() }()
		return root.View(func(tx *bbolt.Tx) error {
			snapshots := tx.Bucket(util.BoltSnapshotsBucket)
			if snapshots == nil {
				return nil
			}
			newest, _ := snapshots.Cursor().Last()
			if newest == nil {
				return nil
			}
			snapshot := snapshots.Bucket(newest)
			return snapshot.ForEachBucket(func(key []byte) error {
				if name := snapshot.Bucket(key).Get(util.BoltPathKey); name != nil {
					names = append(names, string(name))
				}
				return nil
			})
		})
	})
	return names, err
}

func lockedIfTimedOut(err error) error {
	if errors.Is(err, bolterrors.ErrTimeout) {
		return fmt.Errorf("%w; close the program that has root.bolt open", ports.ErrLocked)
	}
	return err
}

// checkForStrays finds the files that bleve would take for segments, such as
// the "._" files that macOS adds to a copy.
func checkForStrays(dir string) error {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		number, isSegment := strings.CutSuffix(entry.Name(), ".zap")
		if strings.HasPrefix(number, "._") || isSegment && strings.Trim(number, "0123456789abcdef") != "" {
			return fmt.Errorf("%s is a stray file", filepath.Join(dir, entry.Name()))
		}
	}
	return err
}

// checkSegment verifies the CRC-32 with which a zap file ends.
func checkSegment(path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	end := len(data) - crc32.Size
	if end <= 0 || crc32.ChecksumIEEE(data[:end]) != binary.BigEndian.Uint32(data[end:]) {
		return fmt.Errorf("%s fails its checksum", path)
	}
	return nil
}
