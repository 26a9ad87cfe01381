package notebook_test

import (
	"testing"
	"time"

	"sbox/domain/notebook"
)

func TestRelative(t *testing.T) {
	now := time.Date(2000, 1, 1, 12, 0, 0, 0, time.UTC)
	for want, then := range map[string]time.Time{
		"just now":       now.Add(29 * time.Second),
		"1 minute ago":   now.Add(-30 * time.Second),
		"in 89 minutes":  now.Add(89 * time.Minute),
		"in 2 hours":     now.Add(90 * time.Minute),
		"2 days ago":     now.Add(-48 * time.Hour),
		"in 146097 days": now.AddDate(400, 0, 0),
	} {
		if got := notebook.Relative(then, now); got != want {
			t.Errorf("%v is %q, not %q", then, got, want)
		}
	}
}
