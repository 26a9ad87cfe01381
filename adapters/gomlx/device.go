package gomlx

import (
	"errors"
	"fmt"
	"strings"

	"sbox/adapters/gomlx/internal/bridge"
	"sbox/adapters/gomlx/internal/device"
	"sbox/adapters/gomlx/internal/kernel"
	"sbox/adapters/gomlx/internal/pjrt"
	"sbox/ports"
)

var precisions = map[string]kernel.Precision{"float32": kernel.Float32, "bfloat16": kernel.BFloat16, "int8": kernel.Int8}

// A place is an open device, and what a model's info says of it.
type place struct {
	device.Device
	name, kernels, precision string
}

// choosePlace opens the device that the options ask for.
func choosePlace(options Options) (place, error) {
	precision, rounds := options.precision(), options.Precision == "int8"
	if _, ok := precisions[precision]; !ok {
		return place{}, ports.Invalid(fmt.Errorf(`the precision %q is not known: use "float32", "bfloat16" or "int8"`, precision))
	}
	switch options.Device {
	case "", "cpu":
	case "cuda":
		if rounds {
			return place{}, ports.Invalid(errors.New(`the device "cuda" has no int8: use the precision "float32" or "bfloat16", or the device "cpu"`))
		}
		return onCUDA(options)
	case "auto":
		if rounds || !pjrt.HasGPU() {
			break
		}
		p, err := onCUDA(options)
		if err == nil {
			return p, nil
		}
		if options.Warn != nil {
			options.Warn(fmt.Sprintf("the model runs on the CPU, which --device cpu chooses without this warning: %v", err))
		}
	default:
		return place{}, ports.Invalid(fmt.Errorf(`the device %q is not known: use "auto", "cpu" or "cuda"`, options.Device))
	}
	return onCPU(precision)
}

func onCPU(precision string) (place, error) {
	cpu, err := bridge.Open(precisions[precision])
	kernels, _ := Kernels()
	return place{cpu, "cpu", kernels, precision}, err
}

func onCUDA(options Options) (place, error) {
	path, err := pjrt.FindCUDA(options.Plugins)
	switch {
	case !pjrt.Built:
		return place{}, pjrt.ErrNotBuilt
	case !pjrt.HasGPU() && err != nil:
		return place{}, fmt.Errorf("%w, and %w", pjrt.ErrNoGPU, err)
	case !pjrt.HasGPU():
		return place{}, pjrt.ErrNoGPU
	case err != nil:
		return place{}, err
	}
	p, err := onPlugin(path, options.precision())
	if err == nil && p.name != "cuda" {
		p.Close()
		return place{}, fmt.Errorf("the PJRT plugin %s is for the platform %q, and not for CUDA", path, p.name)
	}
	p.kernels = strings.Join(append(pjrt.GPUNames(), p.kernels), ", ")
	return p, err
}

func onPlugin(path, precision string) (place, error) {
	opened, platform, err := pjrt.Open(path, precisions[precision])
	return place{opened, platform.Name, platform.Version, precision}, err
}

// Kernels names the CPU kernels in use: "avx512", "avx2", "neon" or "scalar".
// It also says whether the binary was built with GOEXPERIMENT=simd, without
// which they are always scalar.
func Kernels() (name string, simd bool) { return bridge.Kernels() }

// CUDA starts the GPU, and names it and its plugin. The error says what is missing, and the
// remedy. Plugins is as in [Options].
func CUDA(plugins string) (string, error) {
	p, err := onCUDA(Options{Plugins: plugins})
	if err != nil {
		return "", err
	}
	p.Close()
	return p.kernels, nil
}

// HasPJRT says whether this binary can load a PJRT plugin, which takes cgo.
const HasPJRT = pjrt.Built
