// Package experiments holds the studies that ship with sbox.
package experiments

import _ "embed" // for Starter

// Starter is the experiment that sbox init writes.
//
//go:embed starter.hcl
var Starter string
