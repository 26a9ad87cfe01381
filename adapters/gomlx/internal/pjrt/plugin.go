// Package pjrt runs gomlx graphs through a PJRT plugin, which compiles them with XLA. It is
// the only package that imports go-xla. It never downloads a plugin, and without cgo it runs none.
package pjrt

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// pluginVariable may name the plugin's file, in place of a search.
const pluginVariable = "SBOX_PJRT_PLUGIN"

// What stands in the way of CUDA.
var (
	ErrNoGPU    = errors.New("this machine shows no NVIDIA GPU")
	ErrNotBuilt = errors.New("this sbox was built without cgo, so it has no PJRT. Install a C compiler, and rebuild it with CGO_ENABLED=1")
)

// HasGPU reports whether the driver has a device that CUDA_VISIBLE_DEVICES does not plainly hide.
func HasGPU() bool {
	if visible, set := os.LookupEnv("CUDA_VISIBLE_DEVICES"); set && (visible == "" || visible == "-1") {
		return false
	}
	native, _ := filepath.Glob("/dev/nvidia[0-9]*") // The pattern is sound.
	_, err := os.Stat("/usr/lib/wsl/lib/libcuda.so.1")
	return len(native) > 0 || err == nil
}

// FindCUDA returns the file of JAX's CUDA plugin. It looks in home, and then in the active Python
// environment. Its error gives the command that installs the plugin in home.
func FindCUDA(home string) (string, error) {
	if path := os.Getenv(pluginVariable); path != "" {
		if stat, err := os.Stat(path); err != nil || stat.IsDir() {
			return "", fmt.Errorf("%s names %s, which is not a file", pluginVariable, path)
		}
		return filepath.Abs(path)
	}
	for _, packages := range packageFolders(home) {
		for _, major := range []string{"13", "12"} {
			path := filepath.Join(packages, "jax_plugins", "xla_cuda"+major, "xla_cuda_plugin.so")
			if _, err := os.Stat(path); err == nil {
				return filepath.Abs(path)
			}
		}
	}
	return "", fmt.Errorf("CUDA's PJRT plugin is not installed. Install it with: pip install --target '%s' 'jax-cuda13-plugin[with-cuda]==0.11.2'",
		cmp.Or(home, "FOLDER"))
}

func packageFolders(home string) []string {
	prefixes := []string{os.Getenv("VIRTUAL_ENV"), os.Getenv("CONDA_PREFIX")}
	if python, err := exec.LookPath("python3"); err == nil {
		prefixes = append(prefixes, filepath.Dir(filepath.Dir(python)))
	}
	folders := []string{home}
	for _, prefix := range prefixes {
		if prefix != "" {
			found, _ := filepath.Glob(filepath.Join(prefix, "lib", "python3*", "site-packages")) // An odd prefix has none.
			folders = append(folders, found...)
		}
	}
	return slices.DeleteFunc(folders, func(folder string) bool { return folder == "" })
}

// GPUNames names the kinds of GPU in the machine, or none if the driver's tool does not say.
// go-xla does not pass on the plugin's own word for them.
func GPUNames() []string {
	output, err := exec.Command("nvidia-smi", "--query-gpu=name", "--format=csv,noheader").Output()
	if err != nil {
		return nil
	}
	return slices.Compact(slices.Sorted(strings.SplitSeq(strings.TrimSpace(string(output)), "\n")))
}

// A Platform is what a plugin runs on.
type Platform struct {
	// Name is "cuda" or "cpu".
	Name string
	// Version is that of the plugin's interface and of its libraries.
	Version string
}
