package material

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	utf16 "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/unicode/norm"
)

const byteOrderMark = "\ufeff"

// binaries are files that people mistake for text, by their first bytes.
var binaries = []struct{ magic, problem string }{
	{"PK\x03\x04", "this is a spreadsheet or document in a binary format, such as .xlsx; save it as CSV (UTF-8) or plain text"},
	{"\xd0\xcf\x11\xe0", "this is a spreadsheet or document in a binary format, such as .xls; save it as CSV (UTF-8) or plain text"},
	{"%PDF-", "this is a PDF; save its text as plain text"},
	{"{\\rtf", "this is rich text; save it as plain text"},
	{"\x1f\x8b", "this file is compressed; unpack it first"},
}

// decode returns a file's text in UTF-8, with "\n" ending its lines. If there is
// none to be had, it notes why and returns "".
func decode(data []byte, found *problems) string {
	for _, binary := range binaries {
		if bytes.HasPrefix(data, []byte(binary.magic)) {
			found.add(0, "%s", binary.problem)
			return ""
		}
	}
	if wide, unit := wideEncoding(data); wide != nil {
		decoded, err := wide.NewDecoder().Bytes(data)
		if err != nil || len(data)%unit != 0 {
			found.add(0, "the file ends in the middle of a character; save it again, as UTF-8")
			return ""
		}
		data = decoded
	}
	text := strings.ReplaceAll(strings.ReplaceAll(string(data), "\r\n", "\n"), "\r", "\n")
	if isBinary(text) {
		found.add(0, "this is not a text file; save it as JSON Lines, CSV or plain text, in UTF-8")
		return ""
	}
	if !utf8.ValidString(text) {
		text = fromWindows1252(text, found)
	}
	// Files that were joined end to end have a mark at each join.
	text = strings.ReplaceAll(strings.TrimPrefix(text, byteOrderMark), "\n"+byteOrderMark, "\n")
	text = strings.TrimRight(text, "\x00\x1a")
	if strings.TrimSpace(text) == "" && found.none() {
		found.add(0, "the file is empty; check that it was saved")
	}
	if !found.none() {
		return ""
	}
	return text
}

// wideEncoding recognises UTF-16 and UTF-32, and gives the bytes in a unit.
func wideEncoding(data []byte) (wide encoding.Encoding, unit int) {
	starts := func(mark string) bool { return bytes.HasPrefix(data, []byte(mark)) }
	// Without a mark, UTF-16 shows in the zero half of each ASCII character.
	head := data[:min(len(data), 512)]
	var zeros [2]int
	for i, b := range head {
		if b == 0 {
			zeros[i%2]++
		}
	}
	halves := func(side int) bool { return zeros[side] > len(head)/4 && zeros[1-side] <= len(head)/32 }
	switch {
	case starts("\xff\xfe\x00\x00"):
		return utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM), 4
	case starts("\x00\x00\xfe\xff"):
		return utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM), 4
	case starts("\xff\xfe"), halves(1):
		return utf16.UTF16(utf16.LittleEndian, utf16.IgnoreBOM), 2
	case starts("\xfe\xff"), halves(0):
		return utf16.UTF16(utf16.BigEndian, utf16.IgnoreBOM), 2
	}
	return nil, 1
}

// isBinary allows for the stray NUL that a fixed-width export leaves.
func isBinary(text string) bool {
	head, controls := strings.TrimRight(text[:min(len(text), 4096)], "\x00"), 0
	for _, b := range []byte(head) {
		if b < '\t' || b > '\r' && b < '\x1a' {
			controls++
		}
	}
	return controls > 2+len(head)/32
}

// fromWindows1252 reads text that is not UTF-8 as Western spreadsheets save it.
// Any bytes can be read so, and so it refuses the signs of something else: some
// UTF-8 as well, unassigned bytes, or whole words outside ASCII.
func fromWindows1252(text string, found *problems) string {
	const longestRun = 3
	other := strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf && r != utf8.RuneError })
	var decoded strings.Builder
	run := 0
	for _, b := range []byte(text) {
		r := charmap.Windows1252.DecodeByte(b)
		if run++; b < utf8.RuneSelf || r == '\u00a0' {
			run = 0
		}
		other = other || run > longestRun || r == utf8.RuneError
		decoded.WriteRune(r)
	}
	if !other {
		return decoded.String()
	}
	for i, line := range strings.Split(text, "\n") {
		if !utf8.ValidString(line) {
			found.add(i+1, "the text is in an encoding that cannot be told for sure; save the file as UTF-8")
		}
	}
	return ""
}

// tidy removes the differences between two values that nobody can see.
func tidy(value string) string {
	value = strings.TrimFunc(value, func(r rune) bool {
		return unicode.IsSpace(r) || r == 0 || r == '\ufeff' || r == '\u200b'
	})
	return norm.NFC.String(strings.ReplaceAll(value, "\u00a0", " "))
}
