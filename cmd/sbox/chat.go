package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"sbox/adapters/desk"
	"sbox/adapters/system"
	"sbox/adapters/terminal"
	"sbox/app"
	"sbox/domain/episode"
	"sbox/domain/notebook"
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
