package httpapi

import (
	"time"

	"sbox/app"
	"sbox/domain/episode"
	"sbox/domain/experiment"
	"sbox/domain/notebook"
)

// About is what a server says of itself.
type About struct {
	Version string       `json:"version"`
	Box     string       `json:"box"`
	Mode    episode.Mode `json:"mode"`
	// Model is empty in safe mode.
	Model    string `json:"model"`
	Embedder string `json:"embedder"`
}

// Machine is how the computer stands.
type Machine struct {
	Hardware experiment.Hardware `json:"hardware"`
	// CPUSeconds is all that the server has used, and MemoryBytes what it holds now.
	CPUSeconds      float64 `json:"cpu_seconds"`
	MemoryBytes     int64   `json:"memory_bytes"`
	PeakMemoryBytes int64   `json:"peak_memory_bytes"`
	// Storage has the bytes of each part of the box.
	Storage map[string]int64 `json:"storage"`
}

// A Command is one of the program's, with the files that it reads. The server opens none for it.
type Command struct {
	Args  []string          `json:"args"`
	Files map[string][]byte `json:"files,omitempty"`
}

// An Outcome is what one printed, and its exit code.
type Outcome struct {
	Stdout string `json:"stdout"`
	Stderr string `json:"stderr"`
	Code   int    `json:"code"`
}

type (
	box struct {
		About
		app.Overview
	}
	system struct {
		Machine
		UptimeSeconds float64 `json:"uptime_seconds"`
		Requests      int64   `json:"requests"`
		// Waiting counts the changes that are in hand or queued.
		Waiting int           `json:"waiting"`
		Ledger  app.BoxLedger `json:"ledger"`
	}
	change struct {
		Sequence uint64 `json:"sequence"`
	}
)

func (s *Server) systemRoutes() []route {
	return []route{
		on("GET /box", "Sum up the box and its life", func(c *call, _ none) (box, error) {
			overview, err := s.Service.Overview(c)
			return box{s.About, overview}, err
		}),
		on("GET /system", "Show the processor, memory, storage, throughput and costs", func(c *call, _ none) (system, error) {
			overview, err := s.Service.Overview(c)
			return system{s.Machine(), time.Since(s.started).Seconds(), s.served.Load(), s.Service.Waiting(), overview.Ledger}, err
		}),
		on("GET /events", "Follow the box and the runs", s.events).
			streams("box {sequence}, when the journal has grown; run, with an item of /runs, while one is under way and when it ends; and reminder, with a note."),
		on("POST /commands", "Run a memory command of the program on the box", func(c *call, command Command) (Outcome, error) { return s.Command(c, command) }).withFiles(),
		on("GET /openapi.json", "Give this document", func(*call, none) (map[string]any, error) { return s.document() }).forAll(),
	}
}

// Ringer returns what sends a reminder to every stream of events, or nil while there is none to hear it.
func (s *Server) Ringer() (ring func(notebook.Note)) {
	for range s.listeners.Range {
		return func(n notebook.Note) {
			for listener := range s.listeners.Range {
				select {
				case listener.(chan notebook.Note) <- n:
				default:
				}
			}
		}
	}
	return nil
}

func (s *Server) events(c *call, _ none) (last change, _ error) {
	const runsFollowed, quiet = 20, 15
	if !c.wantsEvents() {
		sequence, err := s.Service.Sequence(c)
		return change{sequence}, err
	}
	reminders, ticker, running := make(chan notebook.Note, 16), time.NewTicker(time.Second), map[string]bool{}
	s.listeners.Store(reminders, true)
	defer s.listeners.Delete(reminders)
	defer ticker.Stop()
	for tick := 0; ; tick++ {
		sequence, err := s.Service.Sequence(c)
		if err != nil {
			return last, err
		} else if sequence != last.Sequence || tick%quiet == 0 {
			last.Sequence = sequence
			c.send("box", last)
		}
		runs, _ := s.Gallery.List(app.Window{Limit: runsFollowed}) // The list itself says what is wrong.
		for _, run := range runs.Items {
			if was := running[run.ID]; was || run.Status == experiment.Running {
				running[run.ID] = run.Status == experiment.Running
				c.send("run", run)
			}
		}
		select {
		case n := <-reminders:
			c.send("reminder", n)
		case <-ticker.C:
		case <-c.Done():
			return last, nil
		case <-s.closing.Done():
			return last, nil
		}
	}
}
