// Package terminal shows progress and log messages on standard error, as bars on a
// terminal and as occasional lines elsewhere.
package terminal

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"github.com/mattn/go-isatty"
	"github.com/rs/zerolog"
	"github.com/vbauerster/mpb/v8"
)

// A Console implements [ports.Progress], and gives a logger whose lines never cut
// through a bar.
type Console struct {
	out  io.Writer
	log  zerolog.Logger
	bars bool

	mu sync.Mutex
	// shown holds the bars while there are any, and active counts them.
	shown  *mpb.Progress
	active int
}

// Options adjust a console.
type Options struct {
	// Level is the least severe that is shown. Progress counts as info.
	Level zerolog.Level
	// JSON writes each message as an object, and no bars.
	JSON bool
}

// New returns a console on out.
func New(out io.Writer, options Options) *Console {
	c := &Console{out: out}
	if file, ok := out.(*os.File); ok && !options.JSON && options.Level <= zerolog.InfoLevel {
		c.bars = isatty.IsTerminal(file.Fd()) && os.Getenv("TERM") != "dumb"
	}
	if options.JSON {
		c.log = zerolog.New(lines{c}).With().Timestamp().Logger().Level(options.Level)
		return c
	}
	c.log = zerolog.New(zerolog.ConsoleWriter{
		Out: lines{c}, NoColor: true, PartsExclude: []string{zerolog.TimestampFieldName},
		FormatLevel: func(level any) string {
			name := strings.Replace(fmt.Sprint(level), "warn", "warning", 1)
			if name == "info" {
				return ""
			}
			return name + ":"
		},
	}).Level(options.Level)
	return c
}

// Log returns the console's logger.
func (c *Console) Log() zerolog.Logger { return c.log }

// lines writes above the bars.
type lines struct{ *Console }

func (l lines) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.shown != nil {
		return l.shown.Write(p)
	}
	return l.out.Write(p)
}
