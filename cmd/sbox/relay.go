package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"sbox/adapters/httpapi"
	"sbox/adapters/system"
	"sbox/adapters/workspace"
	"sbox/app"
	"sbox/domain/episode"
	"sbox/ports"
)

// relayed are the commands that work through a server. None of them writes a file, or reads one other than by [program.readInput].
var relayed = []string{"teach", "ask", "recall", "explain", "facts", "forget", "consolidate", "journal", "check", "status", "sources", "export"}

// holder returns a client of the server that has made a box fail to open, if one has.
func holder(dir string, failure error) (httpapi.Client, bool) {
	access, err := workspace.ReadAccess(dir)
	return httpapi.Client{URL: access.URL, Token: access.Token}, errors.Is(failure, ports.ErrLocked) && err == nil && access.URL != ""
}

// relay has the server that holds a box run this command, and otherwise returns the failure to open it.
func (p *program) relay(ctx context.Context, dir string, failure error) error {
	client, held := holder(dir, failure)
	if !held || p.command == "mcp" {
		return failure
	} else if !slices.Contains(relayed, p.command) {
		return fmt.Errorf("the server at %s holds this box, and sbox %s does not work through it; stop the server first", client.URL, p.command)
	}
	outcome, err := client.Command(ctx, httpapi.Command{Args: p.args, Files: p.files})
	if err != nil {
		return err
	}
	_, _ = io.WriteString(p.stderr, outcome.Stderr)
	if _, err := io.WriteString(p.stdout, outcome.Stdout); err != nil {
		return err
	}
	return exitCode(outcome.Code)
}

// A host runs relayed commands on the box that it serves.
type host struct {
	box     *openBox
	service *app.Service
}

func (h *host) run(ctx context.Context, command httpapi.Command) (httpapi.Outcome, error) {
	var stdout, stderr strings.Builder
	p := &program{args: append([]string{}, command.Args...), stdout: &stdout, stderr: &stderr, files: command.Files, host: h}
	code := p.execute(ctx)
	return httpapi.Outcome{Stdout: stdout.String(), Stderr: stderr.String(), Code: code}, nil
}

// admit refuses a command that is not relayed, or that would choose for the server.
func (h *host) admit(p *program, args []string) error {
	switch {
	case !slices.Contains(relayed, p.command):
		return fmt.Errorf("sbox %s does not work through a server", p.command)
	case slices.ContainsFunc([]string{"model", "embedder", "reranker", "precision", "device"}, p.given):
		return errors.New("a server holds this box, and its models cannot be changed while it does")
	case p.command == "export" && len(args) > 0 && args[0] != "-":
		return errors.New("a server holds this box, and writes no file; use sbox export > FILE")
	}
	return nil
}

// lend calls do with the box as a command would have opened it.
func (h *host) lend(ctx context.Context, p *program, u use, do func(*openBox) error) error {
	if cmp.Or(u.mode, episode.Safe) != episode.Safe && h.box.Model() == nil {
		return usagef("the server that holds this box has no model loaded, so only --mode safe works")
	}
	change := h.service.Change
	if p.command == "forget" || p.command == "check" {
		change = h.service.Overhaul
	}
	return change(ctx, func(box *app.Box) error {
		lent := box.As(u.faculties(h.box.settings), u.moment, system.Clock{}.Now())
		return do(&openBox{Box: lent, dir: h.box.dir, settings: h.box.settings, models: &models{program: p}})
	})
}
