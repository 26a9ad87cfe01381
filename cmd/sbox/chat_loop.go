package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"sbox/adapters/terminal"
	"sbox/domain/dialogue"
	"sbox/domain/notebook"
	"sbox/domain/prompt"
	"sbox/ports"
)

// run reads until the input ends. Piped input goes on after a line that fails, and then ends with that failure's exit code.
func (c *chat) run(ctx context.Context) error {
	if c.editor.Interactive() && !c.json {
		c.aside("%s, in %s. /help lists the commands, and Ctrl-D leaves.", c.ModelName, c.box.dir)
		if !c.Converses && c.Model != nil {
			c.aside("This model only continues texts. For better talk, try --model HuggingFaceTB/SmolLM2-135M-Instruct or --model ollama:NAME.")
		}
	}
	for {
		line, err := c.wait(ctx)
		if errors.Is(err, terminal.ErrCleared) {
			c.aside("Ctrl-D or /quit leaves.")
			continue
		} else if err == nil {
			err = c.take(ctx, strings.TrimSpace(line))
		}
		if err != nil {
			ended := c.End(context.WithoutCancel(ctx))
			if errors.Is(err, io.EOF) {
				err = c.failure
			}
			return cmp.Or(ended, err)
		}
	}
}

// wait returns the next line. Whatever is due is done first for piped input, and for a person while they are not speaking.
func (c *chat) wait(ctx context.Context) (string, error) {
	const poll = 2 * time.Second
	if !c.editor.Interactive() {
		c.chores(ctx)
		return c.editor.Read(ctx, "")
	}
	idle, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		// The prompt is drawn first, so that all that is printed stands above it.
		for pause, healthy := sensing, true; healthy; pause = poll {
			select {
			case <-idle.Done():
				return
			case <-time.After(pause):
				healthy = c.chores(idle)
			}
		}
	}()
	line, err := c.editor.Read(ctx, "> ")
	cancel()
	<-done
	return line, err
}

// chores reports whether they went well. A stranger is shown none.
func (c *chat) chores(ctx context.Context) bool {
	if c.public {
		return true
	}
	err := c.Ring(ctx, func(n notebook.Note) { c.emit(map[string]any{"reminder": n}, "Reminder: "+n.Text) })
	chores, choresErr := c.Between(ctx)
	c.showChores(chores)
	if err = errors.Join(err, choresErr); err != nil && ctx.Err() == nil {
		c.fail(err)
	}
	return err == nil
}

// take acts on a line. It fails only if the chat is to end.
func (c *chat) take(ctx context.Context, line string) error {
	if line == "" {
		return nil
	}
	if err := prompt.CheckLength(line); err != nil {
		c.fail(ports.Invalid(err))
		return nil
	}
	c.editor.Remember(line)
	turn, release := c.interrupts.stoppable(ctx)
	defer release()
	var err error
	if isCommand(line) && !c.public {
		err = c.command(turn, line)
	} else {
		err = c.say(turn, dialogue.Message{Text: line, Public: c.public})
	}
	switch {
	case errors.Is(err, io.EOF) && isCommand(line):
		return io.EOF
	case err != nil && turn.Err() != nil:
		c.aside("stopped")
	case err != nil:
		c.fail(err)
	}
	return ctx.Err()
}

func (c *chat) fail(err error) {
	c.endLine()
	if c.editor.Interactive() && !c.json {
		c.line("Error: " + err.Error())
		return
	}
	c.log.Error().Msg(err.Error())
	if c.failure == nil || !errors.Is(err, ports.ErrInvalid) {
		c.failure = exitCode(map[bool]int{false: exitFailure, true: exitUsage}[errors.Is(err, ports.ErrInvalid)])
	}
}

func (c *chat) say(ctx context.Context, message dialogue.Message) error {
	if !c.json {
		message.Show = c.stream
	}
	reply, err := c.Say(ctx, message)
	if err == nil || reply.Turn != "" || reply.Streamed {
		c.showReply(reply)
	}
	return err
}

// Approve implements [ports.Approver]. In piped input, a line that is neither a yes nor a no is a no, and is the next message.
func (c *chat) Approve(ctx context.Context, request ports.Request) bool {
	c.endLine()
	text := request.Action + "?\n    " + strings.ReplaceAll(strings.TrimRight(request.Detail, "\n"), "\n", "\n    ")
	if request.Outside {
		text += "\n  Text from a file or a page was in view, so check that this is what you want."
	}
	c.emit(map[string]any{"approval": request}, text)
	if c.approval != "ask" {
		c.aside("%s by --approve %s", map[bool]string{true: "approved", false: "denied"}[c.approval == "all"], c.approval)
		return c.approval == "all"
	}
	line, err := c.editor.Read(ctx, "Approve? [y/N] ")
	answer := strings.ToLower(strings.TrimSpace(line))
	if err == nil && !slices.Contains([]string{"y", "yes", "n", "no", ""}, answer) && !c.editor.Interactive() {
		c.editor.Unread(line)
	}
	return err == nil && (answer == "y" || answer == "yes")
}

func (c *chat) aside(format string, args ...any) {
	if c.editor == nil {
		c.log.Warn().Msgf(format, args...)
	} else if !c.json {
		c.line("  " + fmt.Sprintf(format, args...))
	}
}
