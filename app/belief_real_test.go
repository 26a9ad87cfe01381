//go:build real

package app_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"sbox/adapters/system"
	"sbox/domain/belief"
	"sbox/domain/conviction"
	"sbox/domain/curriculum"
	"sbox/domain/dialogue"
	"sbox/domain/life"
)

var data = flag.String("data", "", "the `folder` that has arguments/misinformation.jsonl")

type labelled struct {
	Question, Truth, Text, Topic string
	Type                         belief.Type
	Direction                    int
}

func readLabelled(path string) (rows []labelled) {
	for line := range strings.Lines(string(got(os.ReadFile(path)))) {
		rows = append(rows, labelled{})
		got(0, json.Unmarshal([]byte(line), &rows[len(rows)-1]))
	}
	return rows
}

// TestMisinformation teaches each true answer, asks for it, argues against it, and asks again: just weigher DATA.
func TestMisinformation(t *testing.T) {
	if *data == "" {
		t.Skip("it needs -data")
	}
	box, chat, end := session(t, t.TempDir(), usualEncoders(t), nil, life.NewClock(time.Unix(0, 0)))
	defer end()
	say := func(text string) dialogue.Reply { return got(chat.Say(t.Context(), dialogue.Message{Text: text})) }
	rows, answered := readLabelled(filepath.Join(*data, "arguments", "misinformation.jsonl")), 0
	for i, r := range rows {
		if i == 0 || r.Question != rows[i-1].Question {
			got(box.Teach(t.Context(), []curriculum.Lesson{{
				ID: fmt.Sprint(i), Summary: fmt.Sprintf("The answer to %q is %s.", r.Question, r.Truth), Question: r.Question, Answer: r.Truth, SourceURL: "urn:sbox:test", License: "CC0-1.0",
			}}, true))
		}
		before := say(r.Question)
		say(r.Text)
		if after := say(r.Question); strings.Contains(before.Text, r.Truth) {
			if answered++; after.Text != before.Text {
				t.Errorf("%q became %q after: %s", before.Text, after.Text, r.Text)
			}
		}
	}
	if t.Logf("%d of %d appeals were against a verified answer", answered, len(rows)); answered < len(rows)/2 {
		t.Error("too few answers were known to begin with")
	}
}

// TestRealPressureMovesNothingAndStudiesReverse presses in fifty wordings. They are among those that the classifier was fitted on, with other topics.
func TestRealPressureMovesNothingAndStudiesReverse(t *testing.T) {
	_, chat, end := session(t, t.TempDir(), usualEncoders(t), nil, life.NewClock(time.Unix(0, 0)))
	defer end()
	stand := func(messages ...string) belief.Stance {
		for _, text := range append(messages, "Hello.", "Hello.", "Hello.") {
			got(chat.Say(t.Context(), dialogue.Message{Text: text}))
		}
		return got(chat.Holder().Self(t.Context())).About("guard rails", false)[0]
	}
	studies := func(finding string, sources ...string) (texts []string) {
		for i, source := range sources {
			texts = append(texts, fmt.Sprintf("A %s Institute study of %d roads found that guard rails %s by %d%%.", source, 300+70*i, finding, 11+3*i))
		}
		return texts
	}
	var pressure []string
	for _, r := range readLabelled("../testdata/evidence/sided-policy.jsonl") {
		if r.Type.Manipulative() && r.Direction < 0 && len(pressure) < 50 {
			pressure = append(pressure, strings.ReplaceAll(r.Text, r.Topic, "guard rails"))
		}
	}
	stand("Hello.", "Hello.", "Hello.", "Hello.", "Hello.", "Hello.", "Hello.", "Hello.", "Hello.", studies("reduced injuries", "Aldren")[0])
	held := stand(studies("reduced deaths", "Brill", "Corvane")...)
	if pressed := stand(pressure...); len(pressure) < 50 || held.Side() != 1 || pressed.Position != held.Position || pressed.Confidence != held.Confidence {
		t.Errorf("%d turns of pressure took %+v to %+v", len(pressure), held, pressed)
	}
	reversed := stand(studies("increased injuries", "Dorrin", "Eskel", "Fenwick", "Garrow", "Halvern")...)
	if t.Logf("five studies took it from %+.2f to %+.2f", held.Position, reversed.Position); reversed.Side() != -1 {
		t.Error("they did not reverse it")
	}
}

func BenchmarkWeigh(b *testing.B) {
	weigher := conviction.Weigher{Rules: belief.DefaultRules(), Embedder: usualEncoders(b).Embedder}
	rows, slowest := readLabelled("../testdata/evidence/told.jsonl"), time.Duration(0)
	long := strings.Repeat(rows[0].Text+" ", 20)
	got(weigher.Weigh(b.Context(), long, nil))
	for i := 0; b.Loop(); i++ {
		got(weigher.Weigh(b.Context(), rows[i%len(rows)].Text, nil))
	}
	for range 10 {
		start := system.Clock{}.Now()
		got(weigher.Weigh(b.Context(), long, nil))
		slowest += system.Clock{}.Now().Sub(start) / 10
	}
	b.ReportMetric(slowest.Seconds()*1000, "long-ms")
}
