package curriculum_test

import (
	"testing"
	"time"

	"sbox/domain/curriculum"
)

func lesson(id, summary string) curriculum.Lesson {
	return curriculum.Lesson{ID: id, Summary: summary, SourceURL: "urn:test", License: "CC0-1.0"}
}

func TestACorrectionKeepsTheDate(t *testing.T) {
	l := lesson("a", "The mayor of Brill is Pell.")
	l.ValidFrom = time.Date(2031, 1, 1, 0, 0, 0, 0, time.UTC)
	if c, err := l.CorrectedTo("Poll", ""); err != nil || !c.ValidFrom.Equal(l.ValidFrom) {
		t.Errorf("got %v, %v", c.ValidFrom, err)
	}
}
