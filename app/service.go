package app

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"sbox/domain/dialogue"
	"sbox/domain/episode"
	"sbox/domain/experiment"
	"sbox/domain/fact"
	"sbox/domain/notebook"
	"sbox/ports"
)

// ErrBusy means that too many changes are waiting already.
var ErrBusy = errors.New("too many requests are waiting; try again shortly")

// mostWaiting bounds the changes that queue behind the one in hand.
const mostWaiting = 64

// A Service shares one box among many callers. They read side by side, and change it one at a time.
type Service struct {
	box      *Box
	chat     *Chat
	clock    ports.Clock
	settings atomic.Pointer[notebook.Settings]
	catalog  catalog

	// floor is held by the change in hand, and waiting counts that and those behind it.
	floor   chan struct{}
	waiting atomic.Int32
	// yield stops the chores, if they have the floor.
	yield atomic.Pointer[context.CancelFunc]
	// whole is held for writing by a change that replaces the box's files.
	whole sync.RWMutex
}

// NewService returns that of a box, which stays the caller's to close. With no chat, it cannot be talked to.
func NewService(box *Box, chat *Chat, clock ports.Clock) *Service {
	s := &Service{box: box, chat: chat, clock: clock, floor: make(chan struct{}, 1)}
	if s.settings.Store(new(notebook.DefaultSettings())); chat != nil {
		s.settings.Store(new(chat.Settings))
	}
	return s
}

// As returns the box as a learner with other faculties, who is asked about a moment. The two share all that they hold.
func (b *Box) As(faculties experiment.Faculties, moment fact.Moment, now time.Time) *Box {
	other := *b
	other.learner.Faculties, other.learner.Moment = faculties, moment
	other.learner.Moment.Today = now
	return &other
}

// now returns the box as it is today, in its own mode or another.
func (s *Service) now(mode episode.Mode) (*Box, error) {
	faculties := s.box.learner.Faculties
	if mode != "" {
		faculties.Answer, faculties.Tools = mode, mode != episode.Model
	}
	if faculties.Answer != episode.Safe && s.box.learner.Model == nil {
		return nil, ports.Invalid(errors.New("no model is loaded, so only the mode safe answers"))
	}
	return s.box.As(faculties, fact.Moment{}, s.clock.Now()), nil
}

// read calls do beside any change but one of the whole box.
func (s *Service) read(do func(*Box) error) error {
	s.whole.RLock()
	defer s.whole.RUnlock()
	box, err := s.now("")
	if err != nil {
		return err
	}
	return do(box)
}

// Change calls do once the changes before it are done, or fails with [ErrBusy].
func (s *Service) Change(ctx context.Context, do func(*Box) error) error {
	defer s.waiting.Add(-1)
	if s.waiting.Add(1) > mostWaiting+1 {
		return ErrBusy
	} else if yield := s.yield.Load(); yield != nil {
		(*yield)()
	}
	select {
	case s.floor <- struct{}{}:
		defer func() { <-s.floor }()
	case <-ctx.Done():
		return ctx.Err()
	}
	box, err := s.now("")
	if err != nil {
		return err
	}
	return do(box)
}

// Overhaul is [Service.Change] with no reader beside it, for a purge or a check. The adapter is then taken up afresh, since it may be withdrawn.
func (s *Service) Overhaul(ctx context.Context, do func(*Box) error) error {
	return s.Change(ctx, func(box *Box) error {
		s.whole.Lock()
		defer s.whole.Unlock()
		err := do(box)
		if kept := context.WithoutCancel(ctx); s.box.base != nil {
			if err = errors.Join(err, s.box.Use(kept, s.box.base)); s.chat != nil {
				s.chat.Refresh(kept, s.box)
			}
		}
		return err
	})
}

// Tend does the work that has fallen due, unless a change is waiting, and stops as soon as one is. Ring is given each reminder.
func (s *Service) Tend(ctx context.Context, ring func(notebook.Note)) error {
	idle, yield := context.WithCancel(ctx)
	defer yield()
	if s.yield.Store(&yield); s.waiting.Load() > 0 {
		return nil
	}
	select {
	case s.floor <- struct{}{}:
		defer func() { <-s.floor }()
	default:
		return nil
	}
	_, err := s.chat.Between(idle)
	if ring != nil {
		err = errors.Join(err, s.chat.Ring(idle, ring))
	}
	if idle.Err() != nil {
		return nil
	}
	return errors.Join(err, s.catalog.follow(ctx, s.box.learner.Memory))
}

// Waiting counts the changes that are in hand or queued.
func (s *Service) Waiting() int { return int(s.waiting.Load()) }

// End waits for the change in hand, ends the chat, and lets no other change begin.
func (s *Service) End(ctx context.Context) error {
	s.floor <- struct{}{}
	s.whole.Lock()
	return s.chat.End(ctx)
}

// session returns one for reading and editing notes, which takes no turn.
func (s *Service) session(box *Box) *dialogue.Session {
	return &dialogue.Session{Learner: box.learner, Settings: s.Settings(), Clock: s.clock}
}

// A Window picks part of a list: at most Limit items, from a cursor that a [Page] gave, or from the start for 0.
type Window struct {
	Cursor int `json:"cursor,omitempty" jsonschema:"the next of an earlier page"`
	Limit  int `json:"limit,omitempty" jsonschema:"the most items, from 1 to 500; 50 by default"`
}

// A Page is part of a list. Total counts all of that, and Next is the cursor of the rest, or 0.
type Page[T any] struct {
	Items []T `json:"items"`
	Total int `json:"total"`
	Next  int `json:"next"`
}

func (w Window) size() (int, error) {
	const usual, most = 50, 500
	if w.Limit < 0 || w.Limit > most || w.Cursor < 0 {
		return 0, ports.Invalid(errors.New("limit must be from 1 to 500, and cursor one that a page gave"))
	} else if w.Limit == 0 {
		return usual, nil
	}
	return w.Limit, nil
}

// newest pages through the items that pass a test, the last first. The cursor is a place in the list, so items that are added shift no page.
func newest[T any](all []T, w Window, passes func(T) bool) (Page[T], error) {
	size, err := w.size()
	page := Page[T]{Items: []T{}}
	for i := len(all) - 1; i >= 0 && err == nil; i-- {
		if passes != nil && !passes(all[i]) {
			continue
		}
		switch page.Total++; {
		case w.Cursor > 0 && i >= w.Cursor:
		case len(page.Items) < size:
			page.Items = append(page.Items, all[i])
		case page.Next == 0:
			page.Next = i + 1
		}
	}
	return page, err
}

// inOrder pages through some items from the first.
func inOrder[T any](all []T, w Window) (Page[T], error) {
	size, err := w.size()
	from := max(0, min(w.Cursor, len(all)))
	to := min(from+size, len(all))
	page := Page[T]{Items: append([]T{}, all[from:to]...), Total: len(all)}
	if to < len(all) {
		page.Next = to
	}
	return page, err
}
