package hcl

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"sbox/adapters/hcl/internal/phrase"
	"sbox/adapters/hcl/internal/source"
)

var (
	errNoFiles    = errors.New("it has no .hcl file")
	errNotRegular = errors.New("it is not a plain file")
)

// A dataFile is a curriculum or a paper, read once however often it is named.
type dataFile struct {
	// path is the spec's.
	path, digest string
	bytes        []byte
	// uses has where the file was first put to each use.
	uses map[use]hcl.Range
}

// A use is what a data file is for.
type use int

const (
	taught use = iota
	examined
)

// open returns the file that an attribute names, or reports why not and gives nil.
func (l *loader) open(f *fields, name string, purpose use) *dataFile {
	written := f.word(name)
	if written == "" {
		return nil
	}
	full := l.locate(written, f.values[name].given)
	file, err := l.readData(full)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		f.report(name, "Missing file", "There is no file %q. A path is relative to the experiment's folder. %s", written, nearMiss(written, full))
		return nil
	case err != nil:
		f.report(name, "Unreadable file", "%q cannot be read: %v. Name a file of lessons, questions or text.", written, source.Reason(err))
		return nil
	case l.options.Material == nil:
		f.report(name, "Unreadable file", "%q cannot be read, because no reader of data files was given.", written)
		return nil
	}
	// A copy under another name is the same file.
	for _, other := range l.data {
		if where, ok := other.uses[1-purpose]; ok && other.digest == file.digest {
			f.report(name, "Exam file is taught", "%q is both a curriculum and an exam; see also %s. What is examined must not be taught, so give the exam a file of its own.", written, place(where))
			return nil
		}
	}
	return file
}

// accept notes that a file served a purpose, or reports the reader's error.
func (d *dataFile) accept(f *fields, name string, purpose use, err error) bool {
	if err != nil {
		detail := err.Error()
		if purpose == taught && strings.Contains(detail, " --") {
			detail += "\n" + `In an experiment, the curriculum's attributes take the place of flags: map = { id = "COLUMN" }, source_url = "URL" and license = "NAME".`
		}
		f.report(name, "Invalid file", "%s", detail)
		return false
	}
	if _, ok := d.uses[purpose]; !ok {
		d.uses[purpose] = f.at(name)
	}
	return true
}

func (l *loader) readData(full string) (*dataFile, error) {
	info, err := os.Stat(full)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, errNotRegular
	}
	path, err := l.relative(full)
	if err != nil || l.data[path] != nil {
		return l.data[path], err
	}
	data, err := source.Read(full, largestData)
	if err != nil {
		return nil, err
	}
	sum := sha256.Sum256(data)
	l.data[path] = &dataFile{path: path, digest: hex.EncodeToString(sum[:]), bytes: data, uses: map[use]hcl.Range{}}
	return l.data[path], nil
}

// locate returns a written path's absolute form. One that draws on --var may also
// be relative to the working directory.
func (l *loader) locate(written string, given bool) string {
	written = filepath.FromSlash(written)
	if filepath.IsAbs(written) {
		return resolveFolder(written)
	}
	beside := filepath.Join(l.dir, written)
	if given && !exists(beside) {
		if here := inWorkingDirectory(written); exists(here) {
			return here
		}
	}
	return beside
}

func inWorkingDirectory(path string) string {
	if working, err := realPath("."); err == nil && !filepath.IsAbs(path) {
		path = filepath.Join(working, path)
	}
	return resolveFolder(path)
}

// resolveFolder follows the links on the way to a file, as was done for the
// experiment's folder, so that the way from one to the other is the direct one.
func resolveFolder(path string) string {
	path = filepath.Clean(path)
	if folder, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		return filepath.Join(folder, filepath.Base(path))
	}
	return path
}

// realPath makes a path absolute and free of links, where ".." is unambiguous.
func realPath(path string) (string, error) {
	if !filepath.IsAbs(path) {
		working, err := os.Getwd()
		if err != nil {
			return "", err
		}
		path = working + string(filepath.Separator) + path
	}
	return filepath.EvalSymlinks(path)
}

func (l *loader) relative(full string) (string, error) {
	path, err := filepath.Rel(l.dir, full)
	return filepath.ToSlash(path), err
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// nearMiss suggests a neighbour of a missing path.
func nearMiss(written, full string) string {
	entries, _ := os.ReadDir(filepath.Dir(full)) // A folder that cannot be listed suggests nothing.
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	if closest := phrase.Closest(filepath.Base(full), names); closest != "" {
		folder, _ := filepath.Split(written)
		return `Did you mean "` + folder + closest + `"?`
	}
	return "Check the path."
}
