//go:build real

package main

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// A cluster is the servers of just cluster, on ports and in a folder of its own.
type cluster struct {
	dir  string
	port int
	// running has its servers, and the programs that a script has spawned, by name.
	running map[string]*exec.Cmd
}

type clusterKey struct{}

// newCluster returns one that has started, and the environment that its clients need.
func newCluster(dir string) (c *cluster, env []string, err error) {
	c = &cluster{dir: dir, port: freePorts(10), running: map[string]*exec.Cmd{}}
	if err := cmp.Or(os.MkdirAll(dir, 0o755), c.serve("temporal"), c.serve("s3"), c.ready()); err != nil {
		return c, nil, err
	}
	exports, err := os.ReadFile(filepath.Join(dir, "env"))
	return c, strings.Fields(strings.ReplaceAll(string(exports), "export", "")), err
}

// freePorts returns the first of so many in a row, below those that the system hands out.
func freePorts(n int) int {
	first := 20000 + n*rand.IntN(1000)
	for port := first; port < first+n; port++ {
		listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port))
		if err != nil {
			return freePorts(n)
		}
		_ = listener.Close()
	}
	return first
}

func (c *cluster) script(verb string) *exec.Cmd {
	command := exec.Command(filepath.Join(repository, ".ci", "cluster"), verb)
	command.Env = append(os.Environ(), "CLUSTER_DIR="+c.dir, fmt.Sprint("TEMPORAL_PORT=", c.port), fmt.Sprint("S3_PORT=", c.port+2))
	return command
}

func (c *cluster) serve(name string) error { return c.start(name, c.script(name)) }

func (c *cluster) ready() error {
	if output, err := c.script("ready").CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, output)
	}
	return nil
}

func (c *cluster) start(name string, command *exec.Cmd) error {
	err := command.Start()
	if err == nil {
		c.running[name] = command
	}
	return err
}

// stop sends a signal, if it is not zero, and waits.
func (c *cluster) stop(name string, signal syscall.Signal) error {
	command := c.running[name]
	delete(c.running, name)
	_ = command.Process.Signal(signal) // It may have ended by itself.
	return command.Wait()
}

func (c *cluster) close() {
	for name := range c.running {
		_ = c.stop(name, syscall.SIGKILL)
	}
}

// withCluster gives each script a cluster, and these commands:
//
//	spawn NAME PROGRAM ARG...  starts a program, whose output goes to NAME.log; a worker gets an empty folder
//	await FILE PATTERN         waits until the file is there and matches
//	end NAME SIGNAL CODE       ends what was spawned, or the server temporal or s3, by INT, TERM, KILL or none
//	revive NAME                starts a server again
func withCluster(params testscript.Params) testscript.Params {
	isolate := params.Setup
	params.Setup = func(env *testscript.Env) error {
		c, vars, err := newCluster(filepath.Join(env.WorkDir, "cluster"))
		env.Defer(c.close)
		env.Values[clusterKey{}], env.Vars = c, append(env.Vars, vars...)
		return cmp.Or(err, isolate(env))
	}
	of := func(ts *testscript.TestScript) *cluster { return ts.Value(clusterKey{}).(*cluster) }
	params.Cmds["spawn"] = always(3, func(ts *testscript.TestScript, args []string) {
		log, err := os.Create(ts.MkAbs(args[0] + ".log"))
		ts.Check(err)
		defer log.Close()
		command := exec.Command(ts.MkAbs(args[1]), args[2:]...)
		if args[1] == "sbox" {
			command = exec.Command(args[1], args[2:]...)
		}
		command.Dir, command.Env, command.Stdout, command.Stderr = ts.MkAbs("."), ts.Value(childKey{}).(*child).env, log, log
		if args[2] == "worker" {
			command.Dir = ts.MkAbs(args[0])
			command.Env = append(command.Environ(), "SBOX_CACHE="+command.Dir, "HF_HUB_CACHE="+command.Dir)
			ts.Check(os.MkdirAll(command.Dir, 0o755))
		}
		ts.Check(of(ts).start(args[0], command))
	})
	params.Cmds["await"] = always(2, func(ts *testscript.TestScript, args []string) {
		for pattern, start := regexp.MustCompile(args[1]), time.Now(); ; time.Sleep(20 * time.Millisecond) {
			if data, err := os.ReadFile(ts.MkAbs(args[0])); err == nil && pattern.Match(data) {
				return
			} else if time.Since(start) > *patience {
				ts.Fatalf("%s still does not match:\n%s", args[0], data)
			}
		}
	})
	params.Cmds["end"] = always(3, func(ts *testscript.TestScript, args []string) {
		err := of(ts).stop(args[0], map[string]syscall.Signal{"INT": syscall.SIGINT, "TERM": syscall.SIGTERM, "KILL": syscall.SIGKILL}[args[1]])
		log, _ := os.ReadFile(ts.MkAbs(args[0] + ".log"))
		_, _ = ts.Stdout().Write(log)
		checkExit(ts, args[2], err)
	})
	params.Cmds["revive"] = always(1, func(ts *testscript.TestScript, args []string) {
		ts.Check(cmp.Or(of(ts).serve(args[0]), of(ts).ready()))
	})
	return params
}

// clusterFor starts a cluster for a test or a benchmark, and points this process at it.
func clusterFor(t testing.TB) *cluster {
	c, vars, err := newCluster(t.TempDir())
	if t.Cleanup(c.close); err != nil {
		t.Fatal(err)
	}
	for _, setting := range vars {
		name, value, _ := strings.Cut(setting, "=")
		t.Setenv(name, value)
	}
	return c
}
