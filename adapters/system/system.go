// Package system reads the machine: its clock, its hardware, what this process has
// used, and what it was built from.
package system

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/shirou/gopsutil/v4/cpu"
	"github.com/shirou/gopsutil/v4/mem"
	"github.com/shirou/gopsutil/v4/process"

	"sbox/domain/experiment"
	"sbox/ports"
)

// Clock implements [ports.Clock] with the wall clock.
type Clock struct{}

// Now implements [ports.Clock].
func (Clock) Now() time.Time { return time.Now() }

// Meter implements [ports.Meter].
type Meter struct{}

// Read implements [ports.Meter]. What the system does not tell is zero.
func (Meter) Read() ports.Usage {
	usage := ports.Usage{Now: time.Now()}
	var used syscall.Rusage
	if syscall.Getrusage(syscall.RUSAGE_SELF, &used) != nil {
		return usage
	}
	usage.CPU = time.Duration(used.Utime.Nano() + used.Stime.Nano())
	if usage.PeakMemoryBytes = used.Maxrss; runtime.GOOS != "darwin" {
		usage.PeakMemoryBytes *= 1024 // only macOS counts in bytes
	}
	if peak, ok := ownPeak(); ok {
		usage.PeakMemoryBytes = peak
	}
	return usage
}

// ownPeak returns the most memory that this program has held, on Linux, whose
// getrusage also counts that of the program which started it.
func ownPeak() (bytes int64, ok bool) {
	status, _ := os.ReadFile("/proc/self/status")
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var kibibytes int64
	_, err := fmt.Sscan(rest, &kibibytes)
	return kibibytes * 1024, err == nil
}

// Hardware describes the machine, but for its kernels. What the system does not
// tell is left empty.
func Hardware() experiment.Hardware {
	hardware := experiment.Hardware{OS: runtime.GOOS, Arch: runtime.GOARCH, Cores: runtime.GOMAXPROCS(0)}
	if cpus, err := cpu.Info(); err == nil && len(cpus) > 0 {
		hardware.CPU = strings.TrimSpace(cpus[0].ModelName)
	}
	if memory, err := mem.VirtualMemory(); err == nil {
		hardware.MemoryBytes = int64(memory.Total)
	}
	return hardware
}

// Resident returns the bytes of memory that this process holds, or 0 if that cannot be read.
func Resident() int64 {
	info, err := (&process.Process{Pid: int32(os.Getpid())}).MemoryInfo()
	if err != nil {
		return 0
	}
	return int64(info.RSS)
}
