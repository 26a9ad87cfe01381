package disk

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// spareFiles is more than a store and its indexes make at one go.
const spareFiles = 32

// Free returns how many more bytes the user can write under dir. It fails if the disk has
// nearly as many files as it can hold.
func Free(dir string) (int64, error) {
	var stat unix.Statfs_t
	if err := unix.Statfs(dir, &stat); err != nil {
		return 0, fmt.Errorf("measure the free space in %s: %w", dir, err)
	}
	// Some file systems always report that no more files fit.
	if stat.Files > 0 && uint64(stat.Ffree) < spareFiles && (stat.Ffree > 0 || refusesFiles(dir)) { //nolint:unconvert // The types vary by system.
		return 0, fmt.Errorf("the disk is nearly full, with room for %d more files where %d are needed; delete some and try again", stat.Ffree, spareFiles)
	}
	return int64(stat.Bavail) * int64(stat.Bsize), nil //nolint:unconvert // The types vary by system.
}

func refusesFiles(dir string) bool {
	file, err := os.CreateTemp(dir, ".probe")
	if err == nil {
		_, _ = file.Close(), os.Remove(file.Name())
	}
	return errors.Is(err, unix.ENOSPC)
}

// Explain words a failure to write path with its cause and a remedy, if the disk is full
// or the folder is not writable. Any other error, or nil, is returned as it is.
func Explain(path string, err error) error {
	if err == nil {
		return nil
	}
	const makeRoom, allow = "free some space and try again", "make its folder writable, or use another"
	for _, known := range []struct {
		cause  unix.Errno
		remedy string
	}{
		{unix.ENOSPC, makeRoom}, {unix.EDQUOT, makeRoom}, {unix.EROFS, allow}, {unix.EACCES, allow},
		{unix.EFBIG, "raise the limit on a file's size (ulimit -f), or use another disk"},
	} {
		// Some libraries keep only the words of a cause.
		if errors.Is(err, known.cause) || strings.Contains(err.Error(), ": "+known.cause.Error()) {
			return fmt.Errorf("cannot write %s: %w; %s", path, known.cause, known.remedy)
		}
	}
	return err
}
