//go:build !cgo

package pjrt

import (
	"sbox/adapters/gomlx/internal/device"
	"sbox/adapters/gomlx/internal/kernel"
)

// Built says whether this binary can load a plugin.
const Built = false

// Open fails, since a plugin is a C library.
func Open(string, kernel.Precision) (device.Device, Platform, error) {
	return nil, Platform{}, ErrNotBuilt
}
