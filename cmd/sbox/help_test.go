package main

import (
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"mvdan.cc/sh/v3/syntax"
)

func newRoot() *cobra.Command { return (&program{stdout: io.Discard, stderr: io.Discard}).root() }

// commands returns one, and all below it.
func commands(command *cobra.Command) []*cobra.Command {
	all := []*cobra.Command{command}
	for _, inner := range command.Commands() {
		all = append(all, commands(inner)...)
	}
	return all
}

// checkUsage fails unless each call of sbox in a shell script names a command, with flags and a number of arguments that it takes.
func checkUsage(t *testing.T, where, script string) (calls int) {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), where)
	if err != nil {
		t.Error(err)
		return 0
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		call, ok := node.(*syntax.CallExpr)
		if !ok || len(call.Args) == 0 || call.Args[0].Lit() != "sbox" {
			return true
		}
		var args []string
		for _, word := range call.Args[1:] {
			args = append(args, strings.NewReplacer(`"`, "", "'", "").Replace(script[word.Pos().Offset():word.End().Offset()]))
		}
		command, rest, err := newRoot().Find(args)
		if command.InitDefaultHelpFlag(); err == nil {
			err = command.ParseFlags(rest)
		}
		if err == nil {
			err = command.ValidateArgs(command.Flags().Args())
		}
		if calls++; err != nil {
			t.Errorf("%s: sbox %s: %v", where, strings.Join(args, " "), err)
		}
		return true
	})
	return calls
}

func TestEveryCommandHasAnExampleThatParses(t *testing.T) {
	for _, command := range commands(newRoot()) {
		if checkUsage(t, command.CommandPath(), command.Example) == 0 || !strings.Contains(command.Example, command.CommandPath()) {
			t.Errorf("%s has no example of itself", command.CommandPath())
		}
	}
}

func TestTheManualsCommandsParse(t *testing.T) {
	calls := 0
	for name, page := range manual(t) {
		for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(page, -1) {
			calls += checkUsage(t, name, block[1])
		}
	}
	if calls == 0 {
		t.Error("the manual has no command")
	}
}
