package experiment

import (
	"sbox/domain/curriculum"
	"sbox/domain/episode"
	"sbox/domain/fact"
)

// An Exam measures a learner and leaves no trace in it. One of Curriculum, File,
// Text, HellaSwag and Feedback is set.
type Exam struct {
	Name string `json:"name"`
	// Curriculum is asked about in the templates of Wording.
	Curriculum curriculum.Ref `json:"curriculum,omitzero"`
	// Tasks, if set, has the curriculum asked about as a world, in at most Limit questions, unless that is zero.
	Tasks TaskSet `json:"tasks,omitempty"`
	Limit int     `json:"limit,omitempty"`
	// Reverse asks for each subject by its value.
	Reverse bool `json:"reverse,omitempty"`
	// Columns, if set, has each lesson's own columns give the question, in place of templates.
	Columns Columns `json:"columns,omitzero"`
	// Unknown adds so many questions like the curriculum's, of UnknownKind, that have no
	// answer. With OnlyUnknown, it asks no others.
	UnknownKind Stranger `json:"unknown_kind,omitempty"`
	Unknown     int      `json:"unknown,omitempty"`
	OnlyUnknown bool     `json:"only_unknown,omitempty"`
	// File names a paper of questions.
	File string `json:"file,omitempty"`
	// About narrows the paper to the questions on a curriculum's lessons, and Unknown of those that have no answer.
	About curriculum.Ref `json:"about,omitzero"`
	// DropTrained leaves out a question that stands in taught or trained text, which is otherwise a leak.
	DropTrained bool `json:"drop_trained,omitempty"`
	// Wording is [fact.Trained] for an exam whose questions may have been taught
	// or trained on. Otherwise that is a leak.
	Wording fact.Wording `json:"wording,omitempty"`
	// Text names a paper of general text, of which the first Tokens are scored.
	Text   string `json:"text,omitempty"`
	Tokens int    `json:"tokens,omitempty"`
	// HellaSwag names a paper of scenes, of which the first Limit are put, unless that is zero.
	HellaSwag  string                `json:"hellaswag,omitempty"`
	Convention curriculum.Convention `json:"convention,omitempty"`
	// Script names the paper of a converse step, which is marked as an exam is, though it leaves its traces.
	Script string `json:"script,omitempty"`
	// Inquiry is that of a study step, of which the same holds.
	Inquiry *Inquiry `json:"inquiry,omitempty"`
	// Feedback asks about the replay buffer, with so many Variants of each result.
	Feedback bool `json:"feedback,omitempty"`
	Variants int  `json:"variants,omitempty"`
	// Answer, Recall and Tools are the arm's, unless the exam sets its own.
	Answer episode.Mode `json:"answer,omitempty"`
	Recall bool         `json:"recall,omitempty"`
	Tools  bool         `json:"tools,omitempty"`
}

// Scores reports whether the model is given texts to score, and answers nothing.
func (e Exam) Scores() bool { return e.Text != "" || e.HellaSwag != "" }

// Columns name those of a lesson that make a question. One of Question and Opening is set.
type Columns struct {
	Question string `json:"question,omitempty"`
	// Opening is a text to continue, which must go on with the answer.
	Opening string `json:"opening,omitempty"`
	Answer  string `json:"answer,omitempty"`
	// Rival is a wrong answer, for [Preference].
	Rival string `json:"rival,omitempty"`
}

// A Stranger is a kind of question that has no answer.
type Stranger string

// The kinds of stranger.
const (
	// UnknownSubject asks about an invented name. It is the default.
	UnknownSubject Stranger = "subject"
	// NearMiss asks about a taught name with one letter changed.
	NearMiss Stranger = "near_miss"
	// OtherRelation asks about a taught subject what was taught only of others.
	OtherRelation Stranger = "relation"
	// NewRelation asks about a taught subject what was taught of none.
	NewRelation Stranger = "new_relation"
)

// Strangers returns the kinds of stranger, the default first.
func Strangers() []Stranger { return []Stranger{UnknownSubject, NearMiss, OtherRelation, NewRelation} }
