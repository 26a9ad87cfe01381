package badger

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"
	"testing"

	"sbox/ports"
)

// teach does what teaching does to a store: for each lesson, four reads that mostly
// miss, a short scan and seven writes, under ids that are in order or are digests.
func teach(w ports.Writer, round, lessons int) error {
	chance, data := rand.New(rand.NewPCG(uint64(round), 1)), make([]byte, 500)
	digest := func() string { return strconv.FormatUint(chance.Uint64(), 16) }
	enough := errors.New("enough")
	for i := range lessons {
		sequence, subject := string(binary.BigEndian.AppendUint64(nil, uint64(round*lessons+i))), digest()
		for _, table := range []string{"lessons", "facts", "claims", "subjects"} {
			if _, err := w.Get(table, subject); !errors.Is(err, ports.ErrNotFound) {
				return fmt.Errorf("a new id gives %w", err)
			}
		}
		left := i % 4
		err := w.Scan("subjects", subject, func(string, []byte) error {
			if left--; left < 0 {
				return enough
			}
			return nil
		})
		if err != nil && !errors.Is(err, enough) {
			return err
		}
		for _, record := range [][2]string{
			{"journal", sequence}, {"order", sequence}, {"lessons", digest()}, {"facts", digest()},
			{"claims", digest()}, {"subjects", subject + digest()}, {"concepts", strconv.Itoa(chance.IntN(lessons))},
		} {
			if err := w.Put(record[0], record[1], data[:50+chance.IntN(451)]); err != nil {
				return err
			}
		}
	}
	return nil
}

func BenchmarkHundredThousandLessons(b *testing.B) {
	store, round := open(b, b.TempDir()), 0
	reopen := func() {
		must(b, store.Close())
		store = open(b, store.dir)
	}
	for _, name := range []string{"teach", "teach more"} {
		b.Run(name, func(b *testing.B) {
			for ; b.Loop(); round++ {
				must(b, store.Update(b.Context(), func(w ports.Writer) error { return teach(w, round, 100_000) }))
			}
		})
		b.Run("close and open", func(b *testing.B) {
			for b.Loop() {
				reopen()
			}
		})
	}
	b.Run("write one", func(b *testing.B) {
		for b.Loop() {
			must(b, putMany(b.Context(), store, "new", 1, nil))
		}
	})
	b.Run("write one, close and open", func(b *testing.B) {
		for b.Loop() {
			must(b, putMany(b.Context(), store, "new", 1, nil))
			reopen()
		}
	})
	b.Run("erase", func(b *testing.B) {
		for b.Loop() {
			must(b, store.Erase(b.Context()))
		}
	})
}
