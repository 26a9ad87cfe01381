package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"sbox/adapters/desk"
	"sbox/adapters/system"
	"sbox/adapters/terminal"
	"sbox/app"
	"sbox/domain/dialogue"
	"sbox/domain/episode"
	"sbox/domain/notebook"
	"sbox/domain/prompt"
	"sbox/ports"
)

// A chat is the command's, under way.
type chat struct {
	*program
	*app.Chat
	box    *openBox
	editor *terminal.Editor
	senses *system.Senses
	desk   *desk.Desk
	// approval is "ask", "all" or "none".
	approval string
	// public is true if no line is the owner's.
	public bool
	// midLine is true if a reply has been streamed without its line ended, and failure is the first that piped input met.
	midLine bool
	failure error
}

func (p *program) chatCommand() *cobra.Command {
	c := &chat{program: p}
	var mode, helper, folder string
	var settings []string
	command := &cobra.Command{
		Use:   "chat",
		Short: "Talk with a box, which remembers what you tell it and learns from its mistakes",
		Long: `Talk with a box. What you state about your own life is stored as verified, each answer shows
its source, and /help lists the commands. Ctrl-C stops a reply, and Ctrl-D leaves.
Piped input is read a message a line.`,
		Example: `  sbox chat --model ollama:llama3.2
  sbox chat --model HuggingFaceTB/SmolLM2-135M-Instruct --folder notes
  echo "Remember that my sister Ana is vegan." | sbox chat`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if !slices.Contains(episode.Modes(), episode.Mode(mode)) || !slices.Contains([]string{"ask", "all", "none"}, c.approval) {
				return usagef("--mode must be hybrid, safe or model, and --approve ask, all or none")
			}
			for name, value := range map[string]string{"helper": helper, "folder": folder} {
				if p.given(name) {
					settings = append(settings, name+"="+value)
				}
			}
			for _, setting := range settings {
				name, value, _ := strings.Cut(setting, "=")
				if _, err := changed(notebook.DefaultSettings(), name, value); err != nil {
					return err
				}
			}
			err := p.withBoxFor(command.Context(), use{mode: episode.Mode(mode), makes: true, embeds: true, searches: true}, func(box *openBox) (err error) {
				c.box = box
				defer closing(&err, c)
				if err := c.open(command.Context(), settings); err != nil {
					return err
				}
				return c.run(command.Context())
			})
			if err != nil && c.box == nil && strings.Contains(err.Error(), "cannot reach") {
				err = fmt.Errorf("%w\nsbox chat --mode safe talks from memory alone, with no model", err)
			}
			return err
		},
	}
	flags := command.Flags()
	flags.StringVar(&mode, "mode", string(episode.Hybrid), "the answer `mode`: hybrid, safe or model")
	flags.StringVar(&helper, "helper", "", "a `model` that helps to write notes, or none; the box remembers it")
	flags.StringVar(&folder, "folder", "", "the one `folder` that the file tools reach, or none; the box remembers it")
	flags.StringArrayVar(&settings, "set", nil, "change a setting as /set does, as `name=value`; may be repeated")
	flags.StringVar(&c.approval, "approve", "ask", "who approves writes, lessons and recipes: `ask`, all or none")
	flags.BoolVar(&c.public, "public", false, "take every line as a stranger's: nothing private is shown, and nothing is learned")
	return command
}

// sensing is how long a turn waits for each of the senses.
const sensing = 8 * time.Millisecond

// equip makes the session, with the box's settings and some changes to them.
func (c *chat) equip(ctx context.Context, given []string) (err error) {
	settings := notebook.DefaultSettings()
	if c.box.settings.Chat != nil {
		settings = c.box.settings.Chat.Settings
	}
	if c.Chat, err = c.box.Chat(ctx, settings, system.Clock{}); err != nil {
		return err
	}
	c.senses = &system.Senses{Patience: sensing}
	c.Meter, c.Senses, c.Approver, c.ModelName = system.Meter{}, c.senses, c, cmp.Or(c.box.settings.Model, defaultModel)
	set := map[string]bool{}
	for _, setting := range given {
		name, value, _ := strings.Cut(setting, "=")
		if set[notebook.Canonical(name)] = true; err == nil {
			err = c.change(ctx, name, value)
		}
	}
	// What the box remembers and cannot have any longer is no reason not to talk.
	for _, name := range []string{"helper", "judge", "folder", "tools_web"} {
		if !set[name] && err == nil {
			if err := c.attach(ctx, name, c.Settings); err != nil {
				c.log.Warn().Err(err).Msgf("going on without the %s; /set %s none stops the box from trying", name, name)
			}
		}
	}
	return err
}

func (c *chat) open(ctx context.Context, given []string) error {
	c.editor = terminal.NewEditor(os.Stdin, os.Stdout, c.json, completions())
	if err := c.equip(ctx, given); err != nil || c.public {
		return err
	}
	const remembered = 200
	turns, err := c.Turns(ctx, remembered)
	for _, turn := range turns {
		c.editor.Remember(turn.Seen)
	}
	return err
}

func (c *chat) Close() (err error) {
	if c.desk != nil {
		err = c.desk.Close()
	}
	return err
}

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
