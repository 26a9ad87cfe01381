package exam

import (
	"sbox/domain/curriculum"
	"sbox/domain/fact"
)

func (c *Corpus) AddWorld(world curriculum.World, drilled []fact.Form) { c.addWorld(world, drilled) }
func (c *Corpus) Find(question string) (string, bool)                  { return c.find(question) }
func (c *Corpus) Overlap(question string) float64                      { return c.overlap(question) }
