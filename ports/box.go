package ports

// A Box is one learner's storage, open. Closing it closes its parts.
type Box interface {
	Store() Store
	Text() TextIndex
	Adapters() Blobs
	Close() error
}
