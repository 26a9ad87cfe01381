package corpus

import (
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"

	"sbox/domain/pretraining"
)

// openParquet reads a document from each row, a page at a time. A place's Line is the row group, and its Offset the row in that.
func openParquet(source io.ReaderAt, size int64, column string) (reader, error) {
	file, err := parquet.OpenFile(source, size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, fmt.Errorf("it is damaged, or not Parquet (%w); download or save it again", err)
	}
	var names []string
	for _, field := range file.Schema().Fields() {
		names = append(names, field.Name())
	}
	if err := checkColumns(names, column); err != nil {
		return nil, err
	}
	leaf, ok := file.Schema().Lookup(column)
	if !ok || !leaf.Node.Leaf() || leaf.MaxRepetitionLevel > 0 || leaf.Node.Type().Kind() != parquet.ByteArray {
		return nil, fmt.Errorf("the column %q does not hold texts", column)
	}
	var values parquet.ColumnChunkValueReader
	var next pretraining.Place
	groups, value := file.RowGroups(), make([]parquet.Value, 1)
	return func(at pretraining.Place) (pretraining.Piece, error) {
		if at.Line >= int64(len(groups)) {
			return pretraining.Piece{}, io.EOF
		} else if at.Offset >= groups[at.Line].NumRows() {
			return pretraining.Piece{Next: pretraining.Place{Line: at.Line + 1}}, nil
		}
		if values == nil || at.Line != next.Line || at.Offset < next.Offset {
			values, next = parquet.NewColumnChunkValueReader(groups[at.Line].ColumnChunks()[leaf.ColumnIndex]), pretraining.Place{Line: at.Line}
		}
		for ; next.Offset <= at.Offset; next.Offset++ {
			if n, err := values.ReadValues(value); n == 0 {
				return pretraining.Piece{}, fmt.Errorf("row %d of group %d is damaged (%w); download or save it again", next.Offset+1, at.Line+1, err)
			}
		}
		text := string(value[0].ByteArray())
		if !utf8.ValidString(text) {
			return pretraining.Piece{}, fmt.Errorf("row %d of group %d is not UTF-8", next.Offset, at.Line+1)
		}
		return pretraining.Piece{Text: text, Opens: text != "", Next: next}, nil
	}, nil
}
