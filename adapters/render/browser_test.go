//go:build real

package render_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"sbox/adapters/render"
)

// browse returns a page as Chromium holds it once its script has run.
func browse(t *testing.T, page, fragment string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "report.html")
	if err := os.WriteFile(path, []byte(page), 0o600); err != nil {
		t.Fatal(err)
	}
	// Chromium's children can still be writing here as it exits, which would fail
	// the clean-up of t.TempDir.
	profile, err := os.MkdirTemp("", "chromium")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(profile) })
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--user-data-dir=" + profile, "--dump-dom",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // Chromium refuses to start as root without it
	}
	dom, err := exec.CommandContext(t.Context(), "chromium", append(args, "file://"+path+fragment)...).Output()
	if err != nil {
		t.Fatalf("run chromium, which this test needs on the PATH: %v", err)
	}
	return string(dom)
}

func TestRealBrowserFollowsALinkToAnswers(t *testing.T) {
	page := show(t, render.HTML, fiveArms())
	anchor := regexp.MustCompile(`href="#([^"]*)">0\.917<`).FindStringSubmatch(page)[1]
	dom := browse(t, page, "#"+anchor)
	holds(t, dom, `<div id="filter" role="search">`)
	if !regexp.MustCompile(`open=""><summary[^\n]*</summary><div id="` + anchor + `">`).MatchString(dom) {
		t.Errorf("the answers at #%s stayed folded", anchor)
	}
}

func TestRealBrowserKeepsTextAsText(t *testing.T) {
	dom := browse(t, show(t, render.HTML, hostileRun()), "")
	holds(t, dom, "&lt;evil onload=x&gt;")
	if strings.Contains(dom, "<evil") {
		t.Error("text from the run became an element")
	}
}
