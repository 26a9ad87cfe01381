package material

import (
	"encoding/json"
	"encoding/json/jsontext"
	"strconv"
)

// A Row is one item of a batch, such as a question to ask.
type Row struct {
	// ID is the JSON value that the file gave, a string for a spreadsheet's cell,
	// or else the row's number, counted from 1.
	ID   json.RawMessage
	Text string
	// Type is the row's "type", if it has one.
	Type string
}

// Rows returns each row's id and its text under key, in the file's order and with
// repeats kept. Other keys are ignored, but for "type". A bad file fails with [ports.ErrInvalid],
// naming every bad line, and gives nothing.
func Rows(name string, data []byte, key string) ([]Row, error) {
	found := &problems{file: name}
	keys := &schema{keys: [][]string{idNames, {key}}, needs: strconv.Quote(key)}
	if key == questionNames[0] {
		keys.keys[1] = questionNames
	}
	text := decode(data, found)
	if !found.none() {
		return nil, found.err()
	}
	var missing gaps
	var rows []Row
	for i, record := range records(text, formatOf(name, text, keys), keys, found) {
		e := keys.read(record, found)
		row := Row{ID: rowID(e.field("id"), i+1), Text: e.text(key), Type: e.others()["type"]}
		if row.Text == "" {
			missing.add(record, key, "give each row one")
		}
		found.checkLength(record.line, row.Text)
		rows = append(rows, row)
	}
	missing.report(len(rows), keys, found)
	if !found.none() {
		return nil, found.err()
	}
	return rows, nil
}

func rowID(id field, number int) json.RawMessage {
	switch {
	case id.raw != nil:
		compact := id.raw.Clone()
		_ = compact.Compact() // it is valid
		return compact
	case id.text != "":
		text, _ := jsontext.AppendQuote(nil, id.text) // it is UTF-8
		return text
	}
	return strconv.AppendInt(nil, int64(number), 10)
}

// Label returns the row's id as text.
func (r Row) Label() string {
	var text string
	if json.Unmarshal(r.ID, &text) == nil {
		return text
	}
	return string(r.ID)
}
