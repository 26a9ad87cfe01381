package hub

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"sbox/adapters/internal/disk"
	"sbox/ports"
)

const (
	// largeFile is the size from which a download shows its progress.
	largeFile = 4 << 20
	// fruitlessLimit is how many tries in a row may get no further than the last.
	fruitlessLimit = 2
)

var errCutOff = errors.New("was cut off")

// A download copies one file from the hub, under its blob's lock.
type download struct {
	hub      *server
	repo     string
	file     remoteFile
	patience time.Duration

	// partial is the file that grows, and have is its size.
	partial *os.File
	have    int64
	task    ports.Task
}

// saveAs puts the file at path once it is whole and fits its digest, and returns
// its SHA-256. Until then it has the suffix ".incomplete", under which a later
// run resumes it.
func (d *download) saveAs(ctx context.Context, path string, progress ports.Progress) (sum string, err error) {
	if err := disk.MakeDir(filepath.Dir(path)); err != nil {
		return "", err
	}
	d.partial, err = os.OpenFile(path+".incomplete", os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return "", err
	}
	defer func() {
		if _ = d.partial.Close(); d.have == 0 {
			_ = os.Remove(d.partial.Name())
		}
	}()
	if d.have, err = d.partial.Seek(0, io.SeekEnd); err != nil {
		return "", err
	}
	if free, err := disk.Free(filepath.Dir(path)); err == nil && free < d.file.size-d.have {
		return "", fmt.Errorf("%s needs %d MiB, and the cache's disk has %d MiB free; free some, or set HF_HOME to a folder on another disk",
			d.file.name, (d.file.size-d.have-1)>>20+1, free>>20)
	}
	if progress != nil && d.file.size >= largeFile {
		d.task = progress.Begin(fmt.Sprintf("Downloading %s of %s", d.file.name, d.repo), d.file.size, ports.Bytes)
		defer d.task.End()
	}
	resumed := d.have > 0
	if sum, err = d.complete(ctx); resumed && errors.Is(err, ports.ErrDamaged) {
		sum, err = d.complete(ctx) // The bytes from the earlier run may have been the bad ones.
	}
	if err != nil {
		return "", err
	}
	if err := d.partial.Sync(); err != nil {
		return "", err
	}
	return sum, os.Rename(d.partial.Name(), path)
}

// complete receives the rest of the file and checks it. It discards a wrong one.
func (d *download) complete(ctx context.Context) (sum string, err error) {
	if err := d.receiveRest(ctx); err != nil {
		return "", err
	}
	sum, err = digest(ctx, d.partial.Name(), d.file.blob)
	if errors.Is(err, ports.ErrDamaged) || d.file.size >= 0 && d.have != d.file.size {
		return "", errors.Join(d.restart(), fmt.Errorf(
			"%s arrived %w, without the digest that %s gives for it, and was discarded; check the network, HF_ENDPOINT and any proxy, and try again",
			d.file.name, ports.ErrDamaged, d.hub.endpoint.Host))
	}
	return sum, err
}

// receiveRest resumes after every interruption, as long as that gains ground.
func (d *download) receiveRest(ctx context.Context) error {
	furthest, fruitless := d.have, 0
	for d.file.size < 0 || d.have < d.file.size {
		err := d.hub.ask(ctx, request{
			method: http.MethodGet, repo: d.repo, revision: d.file.commit, name: d.file.name, from: d.have, patience: d.patience,
		}, d.receive)
		if !errors.Is(err, errCutOff) || ctx.Err() != nil {
			return err
		}
		if d.have > furthest {
			furthest, fruitless = d.have, 0
		} else if fruitless++; fruitless == fruitlessLimit || errors.Is(err, errStalled) {
			return fmt.Errorf("after %d bytes, the download of %s %w; check the network, and run the command again to resume", d.have, d.file.name, err)
		}
	}
	return nil
}

// receive adds one response to the partial file. It fails with errCutOff if
// asking again could help.
func (d *download) receive(response *http.Response, body io.Reader) error {
	continues := response.StatusCode == http.StatusPartialContent &&
		strings.HasPrefix(response.Header.Get("Content-Range"), fmt.Sprintf("bytes %d-", d.have))
	if !continues {
		if err := d.restart(); err != nil {
			return err
		}
		if response.StatusCode != http.StatusOK {
			return fmt.Errorf("%w: the server answered %s", errCutOff, response.Status)
		}
	}
	if d.file.size >= 0 {
		body = io.LimitReader(body, d.file.size-d.have+1) // One byte more shows a file that is too long.
	}
	_, err := io.Copy(d, body)
	if diskErr := (*fs.PathError)(nil); errors.As(err, &diskErr) {
		return err
	}
	if err == nil && d.have < d.file.size {
		err = io.ErrUnexpectedEOF
	}
	if err != nil {
		return fmt.Errorf("%w: %w", errCutOff, err)
	}
	return nil
}

// Write adds to the partial file.
func (d *download) Write(data []byte) (int, error) {
	n, err := d.partial.Write(data)
	d.have += int64(n)
	if d.task != nil {
		d.task.Set(min(d.have, d.file.size))
	}
	return n, err
}

func (d *download) restart() error {
	d.have = 0
	return d.partial.Truncate(0)
}
