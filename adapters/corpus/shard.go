package corpus

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"

	"sbox/domain/pretraining"
)

// A shard has little-endian tokens of a width in bytes, from start to the file's end.
type shard struct {
	start, count int64
	width        int
}

// openLLMC reads llm.c's header of 256 int32: a magic number, a version and the count of tokens.
func openLLMC(file io.ReaderAt, size int64, vocabulary int) (reader, error) {
	var header [256]int32
	err := binary.Read(io.NewSectionReader(file, 0, size), binary.LittleEndian, &header)
	width := map[[2]int32]int{{20240520, 1}: 2, {20240801, 7}: 4}[[2]int32(header[:2])]
	if err != nil || width == 0 {
		return nil, errors.New("it does not have llm.c's header; save bare tokens as a .npy file, with numpy.save")
	}
	return shard{int64(4 * len(header)), int64(header[2]), width}.open(file, size, vocabulary)
}

const numpyMark = "\x93NUMPY"

var (
	numpyType  = regexp.MustCompile(`'descr':\s*'[<|=](?:u([1248])|i([48]))'`)
	numpyShape = regexp.MustCompile(`'shape':\s*\((\d{1,15}),\s*\)`)
)

func openNumpy(file io.ReaderAt, size int64, vocabulary int) (reader, error) {
	header := make([]byte, min(size, 4096))
	if _, err := file.ReadAt(header, 0); err != nil || len(header) < 12 || string(header[:6]) != numpyMark {
		return nil, errors.New("it is not a file of NumPy's; save it with numpy.save")
	}
	start := 10 + int64(binary.LittleEndian.Uint16(header[8:]))
	if header[6] > 1 {
		start = 12 + int64(binary.LittleEndian.Uint32(header[8:]))
	}
	header = header[:min(start, int64(len(header)))]
	kind, shape := numpyType.FindSubmatch(header), numpyShape.FindSubmatch(header)
	if kind == nil || shape == nil {
		return nil, errors.New("it is not one row of little-endian whole numbers; save tokens.ravel().astype(numpy.uint16), or uint32")
	}
	width, _ := strconv.Atoi(string(kind[1]) + string(kind[2]))
	count, _ := strconv.ParseInt(string(shape[1]), 10, 64)
	return shard{start, count, width}.open(file, size, vocabulary)
}

func (s shard) open(file io.ReaderAt, size int64, vocabulary int) (reader, error) {
	if s.count < 0 || s.start+s.count*int64(s.width) != size {
		return nil, fmt.Errorf("its header claims %d tokens of %d bytes, and %d bytes follow it; download or save it again", s.count, s.width, size-s.start)
	}
	buffer := make([]byte, pieceSize*s.width)
	return func(at pretraining.Place) (pretraining.Piece, error) {
		if at.Offset >= s.count {
			return pretraining.Piece{}, io.EOF
		}
		tokens := make([]int, min(pieceSize, s.count-at.Offset))
		if _, err := file.ReadAt(buffer[:len(tokens)*s.width], s.start+at.Offset*int64(s.width)); err != nil {
			return pretraining.Piece{}, fmt.Errorf("read from token %d: %w", at.Offset, err)
		}
		var wide [8]byte
		for i := range tokens {
			copy(wide[:s.width], buffer[i*s.width:])
			token := binary.LittleEndian.Uint64(wide[:])
			if tokens[i] = int(token); token >= uint64(vocabulary) {
				return pretraining.Piece{}, fmt.Errorf("token %d is %d, and the tokenizer has only %d; name the tokenizer that made the file", at.Offset+int64(i), token, vocabulary)
			}
		}
		return pretraining.Piece{Tokens: tokens, Next: pretraining.Place{Offset: at.Offset + int64(len(tokens))}}, nil
	}, nil
}
