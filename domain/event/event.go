// Package event holds the journal's entries and the hash chain that links them.
package event

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"time"
)

// An Event is one entry of a journal.
type Event struct {
	// Sequence counts from 1.
	Sequence uint64    `json:"sequence"`
	Time     time.Time `json:"time"`
	Kind     Kind      `json:"kind"`
	// Facts and Episodes are the ids of the records that the event wrote.
	Facts    []string        `json:"facts,omitempty"`
	Episodes []string        `json:"episodes,omitempty"`
	Payload  json.RawMessage `json:"payload"`
	// Digest is the payload's SHA-256. The chain covers the digest and not the
	// payload, so that a payload can be erased without breaking it.
	Digest string `json:"digest"`
	// Hash covers the previous event's hash and all of the above.
	Hash string `json:"hash"`
}

// A Kind says what happened.
type Kind string

// The kinds of event.
const (
	Created      Kind = "created"
	Taught       Kind = "taught"
	Verified     Kind = "verified"
	Retired      Kind = "retired"
	Restored     Kind = "restored"
	Settled      Kind = "settled"
	Answered     Kind = "answered"
	Judged       Kind = "judged"
	Declared     Kind = "declared"
	Withdrawn    Kind = "withdrawn"
	Used         Kind = "used"
	Purged       Kind = "purged"
	Examined     Kind = "examined"
	Consolidated Kind = "consolidated"
	Trained      Kind = "trained"
	Slept        Kind = "slept"
	Phase        Kind = "phase"
	Waited       Kind = "waited"
	Restarted    Kind = "restarted"
	Lived        Kind = "lived"
	Reused       Kind = "reused"
	Spoke        Kind = "spoke"
	Summarized   Kind = "summarized"
	Heard        Kind = "heard"
	Undone       Kind = "undone"
	Noted        Kind = "noted"
	Reflected    Kind = "reflected"
	Helped       Kind = "helped"
	Believed     Kind = "believed"
	Reset        Kind = "reset"
	Searched     Kind = "searched"
	Fetched      Kind = "fetched"
	Studied      Kind = "studied"
)

// Kinds returns the kinds of event.
func Kinds() []Kind {
	return []Kind{
		Created, Taught, Verified, Retired, Restored, Settled, Answered, Judged, Declared, Withdrawn, Used, Purged, Examined,
		Consolidated, Trained, Slept, Phase, Waited, Restarted, Lived, Reused, Spoke, Summarized, Heard, Undone, Noted, Reflected, Helped,
		Believed, Reset, Searched, Fetched, Studied,
	}
}

// After returns e as the event that follows previous, which is zero at the start
// of a journal, with payload in JSON.
func (e Event) After(previous Event, payload any) (Event, error) {
	data, err := json.Marshal(payload)
	if err != nil {
		return Event{}, fmt.Errorf("encode %s event: %w", e.Kind, err)
	}
	e.Sequence, e.Time = previous.Sequence+1, e.Time.UTC()
	e.Payload, e.Digest = data, sum(data)
	e.Hash = e.hash(previous)
	return e, nil
}

// Follows returns an error unless e is, unchanged, the event after previous.
func (e Event) Follows(previous Event) error {
	switch {
	case e.Sequence != previous.Sequence+1:
		return fmt.Errorf("journal event %d follows event %d", e.Sequence, previous.Sequence)
	case e.Hash != e.hash(previous) || e.Digest != sum(e.Payload) && !e.Erased():
		return fmt.Errorf("journal event %d was changed after it was written", e.Sequence)
	}
	return nil
}

// Erase returns the event without its payload. It still follows the one before.
func (e Event) Erase() Event {
	e.Payload = json.RawMessage("null")
	return e
}

// Erased reports whether the event has lost its payload.
func (e Event) Erased() bool { return string(e.Payload) == "null" && e.Digest != sum(e.Payload) }

func (e Event) hash(previous Event) string {
	return sum(fmt.Appendf(nil, "%s %d %s %s %q %q %s", previous.Hash, e.Sequence,
		e.Time.UTC().Format(time.RFC3339Nano), e.Kind, e.Facts, e.Episodes, e.Digest))
}

func sum(data []byte) string {
	digest := sha256.Sum256(data)
	return hex.EncodeToString(digest[:])
}
