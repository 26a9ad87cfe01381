package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/pflag"
)

var grow = flag.Bool("grow", false, "add what is new to testdata/surface, from which nothing is ever taken")

// TestSurfaceOnlyGrows holds all that another program can rely on against the lists in testdata/surface.
func TestSurfaceOnlyGrows(t *testing.T) {
	t.Parallel()
	for name, list := range map[string]func(*testing.T) []string{"go": goSurface, "commands": commandSurface, "routes": routeSurface, "tools": toolSurface} {
		t.Run(name, func(t *testing.T) {
			path, now, promised := filepath.Join(repository, "testdata", "surface", name+".txt"), map[string]bool{}, map[string]bool{}
			for _, line := range list(t) {
				now[line] = true
			}
			for line := range strings.Lines(contents(t, path)) {
				line = strings.TrimSpace(line)
				if promised[line] = true; !now[line] {
					t.Errorf("this was released, and is gone or changed: %s", line)
				}
			}
			for line := range now {
				if !promised[line] && !*grow {
					t.Errorf("this is new; if it is to stay for good, run just surface: %s", line)
				}
			}
			if maps.Copy(promised, now); *grow {
				if err := os.WriteFile(path, []byte(strings.Join(slices.Sorted(maps.Keys(promised)), "\n")+"\n"), 0o644); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}

func commandSurface(t *testing.T) (lines []string) {
	for _, command := range commands(newRoot()) {
		lines = append(lines, command.CommandPath())
		command.LocalFlags().VisitAll(func(f *pflag.Flag) {
			if lines = append(lines, fmt.Sprintf("%s --%s %s", command.CommandPath(), f.Name, f.Value.Type())); f.Shorthand != "" {
				lines = append(lines, fmt.Sprintf("%s -%s is --%s", command.CommandPath(), f.Shorthand, f.Name))
			}
		})
	}
	chat := newRig(t).command("chat", "--mode", "safe")
	chat.Stdin = strings.NewReader("/help\n")
	help, err := chat.Output()
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range regexp.MustCompile(`(?m)^/\w+`).FindAll(help, -1) {
		lines = append(lines, "sbox chat "+string(name))
	}
	return lines
}

// A shape is the part of a JSON schema that a client relies on.
type shape struct {
	Type                 any
	Properties           map[string]*shape
	Items                *shape
	AdditionalProperties json.RawMessage
	Required             []string
}

// lines has one for each value. That of an input's object names all that it requires, so that more is a change.
func (s *shape) lines(at string, input bool) (lines []string) {
	if s == nil {
		return nil
	}
	line := fmt.Sprint(at, " ", s.Type)
	if input && len(s.Required) > 0 {
		line += fmt.Sprint(" requires ", s.Required)
	}
	for name, inner := range s.Properties {
		lines = append(lines, inner.lines(at+"."+name, input)...)
	}
	var values *shape
	if json.Unmarshal(s.AdditionalProperties, &values) == nil {
		lines = append(lines, values.lines(at+".*", input)...)
	}
	return append(append(lines, line), s.Items.lines(at+"[]", input)...)
}

// UnmarshalJSON takes true and false, which are schemas too, for one that says nothing.
func (s *shape) UnmarshalJSON(data []byte) error {
	type plain shape
	if data[0] != '{' {
		return nil
	}
	return json.Unmarshal(data, (*plain)(s))
}

func routeSurface(t *testing.T) (lines []string) {
	type body struct {
		Content map[string]struct{ Schema *shape }
	}
	var document struct {
		Paths map[string]map[string]struct {
			Parameters []struct {
				Name     string
				Required bool
				Schema   *shape
			}
			RequestBody body
			Responses   map[string]body
		}
	}
	r := newRig(t).serve("--mode", "safe")
	reply := r.open("GET /api/v1/openapi.json", "")
	defer reply.Body.Close()
	r.must(json.NewDecoder(reply.Body).Decode(&document))
	for path, methods := range document.Paths {
		for method, operation := range methods {
			route, required := strings.ToUpper(method)+" "+path, []string{}
			for _, p := range operation.Parameters {
				if lines = append(lines, p.Schema.lines(route+" ?"+p.Name, true)...); p.Required {
					required = append(required, p.Name)
				}
			}
			lines = append(lines, fmt.Sprint(route, " requires ", required))
			lines = append(lines, operation.RequestBody.Content["application/json"].Schema.lines(route+" in", true)...)
			lines = append(lines, operation.Responses["200"].Content["application/json"].Schema.lines(route+" out", false)...)
		}
	}
	return lines
}

func toolSurface(t *testing.T) (lines []string) {
	r := newRig(t)
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: r.command("mcp")}, nil)
	r.must(err)
	defer session.Close()
	for tool, err := range session.Tools(t.Context(), nil) {
		r.must(err)
		for side, schema := range map[string]any{"in": tool.InputSchema, "out": tool.OutputSchema} {
			lines = append(lines, decode[*shape](t, show(schema)).lines(tool.Name+" "+side, side == "in")...)
		}
	}
	return lines
}
