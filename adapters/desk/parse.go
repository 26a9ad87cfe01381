package desk

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/parser"
	"go/token"
	"io"
	"os/exec"
	"path"
	"regexp"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"
	"mvdan.cc/sh/v3/syntax"
)

var interpreter = regexp.MustCompile(`^#!.*[/ ](python|bash|sh)[\d.]*\b`)

// Parse implements [ports.Desk]. Python is parsed by python3, and so is not checked where there is none.
func (d *Desk) Parse(ctx context.Context, name, text string) (language string, broken error) {
	kind := strings.ToLower(strings.TrimPrefix(path.Ext(name), "."))
	if parts := interpreter.FindStringSubmatch(text); kind == "" && parts != nil {
		kind = parts[1]
	}
	text = strings.TrimPrefix(text, "\ufeff")
	switch kind {
	case "go":
		_, broken = parser.ParseFile(token.NewFileSet(), name, text, parser.SkipObjectResolution)
		return "Go", broken
	case "py", "pyi", "python":
		return python(ctx, text)
	case "sh", "bash":
		_, broken = syntax.NewParser().Parse(strings.NewReader(text), name)
		return "shell", broken
	case "json":
		broken = json.Unmarshal([]byte(text), new(json.RawMessage))
		if at, ok := errors.AsType[*json.SyntaxError](broken); ok {
			broken = fmt.Errorf("line %d: %w", 1+strings.Count(text[:min(len(text), max(0, int(at.Offset)-1))], "\n"), broken)
		}
		return "JSON", broken
	case "toml":
		broken = toml.Unmarshal([]byte(text), new(map[string]any))
		if at, ok := errors.AsType[*toml.DecodeError](broken); ok {
			line, _ := at.Position()
			broken = fmt.Errorf("line %d: %w", line, broken)
		}
		return "TOML", broken
	case "yaml", "yml":
		for documents := yaml.NewDecoder(strings.NewReader(text)); broken == nil; {
			broken = documents.Decode(new(yaml.Node))
		}
		if errors.Is(broken, io.EOF) {
			broken = nil
		}
		return "YAML", broken
	case "hcl", "tf":
		if d.HCL != nil {
			return "HCL", d.HCL(name, []byte(text))
		}
	}
	return "", nil
}

// compiler compiles its input and runs none of it. With -I and -S it imports nothing from the folder or the user's packages.
const compiler = `import sys
try:
    compile(sys.stdin.buffer.read(), "file", "exec", dont_inherit=True)
except (SyntaxError, ValueError) as e:
    print("line %s: %s" % (getattr(e, "lineno", "?"), getattr(e, "msg", e)))`

func python(ctx context.Context, text string) (language string, broken error) {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	command := exec.CommandContext(ctx, "python3", "-I", "-S", "-c", compiler)
	command.Stdin = strings.NewReader(text)
	said, err := command.Output()
	if err == nil {
		language = "Python"
	}
	if err == nil && len(said) > 0 {
		broken = errors.New(strings.TrimSpace(string(said)))
	}
	return language, broken
}
