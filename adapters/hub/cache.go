package hub

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/google/renameio/v2"

	"sbox/adapters/internal/disk"
	"sbox/ports"
)

var (
	errNotCached = errors.New("not in the cache")

	namePattern     = regexp.MustCompile(`^(\w[\w.-]{0,95}/)?\w[\w.-]{0,95}$`)
	revisionPattern = regexp.MustCompile(`^\w[\w.+-]*(/\w[\w.+-]*)*$`)
)

// A repository is a model on a hub at some revision, and its place in the cache:
//
//	models--OWNER--NAME/blobs/DIGEST           a file's content
//	models--OWNER--NAME/snapshots/COMMIT/FILE  a relative link to a blob
//	models--OWNER--NAME/refs/REVISION          the commit of a branch or tag
//	models--OWNER--NAME/.no_exist/COMMIT/FILE  a note that the commit has no such file
//	models--OWNER--NAME/trees/COMMIT.json      Python's list of the commit's files
//	.locks/models--OWNER--NAME/DIGEST.lock     held while a blob is changed
type repository struct {
	name, revision string
	dir, locksDir  string
}

func parseRepository(source, cacheDir string) (repository, error) {
	name, revision, pinned := strings.Cut(source, "@")
	if !pinned {
		revision = "main"
	}
	// "--" stands for "/" in the cache, so a name with it could collide.
	if !namePattern.MatchString(name) || strings.Contains(name, "--") || !revisionPattern.MatchString(revision) {
		return repository{}, errors.New(`it is neither a folder nor a hub's name; write it as "owner/name", "owner/name@revision", "./folder" or, for a server, "http://host:port"`)
	}
	if cacheDir == "" {
		return repository{}, errors.New("there is no home folder to keep it in; set HF_HOME to a folder for downloads")
	}
	cacheDir, err := filepath.Abs(cacheDir)
	folder := "models--" + strings.ReplaceAll(name, "/", "--")
	return repository{
		name: name, revision: revision,
		dir: filepath.Join(cacheDir, folder), locksDir: filepath.Join(cacheDir, ".locks", folder),
	}, err
}

func (r repository) blobPath(blob string) string { return filepath.Join(r.dir, "blobs", blob) }
func (r repository) snapshotDir(commit string) string {
	return filepath.Join(r.dir, "snapshots", commit)
}
func (r repository) refPath() string { return filepath.Join(r.dir, "refs", r.revision) }

// cachedCommit returns the revision's commit, or nothing if it is not known.
func (r repository) cachedCommit() string {
	if sha1Pattern.MatchString(r.revision) {
		return r.revision
	}
	ref, _ := os.ReadFile(r.refPath())
	return sha1Pattern.FindString(strings.TrimSpace(string(ref)))
}

func (r repository) setCommit(commit string) error {
	if r.cachedCommit() == commit {
		return nil
	}
	if err := disk.MakeDir(filepath.Dir(r.refPath())); err != nil {
		return err
	}
	// Python takes every file in refs for a revision, so the new one is made outside.
	return renameio.WriteFile(r.refPath(), []byte(commit), 0o666, renameio.WithTempDir(r.dir))
}

func (r repository) link(commit, name, blob string) error {
	path := filepath.Join(r.snapshotDir(commit), name)
	if err := disk.MakeDir(filepath.Dir(path)); err != nil {
		return err
	}
	target := filepath.Join(strings.Repeat("../", 2+strings.Count(name, "/")), "blobs", blob)
	if current, _ := os.Readlink(path); current == target {
		return nil
	}
	return renameio.Symlink(target, path)
}

func (r repository) absencePath(commit, name string) string {
	return filepath.Join(r.dir, ".no_exist", commit, name)
}

func (r repository) markAbsent(commit, name string) error {
	path := r.absencePath(commit, name)
	if err := disk.MakeDir(filepath.Dir(path)); err != nil {
		return err
	}
	return os.WriteFile(path, nil, 0o666)
}

// knownAbsent reports whether the cache says that a commit has no such file.
func (r repository) knownAbsent(commit, name string) bool {
	if _, err := os.Stat(r.absencePath(commit, name)); err == nil {
		return true
	}
	var tree struct {
		Version int            `json:"format_version"`
		Files   map[string]any `json:"files"`
	}
	data, _ := os.ReadFile(filepath.Join(r.dir, "trees", commit+".json"))
	return json.Unmarshal(data, &tree) == nil && tree.Version == 1 && len(tree.Files) > 0 && tree.Files[name] == nil
}

// lockBlob waits for any other process, Python's too, that is changing a blob.
func (c *Client) lockBlob(ctx context.Context, repo repository, blob string) (*disk.Lock, error) {
	for waited := false; ; waited = true {
		lock, err := disk.TryLock(filepath.Join(repo.locksDir, blob+".lock"))
		if !errors.Is(err, ports.ErrLocked) {
			return lock, err
		}
		if !waited {
			c.log.Info().Str("model", repo.name).Msg("waiting for another download of the same file")
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(100 * time.Millisecond):
		}
	}
}

// fromCache fails with errNotCached, or with [ports.ErrDamaged] once it has
// removed the files that do not fit their blobs' names.
func (c *Client) fromCache(ctx context.Context, repo repository, parts []part) (ports.ModelFolder, error) {
	commit := repo.cachedCommit()
	folder := ports.ModelFolder{Path: repo.snapshotDir(commit), Revision: commit, SHA256: map[string]string{}}
	names, lacking := filesIn(folder.Path, parts)
	if commit == "" || lacking != nil {
		return ports.ModelFolder{}, fmt.Errorf("it is %w at %s", errNotCached, c.settings.cacheDir)
	}
	// To go without a file that the model has would give wrong results in silence.
	for _, name := range leftOut(parts, names) {
		if !repo.knownAbsent(commit, name) {
			return ports.ModelFolder{}, fmt.Errorf("its %s, if it has one, is %w at %s", name, errNotCached, c.settings.cacheDir)
		}
	}
	var damaged []string
	for _, name := range names {
		sum, err := c.checkCached(ctx, repo, filepath.Join(folder.Path, name))
		if errors.Is(err, ports.ErrDamaged) || errors.Is(err, fs.ErrNotExist) {
			damaged = append(damaged, name)
		} else if err != nil {
			return ports.ModelFolder{}, err
		}
		folder.SHA256[name] = sum
	}
	if damaged != nil {
		return ports.ModelFolder{}, fmt.Errorf("the cached %s was %w and has been removed", strings.Join(damaged, " and "), ports.ErrDamaged)
	}
	return folder, nil
}

// checkCached returns the SHA-256 of a snapshot's file, or removes it if it is
// damaged. A cache without links has no blob names, and so goes unchecked.
func (c *Client) checkCached(ctx context.Context, repo repository, path string) (string, error) {
	target, _ := os.Readlink(path)
	blob := filepath.Base(target)
	if sum, err := c.memo.digest(ctx, path, blob); !errors.Is(err, ports.ErrDamaged) {
		return sum, err
	}
	lock, err := c.lockBlob(ctx, repo, blob)
	if err != nil {
		return "", fmt.Errorf("%s has the wrong digest, and cannot be replaced: %w", path, err)
	}
	defer func() { _ = lock.Release() }()
	// Whoever had the lock may have mended the file.
	if sum, err := digest(ctx, path, blob); !errors.Is(err, ports.ErrDamaged) {
		return sum, err
	}
	if err := errors.Join(disk.Remove(path), disk.Remove(repo.blobPath(blob))); err != nil {
		return "", fmt.Errorf("%s has the wrong digest, and cannot be replaced: %w", path, err)
	}
	return "", ports.ErrDamaged
}
