package main

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

func TestCtrlCEndsAWaitForInput(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	var stderr strings.Builder
	command := exec.CommandContext(ctx, "sbox", "teach", "-", "--box", t.TempDir())
	command.Stderr = &stderr
	input, err := command.StdinPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	// No pipe holds this much, so once it is written the command is reading.
	if _, err := input.Write(bytes.Repeat([]byte("\n"), 4<<20)); err != nil {
		t.Error(err)
	}
	if err := command.Process.Signal(os.Interrupt); err != nil {
		t.Error(err)
	}
	if err := command.Wait(); command.ProcessState.ExitCode() != exitFailure || stderr.String() != "Interrupted.\n" {
		t.Errorf("the command ended with %v, saying %q", err, &stderr)
	}
}
