package tensorfile

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
	"testing"
)

// torchFile has a storage of the numbers from 0 to 7, and a tensor "w" of two dimensions over it.
func torchFile(tb testing.TB, offset, rows, columns, rowStride, columnStride int32) []byte {
	number := func(n int32) string { return string(binary.LittleEndian.AppendUint32([]byte("J"), uint32(n))) }
	values, _ := binary.Append(nil, binary.LittleEndian, []float32{0, 1, 2, 3, 4, 5, 6, 7})
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for _, entry := range [][2]string{{"x/data/0", string(values)}, {"x/data.pkl", "\x80\x02}\x8c\x01wctorch._utils\n_rebuild_tensor_v2\n" +
		"((\x8c\x07storagectorch\nFloatStorage\n\x8c\x010\x8c\x03cpuK\x08tQ" + number(offset) + number(rows) + number(columns) + "\x86" + number(rowStride) + number(columnStride) + "\x86tRs."}} {
		w, err := archive.CreateHeader(&zip.FileHeader{Name: entry[0]})
		if err == nil {
			_, err = w.Write([]byte(entry[1]))
		}
		if err != nil {
			tb.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		tb.Fatal(err)
	}
	return data.Bytes()
}

func openTorch(data []byte) (*File, error) {
	f, _, err := OpenTorch(bytes.NewReader(data), int64(len(data)))
	return f, err
}

func TestOffsetsAndStridesAreRespected(t *testing.T) {
	for want, data := range map[[6]float32][]byte{{2, 3, 4, 5, 6, 7}: torchFile(t, 2, 2, 3, 3, 1), {1, 3, 5, 2, 4, 6}: torchFile(t, 1, 2, 3, 1, 2)} {
		got := make([]float32, 6)
		if f, err := openTorch(data); err != nil || f.Expect("w", 2, 3) != nil || f.Read("w", got) != nil || !slices.Equal(got, want[:]) {
			t.Errorf("got %v, %v; want %v", got, err, want)
		}
	}
	for _, data := range [][]byte{torchFile(t, 3, 2, 3, 3, 1), torchFile(t, 0, 1<<30, 1<<30, 0, 0), torchFile(t, 0, 2, 3, -1, 1)} {
		if _, err := openTorch(data); err == nil || !strings.Contains(err.Error(), `"w"`) {
			t.Errorf("got %v, want a refusal of the tensor", err)
		}
	}
}

// What opens must read, without more memory than the file's own size.
func FuzzFiles(f *testing.F) {
	f.Add(torchFile(f, 1, 2, 3, 1, 2))
	f.Add(assemble(`{"w":{"dtype":"F16","shape":[1,2],"data_offsets":[0,4]}}`, "1234"))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, parse := range []func([]byte) (*File, error){open, openTorch} {
			file, err := parse(data)
			if err != nil || file.Expect("w", file.Dim("w", 0), file.Dim("w", 1)) != nil {
				continue
			}
			size := file.Dim("w", 0) * file.Dim("w", 1)
			if size > len(data) {
				t.Fatalf("%d bytes claim %d values", len(data), size)
			}
			if err := file.Read("w", make([]float32, size)); err != nil && !strings.Contains(err.Error(), "finite") {
				t.Fatal(err)
			}
		}
	})
}
