// Package curricula holds the lessons and exams that ship with sbox.
package curricula

import "embed"

// Starter has the files that the starter experiment reads, and the lessons that unlock the procedures.
//
//go:embed minerals.csv minerals.exam.jsonl expanded.jsonl
var Starter embed.FS
