package ports

import (
	"context"

	"sbox/domain/source"
)

// An Engine finds pages and retrieves them. What cannot be had fails with a [*source.Fault].
type Engine interface {
	// Name is the same each time that it is opened.
	Name() string
	// Search returns at most so many hits, the best first. With a fault it may still return some. No hit and no fault means that there is nothing.
	Search(ctx context.Context, topic source.Topic, limit int) ([]source.Hit, error)
	// Fetch returns the page of a hit's URL, or the one that it leads to.
	Fetch(ctx context.Context, url string) (source.Page, error)
}

// A PageReader reads a folder of pages.
type PageReader interface {
	// Files returns the paths of the pages in a folder, with forward slashes, in order.
	Files(dir string) ([]string, error)
	// Filed extracts one, of the folder that has a URL.
	Filed(folderURL, name string, data []byte) (source.Page, error)
}
