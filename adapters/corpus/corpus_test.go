package corpus_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"sbox/adapters/corpus"
	"sbox/domain/pretraining"
	"sbox/ports"
)

func llmc(magic, version, count int32, tokens any) string {
	data, _ := binary.Append(nil, binary.LittleEndian, [256]int32{magic, version, count})
	data, _ = binary.Append(data, binary.LittleEndian, tokens)
	return string(data)
}

func numpy(kind, shape string, tokens any) string {
	header := fmt.Sprintf("%-117s\n", fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': %s, }", kind, shape))
	data, _ := binary.Append([]byte("\x93NUMPY\x01\x00\x76\x00"+header), binary.LittleEndian, tokens)
	return string(data)
}

type row struct {
	ID   int     `parquet:"id"`
	Text *string `parquet:"text,optional,zstd"`
}

func parquetOf[T any](rows ...T) string {
	var file bytes.Buffer
	if err := parquet.Write(&file, rows, parquet.MaxRowsPerRowGroup(2)); err != nil {
		panic(err)
	}
	return file.String()
}

// readAll returns a file's documents, each after a "|". It reads each piece again from its place, out of turn.
func readAll(t *testing.T, name, content, separator string) (string, error) {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	c := &corpus.Corpus{Paths: []string{path, path}, Data: pretraining.Data{Column: "text", Separator: separator}, Vocabulary: 70000}
	defer func() { _ = c.Close() }()
	var all strings.Builder
	places, pieces := []pretraining.Place{{}}, []pretraining.Piece{}
	for {
		piece, err := c.Read(places[len(pieces)])
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return "", err
		}
		if places, pieces = append(places, piece.Next), append(pieces, piece); piece.Opens {
			all.WriteString("|")
		}
		if all.WriteString(piece.Text); piece.Tokens != nil {
			fmt.Fprint(&all, piece.Tokens)
		}
	}
	for i, want := range slices.Backward(pieces) {
		if got, err := c.Read(places[i]); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%s gives another piece at %+v: %v", name, places[i], err)
		}
	}
	once := all.String()[:all.Len()/2]
	if once+once != all.String() {
		t.Fatalf("the second file of two gives something else")
	}
	return once, nil
}

var words, kana = strings.Repeat("a heron  waits\r\n", 20000), strings.Repeat("あいう\r\n", 30000)

var good = [][3]string{
	{"a.txt", "\ufeffone\r\ntwo", "|one\ntwo"},
	{"empty.txt", "", ""},
	{"words.md", words, "|" + strings.ReplaceAll(words, "\r", "")},
	{"kana", kana, "|" + strings.ReplaceAll(kana, "\r", "")},
	{"parted.txt", "one<end>\n<end>two<end>\n", "|one|two"},
	{"late.txt", strings.Repeat("a", 1<<16-2) + "<end>b", "|" + strings.Repeat("a", 1<<16-2) + "|b"},
	{"a.JSONL", "\ufeff{\"text\": \"a\\nb\", \"id\": 1}\r\n\n{\"text\": null}\n{\"text\": \"c\"}", "|a\nb|c"},
	{"a.parquet", parquetOf(row{1, new("a")}, row{2, nil}, row{3, new("b")}, row{4, new("c")}, row{5, new("d")}), "|a|b|c|d"},
	{"gpt2.bin", llmc(20240520, 1, 2, []uint16{50256, 7}), "[50256 7]"},
	{"llama.bin", llmc(20240801, 7, 1, []uint32{69999}), "[69999]"},
	{"a.npy", numpy("<u2", "(2,)", []uint16{50256, 7}), "[50256 7]"},
	{"unnamed", numpy("<i8", "(1,)", []int64{69999}), "[69999]"},
}

func TestFormats(t *testing.T) {
	for _, c := range good {
		if got, err := readAll(t, c[0], c[1], "<end>"); err != nil || got != c[2] {
			t.Errorf("%s gives %.80q, %v", c[0], got, err)
		}
	}
}

func TestBadFiles(t *testing.T) {
	whole := parquetOf(row{1, new("a")})
	for _, c := range [][3]string{
		{"a.txt", "caf\xe9", "not UTF-8"}, {"a.txt", "\xff\xfea\x00", "UTF-16"}, {"a.jsonl.gz", "\x1f\x8b\x08", "unpack"},
		{"a.jsonl", "{\"text\": \"a\"}\n{\"text\": \"b", "line 2: it is not a JSON object"},
		{"a.jsonl", `{"body": "a"}`, `no "text" among ["body"]`}, {"a.jsonl", `{"text": 3}`, "not a text"},
		{"a.jsonl", `{"text": "a", "ctx_a": "", "endings": []}`, "HellaSwag"},
		{"a.parquet", whole[:len(whole)-9], "damaged"},
		{"a.parquet", parquetOf(struct{ Body string }{"a"}), `no "text"`},
		{"a.bin", "ab", "llm.c's header"}, {"a.bin", llmc(20240520, 1, 1<<30, []uint16{1}), "claims 1073741824 tokens"},
		{"a.bin", llmc(20240801, 7, 2, []uint32{1, 70000}), "token 1 is 70000"},
		{"a.npy", numpy("<f4", "(1,)", []float32{1}), "whole numbers"}, {"a.npy", numpy("<u2", "(1, 1)", []uint16{1}), "one row"},
		{"a.npy", numpy("<i4", "(1,)", []int32{-1}), "the tokenizer has only"}, {"a.npy", numpy("<u2", "(999999999999999,)", []uint16{1}), "claims"},
	} {
		if _, err := readAll(t, c[0], c[1], ""); !errors.Is(err, ports.ErrInvalid) || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s gives %v, want %q", c[0], err, c[2])
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range good {
		if len(c[1]) < 2000 {
			f.Add(uint8(slices.Index(kinds, strings.ToLower(filepath.Ext(c[0])))), c[1])
		}
	}
	f.Fuzz(func(t *testing.T, kind uint8, content string) {
		if _, err := readAll(t, "a"+kinds[int(kind)%len(kinds)], content, "<end>"); err != nil && !errors.Is(err, ports.ErrInvalid) {
			t.Error(err)
		}
	})
}

var kinds = []string{".txt", ".jsonl", ".parquet", ".bin", ".npy"}
