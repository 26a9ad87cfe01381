package experiment

func (s Spend) In(unit Unit) int64 { return s.in(unit) }
