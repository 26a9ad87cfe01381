// Package hub finds a model's files: in a folder of the user's own, in Hugging
// Face's cache, or on a hub, from which it fills that cache. The cache has
// huggingface_hub's layout, so Python and sbox use each other's downloads.
package hub

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/rs/zerolog"

	"sbox/ports"
)

// Options adjust a client. The zero value is silent, and reads the environment.
type Options struct {
	// Progress, if not nil, is shown the download of each large file.
	Progress ports.Progress
	Log      zerolog.Logger
	// Getenv reads HF_HOME, HF_HUB_CACHE, XDG_CACHE_HOME, HOME, HF_ENDPOINT,
	// HF_TOKEN, HF_HUB_OFFLINE, HF_HUB_ETAG_TIMEOUT and HF_HUB_DOWNLOAD_TIMEOUT.
	// Nil means [os.Getenv].
	Getenv    func(string) string
	UserAgent string
}

// A Client resolves sources. A source is a folder or a checkpoint, if it exists or looks like a
// path, and otherwise a hub's "owner/name" or "name", with an optional
// "@revision". It is safe for concurrent use, and processes may share a cache.
type Client struct {
	settings settings
	memo     memo
	progress ports.Progress
	log      zerolog.Logger
	agent    string
}

// New returns a client. It touches neither the disk nor the network.
func New(options Options) *Client {
	getenv := options.Getenv
	if getenv == nil {
		getenv = os.Getenv
	}
	s := readSettings(getenv)
	return &Client{settings: s, memo: memo{s.notesDir, time.Now}, progress: options.Progress, log: options.Log, agent: options.UserAgent}
}

// Model returns a folder with the source's configuration, weights and tokenizer,
// downloading what the cache lacks. A complete cached model needs no network.
// Model fails with [ports.ErrNotFound] if there is no such model or file, and with
// [ports.ErrDamaged] if a file has the wrong digest and cannot be replaced. After
// a failure the cache holds only sound files, and a partial download to resume.
func (c *Client) Model(ctx context.Context, source string) (ports.ModelFolder, error) {
	if path, ok := c.checkpointOf(source); ok {
		return c.readCheckpoint(ctx, path)
	}
	folder, err := c.resolve(ctx, source, modelParts)
	if err != nil {
		return folder, err
	}
	further, err := furtherParts(folder.Path, folder.SHA256)
	if err != nil || len(further) == 0 {
		return folder, err
	}
	return c.resolve(ctx, source, slices.Concat(modelParts, further))
}

// Tokenizer is [Client.Model] without the weights.
func (c *Client) Tokenizer(ctx context.Context, source string) (ports.ModelFolder, error) {
	if path, ok := c.checkpointOf(source); ok {
		return c.readCheckpoint(ctx, path)
	}
	return c.resolve(ctx, source, tokenizerParts)
}

// Encoder is [Client.Model] for an embedder or a reranker. The folder also has the
// files that say how to pool and where to cut, if the model does. The cache
// remembers those that it does not have, so the hub is asked only once.
func (c *Client) Encoder(ctx context.Context, source string) (ports.ModelFolder, error) {
	return c.resolve(ctx, source, encoderParts)
}

// Cached reports whether all of a model's files are on this machine. It does not
// check their content.
func (c *Client) Cached(source string) bool {
	dir, isFolder := c.folderOf(source)
	if !isFolder {
		repo, err := parseRepository(source, c.settings.cacheDir)
		if err != nil || repo.cachedCommit() == "" {
			return false
		}
		dir = repo.snapshotDir(repo.cachedCommit())
	}
	names, lacking := filesIn(dir, modelParts)
	if slices.Contains(names, indexFile) {
		shards, err := furtherParts(dir, map[string]string{indexFile: "there"})
		if err != nil {
			return false
		}
		_, lacking = filesIn(dir, shards)
	}
	_, isCheckpoint := c.checkpointOf(source)
	return lacking == nil || isCheckpoint
}

// CacheDir returns the cache's folder, which may not exist yet. It is empty if
// the environment names neither a cache nor a home.
func (c *Client) CacheDir() string {
	return c.settings.cacheDir
}

func (c *Client) resolve(ctx context.Context, source string, parts []part) (folder ports.ModelFolder, err error) {
	if dir, isFolder := c.folderOf(source); isFolder {
		folder, err = c.readFolder(ctx, dir, parts)
	} else {
		folder, err = c.fromHub(ctx, source, parts)
	}
	if err != nil && ctx.Err() != nil {
		err = fmt.Errorf("%w; run the command again to go on from where it stopped", ctx.Err())
	}
	if err != nil {
		return ports.ModelFolder{}, fmt.Errorf("model %q: %w", source, err)
	}
	return folder, nil
}

func (c *Client) fromHub(ctx context.Context, source string, parts []part) (ports.ModelFolder, error) {
	repo, err := parseRepository(source, c.settings.cacheDir)
	if err != nil {
		return ports.ModelFolder{}, err
	}
	folder, cacheErr := c.fromCache(ctx, repo, parts)
	damaged := errors.Is(cacheErr, ports.ErrDamaged)
	if !damaged && !errors.Is(cacheErr, errNotCached) {
		return folder, cacheErr
	}
	if c.settings.offline {
		return folder, fmt.Errorf("%w, and HF_HUB_OFFLINE forbids a download; unset it, or name a folder that has the model", cacheErr)
	}
	if damaged {
		c.log.Warn().Err(cacheErr).Str("model", source).Msg("downloading a damaged file again")
	}
	folder, err = c.fetch(ctx, repo, parts)
	if err != nil && damaged {
		err = fmt.Errorf("%w, and downloading it again failed: %w", cacheErr, err)
	}
	return folder, err
}
