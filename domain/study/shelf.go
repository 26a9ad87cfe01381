package study

import (
	"context"
	"slices"

	"sbox/domain/source"
)

// A Shelf is a [ports.Engine] over pages that have been read in already, as an experiment's folders are.
type Shelf struct {
	Label string
	Pages []source.Page
}

// Name implements [ports.Engine].
func (s Shelf) Name() string { return s.Label }

// Search implements [ports.Engine].
func (s Shelf) Search(_ context.Context, topic source.Topic, limit int) ([]source.Hit, error) {
	return source.Rank(topic, s.Pages, limit), nil
}

// Fetch implements [ports.Engine].
func (s Shelf) Fetch(_ context.Context, url string) (source.Page, error) {
	if at := slices.IndexFunc(s.Pages, func(p source.Page) bool { return p.URL == url }); at >= 0 {
		return s.Pages[at], nil
	}
	return source.Page{}, &source.Fault{Trouble: source.Missing, Of: url, Detail: "the folder has no such page"}
}
