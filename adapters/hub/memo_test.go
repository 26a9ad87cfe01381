package hub

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"sbox/ports"
)

// A noted is a large file whose digest a memo has been asked for.
type noted struct {
	*testing.T
	memo
	path string
}

func newNoted(t *testing.T, age time.Duration) noted {
	t.Helper()
	n := noted{t, memo{t.TempDir(), func() time.Time { return time.Now().Add(age) }}, filepath.Join(t.TempDir(), "weights")}
	n.expect(n.write(1))
	return n
}

func (n noted) must(err error) {
	n.Helper()
	if err != nil {
		n.Fatal(err)
	}
}

// write fills the file, and returns its digest.
func (n noted) write(fill byte) string {
	content := bytes.Repeat([]byte{fill}, leastNoted)
	n.must(os.WriteFile(n.path, content, 0o600))
	return fmt.Sprintf("%x", sha256.Sum256(content))
}

func (n noted) expect(want string) {
	n.Helper()
	if got, err := n.digest(n.Context(), n.path, ""); got != want || err != nil {
		n.Errorf("got %s, %v; want %s", got, err, want)
	}
}

func (n noted) notes() []string {
	notes, _ := filepath.Glob(filepath.Join(n.dir, strings.Repeat("?", 64)))
	return notes
}

func TestANoteSparesTheHashingUnlessItIsDamaged(t *testing.T) {
	n, planted := newNoted(t, time.Hour), strings.Repeat("a", 64)
	truth, err := digest(t.Context(), n.path, "")
	n.must(err)
	stamp, _ := n.stamp(n.path, "")
	note := noteFormat.Seal([]byte(stamp + planted))
	n.must(os.WriteFile(n.notes()[0], note, 0o600))
	n.expect(planted)
	note[len(note)-1] = 'b'
	n.must(os.WriteFile(n.notes()[0], note, 0o600))
	n.expect(truth)
}

func TestANoteEndsWithAnEditThatKeepsTheSizeAndTime(t *testing.T) {
	n := newNoted(t, time.Hour)
	info, err := os.Stat(n.path)
	n.must(err)
	// The memo's clock is ahead, so the edit is repeated until the file system's has ticked.
	var want string
	before, _ := n.stamp(n.path, "")
	for tries, after := 0, before; after == before && tries < 1000; tries++ {
		want = n.write(2)
		n.must(os.Chtimes(n.path, info.ModTime(), info.ModTime()))
		after, _ = n.stamp(n.path, "")
	}
	n.expect(want)
}

func TestANoteDoesNotVouchForAnotherName(t *testing.T) {
	n := newNoted(t, time.Hour)
	for range 2 {
		if _, err := n.digest(t.Context(), n.path, strings.Repeat("0", 64)); !errors.Is(err, ports.ErrDamaged) {
			t.Errorf("got %v, want ErrDamaged", err)
		}
	}
}

func TestAFreshFileGetsNoNote(t *testing.T) {
	if notes := newNoted(t, -time.Hour).notes(); len(notes) > 0 {
		t.Errorf("it wrote %q", notes)
	}
}

func TestNotesNeedNotBeWritable(t *testing.T) {
	n := newNoted(t, time.Hour)
	n.dir = filepath.Join(n.path, "below a file")
	n.expect(n.write(2))
}
