package gomlx

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"sbox/adapters/gomlx/internal/lora"
	"sbox/ports"
)

// ExportPEFT implements [ports.Exchanger].
func (b *base) ExportPEFT(data []byte, source string) (map[string][]byte, error) {
	adapter, err := b.adaptable.DecodeAdapter(data)
	var files map[string][]byte
	if err == nil {
		files, err = b.adaptable.EncodePEFT(adapter, source)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ports.ErrBadAdapter, err)
	}
	return files, nil
}

// ImportPEFT implements [ports.Exchanger].
func (b *base) ImportPEFT(folder, source string) ([]byte, error) {
	files, err := readPEFT(folder)
	var adapter lora.Adapter
	if err == nil {
		adapter, err = b.adaptable.DecodePEFT(files, source)
	}
	if err != nil {
		return nil, fmt.Errorf("%w in %s: %w", ports.ErrBadAdapter, folder, err)
	}
	return b.adaptable.EncodeAdapter(adapter)
}

func readPEFT(folder string) (map[string][]byte, error) {
	const largest = 4 << 30
	files := map[string][]byte{}
	for _, name := range []string{lora.PEFTConfig, lora.PEFTWeights, lora.PEFTBase} {
		path := filepath.Join(folder, name)
		info, err := os.Stat(path)
		switch missing := errors.Is(err, fs.ErrNotExist); {
		case missing && name == lora.PEFTBase:
			continue
		case missing:
			return nil, fmt.Errorf("there is no %s: name the folder that PEFT's save_pretrained wrote, with safe_serialization on", name)
		case err != nil:
			return nil, err
		case !info.Mode().IsRegular() || info.Size() > largest:
			return nil, fmt.Errorf("%s is not a plain file of at most 4 GiB", name)
		}
		if files[name], err = os.ReadFile(path); err != nil {
			return nil, err
		}
	}
	return files, nil
}
