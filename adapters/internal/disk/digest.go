package disk

import (
	"crypto/sha256"
	"fmt"
	"strings"
)

// Digest returns the hexadecimal SHA-256 of data.
func Digest(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// CheckDigest fails unless digest is hexadecimal, and so safe as a file's name.
func CheckDigest(digest string) error {
	if digest == "" || len(digest) > 128 || strings.Trim(digest, "0123456789abcdef") != "" {
		return fmt.Errorf("%q is not a digest: use up to 128 lower-case hexadecimal digits", digest)
	}
	return nil
}
