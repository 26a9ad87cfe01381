package tensorfile

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/nlpodyssey/safetensors"

	"sbox/adapters/internal/pickle"
)

const (
	rebuildTensor pickle.Name = "torch._utils._rebuild_tensor_v2"
	maxPickle                 = 16 << 20
)

var (
	storages = map[pickle.Name]safetensors.DType{
		"torch.FloatStorage": safetensors.F32, "torch.HalfStorage": safetensors.F16, "torch.BFloat16Storage": safetensors.BF16, "torch.DoubleStorage": safetensors.F64,
		"torch.LongStorage": safetensors.I64, "torch.IntStorage": safetensors.I32, "torch.ByteStorage": safetensors.U8, "torch.BoolStorage": safetensors.BOOL,
	}
	// harmless are the other names in a checkpoint: its configuration, and what an optimizer's or a random state is made of.
	harmless = []pickle.Name{
		rebuildTensor, "collections.OrderedDict", "__main__.GPTConfig", "train_gpt2.GPTConfig", "_codecs.encode", "torch.device", "torch.Size",
		"numpy.ndarray", "numpy.dtype", "numpy.core.multiarray._reconstruct", "numpy._core.multiarray._reconstruct", "numpy.core.multiarray.scalar", "numpy._core.multiarray.scalar",
	}
)

// OpenTorch reads what torch.save wrote: a state dict, alone or under "model" in a dict. It also
// returns the whole pickle. A compiled model's prefix is taken off the names.
func OpenTorch(source io.ReaderAt, size int64) (*File, any, error) {
	archive, err := zip.NewReader(source, size)
	if err != nil {
		return nil, nil, fmt.Errorf("it is cut short, or is not a checkpoint of PyTorch 1.6 or later: %w", err)
	}
	entries := map[string]*io.SectionReader{}
	for _, entry := range archive.File {
		at, err := entry.DataOffset()
		if _, name, _ := strings.Cut(entry.Name, "/"); err == nil && entry.Method == zip.Store && at >= 0 && at <= size && entry.CompressedSize64 <= uint64(size-at) {
			entries[name] = io.NewSectionReader(source, at, int64(entry.CompressedSize64))
		}
	}
	root, err := unpickle(entries)
	if err != nil {
		return nil, nil, err
	}
	state, _ := root.(*pickle.Object)
	if inner, ok := pickle.Get(root, "model").(*pickle.Object); ok {
		state = inner
	}
	if state == nil || len(state.Keys) == 0 {
		return nil, nil, errors.New("it holds no state dict")
	}
	f := &File{tensors: map[string]stored{}}
	for i, key := range state.Keys {
		name, _ := key.(string)
		if f.tensors[strings.TrimPrefix(name, "_orig_mod.")], err = rebuild(state.Values[i], entries); err != nil {
			return nil, nil, fmt.Errorf("tensor %.80q: %w", name, err)
		}
	}
	return f, root, checkStorages(archive, entries, size)
}

// checkStorages goes by the archive's checksums, which torch.save may leave at zero.
func checkStorages(archive *zip.Reader, entries map[string]*io.SectionReader, size int64) error {
	buffer := make([]byte, blockBytes)
	for _, entry := range archive.File {
		_, name, _ := strings.Cut(entry.Name, "/")
		storage, sum := entries[name], crc32.NewIEEE()
		if storage == nil || entry.CRC32 == 0 || path.Dir(name) != "data" {
			continue
		} else if size -= storage.Size(); size < 0 {
			return errors.New("its storages overlap")
		} else if _, err := io.CopyBuffer(sum, io.NewSectionReader(storage, 0, storage.Size()), buffer); err != nil || sum.Sum32() != entry.CRC32 {
			return errors.Join(fmt.Errorf("the storage %.40q does not match its checksum", name), err)
		}
	}
	return nil
}

func unpickle(entries map[string]*io.SectionReader) (any, error) {
	if order := entries["byteorder"]; order != nil && order.Size() != int64(len("little")) {
		return nil, errors.New("it was written on a big-endian machine")
	}
	entry := entries["data.pkl"]
	if entry == nil || entry.Size() > maxPickle {
		return nil, fmt.Errorf("it has no uncompressed data.pkl of at most %d bytes", maxPickle)
	}
	data, err := io.ReadAll(entry)
	if err != nil {
		return nil, err
	}
	allowed := slices.Clone(harmless)
	for name := range storages {
		allowed = append(allowed, name)
	}
	return pickle.Read(data, allowed...)
}

var errNoTensor = errors.New("it is not a plain tensor")

// rebuild takes a call on a storage, an offset, a shape and strides. A storage is named by
// "storage", its class, its key, a device and its length.
func rebuild(value any, entries map[string]*io.SectionReader) (stored, error) {
	call, _ := value.(*pickle.Object)
	if call == nil || call.Class != rebuildTensor || len(call.Arguments) < 4 {
		return stored{}, errNoTensor
	}
	persistent, _ := call.Arguments[0].(pickle.Persistent)
	id, _ := persistent.ID.(pickle.Tuple)
	offset, shape, strides := counts(pickle.Tuple{call.Arguments[1]}), counts(call.Arguments[2]), counts(call.Arguments[3])
	if len(id) < 3 || offset == nil || shape == nil || len(strides) != len(shape) {
		return stored{}, errNoTensor
	}
	class, _ := id[1].(pickle.Name)
	key, _ := id[2].(string)
	dtype, known := storages[class]
	storage := entries[path.Join("data", key)]
	if !known || storage == nil {
		return stored{}, errors.New("its storage is missing or compressed")
	}
	// Floats cannot overflow, and are exact for any size that a file can have.
	width, values, last, contiguous := int64(dtype.Size()), 1.0, float64(offset[0]), true
	for i, dim := range slices.Backward(shape) {
		contiguous = contiguous && (dim == 1 || float64(strides[i]) == values)
		values, last = values*float64(dim), last+(float64(dim)-1)*float64(strides[i])
	}
	if room := float64(storage.Size() / width); values < 1 || values > room || last >= room {
		return stored{}, fmt.Errorf("its shape %v does not fit its storage", shape)
	}
	t := stored{TensorInfo: safetensors.TensorInfo{DType: dtype, Shape: shape}, source: storage, start: int64(offset[0]) * width}
	if !contiguous {
		t.source, t.start = gathered(sync.OnceValues(func() ([]byte, error) { return gather(storage, offset[0], shape, strides, uint64(width)) })), 0
	}
	return t, nil
}

// counts returns nil unless the value is a short tuple of whole numbers from 0.
func counts(value any) []uint64 {
	const mostDims = 8
	tuple, ok := value.(pickle.Tuple)
	numbers := []uint64{}
	for _, item := range tuple[:min(len(tuple), mostDims)] {
		if n, isInt := item.(int64); isInt && n >= 0 && n < math.MaxInt64/8 {
			numbers = append(numbers, uint64(n))
		}
	}
	if !ok || len(numbers) != len(tuple) {
		return nil
	}
	return numbers
}

// gathered are the bytes of a tensor that is not stored in order. They are put in order when first read.
type gathered func() ([]byte, error)

func (g gathered) ReadAt(into []byte, at int64) (int, error) {
	data, err := g()
	if err != nil {
		return 0, err
	}
	return bytes.NewReader(data).ReadAt(into, at)
}

func gather(storage *io.SectionReader, offset uint64, shape, strides []uint64, width uint64) (ordered []byte, _ error) {
	data := make([]byte, storage.Size())
	if _, err := storage.ReadAt(data, 0); err != nil {
		return nil, err
	}
	var walk func(axis int, at uint64)
	walk = func(axis int, at uint64) {
		if axis == len(shape) {
			ordered = append(ordered, data[at*width:][:width]...)
			return
		}
		for i := range shape[axis] {
			walk(axis+1, at+i*strides[axis])
		}
	}
	walk(0, offset)
	return ordered, nil
}
