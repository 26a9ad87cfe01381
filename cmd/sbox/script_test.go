package main

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

const repository = "../.."

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"sbox": main})
}

// TestScripts runs each scenario in a folder of its own, which starts with the
// files of testdata/scripts/given and the tiny models: ./tiny, ./llama, ./bert and ./reranker.
func TestScripts(t *testing.T) {
	t.Parallel()
	params := scenario(map[string]string{
		".": "testdata/scripts/given", "curricula": "curricula", "tiny": "testdata/tiny-gpt2", "bert": "testdata/tiny-bert", "reranker": "testdata/tiny-reranker",
		"llama": "testdata/tiny-llama",
	})
	params.Dir = filepath.Join(repository, "testdata", "scripts")
	testscript.Run(t, params)
}

// TestShippedExperiments gives each file in experiments the scenario in
// testdata/scripts/shipped, with those of its variables that set its scale made small,
// and a few invented rows in the place of public data.
func TestShippedExperiments(t *testing.T) {
	t.Parallel()
	files, err := filepath.Glob(filepath.Join(repository, "experiments", "*.hcl"))
	if err != nil || len(files) == 0 {
		t.Fatalf("found no experiment: %v", err)
	}
	script := contents(t, filepath.Join(repository, "testdata", "scripts", "shipped", "experiment.txtar"))
	params := scenario(map[string]string{"experiments": "experiments", "curricula": "curricula", "tiny": "testdata/tiny-gpt2", "data": "testdata/scripts/shipped/data"})
	for _, file := range files {
		name, source, small := strings.TrimSuffix(filepath.Base(file), ".hcl"), contents(t, file), ""
		for _, setting := range []string{"steps=2", "ranks=[2]", "ratios=[1]", "facts=10", "exposures=1", "synthetic=2", "part=1", `size="small"`, "days=1", "questions=4", `data="../data"`} {
			if variable, _, _ := strings.Cut(setting, "="); strings.Contains(source, `variable "`+variable+`"`) {
				small += setting + "\n"
			}
		}
		own := ""
		if strings.Contains(small, "data=") {
			own = small
		}
		path := filepath.Join(t.TempDir(), name+".txtar")
		if err := os.WriteFile(path, fmt.Appendf(nil, "env NAME=%s\n%s-- small.vars.hcl --\n%s-- own.vars.hcl --\n%s", name, script, small, own), 0o644); err != nil {
			t.Fatal(err)
		}
		params.Files = append(params.Files, path)
	}
	testscript.Run(t, params)
}

func contents(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// scenario keeps a script's home, caches and boxes inside its folder, and away from
// the network. It copies the repository's folders there, each to its key.
func scenario(copies map[string]string) testscript.Params {
	root, _ := filepath.Abs(repository) // A script that needs it fails without.
	return testscript.Params{
		Setup: func(env *testscript.Env) error {
			env.Setenv("HOME", filepath.Join(env.WorkDir, "home"))
			env.Setenv("XDG_DATA_HOME", filepath.Join(env.WorkDir, "home", "data"))
			env.Setenv("SBOX_CACHE", filepath.Join(env.WorkDir, "home", "work"))
			env.Setenv("HF_HOME", filepath.Join(env.WorkDir, "home", "hf"))
			env.Setenv("HF_HUB_OFFLINE", "1")
			env.Setenv("SBOX_EMBEDDER", "none")
			env.Setenv("CUDA_VISIBLE_DEVICES", "")
			env.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(env.WorkDir))
			env.Setenv("LD_LIBRARY_PATH", os.Getenv("LD_LIBRARY_PATH")) // for a build with kelindar
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			env.Setenv("CHECKPOINTS", filepath.Join(root, "testdata", "checkpoints"))
			env.Setenv("RECIPES", filepath.Join(root, "experiments", "pretraining"))
			env.Values[downKey{}] = new(atomic.Bool)
			env.Values[childKey{}], env.Values[actorKey{}] = &child{env: env.Vars}, new(*actor)
			for to, from := range copies {
				if err := os.CopyFS(filepath.Join(env.WorkDir, to), os.DirFS(filepath.Join(repository, from))); err != nil {
					return err
				}
			}
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"json": jsonCommand, "same": sameCommand, "pick": always(3, pickCommand), "reask": always(3, reaskCommand),
			"exits": always(2, exitsCommand), "hold": always(2, holdCommand), "release": always(2, releaseCommand),
			"edit": always(3, editCommand), "clone": always(2, cloneCommand), "halve": always(1, halveCommand),
			"deadhub": always(0, deadHubCommand), "serve": always(0, serveCommand), "holds": holdsCommand, "indexes": indexesCommand,
			"actor": always(0, actorCommand), "reply": always(1, replyCommand), "hint": always(2, hintCommand), "chat": chatCommand, "websites": websites,
		},
	}
}

// always makes a command that needs so many arguments and cannot be negated.
func always(arguments int, run func(*testscript.TestScript, []string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated || len(args) < arguments {
			ts.Fatalf("this command takes at least %d arguments, and no !", arguments)
		}
		run(ts, args)
	}
}

// exits CODES PROGRAM ARG... runs a program, which must end with a code such as 2 or 0|3.
func exitsCommand(ts *testscript.TestScript, args []string) {
	checkExit(ts, args[0], ts.Exec(args[1], args[2:]...))
}

// checkExit takes -1 for a process that a signal ended.
func checkExit(ts *testscript.TestScript, want string, err error) {
	code := 0
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if !regexp.MustCompile("^(" + want + ")$").MatchString(strconv.Itoa(code)) {
		ts.Fatalf("the exit code is %d, want %s", code, want)
	}
}

// edit FILE OLD NEW replaces a text, which must be there.
func editCommand(ts *testscript.TestScript, args []string) {
	text := ts.ReadFile(args[0])
	if !strings.Contains(text, args[1]) {
		ts.Fatalf("%s does not hold %q", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(text, args[1], args[2])), 0o644))
}

// clone FROM TO copies a folder.
func cloneCommand(ts *testscript.TestScript, args []string) {
	ts.Check(os.CopyFS(ts.MkAbs(args[1]), os.DirFS(ts.MkAbs(args[0]))))
}

// halve PATTERN cuts off the second half of each file that matches, and there must be one.
func halveCommand(ts *testscript.TestScript, args []string) {
	for _, path := range matches(ts, args[0]) {
		info, err := os.Stat(path)
		if ts.Check(err); info.Mode().IsRegular() {
			ts.Check(os.Truncate(path, info.Size()/2))
		}
	}
}

func matches(ts *testscript.TestScript, pattern string) []string {
	paths, err := filepath.Glob(ts.MkAbs(pattern))
	if ts.Check(err); len(paths) == 0 {
		ts.Fatalf("no file matches %s", pattern)
	}
	return paths
}

// deadhub lets sbox go online, to a hub on the loopback that drops every connection.
func deadHubCommand(ts *testscript.TestScript, _ []string) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	ts.Defer(server.Close)
	ts.Setenv("HF_ENDPOINT", server.URL)
	ts.Setenv("HF_HUB_OFFLINE", "")
}
