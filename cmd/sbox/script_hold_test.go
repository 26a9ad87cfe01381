package main

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"regexp"
	"syscall"

	"github.com/rogpeppe/go-internal/testscript"
)

// A child is the one process that a script may be holding.
type child struct {
	env            []string
	command        *exec.Cmd
	log            *os.File
	stdout, stderr bytes.Buffer
}

type childKey struct{}

// hold PATTERN PROGRAM ARG... starts a program, in the environment that the script
// began with, and reads its standard error up to a line that matches. The program
// then stalls within a few more lines, however slow the test is, since they go to a
// socket with next to no buffer.
func holdCommand(ts *testscript.TestScript, args []string) {
	c := ts.Value(childKey{}).(*child)
	log, end, err := narrowPipe()
	ts.Check(err)
	command := exec.Command(args[1], args[2:]...)
	*c = child{env: c.env, command: command, log: log}
	command.Dir, command.Env, command.Stdout, command.Stderr = ts.MkAbs("."), c.env, &c.stdout, end
	err = command.Start()
	ts.Check(end.Close())
	ts.Check(err)
	ts.Defer(func() {
		if command.ProcessState == nil {
			_ = command.Process.Kill()
			_ = command.Wait()
		}
		_ = log.Close()
	})
	for pattern := regexp.MustCompile(args[0]); ; {
		line := c.stderr.Len()
		for c.stderr.Len() == line || !bytes.HasSuffix(c.stderr.Bytes(), []byte("\n")) {
			if _, err := io.CopyN(&c.stderr, log, 1); err != nil {
				ts.Fatalf("the program ended without a line that matches:\n%s", &c.stderr)
			}
		}
		if pattern.Match(c.stderr.Bytes()[line:]) {
			return
		}
	}
}

// release INT|TERM|KILL|none CODE signals the held program, and waits for it to end
// with a code.
func releaseCommand(ts *testscript.TestScript, args []string) {
	c := ts.Value(childKey{}).(*child)
	if args[0] != "none" {
		ts.Check(c.command.Process.Signal(map[string]os.Signal{"INT": os.Interrupt, "TERM": syscall.SIGTERM, "KILL": os.Kill}[args[0]]))
	}
	_, err := io.Copy(&c.stderr, c.log)
	ts.Check(err)
	ended := c.command.Wait()
	_, _ = c.stdout.WriteTo(ts.Stdout())
	_, _ = c.stderr.WriteTo(ts.Stderr())
	checkExit(ts, args[1], ended)
}

func narrowPipe() (reader, writer *os.File, err error) {
	// No other script's child may inherit the two ends.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	ends, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		return nil, nil, err
	}
	for _, end := range ends {
		syscall.CloseOnExec(end)
		for _, buffer := range []int{syscall.SO_SNDBUF, syscall.SO_RCVBUF} {
			if err := syscall.SetsockoptInt(end, syscall.SOL_SOCKET, buffer, 512); err != nil {
				return nil, nil, err
			}
		}
	}
	return os.NewFile(uintptr(ends[0]), "reader"), os.NewFile(uintptr(ends[1]), "writer"), nil
}
