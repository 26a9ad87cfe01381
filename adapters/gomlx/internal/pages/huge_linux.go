package pages

import "golang.org/x/sys/unix"

// adviseHuge may be refused, which costs only speed.
func adviseHuge(slab []byte) { _ = unix.Madvise(slab, unix.MADV_HUGEPAGE) }
