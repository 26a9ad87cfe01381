package event_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"testing"
	"time"

	"pgregory.net/rapid"

	"sbox/domain/event"
	"sbox/domain/life"
)

func check(journal []event.Event) error {
	var previous event.Event
	for _, e := range journal {
		if err := e.Follows(previous); err != nil {
			return err
		}
		previous = e
	}
	return nil
}

func TestTheChainDetectsTampering(t *testing.T) {
	for name, tamper := range map[string]func(j []event.Event, i int){
		"payload":  func(j []event.Event, i int) { j[i].Payload = []byte("7") },
		"time":     func(j []event.Event, i int) { j[i].Time = j[i].Time.Add(1) },
		"kind":     func(j []event.Event, i int) { j[i].Kind = event.Verified },
		"ids":      func(j []event.Event, i int) { j[i].Facts, j[i].Episodes = nil, j[i].Facts },
		"loss":     func(j []event.Event, i int) { copy(j[i:], j[i+1:]) },
		"order":    func(j []event.Event, i int) { j[i], j[i+1] = j[i+1], j[i] },
		"renumber": func(j []event.Event, i int) { j[i], j[i+1] = j[i+1], j[i]; j[i].Sequence--; j[i+1].Sequence++ },
		"rewrite":  func(j []event.Event, i int) { j[i], _ = j[i].After(j[i-1], 7) },
	} {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			var written, journal []event.Event
			var last event.Event
			for _, payload := range rapid.SliceOfN(rapid.String(), 3, 6).Draw(t, "payloads") {
				at := life.Birth().In(time.FixedZone("east", 3600))
				last, _ = event.Event{Time: at, Kind: event.Taught, Facts: []string{"f"}}.After(last, payload)
				written = append(written, last)
			}
			data, err := json.Marshal(written)
			if err := errors.Join(err, json.Unmarshal(data, &journal), check(journal)); err != nil {
				t.Fatalf("an untouched journal fails: %v", err)
			}
			tamper(journal, rapid.IntRange(1, len(journal)-2).Draw(t, "at"))
			if check(journal) == nil {
				t.Error("it went unnoticed")
			}
		}))
	}
}

func TestAnErasedEventStillFollows(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var written, journal []event.Event
		var last event.Event
		erased := rapid.SliceOfN(rapid.Bool(), 1, 5).Draw(t, "erased")
		for _, erase := range erased {
			last, _ = event.Event{Time: life.Birth(), Kind: event.Taught}.After(last, "secret")
			if erase {
				last = last.Erase().Erase()
			}
			written = append(written, last)
		}
		data, err := json.Marshal(written)
		if err := errors.Join(err, json.Unmarshal(data, &journal), check(journal)); err != nil {
			t.Fatal(err)
		}
		for i, e := range journal {
			if e.Erased() != erased[i] || bytes.Contains(e.Payload, []byte("secret")) == erased[i] {
				t.Fatalf("event %d has %s", i, e.Payload)
			}
		}
		// An erased payload leaves the rest of its event covered.
		journal[0] = journal[0].Erase()
		if journal[0].Digest = "other"; check(journal) == nil {
			t.Fatal("a changed digest went unnoticed")
		}
	})
}

func TestAnEventThatHadNoPayloadIsNotErased(t *testing.T) {
	e, err := event.Event{Kind: event.Restarted}.After(event.Event{}, nil)
	if err := errors.Join(err, e.Follows(event.Event{})); err != nil || e.Erased() {
		t.Errorf("got %+v, %v", e, err)
	}
}
