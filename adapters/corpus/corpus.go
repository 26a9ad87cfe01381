// Package corpus streams the files that a model is pretrained on: text, JSON Lines, Parquet, and
// the token shards of llm.c and build-nanogpt.
package corpus

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sbox/domain/pretraining"
	"sbox/ports"
)

// A Corpus implements [ports.Corpus]. It has at most one file open.
type Corpus struct {
	Paths []string
	pretraining.Data
	// Vocabulary bounds the tokens of a shard.
	Vocabulary int

	index  int
	file   *os.File
	reader reader
}

// A reader returns the piece at a place of one file, or [io.EOF].
type reader func(pretraining.Place) (pretraining.Piece, error)

// Read implements [ports.Corpus].
func (c *Corpus) Read(at pretraining.Place) (pretraining.Piece, error) {
	for ; at.File >= 0 && at.File < len(c.Paths); at = (pretraining.Place{File: at.File + 1}) {
		piece, err := c.read(at)
		if piece.Next.File = at.File; err == nil {
			return piece, nil
		} else if err != io.EOF { //nolint:errorlint // One that is wrapped is a file cut short.
			return pretraining.Piece{}, ports.Invalid(fmt.Errorf("%s: %s", c.Paths[at.File], err.Error()))
		}
	}
	return pretraining.Piece{}, io.EOF
}

func (c *Corpus) read(at pretraining.Place) (_ pretraining.Piece, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("it is damaged (%v); download or save it again", cause)
		}
	}()
	if c.reader == nil || c.index != at.File {
		_ = c.Close() // It was only read.
		if c.file, err = os.Open(c.Paths[at.File]); err != nil {
			return pretraining.Piece{}, errors.Unwrap(err)
		}
		if c.reader, err = c.open(); err != nil {
			return pretraining.Piece{}, err
		}
		c.index = at.File
	}
	return c.reader(at)
}

// open goes by the file's first bytes, and then by its name.
func (c *Corpus) open() (reader, error) {
	info, err := c.file.Stat()
	if err != nil {
		return nil, err
	}
	start := make([]byte, min(info.Size(), 8))
	if _, err := c.file.ReadAt(start, 0); err != nil {
		return nil, fmt.Errorf("read its start: %w", err)
	}
	begins := func(marks ...string) bool {
		return slices.ContainsFunc(marks, func(mark string) bool { return bytes.HasPrefix(start, []byte(mark)) })
	}
	switch kind := strings.ToLower(filepath.Ext(c.file.Name())); {
	case begins("\x1f\x8b", "\x28\xb5\x2f\xfd", "PK\x03\x04", "\xfd7zXZ"):
		return nil, errors.New("it is compressed, and so cannot be read from the middle; unpack it")
	case begins("\xff\xfe", "\xfe\xff"):
		return nil, errors.New("it is UTF-16; save it as UTF-8")
	case begins("PAR1") || kind == ".parquet":
		return openParquet(c.file, info.Size(), c.Column)
	case begins(numpyMark) || kind == ".npy":
		return openNumpy(c.file, info.Size(), c.Vocabulary)
	case kind == ".bin":
		return openLLMC(c.file, info.Size(), c.Vocabulary)
	case kind == ".jsonl" || kind == ".ndjson" || kind == ".json":
		return openLines(c.file, c.Column), nil
	}
	return openText(c.file, c.Separator), nil
}

// Close closes the file in hand. The corpus can still be read.
func (c *Corpus) Close() error {
	file := c.file
	if c.file, c.reader = nil, nil; file == nil {
		return nil
	}
	return file.Close()
}

// Check reads every piece, so that a bad one does not end a training hours after its start.
func (c *Corpus) Check(ctx context.Context, progress ports.Progress) error {
	if len(c.Paths) == 0 {
		return nil
	}
	task := progress.Begin("Checking the data", int64(len(c.Paths)), ports.Files)
	defer task.End()
	for at := (pretraining.Place{}); ctx.Err() == nil; task.Set(int64(at.File)) {
		piece, err := c.Read(at)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		at = piece.Next
	}
	return ctx.Err()
}

// Digest returns a file's SHA-256.
func Digest(ctx context.Context, path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", ports.Invalid(err)
	}
	defer func() { _ = file.Close() }()
	hash := sha256.New()
	for err == nil {
		if _, err = io.CopyN(hash, file, 16<<20); ctx.Err() != nil {
			return "", ctx.Err()
		}
	}
	if !errors.Is(err, io.EOF) {
		return "", err
	}
	return fmt.Sprintf("%x", hash.Sum(nil)), nil
}
