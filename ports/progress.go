package ports

// Progress shows long work to whoever is waiting. It is safe for concurrent use.
type Progress interface {
	// Begin announces a task of total units.
	Begin(title string, total int64, unit Unit) Task
}

// A Unit is what a task counts.
type Unit string

// The units of tasks.
const (
	Bytes     Unit = "bytes"
	Steps     Unit = "steps"
	Questions Unit = "questions"
	Turns     Unit = "turns"
	Events    Unit = "events"
	Files     Unit = "files"
	Trials    Unit = "trials"
)

// A Task is one piece of long work.
type Task interface {
	// Set says how many units are done.
	Set(done int64)
	// End says that the work has stopped, finished or not.
	End()
}
