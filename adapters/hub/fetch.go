package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sbox/adapters/internal/disk"
	"sbox/ports"
)

// blobPattern is what a hub's name for a blob must match to become a file's name.
var blobPattern = regexp.MustCompile(`^\w[\w-]{0,127}$`)

// A remoteFile is what the hub says of a file.
type remoteFile struct {
	name, commit, blob string
	// size is negative if the hub does not give it.
	size int64
}

// fetch completes a snapshot. It moves the revision's ref only at the end, so a
// failure leaves the ref on whatever it named before.
func (c *Client) fetch(ctx context.Context, repo repository, parts []part) (ports.ModelFolder, error) {
	hub, err := c.connect()
	if err != nil {
		return ports.ModelFolder{}, err
	}
	defer hub.client.HTTPClient.CloseIdleConnections()
	// Completing or mending a snapshot keeps to its commit, if that has the files.
	revision := cmp.Or(repo.cachedCommit(), repo.revision)
	files, err := c.list(ctx, hub, repo.name, revision, parts)
	if errors.Is(err, ports.ErrNotFound) && revision != repo.revision {
		files, err = c.list(ctx, hub, repo.name, repo.revision, parts)
	}
	if err != nil {
		return ports.ModelFolder{}, err
	}
	commit := files[0].commit
	folder := ports.ModelFolder{Path: repo.snapshotDir(commit), Revision: commit, SHA256: map[string]string{}}
	for _, file := range files {
		if folder.SHA256[file.name], err = c.fetchFile(ctx, hub, repo, file); err != nil {
			return ports.ModelFolder{}, c.explainDisk(err)
		}
	}
	for _, name := range leftOut(parts, slices.Collect(maps.Keys(folder.SHA256))) {
		if err := repo.markAbsent(commit, name); err != nil {
			return ports.ModelFolder{}, c.explainDisk(err)
		}
	}
	return folder, c.explainDisk(repo.setCommit(commit))
}

func (c *Client) explainDisk(err error) error {
	if failure := (*fs.PathError)(nil); errors.As(err, &failure) {
		return fmt.Errorf("%w; make %s writable and give it room, or set HF_HOME to another folder", err, c.settings.cacheDir)
	}
	return err
}

// list looks up the files of all the parts at one commit, so that a model which
// lacks any fails before anything is downloaded.
func (c *Client) list(ctx context.Context, hub *server, repo, revision string, parts []part) ([]remoteFile, error) {
	place := fmt.Sprintf("%s@%s at %s", repo, revision, hub.endpoint.Host)
	lookUpAll := func(names []string) (found []remoteFile, err error) {
		for _, name := range names {
			file, err := hub.lookUp(ctx, request{repo: repo, revision: revision, name: name, patience: c.settings.lookupPatience})
			if err != nil {
				return nil, err
			}
			found, revision = append(found, file), file.commit
		}
		return found, nil
	}
	var files []remoteFile
	for _, p := range parts {
		var found []remoteFile
		for i := 0; found == nil && i < len(p.choices); i++ {
			var err error
			if found, err = lookUpAll(p.choices[i]); err != nil && !errors.Is(err, errNoFile) {
				return nil, err
			}
		}
		if found == nil && !p.optional {
			return nil, p.missing(place)
		}
		files = append(files, found...)
	}
	return files, nil
}

// lookUp reads a file's description from the headers of a redirect to storage,
// as the hub sends, or from those of the file itself, as a mirror may.
func (s *server) lookUp(ctx context.Context, r request) (remoteFile, error) {
	file := remoteFile{name: r.name, size: -1}
	r.method = http.MethodHead
	err := s.ask(ctx, r, func(response *http.Response, _ io.Reader) error {
		header := response.Header
		file.commit = cmp.Or(sha1Pattern.FindString(r.revision), header.Get("X-Repo-Commit"))
		file.blob = strings.Trim(strings.TrimPrefix(cmp.Or(header.Get("X-Linked-Etag"), header.Get("ETag")), "W/"), `"`)
		if size, err := strconv.ParseInt(header.Get("X-Linked-Size"), 10, 64); err == nil {
			file.size = size
		} else if response.StatusCode == http.StatusOK {
			file.size = response.ContentLength
		}
		if !sha1Pattern.MatchString(file.commit) || !blobPattern.MatchString(file.blob) {
			return fmt.Errorf("%s gave no commit and digest for %s, as a model hub would; check HF_ENDPOINT and any proxy", s.endpoint.Host, r.name)
		}
		return nil
	})
	return file, err
}

// fetchFile puts a sound copy of the file in its snapshot, and returns its SHA-256.
func (c *Client) fetchFile(ctx context.Context, hub *server, repo repository, file remoteFile) (string, error) {
	lock, err := c.lockBlob(ctx, repo, file.blob)
	if err != nil {
		return "", err
	}
	defer func() { _ = lock.Release() }()
	path := repo.blobPath(file.blob)
	sum, err := digest(ctx, path, file.blob)
	if errors.Is(err, ports.ErrDamaged) {
		c.log.Warn().Str("model", repo.name).Str("file", file.name).Msg("downloading a damaged file again")
		err = cmp.Or(disk.Remove(path), fs.ErrNotExist)
	}
	if errors.Is(err, fs.ErrNotExist) {
		c.log.Debug().Str("model", repo.name).Str("file", file.name).Int64("bytes", file.size).Msg("downloading")
		d := download{hub: hub, repo: repo.name, file: file, patience: c.settings.downloadPatience}
		sum, err = d.saveAs(ctx, path, c.progress)
	}
	if err != nil {
		return "", err
	}
	return sum, repo.link(file.commit, file.name, file.blob)
}
