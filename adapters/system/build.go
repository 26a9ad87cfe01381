package system

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"strings"

	"sbox/domain/experiment"
)

// Build identifies this program, but for its SIMD and its digest.
func Build() experiment.Build {
	build := experiment.Build{Version: "devel", Go: runtime.Version()}
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return build
	}
	if version := info.Main.Version; version != "" && version != "(devel)" {
		build.Version = version
	}
	for _, setting := range info.Settings {
		if setting.Key == "vcs.revision" {
			build.Commit = setting.Value
		}
	}
	return build
}

// ExecutableDigest returns the SHA-256 of the running program.
func ExecutableDigest() (string, error) {
	// On Linux this is the program even after its file has been replaced.
	file, err := os.Open("/proc/self/exe")
	if err != nil {
		var path string
		if path, err = os.Executable(); err == nil {
			file, err = os.Open(path)
		}
	}
	if err != nil {
		return "", fmt.Errorf("identify this build: %w", err)
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return "", fmt.Errorf("identify this build: %w", err)
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}

// Git returns the state of the repository that holds dir, and zero if there is no
// repository, no commit or no git. Of untracked files, only HCL ones under dir count.
func Git(ctx context.Context, dir string) experiment.Git {
	git := func(args ...string) (string, error) {
		output, err := exec.CommandContext(ctx, "git", append([]string{"--no-optional-locks", "-C", dir}, args...)...).Output()
		return strings.TrimSpace(string(output)), err
	}
	commit, err := git("rev-parse", "--verify", "HEAD")
	if err != nil {
		return experiment.Git{}
	}
	changed, changedErr := git("status", "--porcelain", "--untracked-files=no")
	added, addedErr := git("status", "--porcelain", "--", "*.hcl")
	return experiment.Git{Commit: commit, Dirty: changed != "" || added != "" || changedErr != nil || addedErr != nil}
}
