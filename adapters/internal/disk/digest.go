package disk

import (
	"fmt"
	"strings"
)

// CheckDigest fails unless digest is hexadecimal, and so safe as a file's name.
func CheckDigest(digest string) error {
	if digest == "" || len(digest) > 128 || strings.Trim(digest, "0123456789abcdef") != "" {
		return fmt.Errorf("%q is not a digest: use up to 128 lower-case hexadecimal digits", digest)
	}
	return nil
}
