package memory

import (
	"slices"
	"time"

	"sbox/domain/event"
	"sbox/domain/fact"
)

// An outcast is a fact that has been out of use since some time.
type outcast struct {
	id    string
	since time.Time
}

// resettle leaves in use what was, and nothing else, now that the purged facts are gone.
func (p *purge) resettle() error {
	for {
		if err := p.settle(); err != nil {
			return err
		}
		changed, err := p.retireRevived()
		if err == nil && changed == 0 {
			changed, err = p.reseat()
		}
		if err != nil || changed == 0 {
			return err
		}
	}
}

// retireRevived retires each fact that the purge has put back in use, and returns how many.
func (p *purge) retireRevived() (changed int, _ error) {
	for _, was := range p.outOfUse {
		n, err := p.amend([]string{was.id}, event.Retired, func(f *fact.Fact) {
			if f.Status == fact.Active {
				was.bury(f)
			}
		})
		if changed += n; err != nil {
			return 0, err
		}
	}
	return changed, nil
}

// bury retires the fact so that it has no say over anything learned after it.
func (o outcast) bury(f *fact.Fact) {
	f.Retire(fact.Retirement{From: o.since, After: f.Order})
}

// reseat disarms each fact that has taken an active one's place, since a correction or a repeat
// that led to a purged fact now leads elsewhere. It returns how many it changed.
func (p *purge) reseat() (changed int, _ error) {
	facts, err := p.Kept(fact.IDs(p.held))
	if err != nil {
		return 0, err
	}
	for _, unseated := range slices.DeleteFunc(facts, func(f fact.Fact) bool { return f.By == "" }) {
		n, err := p.amend([]string{unseated.By}, event.Settled, func(f *fact.Fact) {
			if i := slices.IndexFunc(p.outOfUse, func(was outcast) bool { return was.id == f.ID }); i >= 0 {
				p.outOfUse[i].bury(f)
			}
			if unseated.Reason == fact.Corrected {
				f.Corrects = nil
			}
		})
		if changed += n; err != nil {
			return 0, err
		}
	}
	return changed, nil
}
