package hub

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	defaultEndpoint = "https://huggingface.co"
	defaultPatience = 10 * time.Second
)

// settings are the environment, read as huggingface_hub reads it.
type settings struct {
	home, cacheDir string
	// notesDir has the digests of large files. Python would take it for a broken model in cacheDir.
	notesDir        string
	endpoint, token string
	offline         bool
	// The patiences are how long a hub may stay silent when asked about a file,
	// and when sending one.
	lookupPatience, downloadPatience time.Duration
}

func readSettings(getenv func(string) string) settings {
	s := settings{
		home:             getenv("HOME"),
		endpoint:         strings.TrimRight(cmp.Or(getenv("HF_ENDPOINT"), defaultEndpoint), "/"),
		token:            strings.TrimSpace(getenv("HF_TOKEN")),
		offline:          slices.Contains([]string{"1", "on", "yes", "true"}, strings.ToLower(getenv("HF_HUB_OFFLINE"))),
		lookupPatience:   patience(getenv("HF_HUB_ETAG_TIMEOUT")),
		downloadPatience: patience(getenv("HF_HUB_DOWNLOAD_TIMEOUT")),
	}
	for _, place := range []struct{ variable, below string }{
		{"HF_HUB_CACHE", ""},
		{"HUGGINGFACE_HUB_CACHE", ""},
		{"HF_HOME", "hub"},
		{"XDG_CACHE_HOME", "huggingface/hub"},
		{"HOME", ".cache/huggingface/hub"},
	} {
		if dir := getenv(place.variable); dir != "" {
			s.cacheDir = filepath.Join(s.expandHome(dir), place.below)
			break
		}
	}
	if dir := getenv("XDG_CACHE_HOME"); dir != "" || s.home != "" {
		s.notesDir = filepath.Join(cmp.Or(s.expandHome(dir), filepath.Join(s.home, ".cache")), "sbox", "digests")
	}
	return s
}

func patience(seconds string) time.Duration {
	value, err := strconv.ParseFloat(seconds, 64)
	if err == nil && value > 0 {
		return time.Duration(min(value, 24*60*60) * float64(time.Second))
	}
	return defaultPatience
}

// expandHome replaces a leading "~", which no shell does for a path in a file.
func (s settings) expandHome(path string) string {
	if s.home != "" && (path == "~" || strings.HasPrefix(path, "~/")) {
		return filepath.Join(s.home, path[1:])
	}
	return path
}
