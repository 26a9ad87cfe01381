package tensorfile

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func assemble(header, data string) []byte {
	return append(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header+data...)
}

func open(data []byte) (*File, error) { return Open(bytes.NewReader(data), int64(len(data))) }

func TestReadConverts(t *testing.T) {
	f, err := open(assemble(`{
		"single": {"dtype": "F32", "shape": [2], "data_offsets": [0, 8]},
		"half": {"dtype": "F16", "shape": [2], "data_offsets": [8, 12]},
		"brain": {"dtype": "BF16", "shape": [2], "data_offsets": [12, 16]},
		"whole": {"dtype": "U8", "shape": [2], "data_offsets": [16, 18]}}`,
		"\x00\x00\xc0\x3f\x00\x00\x80\xbe"+"\x00\x3e\x00\xb4"+"\xc0\x3f\x80\xbe"+"\x01\x02"))
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"single", "half", "brain"} {
		got := make([]float32, 2)
		if f.Expect(name, 2) != nil || f.Read(name, got) != nil || !slices.Equal(got, []float32{1.5, -0.25}) {
			t.Errorf("%s reads as %v", name, got)
		}
	}
	if err := f.Expect("whole", 2); err == nil || !strings.Contains(err.Error(), "U8") {
		t.Errorf("got %v, want a refusal of U8", err)
	}
}

func TestOpenRefuses(t *testing.T) {
	entry := func(shape, offsets string) string {
		return `{"dtype":"F32","shape":` + shape + `,"data_offsets":` + offsets + `}`
	}
	one := entry("[1]", "[0,4]")
	for want, data := range map[string][]byte{
		"header's length":   {1, 2, 3},
		"not safetensors":   []byte("version 1 of a pointer to a large file"),
		"read the header":   assemble(`[1]`, ""),
		"read the metadata": assemble(`{"__metadata__":{"a":1}}`, ""),
		"F99":               assemble(`{"a":{"dtype":"F99"}}`, ""),
		"-1":                assemble(`{"a":`+entry("[-1]", "[0,4]")+`}`, "1234"),
		"does not fit F32[": assemble(`{"a":`+entry("[4611686018427387905]", "[0,4]")+`}`, "1234"),
		"cut short within":  assemble(`{"a":`+entry("[1000000000000]", "[0,4000000000000]")+`}`, "1234"),
		`"b" starts at`:     assemble(`{"a":`+one+`,"b":`+one+`}`, "1234"),
		"1 bytes follow":    assemble(`{"a":`+one+`}`, "12345"),
	} {
		if _, err := open(data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestFilesReadBackWholeOrNotAtAll(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.Float32Range(-1e30, 1e30), 1, 9).Draw(t, "values")
		values = slices.Repeat(values, rapid.SampledFrom([]int{1, 2, blockBytes / 16}).Draw(t, "repeats"))
		data, err := Encode(map[string]Tensor{"a": {[]int{1}, []float32{7}}, "b": {[]int{len(values)}, values}},
			map[string]string{"k": "v"})
		if err != nil {
			t.Fatal(err)
		}
		f, err := open(data)
		got := make([]float32, len(values))
		if err != nil || f.Read("b", got) != nil || !slices.Equal(got, values) || f.Metadata["k"] != "v" {
			t.Fatalf("the file does not read back: %v", err)
		}
		if _, err := open(data[:rapid.IntRange(0, len(data)-1).Draw(t, "cut")]); err == nil {
			t.Fatal("a cut file opens")
		}
	})
}
