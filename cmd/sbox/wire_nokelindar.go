//go:build !kelindar

package main

import "sbox/ports"

func (p *program) openKelindar(string) (ports.VectorIndex, error) {
	return nil, usagef(`this sbox was built without the kelindar index; use "flat", which reads the same files, or build with -tags kelindar as docs/memory.md says`)
}
