package ports

import "context"

// Artifacts is storage that every machine of a [Fleet] reaches. It is safe for concurrent use.
type Artifacts interface {
	Blobs
	// Has reports whether there is such a blob, without reading it.
	Has(ctx context.Context, digest string) (bool, error)
	// Agree keeps data under a hexadecimal key unless something is there, and returns what is. Of
	// callers that race, all get the same.
	Agree(ctx context.Context, key string, data []byte) ([]byte, error)
	// Cache holds the fleet's finished work and checkpoints.
	Cache() Cache
}

// A Parcel is some files, as the digests of the blobs that join to give their archive.
type Parcel []string

// A ModelParcel is a [ModelFolder] on its way to other machines.
type ModelParcel struct {
	Files    Parcel            `json:"files"`
	Revision string            `json:"revision,omitempty"`
	SHA256   map[string]string `json:"sha256"`
}

// A SweepArchive is an [Archive] whose trials can be lived on other machines.
type SweepArchive interface {
	Archive
	// Pack stores a trial's box and journal, and Unpack puts them in the place of all that the trial has.
	Pack(ctx context.Context, to Artifacts, folder string) (Parcel, error)
	Unpack(ctx context.Context, from Artifacts, folder string, files Parcel) error
	// Sweep returns the one that has not been seen to end, or the zero sweep.
	Sweep() (Sweep, error)
	// SaveSweep with the zero sweep forgets it.
	SaveSweep(sweep Sweep) error
}
