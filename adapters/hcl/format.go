package hcl

import (
	"bytes"
	"fmt"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"sbox/adapters/hcl/internal/source"
)

// Format returns a file in the standard layout, as UTF-8 with "\n" ending each
// line. Name is for messages. A file with syntax errors fails with an [*Error].
func Format(name string, text []byte) (formatted []byte, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			formatted, err = nil, fmt.Errorf("format %s: internal error: %v", name, cause)
		}
	}()
	var files source.Files
	if files.Parse(name, text) == nil {
		return nil, newError(&files)
	}
	formatted = bytes.TrimRight(hclwrite.Format(files.Text(name)), " \t\n")
	if len(formatted) == 0 {
		return formatted, nil
	}
	return append(formatted, '\n'), nil
}
