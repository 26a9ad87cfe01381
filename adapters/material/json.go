package material

import (
	"bytes"
	"encoding/json/jsontext"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
)

// wrappers are the keys under which a lone object may hold the rows.
var wrappers = []string{"lessons", "questions", "rows", "records", "items", "data"}

var trailingComma = regexp.MustCompile(`^,\s*[}\]]`)

// jsonRecords reads objects that follow one another, on one line each or several,
// bare or in an array. After a bad one it goes on with the next.
func jsonRecords(text string, found *problems) []record {
	s := jsonScanner{data: []byte(text), line: 1, found: found}
	return s.records()
}

type jsonScanner struct {
	data []byte
	// line is the one that holds the offset at.
	at, line int
	// decoder reads rows and inner their lists. Both are reused for speed, as is
	// the last row's width.
	decoder, inner jsontext.Decoder
	width          int
	found          *problems
}

func (s *jsonScanner) records() []record {
	var rows []record
	opened, before := 0, len(s.found.list) // opened is the line of an unclosed "["
	for s.at < len(s.data) {
		switch rest := s.data[s.at:]; {
		case strings.IndexByte(" \t\n,", rest[0]) >= 0:
			s.advance(1)
		case rest[0] == '#' || bytes.HasPrefix(rest, []byte("//")):
			s.skipLine()
		case rest[0] == '[' && opened == 0:
			opened = s.line
			s.advance(1)
		case rest[0] == ']' && opened > 0:
			opened = 0
			s.advance(1)
		case rest[0] == '{':
			rows = append(rows, s.object()...)
		default:
			line, _, _ := bytes.Cut(rest, []byte("\n"))
			s.found.add(s.line, `%s is not a JSON object; write each row as {"key": "value", ...}`, excerpt(string(line)))
			s.skipLine()
		}
	}
	if opened > 0 && len(s.found.list) == before {
		s.found.add(opened, `the array is never closed with "]"; check that the file is complete`)
	}
	return rows
}

func (s *jsonScanner) advance(n int) {
	s.line += bytes.Count(s.data[s.at:s.at+n], []byte("\n"))
	s.at += n
}

// skipLine passes the rest of the line, and returns it.
func (s *jsonScanner) skipLine() []byte {
	rest, _, _ := bytes.Cut(s.data[s.at:], []byte("\n"))
	s.advance(min(len(rest)+1, len(s.data)-s.at))
	return rest
}

// object returns the row that starts here, or those that it wraps, or none if it
// is not valid.
func (s *jsonScanner) object() []record {
	row := record{line: s.line, fields: make([]field, 0, s.width)}
	var wrapped *jsonScanner
	s.decoder.Reset(bytes.NewBuffer(s.data[s.at:]), jsontext.AllowDuplicateNames(true))
	_, err := s.decoder.ReadToken()
	for err == nil && s.decoder.PeekKind() != '}' {
		var name string
		var value jsontext.Value
		if name, value, err = s.member(); err != nil {
			break
		}
		f := jsonField(value, &s.inner)
		end := s.at + int(s.decoder.InputOffset())
		f.name, f.raw = name, s.data[end-len(value):end]
		row.fields = append(row.fields, f)
		if f.kind == nested && value.Kind() == '[' && slices.Contains(wrappers, fold(name)) {
			wrapped = &jsonScanner{data: s.data[:end], at: s.at, line: s.line, found: s.found}
			wrapped.advance(end - len(value) - s.at)
		}
	}
	if err == nil {
		_, err = s.decoder.ReadToken()
	}
	if err != nil {
		s.giveUp(err)
		return nil
	}
	s.width = len(row.fields)
	first := wrapped != nil && len(bytes.TrimSpace(s.data[:s.at])) == 0
	s.advance(int(s.decoder.InputOffset()))
	if first && len(bytes.TrimSpace(s.data[s.at:])) == 0 &&
		!slices.ContainsFunc(row.fields, func(f field) bool { return fold(f.name) == "id" }) {
		return wrapped.records()
	}
	return []record{row}
}

func (s *jsonScanner) member() (name string, value jsontext.Value, err error) {
	token, err := s.decoder.ReadToken()
	if err != nil {
		return "", nil, err
	}
	name = token.String()
	value, err = s.decoder.ReadValue()
	return name, value, err
}

// giveUp notes why the object that starts here is bad, and moves to the next.
func (s *jsonScanner) giveUp(err error) {
	line, failed := s.line, s.line
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		at := min(len(s.data), s.at+int(syntax.ByteOffset))
		failed += bytes.Count(s.data[s.at:at], []byte("\n"))
		if err = syntax.Err; trailingComma.Match(s.data[at:]) {
			err = errors.New("a comma follows the last value")
		}
	}
	indent := s.data[bytes.LastIndexByte(s.data[:s.at], '\n')+1 : s.at]
	next := append(bytes.Clone(indent), '{')
	reason := err.Error()
	switch spread := len(bytes.TrimSpace(s.skipLine())) == 1; {
	case errors.Is(err, io.ErrUnexpectedEOF), !spread && failed > line:
		reason = "the row ends too soon"
	case spread:
		line = failed
		for s.at < len(s.data) && !bytes.HasPrefix(s.data[s.at:], next) {
			s.skipLine()
		}
	}
	s.found.add(line, "this is not valid JSON (%s); check its double quotes, commas and brackets", reason)
}

// jsonField returns a valid JSON value as a field without a name. It reads a
// list with decoder.
func jsonField(value jsontext.Value, decoder *jsontext.Decoder) field {
	switch value.Kind() {
	case 'n':
		return field{kind: null}
	case '"':
		text, _ := jsontext.AppendUnquote(make([]byte, 0, 256), value) // it is valid
		return field{kind: quoted, text: tidy(string(text))}
	case '[':
		if items, ok := jsonItems(value, decoder); ok {
			return field{kind: list, text: strings.Join(items, "|"), items: items}
		}
		fallthrough
	case '{':
		compact := value.Clone()
		_ = compact.Compact() // it is valid
		return field{kind: nested, text: string(compact)}
	default:
		return field{kind: literal, text: string(value)}
	}
}

// jsonItems returns an array's non-empty scalars. It reports false if the array
// holds anything nested.
func jsonItems(array jsontext.Value, decoder *jsontext.Decoder) (items []string, flat bool) {
	decoder.Reset(bytes.NewBuffer(array))
	_, err := decoder.ReadToken()
	for err == nil && decoder.PeekKind() != ']' {
		var value jsontext.Value
		if value, err = decoder.ReadValue(); err != nil || value.Kind() == '[' || value.Kind() == '{' {
			return nil, false
		}
		if item := jsonField(value, nil).text; item != "" {
			items = append(items, item)
		}
	}
	return items, err == nil
}
