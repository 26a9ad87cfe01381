package disk

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"

	"sbox/ports"
)

// A Lock is an exclusive flock on a file. The system releases it when its
// process dies, so a lock file that stays behind blocks nobody.
type Lock struct {
	file *os.File
}

// TryLock takes the lock at path, making its folder if need be. If it is held,
// even by this process, TryLock fails at once with [ports.ErrLocked] and names
// the holder.
func TryLock(path string) (*Lock, error) {
	if err := MakeDir(filepath.Dir(path)); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return nil, err
	}
	err = unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB)
	if errors.Is(err, unix.EWOULDBLOCK) {
		err = fmt.Errorf("%w%s; wait for it to finish, or stop it", ports.ErrLocked, holder(file))
	} else if err != nil {
		err = fmt.Errorf("lock %s: %w", path, err)
	}
	if err != nil {
		_ = file.Close()
		return nil, err
	}
	// The note only improves a message, so a full disk must not fail the lock.
	_ = file.Truncate(0)
	_, _ = fmt.Fprintf(file, "%d %q\n", os.Getpid(), filepath.Base(os.Args[0]))
	return &Lock{file}, nil
}

// holder describes who wrote the note in a lock file, if anyone has yet.
func holder(note io.Reader) string {
	var (
		pid     int
		program string
	)
	if _, err := fmt.Fscanf(io.LimitReader(note, 1024), "%d %q", &pid, &program); err != nil {
		return ""
	}
	return fmt.Sprintf(" (%s, process id %d)", program, pid)
}

// Release lets the next taker have the lock. The file stays, because removing
// it would let two takers lock different files of one name.
func (l *Lock) Release() error {
	_ = l.file.Truncate(0)
	// A child between fork and exec shares the file, so closing is not enough.
	return errors.Join(unix.Flock(int(l.file.Fd()), unix.LOCK_UN), l.file.Close())
}
