//go:build cgo

package pjrt

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/gomlx/go-xla/pkg/pjrt"
	"github.com/gomlx/gomlx/backends/xla"

	"sbox/adapters/gomlx/internal/device"
)

// Built says whether this binary can load a plugin.
const Built = true

// cudaFlags make XLA choose its kernels by rule. It would time them, which takes far longer than
// a small study, and lets results differ from one process to the next.
const cudaFlags = "--xla_gpu_autotune_level=0 --xla_gpu_enable_triton_gemm=false"

type client struct {
	*xla.Backend
	platform Platform
}

// clients has one for each plugin's path, for as long as the process lives: the collector frees
// compiled graphs at any time, and needs their client to do so.
var clients sync.Map

func connect(path string) (client, error) {
	once, _ := clients.LoadOrStore(path, sync.OnceValues(func() (client, error) { return start(path) }))
	return device.As[func() (client, error)](once)()
}

func start(path string) (c client, err error) {
	defer device.Recover(&err)
	xla.EnableAutoInstall(false)
	var options pjrt.NamedValuesMap
	if strings.Contains(filepath.Base(path), "cuda") {
		// go-xla expects its own installer's folders. XLA would take most of the GPU's memory.
		device.Check(os.Setenv("GOPJRT_CUDA_CHECKS", "0"))
		device.Check(os.Setenv("XLA_FLAGS", strings.TrimSpace(cudaFlags+" "+os.Getenv("XLA_FLAGS"))))
		options = pjrt.NamedValuesMap{"preallocate": false}
	}
	// gomlx keeps its client to itself, so another says what the platform is.
	plugin := device.Must(pjrt.GetPlugin(path))
	probe := device.Must(plugin.NewClient(options))
	major, minor := plugin.Version()
	c.platform = Platform{Name: probe.Platform(), Version: fmt.Sprintf("PJRT %d.%d, %s", major, minor, probe.PlatformVersion())}
	device.Check(probe.Destroy())
	c.Backend = device.Must(xla.NewWithOptions(path, options))
	// On CUDA, gomlx 0.27 takes this to mean the highest precision. XLA's default is TF32, of 11 bits.
	c.DotGeneralUseTF32 = plugin.IsCUDA()
	return c, nil
}
