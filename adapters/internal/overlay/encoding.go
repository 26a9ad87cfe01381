package overlay

import (
	"encoding/binary"
	"fmt"

	"sbox/ports"
)

// Append adds an entry's stored form to buffer: the key and the data, each after
// its length, and a byte that is 1 for a deletion.
func (e Entry) Append(buffer []byte) []byte {
	buffer = append(binary.AppendUvarint(buffer, uint64(len(e.Key))), e.Key...)
	buffer = append(binary.AppendUvarint(buffer, uint64(len(e.Data))), e.Data...)
	if e.Deleted {
		return append(buffer, 1)
	}
	return append(buffer, 0)
}

// Decode returns the entries that [Entry.Append] put in buffer, whose bytes they
// share. It fails with [ports.ErrDamaged].
func Decode(buffer []byte) ([]Entry, error) {
	var entries []Entry
	for len(buffer) > 0 {
		key, rest := cutField(buffer)
		data, rest := cutField(rest)
		if len(rest) == 0 || rest[0] > 1 {
			return nil, fmt.Errorf("%w: entry %d is malformed", ports.ErrDamaged, len(entries)+1)
		}
		entries = append(entries, Entry{Key: string(key), Data: data, Deleted: rest[0] == 1})
		buffer = rest[1:]
	}
	return entries, nil
}

// cutField leaves no rest if buffer does not begin with a whole field.
func cutField(buffer []byte) (field, rest []byte) {
	length, width := binary.Uvarint(buffer)
	if width <= 0 {
		return nil, nil
	}
	if rest = buffer[width:]; length > uint64(len(rest)) {
		return nil, nil
	}
	return rest[:length:length], rest[length:]
}
