package badger

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"sbox/adapters/internal/disk"
	"sbox/adapters/internal/sealed"
	"sbox/ports"
)

// storeFormat versions the whole folder: the receipt, the keys and the values.
var storeFormat = sealed.Format{Name: "sbox-store", Version: 1}

// A receipt keeps the number of the last acknowledged update outside Badger,
// which drops everything after a bad byte in its log without saying so.
type receipt struct {
	file *os.File
}

// sealReceipt's result has a fixed length, well within one sector of a disk, so
// that overwriting a receipt in place cannot tear it.
func sealReceipt(acknowledged uint64) []byte {
	return storeFormat.Seal(fmt.Appendf(nil, "%020d\n", acknowledged))
}

func readReceipt(path string) (acknowledged uint64, err error) {
	file, err := os.ReadFile(path)
	if err != nil {
		return 0, err
	}
	payload, err := storeFormat.Open(file)
	if err == nil {
		acknowledged, err = strconv.ParseUint(strings.TrimSpace(string(payload)), 10, 64)
	}
	if err != nil && !errors.Is(err, ports.ErrNewerFormat) {
		return 0, fmt.Errorf("its receipt is %w; delete %s to use the store as it stands", ports.ErrDamaged, path)
	}
	return acknowledged, err
}

// openReceipt makes the file first, unless it exists.
func openReceipt(path string, exists bool, acknowledged uint64) (*receipt, error) {
	if !exists {
		if err := disk.Write(path, sealReceipt(acknowledged)); err != nil {
			return nil, err
		}
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return nil, err
	}
	return &receipt{file}, nil
}

// note does not sync. The number outlives a killed process anyway, and after a
// power cut it can only lag, which raises no false alarm.
func (r *receipt) note(acknowledged uint64) error {
	_, err := r.file.WriteAt(sealReceipt(acknowledged), 0)
	return err
}

func (r *receipt) close() error {
	return errors.Join(r.file.Sync(), r.file.Close())
}
