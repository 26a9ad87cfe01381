package workspace

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"sbox/adapters/internal/disk"
	"sbox/domain/experiment"
	"sbox/ports"
)

var exportFormat = experiment.Header{Format: "sbox.export", Version: 1}

// An Export is a box as one portable file of JSON Lines: a heading with the box's
// settings, a line for each record, a line for each adapter, and the SHA-256 of all
// of those lines, each ended by a bare line feed.
type Export struct {
	Settings Settings
	ports.Snapshot
}

type heading struct {
	experiment.Header
	Settings Settings `json:"settings"`
}

// A line has one of its three parts.
type line struct {
	*ports.Record
	Adapter []byte `json:"adapter,omitempty"`
	SHA256  string `json:"sha256,omitempty"`
}

// Encode returns the file's bytes, which are the same for the same box.
func (e Export) Encode() ([]byte, error) {
	var file bytes.Buffer
	encoder := newEncoder(&file)
	e.Settings.Header = boxFormat
	err := encoder.Encode(heading{exportFormat, e.Settings})
	for _, record := range e.Records {
		err = errors.Join(err, encoder.Encode(line{Record: &record}))
	}
	for _, adapter := range e.Adapters {
		err = errors.Join(err, encoder.Encode(line{Adapter: adapter}))
	}
	sum := sha256.Sum256(file.Bytes())
	err = errors.Join(err, encoder.Encode(line{SHA256: hex.EncodeToString(sum[:])}))
	return file.Bytes(), err
}

// DecodeExport reads an export, which may have gained a byte order mark, blank lines
// or other line ends on its way. Any other change fails with [ports.ErrInvalid].
func DecodeExport(name string, file []byte) (Export, error) {
	e, err := decodeExport(bytes.TrimPrefix(file, []byte("\ufeff")))
	if err != nil {
		return Export{}, ports.Invalid(fmt.Errorf("%s %w", name, err))
	}
	return e, nil
}

func decodeExport(file []byte) (e Export, _ error) {
	lines := bytes.FieldsFunc(file, func(r rune) bool { return r == '\n' || r == '\r' })
	var head heading
	if len(lines) == 0 || json.Unmarshal(lines[0], &head.Header) != nil || head.Format != exportFormat.Format {
		return e, errors.New("is not a file that sbox export wrote; for a file of lessons, use sbox teach")
	}
	if head.Version > exportFormat.Version {
		return e, fmt.Errorf("was %w", ports.ErrNewerFormat)
	}
	hash := sha256.New()
	var last line
	for _, text := range lines[:len(lines)-1] {
		hash.Write(text)
		hash.Write([]byte{'\n'})
	}
	if json.Unmarshal(lines[len(lines)-1], &last) != nil || last.SHA256 != hex.EncodeToString(hash.Sum(nil)) || json.Unmarshal(lines[0], &head) != nil {
		return e, errors.New("is cut short or was changed after it was exported; export the box again")
	}
	if e.Settings = head.Settings; e.Settings.Version > boxFormat.Version {
		return e, fmt.Errorf("was %w", ports.ErrNewerFormat)
	}
	for i, text := range lines[1 : len(lines)-1] {
		var l line
		switch err := json.Unmarshal(text, &l); {
		case err == nil && l.Record != nil:
			e.Records = append(e.Records, *l.Record)
		case err == nil && l.Adapter != nil:
			e.Adapters = append(e.Adapters, l.Adapter)
		default:
			return e, fmt.Errorf("has neither a record nor an adapter on line %d", i+2)
		}
	}
	return e, nil
}

// Create writes a new file whole or not at all. It fails with [ports.ErrInvalid] if
// something is there already.
func Create(path string, data []byte) error {
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
		return ports.Invalid(fmt.Errorf("%s exists already, and is not overwritten; give another name", path))
	}
	return disk.Write(path, data)
}
