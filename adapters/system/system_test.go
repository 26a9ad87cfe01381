package system_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"sbox/adapters/system"
	"sbox/domain/experiment"
)

const ballast = 128 << 20

func TestMeterCountsMemoryInBytes(t *testing.T) {
	held := bytes.Repeat([]byte{1}, ballast)
	if peak := (system.Meter{}).Read().PeakMemoryBytes; peak < ballast || peak > 100*ballast {
		t.Errorf("the peak is %d bytes while %d are held", peak, len(held))
	}
	runtime.KeepAlive(held)
}

func TestBuildAndHardwareAreThisProcess(t *testing.T) {
	if build := system.Build(); build.Go != runtime.Version() || build.Version == "" {
		t.Errorf("the build is %+v", build)
	}
	if h := system.Hardware(); h.OS != runtime.GOOS || h.Arch != runtime.GOARCH || h.Cores < 1 || h.MemoryBytes < ballast {
		t.Errorf("the hardware is %+v", h)
	}
	path, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	program, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if got, err := system.ExecutableDigest(); got != fmt.Sprintf("%x", sha256.Sum256(program)) {
		t.Errorf("the digest is %q, %v", got, err)
	}
}

func TestGit(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	dir := t.TempDir()
	// A git hook that runs the tests would otherwise lend them its own repository.
	for _, name := range []string{"GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE", "XDG_CONFIG_HOME"} {
		t.Setenv(name, "")
		if err := os.Unsetenv(name); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("HOME", t.TempDir())
	t.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(dir))
	git := func(args ...string) string {
		t.Helper()
		output, err := exec.Command("git", append([]string{"-C", dir, "-c", "user.name=Ada", "-c", "user.email=ada@example.org"}, args...)...).Output()
		if err != nil {
			t.Fatalf("git %v: %v", args, err)
		}
		return strings.TrimSpace(string(output))
	}
	write := func(name, text string) {
		t.Helper()
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	check := func(state string, want experiment.Git) {
		t.Helper()
		if got := system.Git(t.Context(), dir); got != want {
			t.Errorf("with %s, Git gives %+v, want %+v", state, got, want)
		}
	}

	check("no repository", experiment.Git{})
	git("init")
	write("lessons.csv", "old")
	git("add", ".")
	check("no commit", experiment.Git{})
	git("commit", "--message", "First")
	commit := git("rev-parse", "HEAD")
	write("report.json", "")
	check("an untracked result", experiment.Git{Commit: commit})
	write("lessons.csv", "newer")
	check("a changed file", experiment.Git{Commit: commit, Dirty: true})
	write("lessons.csv", "old")
	write("study.hcl", "")
	check("an untracked experiment", experiment.Git{Commit: commit, Dirty: true})
	t.Setenv("PATH", "")
	check("no git", experiment.Git{})
}
