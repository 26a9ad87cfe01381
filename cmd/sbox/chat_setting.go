package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"sbox/adapters/desk"
	"sbox/adapters/hcl"
	"sbox/adapters/openai"
	"sbox/adapters/workspace"
	"sbox/app"
	"sbox/domain/experiment"
	"sbox/domain/notebook"
	"sbox/domain/reflection"
	"sbox/ports"
)

func (c *chat) set(ctx context.Context, text string) error {
	name, value := word(text)
	if before, after, assigned := strings.Cut(name, "="); assigned {
		name, value = before, strings.TrimSpace(after+" "+value)
	}
	if value = strings.TrimSpace(strings.TrimPrefix(value, "= ")); value != "" {
		if unquoted, err := strconv.Unquote(value); err == nil {
			value = unquoted
		}
		if err := c.change(ctx, name, value); err != nil {
			return err
		}
	}
	var shown []notebook.Setting
	var rows []string
	for _, s := range c.Settings.All() {
		if name == "" || s.Name == notebook.Canonical(name) {
			text := fmt.Sprintf("%#v", s.Value)
			if name == "" {
				text = notebook.Brief(text, 32)
			}
			shown, rows = append(shown, s), append(rows, s.Name+"\t"+text+"\t"+s.Meaning)
		}
	}
	if len(shown) == 0 {
		return usagef("there is no setting %q; /set lists them", name)
	}
	c.emit(map[string]any{"settings": shown}, table(rows...))
	return nil
}

// changed returns some settings with one changed. A folder or a model is named so that it means the same from anywhere.
func changed(settings notebook.Settings, name, value string) (notebook.Settings, error) {
	var err error
	switch name = notebook.Canonical(name); {
	case (notebook.NamesModel(name) || name == "folder") && (value == experiment.None || value == ""):
		value = ""
	case notebook.NamesModel(name) && experiment.Served(value):
		err = openai.Check(value)
	case notebook.NamesModel(name):
		value = anchored(value)
	case name == "folder":
		if rest, ok := strings.CutPrefix(value, "~/"); ok {
			home, _ := os.UserHomeDir() // With no home the folder is not found.
			value = filepath.Join(home, rest)
		}
		value, err = filepath.Abs(value)
	}
	if err == nil {
		err = settings.Set(name, value)
	}
	return settings, ports.Invalid(err)
}

// change has the box remember a setting, unless it cannot be taken up.
func (c *chat) change(ctx context.Context, name, value string) error {
	settings, err := changed(c.Settings, name, value)
	if err == nil {
		err = c.attach(ctx, notebook.Canonical(name), settings)
	}
	if err != nil {
		return err
	}
	c.Settings = settings
	return c.box.saveChat(settings)
}

// saveChat has the box remember a chat's settings.
func (b *openBox) saveChat(chat notebook.Settings) error {
	settings := b.settings
	settings.Chat = &workspace.Chat{Settings: chat}
	err := workspace.WriteSettings(b.dir, settings)
	if err == nil {
		b.settings.Chat = settings.Chat
	}
	return err
}

// attach opens the helper, the judge or the folder that some settings name.
func (c *chat) attach(ctx context.Context, name string, settings notebook.Settings) (err error) {
	switch {
	case name == "helper":
		return c.hire(ctx, &c.Helper, settings.Helper, "the helper could not be asked, so the rules stand in")
	case name == "judge":
		return c.hire(ctx, &c.Judge, settings.Judge, "the judge could not be asked, so nothing moves")
	case name == "tools_web" && settings.ToolsWeb:
		c.Student, err = c.box.student(ctx)
		return err
	case name != "folder":
		return nil
	case settings.Folder == "":
		err, c.desk, c.Desk = c.Close(), nil, nil
		return err
	}
	opened, err := desk.Open(settings.Folder)
	if err != nil {
		return err
	}
	opened.HCL = parseHCL
	err, c.desk, c.Desk = c.Close(), opened, opened
	return err
}

// hire fills a post with a model, or empties it for none. It leaves the post as it was if the model cannot be had.
func (c *chat) hire(ctx context.Context, post **reflection.Helper, source, failure string) (err error) {
	var model ports.Model
	if source != "" {
		if model, _, err = c.box.models.load(ctx, app.ModelChoice{Source: source, Precision: c.box.settings.Precision}); err != nil {
			return err
		}
	}
	hired, err := app.Hire(ctx, model, c.Meter, func(err error) { c.aside("%s: %v", failure, err) })
	if err == nil {
		*post = hired
	}
	return err
}

func parseHCL(name string, text []byte) error {
	if _, err := hcl.Format(name, text); err != nil {
		return errors.New(strings.Join(strings.Fields(strings.TrimPrefix(err.Error(), "Error: ")), " "))
	}
	return nil
}

func scratchDesk() ports.Desk {
	scratch := desk.Scratch()
	scratch.HCL = parseHCL
	return scratch
}
