package main

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"

	"sbox/ports"
)

// The most bytes of an input that is read whole.
const (
	largestText   = 16 << 20 // one text, page or HCL file, before its reader's own limit
	largestData   = 1 << 30  // lessons, questions, tasks or scenes
	largestExport = 16 << 30
)

// The greatest values of flags.
const (
	mostJobs = 1024
	mostDays = 36_500
	mostHits = 1_000_000
)

// readInput returns a file's bytes, or those of standard input for "-".
func (p *program) readInput(ctx context.Context, path string, limit int64) (data []byte, err error) {
	data, sent := p.files[path]
	switch {
	case p.host != nil && !sent:
		return nil, usagef("the file %s was not sent with the command", path)
	case p.host != nil:
		return data, nil
	case path == "-":
		data, err = readStandardInput(ctx, limit)
	default:
		data, err = readFile(path, limit)
	}
	p.files = map[string][]byte{path: data}
	return data, err
}

func readStandardInput(ctx context.Context, limit int64) ([]byte, error) {
	// A read cannot be interrupted, so it is left to end with the process.
	var data []byte
	read := make(chan error, 1)
	go func() {
		var err error
		data, err = readAtMost("standard input", os.Stdin, limit)
		read <- err
	}()
	select {
	case err := <-read:
		// Ctrl-C also ends the writer of a pipe, whose text may then be cut short.
		return data, errors.Join(err, ctx.Err())
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func readFile(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if errors.Is(err, os.ErrNotExist) {
		return nil, usagef("there is no file %s", path)
	} else if err != nil {
		return nil, ports.Invalid(err)
	}
	defer file.Close()
	data, err := readAtMost(path, file, limit)
	return data, ports.Invalid(err)
}

// readAtMost refuses a plain file that is too large without reading it.
func readAtMost(name string, file *os.File, limit int64) (data []byte, err error) {
	var size int64
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		size = info.Size()
	}
	switch rest := io.LimitReader(file, limit+1); {
	case size == 0:
		data, err = io.ReadAll(rest)
	case size <= limit:
		buffer := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
		_, err = buffer.ReadFrom(rest)
		data = buffer.Bytes()
	}
	if max(size, int64(len(data))) > limit {
		return nil, usagef("%s is larger than the limit of %d MB; check that it is the right one, or split it", name, limit>>20)
	}
	return data, err
}
