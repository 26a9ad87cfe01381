package experiment_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"sbox/domain/experiment"
)

func TestLock(t *testing.T) {
	pinned := experiment.Lock{
		Models: []experiment.ModelRecord{{Source: "m", Weights: "w", Tokenizer: "t"}},
		Files:  []experiment.Input{{Path: "b.csv", SHA256: "1"}, {Path: "unused.csv", SHA256: "2"}},
	}
	now := experiment.Lock{
		Models: []experiment.ModelRecord{{Source: "m", Weights: "W", Tokenizer: "T"}},
		Files:  []experiment.Input{{Path: "a.csv", SHA256: "3"}, {Path: "b.csv", SHA256: "4"}},
	}
	if got := pinned.Changes(now, "it was locked"); !slices.EqualFunc(got, []string{"model m", "the tokenizer of m", "b.csv"}, strings.HasPrefix) || pinned.Changes(pinned, "it was locked") != nil {
		t.Errorf("got %q", got)
	}
	want := experiment.Lock{Header: experiment.LockHeader(), Models: pinned.Models, Files: append(now.Files[:1:1], pinned.Files...)}
	if got := pinned.Union(now); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
