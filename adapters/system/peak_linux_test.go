package system_test

import (
	"bytes"
	"os"
	"os/exec"
	"runtime"
	"testing"

	"sbox/adapters/system"
)

func TestPeakMemoryLeavesOutTheParent(t *testing.T) {
	const inChild = "SBOX_TEST_CHILD"
	if os.Getenv(inChild) != "" {
		if peak := (system.Meter{}).Read().PeakMemoryBytes; peak <= 0 || peak >= ballast {
			t.Errorf("the peak is %d bytes in a process that holds next to nothing", peak)
		}
		return
	}
	held := bytes.Repeat([]byte{1}, ballast)
	child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), inChild+"=1")
	if output, err := child.CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, output)
	}
	runtime.KeepAlive(held)
}
