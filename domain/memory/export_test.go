package memory

import "sbox/domain/fact"

func (c *Change) PutFact(f fact.Fact) error { return c.putFact(f) }
