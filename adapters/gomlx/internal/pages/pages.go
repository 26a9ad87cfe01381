// Package pages holds large arrays outside Go's heap. The collector lets garbage
// grow as large as the heap that is live, so weights kept there would cost double.
package pages

import (
	"fmt"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	// slabBytes is the least that is mapped at once. Only what is touched is resident.
	slabBytes = 64 << 20
	hugeBytes = 2 << 20
	lineBytes = 64
)

// A Store hands out zeroed memory, and frees it all together. It is for one
// goroutine at a time. The zero value is ready to use.
type Store struct {
	// Huge asks for huge pages, which suit memory that is used from end to end.
	Huge  bool
	slabs [][]byte
	spare []byte
}

// Floats returns n values that begin on a cache line.
func (s *Store) Floats(n int) ([]float32, error) {
	size := (4*n/lineBytes + 1) * lineBytes
	if size > len(s.spare) {
		length := (max(size, slabBytes)/hugeBytes + 1) * hugeBytes
		slab, err := unix.Mmap(-1, 0, length, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
		if err != nil {
			return nil, fmt.Errorf("reserve %d MB of memory: %w", size>>20, err)
		}
		if s.Huge {
			adviseHuge(slab)
		}
		s.slabs, s.spare = append(s.slabs, slab), slab
	}
	values := As[float32](s.spare[:size])
	s.spare = s.spare[size:]
	return values[:n], nil
}

// Free makes all that the store handed out unusable, and the store empty.
func (s *Store) Free() {
	for _, slab := range s.slabs {
		_ = unix.Munmap(slab) // It fails only for what was not mapped.
	}
	s.slabs, s.spare = nil, nil
}

type number interface {
	int8 | uint8 | uint16 | int32 | float32
}

// As returns the same memory as numbers of another type, for which it must be aligned.
func As[To, From number](values []From) []To {
	n := len(values) * int(unsafe.Sizeof(From(0))) / int(unsafe.Sizeof(To(0)))
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(values))), n)
}
