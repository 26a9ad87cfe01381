package hub

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"io"
	"os"
	"regexp"

	"sbox/ports"
)

var (
	sha1Pattern   = regexp.MustCompile(`^[0-9a-f]{40}$`)
	sha256Pattern = regexp.MustCompile(`^[0-9a-f]{64}$`)
)

// digest returns a file's SHA-256. A hub names a large file by that digest and a
// small one by git's, so given such a blob name, digest fails with
// [ports.ErrDamaged] unless the content fits it.
func digest(ctx context.Context, path, blob string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return "", err
	}
	var named hash.Hash
	sum := sha256.New()
	sink := io.Writer(sum)
	switch {
	case sha256Pattern.MatchString(blob):
		named = sum
	case sha1Pattern.MatchString(blob):
		named = sha1.New()
		_, _ = fmt.Fprintf(named, "blob %d\x00", info.Size())
		sink = io.MultiWriter(sum, named)
	}
	if _, err := io.CopyBuffer(sink, watchedReader{file, func(int) error { return ctx.Err() }}, make([]byte, 256<<10)); err != nil {
		return "", err
	}
	if named != nil && hex.EncodeToString(named.Sum(nil)) != blob {
		return "", ports.ErrDamaged
	}
	return hex.EncodeToString(sum.Sum(nil)), nil
}

// A watchedReader tells watch of each read, and fails if watch does.
type watchedReader struct {
	reader io.Reader
	watch  func(n int) error
}

func (w watchedReader) Read(buffer []byte) (int, error) {
	n, err := w.reader.Read(buffer)
	if stop := w.watch(n); stop != nil {
		return n, stop
	}
	return n, err
}
