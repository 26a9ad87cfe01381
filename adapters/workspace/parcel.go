package workspace

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"sbox/adapters/internal/disk"
	"sbox/ports"
)

// pieceSize bounds the memory that a parcel takes on its way, and what a broken transfer repeats.
const pieceSize = 16 << 20

// pack stores files, given by their names in the parcel, as a tar.gz in pieces. The same
// files give the same pieces, and one that is there already is not sent again.
func pack(ctx context.Context, to ports.Artifacts, files map[string]string, level int) (ports.Parcel, error) {
	pieces := &pieceWriter{ctx: ctx, to: to}
	zipped, err := gzip.NewWriterLevel(pieces, level)
	if err != nil {
		return nil, err
	}
	archive := tar.NewWriter(zipped)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if err := packFile(archive, name, files[name]); err != nil {
			return nil, err
		}
	}
	if err := errors.Join(archive.Close(), zipped.Close()); err != nil {
		return nil, err
	}
	err = pieces.send(pieces.pending.Len())
	return pieces.sent, err
}

func packFile(archive *tar.Writer, name, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err == nil {
		err = archive.WriteHeader(&tar.Header{Name: filepath.ToSlash(name), Size: info.Size(), Mode: 0o666})
	}
	if err == nil {
		_, err = io.Copy(archive, file)
	}
	return err
}

type pieceWriter struct {
	ctx     context.Context
	to      ports.Artifacts
	pending bytes.Buffer
	sent    ports.Parcel
}

func (w *pieceWriter) Write(data []byte) (_ int, err error) {
	for w.pending.Write(data); w.pending.Len() > pieceSize && err == nil; {
		err = w.send(pieceSize)
	}
	return len(data), err
}

func (w *pieceWriter) send(size int) error {
	piece := w.pending.Next(size)
	digest := disk.Digest(piece)
	w.sent = append(w.sent, digest)
	has, err := w.to.Has(w.ctx, digest)
	if err == nil && !has {
		_, err = w.to.Put(w.ctx, piece)
	}
	return err
}

// unpack makes the folder dir of a parcel's files, whole or not at all.
func unpack(ctx context.Context, from ports.Artifacts, parcel ports.Parcel, dir string) error {
	return makeFolder(dir, func(made string) error {
		zipped, err := gzip.NewReader(&pieceReader{ctx: ctx, from: from, left: parcel})
		if err != nil {
			return err
		}
		for archive := tar.NewReader(zipped); ; {
			header, err := archive.Next()
			switch {
			case errors.Is(err, io.EOF):
				return nil
			case err != nil:
				return err
			case header.Typeflag != tar.TypeReg || !filepath.IsLocal(header.Name):
				return fmt.Errorf("the parcel is %w: %q is no plain file within it", ports.ErrDamaged, header.Name)
			}
			if err := unpackFile(filepath.Join(made, header.Name), archive); err != nil {
				return err
			}
		}
	})
}

func unpackFile(path string, content io.Reader) error {
	if err := disk.Stream(path, func(file io.Writer) error {
		_, err := io.Copy(file, content)
		return err
	}); err != nil {
		return err
	}
	return disk.RemoveUnfinished(filepath.Dir(path))
}

type pieceReader struct {
	ctx   context.Context
	from  ports.Artifacts
	left  ports.Parcel
	piece bytes.Reader
}

func (r *pieceReader) Read(into []byte) (int, error) {
	for r.piece.Len() == 0 && len(r.left) > 0 {
		piece, err := r.from.Get(r.ctx, r.left[0])
		if errors.Is(err, ports.ErrDamaged) {
			// While it is there, nobody would send it again.
			err = errors.Join(err, r.from.Delete(r.ctx, r.left[0]))
		}
		if err != nil {
			return 0, err
		}
		r.piece.Reset(piece)
		r.left = r.left[1:]
	}
	return r.piece.Read(into)
}
