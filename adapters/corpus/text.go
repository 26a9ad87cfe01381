package corpus

import (
	"bufio"
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"sbox/domain/curriculum"
	"sbox/domain/pretraining"
)

const (
	// pieceSize bounds the bytes of a text, or the tokens of a shard, that are read at once.
	pieceSize   = 1 << 16
	longestLine = 1 << 28
	orderMark   = "\ufeff"
)

// openText reads a file as one document, or as those between separators. A place's Line is 1 within a document.
func openText(file io.ReaderAt, separator string) reader {
	buffer := make([]byte, pieceSize+len(separator))
	return func(at pretraining.Place) (pretraining.Piece, error) {
		n, err := file.ReadAt(buffer, at.Offset)
		if n == 0 || err != nil && !errors.Is(err, io.EOF) {
			return pretraining.Piece{}, err
		}
		data, next := buffer[:n], pretraining.Place{Line: 1}
		if end := bytes.Index(data, []byte(separator)); separator != "" && end >= 0 {
			data, next = data[:end], pretraining.Place{Offset: int64(len(separator))}
		} else if n == len(buffer) {
			data = data[:lastBreak(data[:pieceSize])]
		}
		if next.Offset += at.Offset + int64(len(data)); !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
			return pretraining.Piece{}, fmt.Errorf("it is not UTF-8 text, somewhere from byte %d to %d; save it as UTF-8", at.Offset, next.Offset)
		} else if at.Offset == 0 {
			data = bytes.TrimPrefix(data, []byte(orderMark))
		}
		text := strings.ReplaceAll(string(data), "\r\n", "\n")
		if at.Line == 0 && len(data) < pieceSize/2 && strings.TrimSpace(text) == "" {
			return pretraining.Piece{Next: next}, nil
		}
		return pretraining.Piece{Text: text, Opens: at.Line == 0, Next: next}, nil
	}
}

// lastBreak finds a lone space between words, where no tokenizer joins anything, or else the start of a character.
func lastBreak(data []byte) int {
	for i := len(data) - 2; i > len(data)/2; i-- {
		if data[i] == ' ' && data[i-1] > ' ' && data[i+1] > ' ' {
			return i
		}
	}
	end := len(data) - 1
	for end > len(data)-utf8.UTFMax && (!utf8.RuneStart(data[end]) || data[end-1] == '\r') {
		end--
	}
	return end
}

// openLines reads a document from each line of JSON.
func openLines(file io.ReaderAt, column string) reader {
	var lines *bufio.Scanner
	var offset int64
	return func(at pretraining.Place) (pretraining.Piece, error) {
		if lines == nil || at.Offset != offset {
			lines, offset = bufio.NewScanner(io.NewSectionReader(file, at.Offset, math.MaxInt64-at.Offset)), at.Offset
			lines.Buffer(make([]byte, pieceSize), longestLine)
			lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
				n, line, err := bufio.ScanLines(data, atEOF)
				offset += int64(n)
				return n, line, err
			})
		}
		if !lines.Scan() && lines.Err() == nil {
			return pretraining.Piece{}, io.EOF
		}
		text, err := documentOf(bytes.TrimPrefix(lines.Bytes(), []byte(orderMark)), column)
		if lines.Err() != nil {
			err = lines.Err()
		}
		if err != nil {
			return pretraining.Piece{}, fmt.Errorf("line %d: %w", at.Line+1, err)
		}
		return pretraining.Piece{Text: text, Opens: text != "", Next: pretraining.Place{Offset: offset, Line: at.Line + 1}}, nil
	}
}

func documentOf(line []byte, column string) (text string, _ error) {
	var row map[string]jsontext.Value
	if len(bytes.TrimSpace(line)) == 0 {
		return "", nil
	} else if bytes.TrimSpace(line)[0] == '[' {
		return "", fmt.Errorf(`it is an array; write each document on a line of its own, as {%q: "..."}`, column)
	} else if err := json.Unmarshal(line, &row); err != nil {
		return "", fmt.Errorf(`it is not a JSON object in UTF-8 (%w); write each document on one line, as {%q: "..."}`, err, column)
	}
	if err := checkColumns(slices.Collect(maps.Keys(row)), column); err != nil {
		return "", err
	} else if json.Unmarshal(row[column], &text) != nil {
		return "", fmt.Errorf("%q is not a text", column)
	}
	return text, nil
}

func checkColumns(names []string, column string) error {
	has := func(name string) bool { return slices.Contains(names, name) }
	switch {
	case curriculum.IsScene(has):
		return errors.New("this is HellaSwag, and a model that is pretrained on it has no clean score on it; leave it out")
	case !has(column):
		slices.Sort(names)
		return fmt.Errorf("there is no %q among %.200s; set column in the data block", column, fmt.Sprintf("%q", names))
	}
	return nil
}
