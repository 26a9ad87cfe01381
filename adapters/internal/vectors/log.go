package vectors

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"sbox/adapters/internal/disk"
	"sbox/adapters/internal/sealed"
	"sbox/ports"
)

var logFormat = sealed.Format{Name: "sbox-vectors", Version: 1}

// logHeader's checksum is of the version, which tells a changed digit from a newer format.
var logHeader = logFormat.Header(fmt.Append(nil, logFormat.Version))

// spareMarks is how many outdated marks any log may have.
const spareMarks = 4096

// A logFile is a header and then frames of vectors. A mark commits the vectors before
// it. Nothing in a log removes a vector: it is written anew without.
//
// Appending does not sync. A power cut can then only take the log back to an earlier
// mark, and the store has the rest.
type logFile struct {
	path string
	// end follows the last mark. It is zero while the file cannot be appended to.
	end            cursor
	vectors, marks int
}

// load hands over each committed batch, and cuts off whatever follows the last.
func (l *logFile) load(commit func([]ports.Vector, mark)) (discarded int64, err error) {
	if err := disk.RemoveUnfinished(filepath.Dir(l.path)); err != nil {
		return 0, err
	}
	file, err := os.Open(l.path)
	if errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	}
	if err != nil {
		return 0, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return 0, err
	}
	err = l.replay(bufio.NewReader(file), info.Size(), commit)
	if errors.Is(err, ports.ErrDamaged) {
		return info.Size() - l.end.offset, os.Truncate(l.path, l.end.offset)
	}
	return 0, err
}

// replay fails with [ports.ErrDamaged] unless the file ends with a mark.
func (l *logFile) replay(file *bufio.Reader, size int64, commit func([]ports.Vector, mark)) error {
	if err := readHeader(file); err != nil {
		return err
	}
	frames := frameReader{file: file, size: size, at: cursor{offset: int64(len(logHeader))}}
	var pending []ports.Vector
	for l.end.offset < size {
		vectors, at, err := frames.next()
		if err != nil {
			return err
		}
		if pending = append(pending, vectors...); at != nil {
			commit(pending, *at)
			l.end, l.vectors, l.marks = frames.at, l.vectors+len(pending), l.marks+1
			pending = pending[:0]
		}
	}
	return nil
}

func readHeader(file *bufio.Reader) error {
	line, err := file.ReadSlice('\n')
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, bufio.ErrBufferFull) {
		return err
	}
	if bytes.Equal(line, logHeader) {
		return nil
	}
	checksum := logHeader[bytes.LastIndexByte(logHeader, ' ')+1:]
	if _, err := logFormat.Open(line); errors.Is(err, ports.ErrNewerFormat) && !bytes.HasSuffix(line, checksum) {
		return err
	}
	return ports.ErrDamaged
}

// wantsRewrite keeps a log of many marks and few vectors from growing for ever. A
// rewrite follows at least as many marks as it has vectors, which spreads its cost.
func (l *logFile) wantsRewrite() bool {
	return l.end == cursor{} || l.marks > spareMarks+2*l.vectors
}

// append leaves the log at its last mark if it fails.
func (l *logFile) append(added []ports.Vector, at mark) error {
	start := l.end
	l.end = cursor{}
	file, err := os.OpenFile(l.path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	end, err := writeFrames(io.NewOffsetWriter(file, start.offset), start, added, at)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Truncate(l.path, start.offset))
	}
	l.end, l.vectors, l.marks = end, l.vectors+len(added), l.marks+1
	return nil
}

// rewrite replaces the log, whole or not at all.
func (l *logFile) rewrite(all []ports.Vector, at mark) error {
	l.end = cursor{}
	var end cursor
	err := disk.Stream(l.path, func(file io.Writer) (err error) {
		if _, err = file.Write(logHeader); err == nil {
			end, err = writeFrames(file, cursor{offset: int64(len(logHeader))}, all, at)
		}
		return err
	})
	if err == nil {
		l.end, l.vectors, l.marks = end, len(all), 1
	}
	return err
}
