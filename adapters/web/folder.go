package web

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"sbox/domain/source"
	"sbox/ports"
)

// mostFiles bounds the pages of a folder.
const mostFiles = 50_000

// Reader implements [ports.PageReader].
type Reader struct{}

// Files leaves out links and hidden names.
func (Reader) Files(dir string) (names []string, _ error) {
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch hidden := name != "." && strings.HasPrefix(path.Base(name), "."); {
		case err != nil:
			return err
		case hidden && entry.IsDir():
			return fs.SkipDir
		case !hidden && entry.Type().IsRegular() && kinds[strings.ToLower(path.Ext(name))] != "":
			if names = append(names, name); len(names) > mostFiles {
				return fmt.Errorf("it has more than %d pages", mostFiles)
			}
		}
		return nil
	})
	return names, err
}

// Filed takes each folder directly in the one that is searched for one publisher's, and so each file directly in it.
func (Reader) Filed(folderURL, name string, data []byte) (source.Page, error) {
	page, err := Extract(folderURL+"/"+name, "", data)
	top, _, _ := strings.Cut(name, "/")
	page.Site = folderURL + "/" + top
	return page, err
}

// FileURL returns that of an absolute path.
func FileURL(absolute string) string { return "file://" + filepath.ToSlash(absolute) }

// ReadFile returns a file's bytes, and one more than [largest] of one that is too large.
func ReadFile(name string) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, largest+1))
}

// A folder is read afresh for each search.
type folder struct {
	dir string
	now func() time.Time
}

func openFolder(name string, now func() time.Time) (ports.Engine, error) {
	dir, err := filepath.Abs(name)
	if info, statErr := os.Stat(dir); err != nil || statErr != nil || !info.IsDir() {
		return nil, ports.Invalid(fmt.Errorf("there is no folder %s to search; give a folder, wikipedia, mediawiki:URL or searxng:URL", name))
	}
	return folder{dir, now}, nil
}

// Name implements [ports.Engine].
func (f folder) Name() string { return f.dir }

// Search implements [ports.Engine]. Its fault is that of the first file that is named after the topic and could not be read.
func (f folder) Search(ctx context.Context, topic source.Topic, limit int) (_ []source.Hit, first error) {
	names, err := Reader{}.Files(f.dir)
	if err != nil {
		return nil, fault(source.Outage, f.dir, "%v", err)
	}
	var pages []source.Page
	for _, name := range names {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if page, err := f.Fetch(ctx, FileURL(f.dir)+"/"+name); err == nil && topic.Covers(page.Title+"\n"+page.Text) {
			pages = append(pages, page)
		} else if first == nil && err != nil && topic.Covers(name) {
			first = err
		}
	}
	return source.Rank(topic, pages, limit), first
}

// Fetch implements [ports.Engine].
func (f folder) Fetch(_ context.Context, address string) (source.Page, error) {
	name, inside := strings.CutPrefix(address, FileURL(f.dir)+"/")
	if !inside || !fs.ValidPath(name) {
		return source.Page{}, fault(source.Missing, address, "it is not in the folder %s", f.dir)
	}
	data, err := ReadFile(filepath.Join(f.dir, name))
	if os.IsNotExist(err) {
		return source.Page{}, fault(source.Missing, address, "there is no such file")
	} else if err != nil {
		return source.Page{}, fault(source.Unreadable, address, "%v", err)
	}
	page, err := Reader{}.Filed(FileURL(f.dir), name, data)
	page.Retrieved = f.now().UTC()
	return page, err
}
