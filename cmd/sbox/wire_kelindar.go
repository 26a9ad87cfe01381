//go:build kelindar

package main

import (
	"sbox/adapters/kelindar"
	"sbox/ports"
)

func (p *program) openKelindar(dir string) (ports.VectorIndex, error) {
	return kelindar.Open(dir, kelindar.Options{Log: p.log})
}
