package dialogue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"sbox/ports"
)

func (t *turn) listFiles(_ context.Context, in arguments) (string, error) {
	const most = 200
	names, err := t.Desk.List(cmp.Or(in.get("path"), "."))
	if t.reply.Outside = true; err != nil {
		return "", failure(err.Error())
	} else if len(names) > most {
		names = append(names[:most], fmt.Sprintf("and %d more", len(names)-most))
	}
	return cmp.Or(strings.Join(names, "\n"), "The folder is empty."), nil
}

func (t *turn) readFile(_ context.Context, in arguments) (string, error) {
	text, err := t.Desk.Read(in.get("path"))
	if err != nil {
		return "", failure(err.Error())
	}
	t.reply.Outside = true
	return cmp.Or(text, "The file is empty."), nil
}

func (t *turn) writeFile(ctx context.Context, in arguments) (string, error) {
	name, action := in.get("path"), "Replace all of"
	if _, err := t.Desk.Read(name); errors.Is(err, ports.ErrNotFound) {
		action = "Write the new file"
	} else if err != nil {
		return "", failure(err.Error())
	}
	if err := t.approve(ctx, writeFile, action+" "+name, in.of["text"]); err != nil {
		return "", err
	}
	return t.write(ctx, name, in.of["text"])
}

func (t *turn) editFile(ctx context.Context, in arguments) (string, error) {
	name, old, replacement := in.get("path"), in.of["old"], in.of["new"]
	edited := func() (string, error) {
		text, err := t.Desk.Read(name)
		if err != nil {
			return "", failure(err.Error())
		} else if n := strings.Count(text, old); n != 1 || old == "" {
			return "", failuref("the old text stands %d times in %s, and must stand once; read the file, and copy it exactly", n, name)
		}
		return strings.Replace(text, old, replacement, 1), nil
	}
	_, err := edited()
	if err == nil {
		err = t.approve(ctx, "edit_file", "Edit "+name, "- "+strings.ReplaceAll(old, "\n", "\n- ")+"\n+ "+strings.ReplaceAll(replacement, "\n", "\n+ "))
	}
	if err != nil {
		return "", err
	}
	// The file may have changed while the owner was asked.
	text, err := edited()
	if err != nil {
		return "", err
	}
	result, err := t.write(ctx, name, text)
	// A parser may quote what was in the file before.
	t.reply.Outside = t.reply.Outside || t.broken[name] != ""
	return result, err
}

// write returns the verdict on what it has written.
func (t *turn) write(ctx context.Context, name, text string) (string, error) {
	if err := t.Desk.Write(name, text); err != nil {
		return "", failure(err.Error())
	}
	delete(t.broken, name)
	switch language, broken := t.Desk.Parse(context.WithoutCancel(ctx), name, text); {
	case broken != nil:
		t.broken[name] = broken.Error()
		return fmt.Sprintf("Wrote %s. CHECK FAILED: %s syntax error: %v. Fix it with edit_file.", name, language, broken), nil
	case language != "":
		return fmt.Sprintf("Wrote %s. It parses as %s.", name, language), nil
	}
	return fmt.Sprintf("Wrote %s. It was not checked.", name), nil
}
