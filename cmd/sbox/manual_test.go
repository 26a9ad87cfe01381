package main

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
)

// manual returns the README and the pages under docs, by their paths.
func manual(t *testing.T) map[string]string {
	names, _ := fs.Glob(os.DirFS(repository), "docs/*.md")
	pages := map[string]string{}
	for _, name := range append(names, "README.md") {
		pages[name] = contents(t, path.Join(repository, name))
	}
	return pages
}

func TestTheManualsLinksLead(t *testing.T) {
	pages, anchors := manual(t), map[string]bool{}
	for name, page := range pages {
		for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)$`).FindAllStringSubmatch(page, -1) {
			anchors[name+"#"+strings.ReplaceAll(regexp.MustCompile(`[^\pL\d _-]`).ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-")] = true
		}
		if name != "README.md" && !strings.Contains(pages["README.md"], "]("+name+")") {
			t.Errorf("the README does not list %s", name)
		}
	}
	for name, page := range pages {
		for _, link := range regexp.MustCompile(`\]\(([\w./-]*)(#[^)]*)?\)`).FindAllStringSubmatch(page, -1) {
			target := name
			if link[1] != "" {
				target = path.Join(path.Dir(name), link[1])
			}
			if !exists(path.Join(repository, target)) || link[2] != "" && !anchors[target+link[2]] {
				t.Errorf("%s links to %s%s, which is not there", name, target, link[2])
			}
		}
	}
}

func TestTheArchitecturesCodeIsThatOfItsTests(t *testing.T) {
	bare := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	source := bare(contents(t, repository+"/app/example_store_test.go") + contents(t, repository+"/app/example_model_test.go"))
	blocks := regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(manual(t)["docs/architecture.md"], -1)
	for _, block := range blocks {
		if !strings.Contains(source, bare(block[1])) {
			t.Errorf("no test has:\n%s", block[1])
		}
	}
	if len(blocks) == 0 {
		t.Error("the page has no code")
	}
}

// TestEveryFormatIsListed finds each format's name and version where the source declares them.
func TestEveryFormatIsListed(t *testing.T) {
	page, found := manual(t)["docs/formats.md"], 0
	declared := regexp.MustCompile(`(?i)(?:format|name)"?(?::| +=) "(sbox[.-][a-z-]+)"(?:, "?version"?: (\d+))?`)
	err := fs.WalkDir(os.DirFS(repository), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && name != "." && !regexp.MustCompile(`^(adapters|app|domain)\b`).MatchString(name) {
			return fs.SkipDir
		} else if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return err
		}
		for _, format := range declared.FindAllStringSubmatch(contents(t, path.Join(repository, name)), -1) {
			if found++; !strings.Contains(page, "| `"+format[1]+"` | "+format[2]) {
				t.Errorf("docs/formats.md lacks %s, version %s, of %s", format[1], format[2], name)
			}
		}
		return nil
	})
	if listed := strings.Count(page, "| `sbox.") + strings.Count(page, "| `sbox-"); err != nil || found != listed {
		t.Errorf("the source has %d formats, and the page %d: %v", found, listed, err)
	}
}
