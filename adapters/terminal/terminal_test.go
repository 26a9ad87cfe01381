package terminal_test

import (
	"encoding/json"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rs/zerolog"

	"sbox/adapters/terminal"
	"sbox/ports"
)

func TestLevels(t *testing.T) {
	for level, want := range map[zerolog.Level]string{
		zerolog.DebugLevel: "debug: one\ntwo\nwarning: three\nerror: four\n",
		zerolog.InfoLevel:  "two\nwarning: three\nerror: four\n",
		zerolog.ErrorLevel: "error: four\n",
		zerolog.Disabled:   "",
	} {
		var out strings.Builder
		log := terminal.New(&out, terminal.Options{Level: level}).Log()
		log.Debug().Msg("one")
		log.Info().Msg("two")
		log.Warn().Msg("three")
		log.Error().Msg("four")
		if out.String() != want {
			t.Errorf("at %s the log is %q, want %q", level, &out, want)
		}
	}
}

func TestProgressOffATerminalIsAnOccasionalLine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		console := terminal.New(&out, terminal.Options{Level: zerolog.InfoLevel})
		console.Begin("weights", 5e6, ports.Bytes).End()
		task := console.Begin("train", 25, ports.Steps)
		for step := range int64(25) {
			time.Sleep(time.Second)
			task.Set(step + 1)
		}
		task.End()
		if want := "weights: 0 of 5 MB\ntrain: 10 of 25 steps\ntrain: 20 of 25 steps\n"; out.String() != want {
			t.Errorf("the progress is %q, want %q", &out, want)
		}
	})
}

func TestProgressAsJSON(t *testing.T) {
	var out strings.Builder
	terminal.New(&out, terminal.Options{Level: zerolog.InfoLevel, JSON: true}).Begin("weights", 5e6, ports.Bytes).End()
	var line struct{ Level, Message string }
	if err := json.Unmarshal([]byte(out.String()), &line); err != nil || line.Level != "info" || line.Message != "weights: 0 of 5 MB" {
		t.Errorf("the progress is %q: %v", &out, err)
	}
}
