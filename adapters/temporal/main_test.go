package temporal

import (
	"flag"
	"testing"
)

// TestMain seeds the property tests. A -rapid.seed on the command line wins.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}
