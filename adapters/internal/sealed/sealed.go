// Package sealed frames a stored payload with a first line that names its
// format, its version and its SHA-256:
//
//	sbox-cache 1 9f86d081884c7d65...
package sealed

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"strconv"

	"sbox/ports"
)

// A Format is a kind of file, at the version that this release writes.
type Format struct {
	Name    string
	Version int
}

// Cache is the format of an entry of cached work, wherever it is kept.
var Cache = Format{Name: "sbox-cache", Version: 1}

// Header returns the line that goes before payload.
func (f Format) Header(payload []byte) []byte {
	return fmt.Appendf(nil, "%s %d %x\n", f.Name, f.Version, sha256.Sum256(payload))
}

// Seal returns a file's bytes: the header and then payload.
func (f Format) Seal(payload []byte) []byte {
	return append(f.Header(payload), payload...)
}

// Open returns the part of file that is its payload. It fails with
// [ports.ErrNewerFormat], whatever follows the version, or [ports.ErrDamaged].
func (f Format) Open(file []byte) ([]byte, error) {
	line, payload, _ := bytes.Cut(file, []byte("\n"))
	rest, named := bytes.CutPrefix(line, []byte(f.Name+" "))
	digits, _, _ := bytes.Cut(rest, []byte(" "))
	version, err := strconv.Atoi(string(digits))
	switch {
	case !named || err != nil:
		return nil, fmt.Errorf("%w: it does not begin with %q and a version", ports.ErrDamaged, f.Name)
	case version > f.Version:
		return nil, fmt.Errorf("%s version %d: %w", f.Name, version, ports.ErrNewerFormat)
	case version < f.Version:
		return nil, fmt.Errorf("%w: it is %s version %d, not %d", ports.ErrDamaged, f.Name, version, f.Version)
	case !bytes.HasPrefix(file, f.Header(payload)):
		return nil, fmt.Errorf("%w: its checksum does not match", ports.ErrDamaged)
	}
	return payload, nil
}
