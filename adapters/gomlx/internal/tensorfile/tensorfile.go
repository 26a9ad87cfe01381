// Package tensorfile reads and writes safetensors files, and reads those of PyTorch.
//
// It reads a tensor at a time, so that a model is never in memory twice, and it
// believes no size that the file's own length does not bear out.
package tensorfile

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math"
	"math/bits"
	"slices"

	"github.com/nlpodyssey/safetensors"
	"github.com/x448/float16"
	"golang.org/x/sys/cpu"

	"sbox/adapters/gomlx/internal/kernel"
	"sbox/adapters/gomlx/internal/pages"
)

const (
	// maxHeader is the limit that the format's own library sets.
	maxHeader   = 100_000_000
	metadataKey = "__metadata__"
	blockBytes  = 1 << 18
)

// A File is tensors whose sizes agree with the length of what holds them.
type File struct {
	Metadata map[string]string
	tensors  map[string]stored
}

// A stored tensor's values lie in order in a source, from start on.
type stored struct {
	safetensors.TensorInfo
	source io.ReaderAt
	start  int64
}

// Open reads and checks the header of a file of size bytes.
func Open(source io.ReaderAt, size int64) (*File, error) {
	var prefix [8]byte
	if _, err := source.ReadAt(prefix[:], 0); err != nil {
		return nil, fmt.Errorf("read the header's length: %w", err)
	}
	length := binary.LittleEndian.Uint64(prefix[:])
	if length > maxHeader || int64(length) > size-8 {
		return nil, fmt.Errorf("the header claims %d bytes in a file of %d: it is cut short or not safetensors", length, size)
	}
	f, start := &File{tensors: map[string]stored{}}, 8+int64(length)
	header := make([]byte, length)
	if _, err := io.ReadFull(io.NewSectionReader(source, 8, int64(length)), header); err != nil {
		return nil, fmt.Errorf("read the header: %w", err)
	}
	if err := f.parse(header, source, start); err != nil {
		return nil, err
	}
	if err := f.check(uint64(size - start)); err != nil {
		return nil, err
	}
	return f, nil
}

func (f *File) parse(header []byte, source io.ReaderAt, start int64) error {
	var entries map[string]json.RawMessage
	if err := json.Unmarshal(header, &entries); err != nil {
		return fmt.Errorf("read the header: %w", err)
	}
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		if name == metadataKey {
			if err := json.Unmarshal(entries[name], &f.Metadata); err != nil {
				return fmt.Errorf("read the metadata: %w", err)
			}
			continue
		}
		var entry struct {
			DType   string    `json:"dtype"`
			Shape   []uint64  `json:"shape"`
			Offsets [2]uint64 `json:"data_offsets"`
		}
		if err := json.Unmarshal(entries[name], &entry); err != nil {
			return fmt.Errorf("tensor %q: %w", name, err)
		}
		dtype, err := safetensors.ParseDType(entry.DType)
		if err != nil {
			return fmt.Errorf("tensor %q: %w", name, err)
		}
		f.tensors[name] = stored{safetensors.TensorInfo{DType: dtype, Shape: entry.Shape, DataOffsets: entry.Offsets}, source, start + int64(entry.Offsets[0])}
	}
	return nil
}

// check requires the tensors to fill the data exactly, without gap or overlap.
func (f *File) check(size uint64) error {
	names := f.Names()
	slices.SortStableFunc(names, func(a, b string) int {
		x, y := f.tensors[a].DataOffsets, f.tensors[b].DataOffsets
		return cmp.Or(cmp.Compare(x[0], y[0]), cmp.Compare(x[1], y[1]))
	})
	var end uint64
	for _, name := range names {
		info := f.tensors[name]
		from, to := info.DataOffsets[0], info.DataOffsets[1]
		want, overflow := info.DType.Size(), uint64(0)
		for _, dim := range info.Shape {
			var high uint64
			high, want = bits.Mul64(want, dim)
			overflow |= high
		}
		switch {
		case from != end:
			return fmt.Errorf("tensor %q starts at byte %d, where %d was expected", name, from, end)
		case overflow != 0 || to < from || to-from != want:
			return fmt.Errorf("tensor %q has bytes %d to %d, which does not fit %s%v", name, from, to, info.DType, info.Shape)
		case to > size:
			return fmt.Errorf("the file is cut short within tensor %q", name)
		}
		end = to
	}
	if end != size {
		return fmt.Errorf("%d bytes follow the last tensor", size-end)
	}
	return nil
}

// Merge adds the tensors of another shard of the same model.
func (f *File) Merge(shard *File) error {
	for _, name := range shard.Names() {
		if f.Has(name) {
			return fmt.Errorf("tensor %q is in another shard too", name)
		}
		f.tensors[name] = shard.tensors[name]
	}
	return nil
}

// Dim returns a tensor's size along an axis, or 0 if there is none.
func (f *File) Dim(name string, axis int) int {
	if shape := f.tensors[name].Shape; axis < len(shape) {
		return int(min(shape[axis], math.MaxInt32))
	}
	return 0
}

// Names returns the names of the tensors, sorted.
func (f *File) Names() []string { return slices.Sorted(maps.Keys(f.tensors)) }

// Has reports whether the file holds a tensor.
func (f *File) Has(name string) bool {
	_, ok := f.tensors[name]
	return ok
}

// Expect fails unless the file holds a tensor of these dimensions that
// [File.Read] can convert.
func (f *File) Expect(name string, dims ...int) error {
	info, ok := f.tensors[name]
	switch {
	case !ok:
		return fmt.Errorf("tensor %q is missing", name)
	case !slices.Equal(info.Shape, unsigned(dims)):
		return fmt.Errorf("tensor %q has the shape %v, where %v was expected", name, info.Shape, dims)
	case info.DType != safetensors.F32 && info.DType != safetensors.F16 && info.DType != safetensors.BF16:
		return fmt.Errorf("tensor %q is %s, and only F32, F16 and BF16 are supported", name, info.DType)
	}
	return nil
}

// Read converts a tensor that passed [File.Expect]. It fails on a value that is
// not a finite number.
func (f *File) Read(name string, into []float32) error { return f.ReadPart(name, 0, into) }

// ReadPart is [File.Read] for the values from an index on, which the tensor must have.
func (f *File) ReadPart(name string, from int, into []float32) error {
	info := f.tensors[name]
	width := int(info.DType.Size())
	at := info.start + int64(from)*int64(width)
	for values := range slices.Chunk(into, blockBytes/4) {
		data := pages.As[byte](values)[:len(values)*width]
		if n, err := info.source.ReadAt(data, at); n < len(data) {
			return fmt.Errorf("read tensor %q: %w", name, err)
		}
		at += int64(len(data))
		convert(values, data, info.DType)
		if !kernel.Finite(values) {
			return fmt.Errorf("tensor %q holds a value that is not a finite number", name)
		}
	}
	return nil
}

// convert goes from the end, because data is the start of the values' own memory.
func convert(values []float32, data []byte, dtype safetensors.DType) {
	switch {
	case dtype == safetensors.F16:
		for i := range slices.Backward(values) {
			values[i] = float16.Frombits(binary.LittleEndian.Uint16(data[2*i:])).Float32()
		}
	case dtype == safetensors.BF16:
		for i := range slices.Backward(values) {
			values[i] = math.Float32frombits(uint32(binary.LittleEndian.Uint16(data[2*i:])) << 16)
		}
	case cpu.IsBigEndian:
		for i := range values {
			values[i] = math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:]))
		}
	}
}

// A Tensor is a float32 array in row-major order.
type Tensor struct {
	Dims   []int
	Values []float32
}

// Encode returns a file. The same tensors and metadata give the same bytes.
func Encode(tensors map[string]Tensor, metadata map[string]string) ([]byte, error) {
	var file bytes.Buffer
	size := 1 << 16
	for _, tensor := range tensors {
		size += 4 * len(tensor.Values)
	}
	file.Grow(size)
	err := Write(&file, tensors, metadata)
	return file.Bytes(), err
}

// Write is [Encode] with no copy of the values.
func Write(file io.Writer, tensors map[string]Tensor, metadata map[string]string) error {
	views := make(map[string]safetensors.TensorView, len(tensors))
	for name, tensor := range tensors {
		var err error
		if views[name], err = safetensors.NewTensorView(safetensors.F32, unsigned(tensor.Dims), Bytes(tensor.Values)); err != nil {
			return fmt.Errorf("encode tensor %q: %w", name, err)
		}
	}
	return safetensors.SerializeToWriter(views, metadata, file)
}

// Bytes returns values as a file has them, perhaps in their own memory.
func Bytes(values []float32) []byte {
	if cpu.IsBigEndian {
		data, _ := binary.Append(nil, binary.LittleEndian, values) // It fails only for a type of no fixed size.
		return data
	}
	return pages.As[byte](values)
}

func unsigned(dims []int) []uint64 {
	out := make([]uint64, len(dims))
	for i, dim := range dims {
		out[i] = uint64(dim)
	}
	return out
}
