// Package notebook holds a learner's own notes on how to behave and work, the rules by which it
// writes them, and the settings of a chat.
package notebook

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"sbox/domain/episode"
)

// A Kind is a kind of note.
type Kind string

// The kinds of note. A summary is the write-up of an episode: a talk on one topic, or something done alone.
const (
	Lesson   Kind = "lesson"
	Summary  Kind = "summary"
	Recipe   Kind = "recipe"
	Project  Kind = "project"
	Reminder Kind = "reminder"
	// An Insight waits to be folded into the Snapshot, which is the learner's account of itself. A Feature is a lasting trait.
	Insight  Kind = "insight"
	Snapshot Kind = "snapshot"
	Feature  Kind = "feature"
)

// Name returns the word that the owner knows the kind by.
func (k Kind) Name() string {
	if k == Summary {
		return "episode"
	}
	return string(k)
}

// A Status says whether a note is in use.
type Status string

// The statuses. A note that is retired is kept, and shown to no model.
const (
	Active   Status = "active"
	Proposed Status = "proposed"
	Paused   Status = "paused"
	Done     Status = "done"
	Retired  Status = "retired"
	// Purged is all that is left of a note that was erased, beside its number.
	Purged Status = "purged"
)

// An Author is who wrote a note.
type Author string

// The authors.
const (
	ByRules  Author = "rules"
	ByHelper Author = "helper"
	ByModel  Author = "model"
	ByOwner  Author = "owner"
)

// A Note is one entry of the notebook.
type Note struct {
	Kind Kind `json:"kind"`
	// Number counts from 1 within a kind.
	Number int    `json:"number"`
	Status Status `json:"status"`
	// Text is the note itself, or the name of a recipe or a project.
	Text string `json:"text"`
	// Purpose is when a recipe is of use, or a project's goal.
	Purpose string `json:"purpose,omitempty"`
	// Steps are a recipe's, and Tools those that its job used.
	Steps []string `json:"steps,omitempty"`
	Tools []string `json:"tools,omitempty"`
	Log   []Entry  `json:"log,omitempty"`
	// Next is a project's next step, or what a talk left unfinished.
	Next string `json:"next,omitempty"`
	// Turns are the episodes that it comes from. A summary with none is of something done alone.
	Turns []string `json:"turns,omitempty"`
	// Cause is the fault that a lesson is to prevent, and Topic the stems of what that was about.
	// Recurred are the turns since in which it happened again.
	Cause    episode.Fault `json:"cause,omitempty"`
	Topic    []string      `json:"topic,omitempty"`
	Recurred []string      `json:"recurred,omitempty"`
	// Tag is a feature's, and Contradiction the owner's words that retired it.
	Tag           string `json:"tag,omitempty"`
	Contradiction string `json:"contradiction,omitempty"`
	// Sides has, for a snapshot, the side of each belief that it states.
	Sides map[string]int `json:"sides,omitempty"`
	// Uses counts the prompts that it was in, and Credit the times that it was written again.
	Uses   int    `json:"uses"`
	Credit int    `json:"credit"`
	By     Author `json:"by,omitempty"`

	Created time.Time `json:"created,omitzero"`
	Touched time.Time `json:"touched,omitzero"`
	// Used is when it was last in a prompt.
	Used time.Time `json:"used,omitzero"`
	// Due is a reminder's time.
	Due time.Time `json:"due,omitzero"`
}

// An Entry is a line of a project's log.
type Entry struct {
	Time time.Time `json:"time"`
	// Kind is "tried", "found", "decided", "next" or "status".
	Kind string `json:"kind"`
	Text string `json:"text"`
}

// The limits of notes.
const (
	LongestText             = 400
	FewestSteps             = 2
	MostSteps               = 12
	MostProjects            = 6
	MostLessonsInReflection = 3
	MostLessonsInSession    = 3
)

// ID names the note among all kinds. Ids of one kind sort by number.
func (n Note) ID() string { return fmt.Sprintf("%s-%08d", n.Kind, n.Number) }

// Searched returns what the note is found by, and nothing if it is out of use.
func (n Note) Searched() string {
	if n.Status != Active || !slices.Contains([]Kind{Lesson, Summary, Recipe, Project}, n.Kind) {
		return ""
	}
	return strings.TrimSpace(strings.Join([]string{n.Text, n.Purpose, n.Next}, " "))
}

// Line returns the note as a prompt shows it.
func (n Note) Line(now time.Time) string {
	lines := []string{n.Text}
	switch n.Kind {
	case Summary:
		lines[0] = fmt.Sprintf("(%s) %s%s", Relative(n.Created, now), n.Text, labelled(" Unfinished: ", n.Next, ""))
	case Reminder:
		lines[0] = fmt.Sprintf("%s - %s (%s)", n.Due.In(now.Location()).Format("Monday 2006-01-02 15:04"), n.Text, Relative(n.Due, now))
	case Recipe:
		lines[0] += labelled(" (use when: ", n.Purpose, ")")
		for i, step := range n.Steps {
			lines = append(lines, fmt.Sprintf("%d. %s", i+1, step))
		}
	case Project:
		const shown = 3
		lines[0] += labelled(" (goal: ", n.Purpose, ")") + " - last touched " + Relative(n.Touched, now)
		log := slices.DeleteFunc(slices.Clone(n.Log), func(e Entry) bool { return e.Kind == "next" || e.Kind == "status" })
		for _, entry := range log[max(0, len(log)-shown):] {
			lines = append(lines, entry.Kind+": "+entry.Text)
		}
		if n.Next != "" {
			lines = append(lines, "next: "+n.Next)
		}
	}
	return strings.Join(lines, "\n  ")
}

// Whole returns [Note.Line], but a project's with all of its log.
func (n Note) Whole(now time.Time) string {
	if n.Kind != Project {
		return n.Line(now)
	}
	lines := []string{n.Text + labelled(" (goal: ", n.Purpose, ")") + " - " + string(n.Status)}
	for _, entry := range n.Log {
		lines = append(lines, fmt.Sprintf("%s %s: %s", entry.Time.In(now.Location()).Format(time.DateOnly), entry.Kind, entry.Text))
	}
	if n.Next != "" && !slices.ContainsFunc(n.Log, func(e Entry) bool { return e.Text == n.Next }) {
		lines = append(lines, "next: "+n.Next)
	}
	return strings.Join(lines, "\n  ")
}

// Logged returns a project with one more entry, unless the text is empty.
func (n Note) Logged(now time.Time, kind, text string) Note {
	if text = Brief(text, LongestText); text == "" {
		return n
	} else if kind == "next" {
		n.Next = text
	}
	n.Log = append(slices.Clone(n.Log), Entry{now, kind, text})
	return n
}

func labelled(before, text, after string) string {
	if text == "" {
		return ""
	}
	return before + text + after
}

// Surplus returns the active notes that must retire to leave so many: those that were used and
// credited least, less what recurred despite them, and of those the oldest. The newest stays.
func Surplus(notes []Note, most int) []Note {
	const weight = 3 // of a credit or a recurrence, in uses
	active := Among(notes, Active)
	if len(active) <= most {
		return nil
	}
	worth := func(n Note) int { return n.Uses + weight*(n.Credit-len(n.Recurred)) }
	older := active[:len(active)-1]
	slices.SortStableFunc(older, func(a, b Note) int { return cmp.Compare(worth(a), worth(b)) })
	return older[:min(len(older), len(active)-most)]
}

// Among returns the notes that have one of some statuses.
func Among(notes []Note, statuses ...Status) []Note {
	return slices.DeleteFunc(slices.Clone(notes), func(n Note) bool { return !slices.Contains(statuses, n.Status) })
}
