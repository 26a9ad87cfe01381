package ports

import (
	"time"

	"sbox/domain/experiment"
)

// Runs is a folder of them, some of which may be under way. It is safe for concurrent use.
type Runs interface {
	// List returns them, the oldest first.
	List() ([]RunEntry, error)
	// Load returns a run with the trials that have ended so far. An id that List does not give fails with [ErrNotFound].
	Load(id string) (RunEntry, experiment.Run, error)
}

// A RunEntry is how far a run has got.
type RunEntry struct {
	ID         string              `json:"id"`
	Experiment string              `json:"experiment"`
	Question   string              `json:"question,omitempty"`
	Started    time.Time           `json:"started"`
	Status     experiment.Status   `json:"status"`
	Decision   experiment.Decision `json:"decision"`
	// Ended counts the trials that have, of Trials.
	Ended  int `json:"ended"`
	Trials int `json:"trials"`
	// Tasks are those that it was last at, while it runs, and Updated is when it said so.
	Tasks   []RunTask `json:"tasks,omitempty"`
	Updated time.Time `json:"updated,omitzero"`
	// Error says why it cannot be read.
	Error string `json:"error,omitempty"`
}

// A RunTask is a [Task] as it stands.
type RunTask struct {
	Title string `json:"title"`
	Done  int64  `json:"done"`
	Total int64  `json:"total"`
	Unit  Unit   `json:"unit"`
}
