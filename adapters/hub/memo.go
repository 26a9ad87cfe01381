package hub

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"sbox/adapters/internal/disk"
	"sbox/adapters/internal/sealed"
)

const (
	// leastNoted is the size below which a file is hashed sooner than its note is written.
	leastNoted = 4 << 20
	// settling is the coarsest step of a file system's clock. A file that changed more
	// recently could change again and keep its times.
	settling = 2 * time.Second
)

var noteFormat = sealed.Format{Name: "sbox-digest", Version: 1}

// A memo keeps the digests of large files, so that a model is not hashed on every
// use. A note holds while the file's device, inode, size and times do. The time of
// the last change is among them, and no program can set that back.
type memo struct {
	// dir is empty if there is nowhere to keep notes.
	dir string
	now func() time.Time
}

// digest is the function of that name. A note that cannot be read or written costs only time.
func (m memo) digest(ctx context.Context, path, blob string) (string, error) {
	before, ok := m.stamp(path, blob)
	if !ok {
		return digest(ctx, path, blob)
	}
	note := filepath.Join(m.dir, fmt.Sprintf("%x", sha256.Sum256([]byte(path))))
	data, _ := os.ReadFile(note)
	payload, _ := noteFormat.Open(data)
	if sum, same := strings.CutPrefix(string(payload), before); same && sha256Pattern.MatchString(sum) {
		return sum, ctx.Err()
	}
	sum, err := digest(ctx, path, blob)
	if after, _ := m.stamp(path, blob); err == nil && after == before {
		_ = disk.Write(note, noteFormat.Seal([]byte(before+sum)))
	}
	return sum, err
}

// stamp describes a file and the name that its content must fit, if it is worth a note.
func (m memo) stamp(path, blob string) (stamp string, ok bool) {
	var s unix.Stat_t
	if m.dir == "" || unix.Stat(path, &s) != nil || s.Size < leastNoted || m.now().Sub(time.Unix(s.Ctim.Unix())) < settling {
		return "", false
	}
	return fmt.Sprintf("%d %d %d %d %d %q ", s.Dev, s.Ino, s.Size, s.Mtim.Nano(), s.Ctim.Nano(), blob), true
}
