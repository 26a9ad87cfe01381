package vectors

import (
	"encoding/binary"
	"hash/crc32"
	"io"
	"math"
	"slices"
	"strings"

	"sbox/adapters/internal/overlay"
	"sbox/ports"
)

// A frame is its payload's length, a CRC-32C of every payload up to its own, and the
// payload, which is a run of [overlay.Entry]. Numbers are little-endian.
//
//	entry   key                        data
//	vector  shelf, a space and the id  the unit vector, as float32
//	mark    a space and the space      sequence (8 bytes), dimensions (4) and hash
//
// A mark is the last entry of its frame.
const (
	frameHead = 8
	markHead  = 12
	// frameSize ends a frame, so that one fits a processor's cache.
	frameSize = 256 << 10
)

var (
	order      = binary.LittleEndian
	castagnoli = crc32.MakeTable(crc32.Castagnoli)
)

// A cursor is a place between two frames, with the checksum so far.
type cursor struct {
	offset int64
	sum    uint32
}

func (c cursor) after(payload []byte) cursor {
	return cursor{c.offset + frameHead + int64(len(payload)), crc32.Update(c.sum, castagnoli, payload)}
}

// writeFrames writes vectors and then a mark, and returns where they end.
func writeFrames(file io.Writer, end cursor, vectors []ports.Vector, at mark) (cursor, error) {
	frame := make([]byte, frameHead)
	flush := func() error {
		end = end.after(frame[frameHead:])
		order.PutUint32(frame, uint32(len(frame)-frameHead))
		order.PutUint32(frame[4:], end.sum)
		_, err := file.Write(frame)
		frame = frame[:frameHead]
		return err
	}
	var data []byte
	for _, vector := range vectors {
		data = data[:0]
		for _, value := range vector.Values {
			data = order.AppendUint32(data, math.Float32bits(value))
		}
		frame = overlay.Entry{Key: vector.Shelf + " " + vector.ID, Data: data}.Append(frame)
		if len(frame) >= frameSize {
			if err := flush(); err != nil {
				return cursor{}, err
			}
		}
	}
	data = order.AppendUint32(order.AppendUint64(data[:0], at.position.Sequence), uint32(at.dimensions))
	frame = overlay.Entry{Key: " " + at.space, Data: append(data, at.position.Hash...)}.Append(frame)
	err := flush()
	return end, err
}

// A frameReader reads the frames of a file of a known size.
type frameReader struct {
	file   io.Reader
	size   int64
	at     cursor
	buffer []byte
}

// next returns a frame's vectors, and its mark if it has one. It fails with
// [ports.ErrDamaged], at the end of the file too.
func (r *frameReader) next() (vectors []ports.Vector, at *mark, err error) {
	payload, err := r.payload()
	if err != nil {
		return nil, nil, err
	}
	entries, err := overlay.Decode(payload)
	if err != nil {
		return nil, nil, err
	}
	for _, entry := range entries {
		shelf, name, _ := strings.Cut(entry.Key, " ")
		switch {
		case shelf != "":
			vectors = append(vectors, ports.Vector{Shelf: shelf, ID: name, Values: floats(entry.Data)})
		case len(entry.Data) < markHead:
			return nil, nil, ports.ErrDamaged
		default:
			position := ports.Position{Sequence: order.Uint64(entry.Data), Hash: string(entry.Data[markHead:])}
			at = &mark{position: position, space: name, dimensions: int(order.Uint32(entry.Data[8:]))}
		}
	}
	return vectors, at, nil
}

func (r *frameReader) payload() ([]byte, error) {
	room := r.size - r.at.offset - frameHead
	if room < 0 {
		return nil, ports.ErrDamaged
	}
	var head [frameHead]byte
	if _, err := io.ReadFull(r.file, head[:]); err != nil {
		return nil, err
	}
	length := int64(order.Uint32(head[:]))
	if length > room {
		return nil, ports.ErrDamaged
	}
	r.buffer = slices.Grow(r.buffer[:0], int(length))[:length]
	if _, err := io.ReadFull(r.file, r.buffer); err != nil {
		return nil, err
	}
	if r.at = r.at.after(r.buffer); r.at.sum != order.Uint32(head[4:]) {
		return nil, ports.ErrDamaged
	}
	return r.buffer, nil
}

func floats(data []byte) []float32 {
	values := make([]float32, len(data)/4)
	for i := range values {
		values[i] = math.Float32frombits(order.Uint32(data[4*i : 4*i+4]))
	}
	return values
}
