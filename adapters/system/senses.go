package system

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/shirou/gopsutil/v4/cpu"
	"github.com/shirou/gopsutil/v4/mem"
	"github.com/shirou/gopsutil/v4/process"
)

// Senses implements [ports.Senses] with whatever programs the desktop has. Its zero value is ready.
type Senses struct {
	window, music, machine sense
	// Patience is how long a reading is waited for before the last one is given, if that is recent.
	Patience time.Duration
}

// A reading is fresh for a few seconds, and too old to give after some minutes.
const fresh, stale, longestRead = 5 * time.Second, 3 * time.Minute, 2 * time.Second

type sense struct {
	mu   sync.Mutex
	line string
	at   time.Time
	// reading is closed when the one under way has ended.
	reading chan struct{}
}

func (s *sense) get(ctx context.Context, patience time.Duration, read func(context.Context) string) string {
	s.mu.Lock()
	if s.reading == nil && time.Since(s.at) > fresh {
		s.reading = make(chan struct{})
		go func() {
			ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), longestRead)
			defer cancel()
			line := read(ctx)
			s.mu.Lock()
			defer s.mu.Unlock()
			close(s.reading)
			s.line, s.at, s.reading = line, time.Now(), nil
		}()
	}
	reading := s.reading
	s.mu.Unlock()
	if reading != nil {
		select {
		case <-reading:
		case <-time.After(patience):
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if time.Since(s.at) > stale {
		return ""
	}
	return s.line
}

// Window implements [ports.Senses] for Hyprland, X11 and macOS. The chat's own terminal is passed over.
func (s *Senses) Window(ctx context.Context) string { return s.window.get(ctx, s.Patience, window) }

// Music implements [ports.Senses] with playerctl.
func (s *Senses) Music(ctx context.Context) string { return s.music.get(ctx, s.Patience, music) }

// Machine implements [ports.Senses]. The GPU is read from nvidia-smi, or from the amdgpu driver.
func (s *Senses) Machine(ctx context.Context) string { return s.machine.get(ctx, s.Patience, machine) }

// output returns what a program prints, or nothing if it is missing or fails.
func output(ctx context.Context, program string, arguments ...string) string {
	command := exec.CommandContext(ctx, program, arguments...)
	command.WaitDelay = time.Second
	if said, err := command.Output(); err == nil {
		return strings.TrimSpace(string(said))
	}
	return ""
}

// ancestor reports whether a process is one that this one runs in.
func ancestor(ctx context.Context, id int) bool {
	for own := int32(os.Getpid()); own > 1; {
		if int(own) == id {
			return true
		}
		own, _ = (&process.Process{Pid: own}).PpidWithContext(ctx)
	}
	return false
}

var (
	windowID = regexp.MustCompile(`0x[0-9a-f]+`)
	property = regexp.MustCompile(`(?m)^(\w+)\(\w+\) = (?:".*", )?"?(.*?)"?$`)
)

func window(ctx context.Context) string {
	type client struct {
		Class, Title string
		PID          int
		Order        int `json:"focusHistoryID"`
	}
	var clients []client
	switch {
	case runtime.GOOS == "darwin":
		_, name, _ := strings.Cut(output(ctx, "lsappinfo", "info", "-only", "name", output(ctx, "lsappinfo", "front")), "=")
		return strings.Trim(name, `"`)
	case os.Getenv("HYPRLAND_INSTANCE_SIGNATURE") != "":
		_ = json.Unmarshal([]byte(output(ctx, "hyprctl", "clients", "-j")), &clients) // What cannot be read is left out.
		slices.SortFunc(clients, func(a, b client) int { return a.Order - b.Order })
	case os.Getenv("DISPLAY") != "":
		ids := windowID.FindAllString(output(ctx, "xprop", "-root", "_NET_CLIENT_LIST_STACKING"), -1)
		for _, id := range slices.Backward(ids[max(0, len(ids)-2):]) {
			has := map[string]string{}
			for _, parts := range property.FindAllStringSubmatch(output(ctx, "xprop", "-id", id, "WM_CLASS", "_NET_WM_NAME", "_NET_WM_PID"), -1) {
				has[parts[1]] = parts[2]
			}
			pid, _ := strconv.Atoi(has["_NET_WM_PID"])
			clients = append(clients, client{Class: has["WM_CLASS"], Title: has["_NET_WM_NAME"], PID: pid})
		}
	}
	for _, c := range clients {
		if !ancestor(ctx, c.PID) {
			return strings.Trim(c.Class+" - "+c.Title, " -")
		}
	}
	return ""
}

func music(ctx context.Context) string {
	if track, playing := strings.CutPrefix(output(ctx, "playerctl", "metadata", "--format", "{{status}} {{artist}} - {{title}}"), "Playing "); playing {
		return strings.Trim(track, " -")
	}
	return ""
}

const gibibyte = 1 << 30

func machine(ctx context.Context) string {
	var parts []string
	if busy, err := cpu.PercentWithContext(ctx, 0, false); err == nil && len(busy) > 0 {
		parts = append(parts, fmt.Sprintf("CPU %.0f%%", busy[0]))
	}
	if memory, err := mem.VirtualMemoryWithContext(ctx); err == nil {
		parts = append(parts, fmt.Sprintf("RAM %.1f of %.1f GB free", float64(memory.Available)/gibibyte, float64(memory.Total)/gibibyte))
	}
	if busy, used, total, ok := gpu(ctx); ok {
		parts = append(parts, fmt.Sprintf("GPU %.0f%% busy (VRAM %.1f/%.0f GB)", busy, used/gibibyte, total/gibibyte))
	}
	return strings.Join(parts, ", ")
}

func gpu(ctx context.Context) (busy, used, total float64, ok bool) {
	said := output(ctx, "nvidia-smi", "--query-gpu=utilization.gpu,memory.used,memory.total", "--format=csv,noheader,nounits")
	if _, err := fmt.Sscanf(said, "%f, %f, %f", &busy, &used, &total); err == nil {
		return busy, used * (1 << 20), total * (1 << 20), true
	}
	cards, _ := filepath.Glob("/sys/class/drm/card*/device/gpu_busy_percent") // The pattern is valid.
	for _, card := range cards {
		var all []byte
		for _, name := range []string{"gpu_busy_percent", "mem_info_vram_used", "mem_info_vram_total"} {
			data, _ := os.ReadFile(filepath.Join(filepath.Dir(card), name)) // One that is missing fails the scan.
			all = append(all, data...)
		}
		if _, err := fmt.Sscan(string(all), &busy, &used, &total); err == nil {
			return busy, used, total, true
		}
	}
	return 0, 0, 0, false
}
