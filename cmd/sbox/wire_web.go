package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"sbox/adapters/system"
	"sbox/adapters/web"
	"sbox/adapters/workspace"
	"sbox/app"
	"sbox/domain/experiment"
	"sbox/domain/source"
	"sbox/domain/study"
	"sbox/ports"
)

var errWebOff = usagef("the web is off; sbox study --search switches it on, with a folder, wikipedia, mediawiki:URL or searxng:URL")

func webClient(allow []string) *web.Client {
	return web.New(web.Options{Version: build().Version, Contact: os.Getenv("SBOX_CONTACT"), Allow: allow})
}

// engineOpener returns one whose engines share their rate limits, where they allow the same hosts.
func engineOpener() func(string, []string) (ports.Engine, error) {
	var clients sync.Map
	return func(name string, allow []string) (ports.Engine, error) {
		client, _ := clients.LoadOrStore(fmt.Sprint(allow), webClient(allow))
		return client.(*web.Client).Engine(name)
	}
}

// webFlags change what a box remembers of the web.
type webFlags struct{ source.Settings }

func (f *webFlags) add(command *cobra.Command) {
	usual, flags := source.DefaultSettings(), command.Flags()
	flags.StringArrayVar(&f.Search, "search", nil, "an `engine`: a folder, wikipedia, mediawiki:URL or searxng:URL; may be repeated")
	flags.StringSliceVar(&f.Trust, "trust", nil, "`sources` whose word is enough: hosts, starts of URLs, folders or files")
	flags.StringSliceVar(&f.Allow, "allow", nil, "`hosts` whose pages may have private addresses")
	flags.IntVar(&f.Agree, "agree", usual.Agree, "verify a claim once `n` independent sources make it")
	flags.IntVar(&f.Pages, "pages", usual.Pages, "read `n` results of each search")
	flags.StringVar(&f.Teacher, "teacher", "", "a `model` that words the explanations")
}

func (f webFlags) given(p *program) bool {
	return slices.ContainsFunc([]string{"search", "trust", "allow", "agree", "pages", "teacher"}, p.given)
}

// over returns some settings with the flags that were given in the place of theirs.
func (f webFlags) over(p *program, s source.Settings) (source.Settings, error) {
	list := func(name string, kept *[]string, given []string, each func(string) string) {
		if p.given(name) {
			*kept = nil
		}
		for _, entry := range given {
			if entry != experiment.None {
				*kept = append(*kept, each(entry))
			}
		}
	}
	list("allow", &s.Allow, f.Allow, strings.TrimSpace)
	list("search", &s.Search, f.Search, func(engine string) string {
		if kind, _, err := source.Service(engine); kind == "" && err == nil && engine != "" {
			engine, _ = filepath.Abs(engine) // Opening it tells what is wrong.
		}
		return engine
	})
	list("trust", &s.Trust, f.Trust, func(entry string) string {
		if _, err := os.Stat(entry); err == nil {
			entry, _ = filepath.Abs(entry) // It is there.
			return web.FileURL(entry)
		}
		return entry
	})
	for _, entry := range s.Trust {
		if host, _, _ := strings.Cut(entry, "/"); p.given("trust") && (host == "" || host[0] == '.' || !strings.ContainsAny(host, ".:") && host != "localhost") {
			return s, usagef("--trust %s is no host, and there is no such folder or file", entry)
		}
	}
	if p.given("agree") {
		s.Agree = f.Agree
	}
	if p.given("pages") {
		s.Pages = f.Pages
	}
	if p.given("teacher") {
		s.Teacher = strings.TrimSuffix(anchored(f.Teacher), experiment.None)
	}
	if min(s.Agree, s.Pages) < 1 || max(s.Agree, s.Pages) > source.MostPages || slices.Contains(s.Search, "") {
		return s, usagef("--agree and --pages must be from 1 to %d, and --search must not be empty", source.MostPages)
	} else if !p.given("search") {
		return s, nil
	}
	_, err := engines(s)
	return s, err
}

func engines(s source.Settings) (all []ports.Engine, _ error) {
	client := webClient(s.Allow)
	for _, name := range s.Search {
		engine, err := client.Engine(name)
		if err != nil {
			return nil, err
		}
		all = append(all, engine)
	}
	return all, nil
}

func (p *program) hasBox() bool {
	dir, err := p.boxDir()
	if err == nil {
		_, err = os.Stat(dir)
	}
	return err == nil
}

func (b *openBox) web() source.Settings {
	if b.settings.Web == nil {
		return source.DefaultSettings()
	}
	return *b.settings.Web
}

func (b *openBox) rememberWeb(flags webFlags) error {
	s, err := flags.over(b.models.program, b.web())
	if err != nil || reflect.DeepEqual(s, b.web()) {
		return err
	}
	b.settings.Web = &s
	return workspace.WriteSettings(b.dir, b.settings)
}

// student fails if the box's web is off.
func (b *openBox) student(ctx context.Context) (*study.Student, error) {
	s := b.web()
	all, err := engines(s)
	if err != nil {
		return nil, err
	} else if len(all) == 0 {
		return nil, errWebOff
	}
	student := b.Student(s, all)
	if s.Teacher == "" {
		return student, nil
	}
	model, _, err := b.models.load(ctx, app.ModelChoice{Source: s.Teacher, Precision: b.settings.Precision})
	if err == nil {
		student.Teacher, err = app.Hire(ctx, model, system.Meter{}, func(err error) { b.models.log.Warn().Err(err).Msg("the teacher could not be asked") })
	}
	return student, err
}
