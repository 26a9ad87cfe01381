package hcl

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"sbox/adapters/hcl/internal/phrase"
	"sbox/adapters/hcl/internal/schema"
	"sbox/adapters/hcl/internal/source"
	"sbox/domain/experiment"
	"sbox/domain/life"
	web "sbox/domain/source"
)

var webShape = schema.Shape{Kind: "web", Attributes: []string{"search", "trust", "allow", "agree", "pages", "count_copies", "teacher"}}

// readWeb returns nil unless the block names an engine.
func (l *loader) readWeb(f *fields) *web.Settings {
	s := web.DefaultSettings()
	s.Agree, s.Pages = f.whole("agree", s.Agree, 1, web.MostPages), f.whole("pages", s.Pages, 1, web.MostPages)
	s.Allow, s.CountCopies, s.Teacher = f.texts("allow"), f.flag("count_copies", false), l.readSource(f, "teacher")
	for _, engine := range f.texts("search") {
		if kind, _, err := web.Service(engine); err != nil {
			f.report("search", "Invalid search", "%s", phrase.Sentence(err))
		} else if kind == "" {
			engine = l.readFolder(f, engine)
		}
		s.Search = append(s.Search, engine)
	}
	for _, entry := range f.texts("trust") {
		if full := l.locate(entry, f.values["trust"].given); !strings.Contains(entry, ":") && exists(full) {
			entry, _ = l.relative(full) // Both are absolute.
			entry = "file:" + entry
		}
		s.Trust = append(s.Trust, entry)
	}
	if len(s.Search) == 0 {
		return nil
	}
	return &s
}

// readFolder puts a folder's pages in the spec, each as an input, and returns its path there.
func (l *loader) readFolder(f *fields, written string) string {
	full := l.locate(written, f.values["search"].given)
	dir, err := l.relative(full)
	if l.spec.Papers[dir].Pages != nil || l.options.Pages == nil {
		return dir
	} else if err != nil || !isFolder(full) {
		f.report("search", "Missing folder", "There is no folder %q. A path is relative to the experiment's folder. %s", written, nearMiss(written, full))
		return dir
	}
	names, err := l.options.Pages.Files(full)
	var paper experiment.Paper
	for i := 0; i < len(names) && err == nil; i++ {
		var file *dataFile
		if file, err = l.readData(filepath.Join(full, filepath.FromSlash(names[i]))); err != nil {
			break
		} else if page, fault := l.options.Pages.Filed("file:"+dir, names[i], file.bytes); fault != nil {
			l.warnings = append(l.warnings, path.Join(written, names[i])+" is left out: "+fault.Error())
		} else {
			paper.Pages = append(paper.Pages, page)
		}
	}
	switch {
	case err != nil:
		f.report("search", "Unreadable folder", "%q cannot be read: %v.", written, source.Reason(err))
	case paper.Pages == nil:
		f.report("search", "Empty folder", "%q has no HTML, Markdown or text to search.", written)
	case l.spec.Papers == nil:
		l.spec.Papers = map[string]experiment.Paper{dir: paper}
	default:
		l.spec.Papers[dir] = paper
	}
	return dir
}

func readInquiry(name string, f *fields) experiment.Exam {
	const usualSearches, mostSearches = 20, 100_000
	f.need("topics", `["tides"]`)
	inquiry := &experiment.Inquiry{Topics: []web.Topic{}, Searches: f.whole("searches", usualSearches, 0, mostSearches), Again: f.flag("again", false)}
	if inquiry.Untrue = slices.Compact(slices.Sorted(slices.Values(f.texts("untrue")))); f.has("stage") {
		inquiry.Stage = choice(f, "stage", life.Stages()...)
	}
	for _, text := range f.texts("topics") {
		if err := web.Topic(text).Check(); err != nil {
			f.report("topics", "Invalid topic", "%s", phrase.Sentence(err))
		}
		inquiry.Topics = append(inquiry.Topics, web.Topic(text))
	}
	return experiment.Exam{Name: name, Inquiry: inquiry}
}
