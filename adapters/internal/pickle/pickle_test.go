package pickle

import (
	"reflect"
	"strings"
	"testing"
)

// sample is Python's pickle of {"a": [1, -2, 300, 2**40], "b": (1.5, None, True, b"x")}.
const sample = "\x80\x04}\x94(\x8c\x01a\x94]\x94(K\x01J\xfe\xff\xff\xffM,\x01\x8a\x06\x00\x00\x00\x00\x00\x01e" +
	"\x8c\x01b\x94(G?\xf8\x00\x00\x00\x00\x00\x00N\x88C\x01x\x94t\x94u."

func TestValuesAreRead(t *testing.T) {
	got, err := Read([]byte(sample))
	want := &Object{Keys: []any{"a", "b"}, Values: []any{&Object{Values: []any{int64(1), int64(-2), int64(300), int64(1 << 40)}}, Tuple{1.5, nil, true, Bytes("x")}}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	for n := range len(sample) {
		if _, err := Read([]byte(sample[:n])); err == nil {
			t.Errorf("its first %d bytes are read", n)
		}
	}
}

func TestOnlyAllowedNamesAreRead(t *testing.T) {
	for _, call := range []string{"cshop\nOrder\n)R.", "\x8c\x04shop\x8c\x05Order\x93)\x81."} {
		if _, err := Read([]byte(call), "shop.Basket"); err == nil || !strings.Contains(err.Error(), `"shop.Order"`) {
			t.Errorf("got %v, want a refusal by name", err)
		}
		if got, err := Read([]byte(call), "shop.Order"); err != nil || got.(*Object).Class != "shop.Order" {
			t.Errorf("got %+v, %v", got, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{sample, "cshop\nOrder\n)R}b.", "\x8e\xff\xff\xff\xff\xff\xff\xff\x7f.", "]q\x00h\x00a."} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if value, err := Read(data, "shop.Order"); err == nil {
			Get(value, "a")
			if !strings.Contains(string(data), ".") {
				t.Error("a pickle with no end is read")
			}
		}
	})
}
