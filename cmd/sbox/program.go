package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"

	"sbox/adapters/openai"
	"sbox/adapters/terminal"
	"sbox/domain/experiment"
	"sbox/ports"
)

// A program holds the flags that every command takes, and what follows from them.
type program struct {
	json                      bool
	box                       string
	model, embedder, reranker string
	precision, device         string
	// given reports whether a flag is on the command line.
	given    func(flag string) bool
	logLevel string

	// args are the command line's, and command is the first word of what they name.
	args           []string
	command        string
	stdout, stderr io.Writer
	// files has the inputs that have been read. With a host, which is set for a relayed command, there are no others.
	files map[string][]byte
	host  *host

	// started is true once the command line has been understood.
	started    bool
	console    *terminal.Console
	log        zerolog.Logger
	servers    openai.Servers
	interrupts interrupts
}

func (p *program) warn(warning string) { p.log.Warn().Msg(warning) }

func (p *program) start(command *cobra.Command, args []string) error {
	if p.command, p.given = append(strings.Fields(command.CommandPath()), "")[1], command.Flags().Changed; p.host != nil {
		if err := p.host.admit(p, args); err != nil {
			return err
		}
	}
	level, ok := map[string]zerolog.Level{
		"trace": zerolog.TraceLevel, "debug": zerolog.DebugLevel, "info": zerolog.InfoLevel, "warn": zerolog.WarnLevel,
		"warning": zerolog.WarnLevel, "error": zerolog.ErrorLevel, "off": zerolog.Disabled,
	}[p.logLevel]
	if !ok {
		return fmt.Errorf("--log-level must be debug, info, warn, error or off, and not %q", p.logLevel)
	}
	// An unset shell variable must not quietly pick the default box or model.
	for _, name := range []string{"box", "model", "embedder", "reranker"} {
		if flag := command.Flag(name); flag.Changed && flag.Value.String() == "" {
			return fmt.Errorf("--%s is empty", name)
		}
	}
	if p.given("precision") && !slices.Contains(experiment.Precisions(), experiment.Precision(p.precision)) {
		return fmt.Errorf("--precision must be float32, bfloat16 or int8, and not %q", p.precision)
	}
	if (p.given("device") || p.device != "") && !slices.Contains(experiment.Devices(), experiment.Device(p.device)) {
		return fmt.Errorf("--device or SBOX_DEVICE must be auto, cpu or cuda, and not %q", p.device)
	}
	if err := errors.Join(command.ValidateFlagGroups(), p.checkAddresses()); err != nil {
		return err
	}
	p.console = terminal.New(p.stderr, terminal.Options{Level: level, JSON: p.json})
	p.log, p.started = p.console.Log(), true
	p.servers.UserAgent, p.servers.Warn = "sbox/"+build().Version, p.warn
	return nil
}

// print writes a result: as a line of JSON under --json, and else through text.
func (p *program) print(result any, text func(io.Writer) error) error {
	if !p.json {
		return text(p.stdout)
	}
	return p.printJSON(result)
}

func (p *program) printJSON(result any) error {
	encoder := json.NewEncoder(p.stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(result)
}

func printEach[T any](p *program, results []T) error {
	for _, result := range results {
		if err := p.printJSON(result); err != nil {
			return err
		}
	}
	return nil
}

func (p *program) printf(result any, format string, args ...any) error {
	return p.print(result, func(w io.Writer) error {
		_, err := fmt.Fprintf(w, format, args...)
		return err
	})
}

// needs checks that a command has one or more arguments, and says what they should be.
func needs(most int, what string) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) == 0 || len(args) > most {
			return fmt.Errorf("%s takes %s", command.CommandPath(), what)
		}
		return nil
	}
}

func usagef(format string, args ...any) error {
	return ports.Invalid(fmt.Errorf(format, args...))
}

// closing closes something as a function returns, and adds any failure to its error.
func closing(err *error, c io.Closer) {
	if closeErr := c.Close(); closeErr != nil {
		*err = errors.Join(*err, closeErr)
	}
}

func count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}
