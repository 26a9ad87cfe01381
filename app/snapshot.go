package app

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"

	"sbox/domain/experiment"
	"sbox/domain/source"
	"sbox/ports"
)

// snapshots stand between a run and the web. Each request is made once, and is pinned in the lock file with the reply that it got.
type snapshots struct {
	open    func(name string, allow []string) (ports.Engine, error)
	blobs   ports.Blobs
	lock    ports.LockFile
	locking Locking
	// shared, on a worker, has the digest of each reply that any worker of the run has had.
	shared *apart
	// planning is true if nothing may be asked, and unpinned is then set by a request that has no pin.
	planning, unpinned bool

	mu sync.Mutex
	// seen has the digest and the reply of each request of this run.
	seen map[string]snapshot
}

// A snapshot is one reply.
type snapshot struct {
	experiment.Header
	Request string        `json:"request"`
	Hits    []source.Hit  `json:"hits,omitempty"`
	Page    source.Page   `json:"page,omitzero"`
	Fault   *source.Fault `json:"fault,omitempty"`

	digest string
}

var snapshotFormat = experiment.Header{Format: "sbox.snapshot", Version: 1}

// get returns the reply to a request, from its pin or else from ask.
func (s *snapshots) get(ctx context.Context, request string, ask func() (snapshot, error)) (snapshot, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if reply, ok := s.seen[request]; ok {
		return reply, nil
	}
	lock, err := s.lock.Load()
	if err != nil {
		return snapshot{}, err
	}
	var reply snapshot
	switch at := slices.IndexFunc(lock.Snapshots, func(pin experiment.Pin) bool { return pin.Request == request }); {
	case at >= 0 && s.locking != UpdateLock:
		reply, err = s.read(ctx, lock.Snapshots[at])
	case s.planning:
		s.unpinned = true
	case s.locking == Locked:
		err = fmt.Errorf("the lock file does not pin %q; run once without --locked", request)
	default:
		reply, err = s.obtain(ctx, lock, request, ask)
	}
	if err == nil {
		s.seen[request] = reply
	}
	return reply, err
}

// obtain makes a request, unless another worker has. Of workers that ask at once, all use one's reply.
func (s *snapshots) obtain(ctx context.Context, lock experiment.Lock, request string, ask func() (snapshot, error)) (reply snapshot, err error) {
	var agreed []byte
	if s.shared != nil {
		if agreed, err = s.shared.Get(ctx, request); err == nil {
			return s.read(ctx, experiment.Pin{Request: request, SHA256: string(agreed)})
		}
	}
	if reply, err = ask(); err != nil {
		return reply, err
	}
	reply.Header, reply.Request = snapshotFormat, request
	if err = s.keep(ctx, lock, &reply); err != nil || s.shared == nil {
		return reply, err
	}
	if agreed, err = s.shared.agree(ctx, request, []byte(reply.digest)); err != nil {
		return reply, err
	}
	return s.read(ctx, experiment.Pin{Request: request, SHA256: string(agreed)})
}

// adopt keeps the replies that a worker's trial used, and pins those that are new.
func (s *snapshots) adopt(ctx context.Context, from ports.Blobs, pins []experiment.Pin) error {
	if len(pins) == 0 || s.locking == CheckOnly || s.locking == Locked {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	lock, err := s.lock.Load()
	if err != nil {
		return err
	}
	for _, pin := range pins {
		if slices.Contains(lock.Snapshots, pin) {
			continue
		}
		data, err := from.Get(ctx, pin.SHA256)
		if err == nil {
			_, err = s.blobs.Put(ctx, data)
		}
		if err != nil {
			return err
		}
	}
	if s.locking == UpdateLock {
		return s.lock.Save(experiment.Lock{Snapshots: pins}.Union(lock))
	}
	return s.lock.Save(lock.Union(experiment.Lock{Snapshots: pins}))
}

func (s *snapshots) read(ctx context.Context, pin experiment.Pin) (reply snapshot, _ error) {
	data, err := s.blobs.Get(ctx, pin.SHA256)
	if err == nil {
		err = json.Unmarshal(data, &reply)
	}
	if err != nil {
		return reply, fmt.Errorf("read the snapshot of %q: %w; restore it, or run with --update-lock to ask again", pin.Request, err)
	} else if reply.digest = pin.SHA256; reply.Version > snapshotFormat.Version {
		return reply, fmt.Errorf("the snapshot of %q was %w", pin.Request, ports.ErrNewerFormat)
	}
	return reply, nil
}

// keep pins a reply, unless it is a search that has failed outright, which the next run tries again.
func (s *snapshots) keep(ctx context.Context, lock experiment.Lock, reply *snapshot) (err error) {
	if reply.Fault != nil && reply.Page.URL == "" && len(reply.Hits) == 0 {
		return reply.Fault
	}
	if reply.digest, err = digest(reply); err != nil || s.locking == CheckOnly {
		return err
	}
	data, err := json.MarshalIndent(reply, "", "  ")
	if err == nil {
		reply.digest, err = s.blobs.Put(ctx, append(data, '\n'))
	}
	if err != nil {
		return err
	}
	return s.lock.Save(experiment.Lock{Snapshots: []experiment.Pin{{Request: reply.Request, SHA256: reply.digest}}}.Union(lock))
}

// replayed is an engine behind the snapshots. It notes each that it uses.
type replayed struct {
	*snapshots
	name  string
	allow []string
	used  *[]experiment.Pin
}

func (r replayed) Name() string { return r.name }

func (r replayed) ask(ctx context.Context, request string, ask func(ports.Engine) (snapshot, error)) (snapshot, error) {
	reply, err := r.get(ctx, request, func() (snapshot, error) {
		engine, err := r.open(r.name, r.allow)
		if err != nil {
			return snapshot{}, err
		}
		reply, err := ask(engine)
		if fault, ok := errors.AsType[*source.Fault](err); ok {
			reply.Fault, err = fault, nil
		}
		return reply, err
	})
	if pin := (experiment.Pin{Request: request, SHA256: reply.digest}); err == nil && !slices.Contains(*r.used, pin) {
		*r.used = append(*r.used, pin)
	}
	if err == nil && reply.Fault != nil {
		return reply, reply.Fault
	}
	return reply, err
}

func (r replayed) Search(ctx context.Context, topic source.Topic, limit int) ([]source.Hit, error) {
	reply, err := r.ask(ctx, fmt.Sprintf("search %s for %d on %s", r.name, limit, topic), func(engine ports.Engine) (reply snapshot, err error) {
		reply.Hits, err = engine.Search(ctx, topic, limit)
		return reply, err
	})
	return reply.Hits, err
}

// Fetch pins by the hosts that are allowed too, since those decide what can be had.
func (r replayed) Fetch(ctx context.Context, url string) (source.Page, error) {
	request := "fetch " + url
	if len(r.allow) > 0 {
		request += fmt.Sprint(" allowing ", r.allow)
	}
	reply, err := r.ask(ctx, request, func(engine ports.Engine) (reply snapshot, err error) {
		if reply.Page, err = engine.Fetch(ctx, url); err != nil {
			reply.Page = source.Page{URL: url}
		}
		return reply, err
	})
	return reply.Page, err
}
