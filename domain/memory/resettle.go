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
			changed, err = p.reseatOne()
		}
		if err != nil || changed == 0 {
			return err
		}
	}
}

// retireRevived retires each fact that the purge has put back in use, by itself or as a repeat,
// and returns how many.
func (p *purge) retireRevived() (changed int, _ error) {
	for _, was := range p.outOfUse {
		holder, err := p.Fact(was.id)
		for err == nil && holder.Status == fact.Merged {
			holder, err = p.Fact(holder.By)
		}
		n := 0
		if err == nil && holder.Status == fact.Active {
			n, err = p.amend([]string{was.id}, event.Retired, was.bury)
		}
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

// reseatOne gives a fact that was active its place back, and returns how many facts it changed.
// One loses its place where a correction that led to a purged fact now leads elsewhere.
func (p *purge) reseatOne() (changed int, _ error) {
	facts, err := p.Kept(fact.IDs(p.held))
	for i := 0; i < len(facts) && changed == 0 && err == nil; i++ {
		if facts[i].By != "" {
			changed, err = p.reseat(facts[i])
		}
	}
	return changed, err
}

// reseat leaves a lesson that says one thing twice to stand by either sentence.
func (p *purge) reseat(unseated fact.Fact) (changed int, _ error) {
	usurper, err := p.Fact(unseated.By)
	if err != nil || usurper.Source == unseated.Source && usurper.Same(unseated) {
		return 0, err
	}
	if i := slices.IndexFunc(p.outOfUse, func(was outcast) bool { return was.id == usurper.ID }); i >= 0 && usurper.RetiredAfter == 0 {
		return p.amend([]string{usurper.ID}, event.Retired, p.outOfUse[i].bury)
	}
	if usurper.Order < unseated.Order {
		return p.amend([]string{unseated.ID}, event.Settled, func(f *fact.Fact) {
			if !slices.Contains(f.Corrects, usurper.ID) {
				f.Corrects = append(slices.Clone(f.Corrects), usurper.ID)
			}
		})
	}
	lesson, err := p.Named(usurper.Source.Lesson)
	if err != nil {
		return 0, err
	}
	return p.amend(fact.IDs(lesson), event.Settled, func(f *fact.Fact) { f.Corrects = nil })
}
