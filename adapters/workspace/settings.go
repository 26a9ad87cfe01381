package workspace

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"syscall"

	"sbox/domain/curriculum"
	"sbox/domain/episode"
	"sbox/domain/experiment"
	"sbox/domain/life"
	"sbox/domain/notebook"
	"sbox/domain/prompt"
	"sbox/domain/source"
	"sbox/ports"
)

const settingsFile = "box.json"

// boxFormat's version covers the box's layout and the records in its store.
var boxFormat = experiment.Header{Format: "sbox.box", Version: 1}

// Settings say what a box is made of, and how its learner is asked.
type Settings struct {
	experiment.Header
	Memory experiment.Memory `json:"memory"`
	// Model is a hub name, a server's address or an absolute path, and empty until one is chosen.
	Model       string               `json:"model,omitempty"`
	Precision   experiment.Precision `json:"precision,omitempty"`
	Consolidate bool                 `json:"consolidate"`
	Prompt      prompt.Frame         `json:"prompt"`
	// Without has the parts of retrieval that are switched off.
	Without experiment.Parts `json:"without,omitempty"`
	// Life is nil until the box has been told to live.
	Life *Life `json:"life,omitempty"`
	// Web is nil until the box has been told where to search.
	Web *source.Settings `json:"web,omitempty"`
	// Chat is nil until one of its settings has been changed.
	Chat *Chat `json:"chat,omitempty"`
}

// Chat has a chat's settings. Those that the file leaves out have their defaults.
type Chat struct{ notebook.Settings }

// UnmarshalJSON refuses a setting that there is not, or that is out of its range.
func (c *Chat) UnmarshalJSON(data []byte) error {
	c.Settings = notebook.DefaultSettings()
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := cmp.Or(decoder.Decode(&c.Settings), c.Check()); err != nil {
		return ports.Invalid(fmt.Errorf(`under "chat": %w`, err))
	}
	return nil
}

// Life says where and how a box lives.
type Life struct {
	World          World        `json:"world"`
	Mode           episode.Mode `json:"mode"`
	NoRecall       bool         `json:"no_recall,omitempty"`
	NoTrain        bool         `json:"no_train,omitempty"`
	RequireMastery bool         `json:"require_mastery,omitempty"`
	Without        []life.Part  `json:"without,omitempty"`
}

// The worlds that are no file: the invented one, and the box's own lessons.
const (
	Invented = "invented"
	Own      = "own"
)

// A World says where to find one.
type World struct {
	// Source is [Invented], [Own] or the absolute path of a file of lessons.
	Source string          `json:"source"`
	Size   curriculum.Size `json:"size,omitempty"`
	// The rest go with a file.
	Tasks     string            `json:"tasks,omitempty"`
	SourceURL string            `json:"source_url,omitempty"`
	License   string            `json:"license,omitempty"`
	Map       map[string]string `json:"map,omitempty"`
}

// IsFile reports whether the source is a path.
func (w World) IsFile() bool { return w.Source != "" && w.Source != Invented && w.Source != Own }

// ReadSettings returns the settings of the box in dir. It fails with
// [ports.ErrNotFound] where a box could be made, and with [ports.ErrInvalid] for
// a file, or a folder that holds something else.
func ReadSettings(dir string) (Settings, error) {
	var settings Settings
	path := filepath.Join(dir, settingsFile)
	err := read(path, boxFormat, &settings)
	if errors.Is(err, ports.ErrNotFound) || errors.Is(err, syscall.ENOTDIR) {
		if free, err := vacant(dir); !free || err != nil {
			return settings, ports.Invalid(fmt.Errorf("%s is not a box: it has no %s. Give --box a box, or a new or empty folder", dir, settingsFile))
		}
	}
	if frame := settings.Prompt; err == nil && (frame.MaxTokens < 1 || frame.Budget < 1 || frame.Passages < 0) {
		err = ports.Invalid(fmt.Errorf(`%s: under "prompt", "budget" and "max_tokens" must be positive, and "passages" not negative`, path))
	}
	for _, part := range settings.Without {
		if err == nil && !experiment.AllParts().Has(part) {
			err = ports.Invalid(fmt.Errorf(`%s: "without" takes %v, and not %q`, path, experiment.AllParts(), part))
		}
	}
	return settings, err
}

// WriteSettings replaces the settings of the box in dir.
func WriteSettings(dir string, settings Settings) error {
	settings.Header = boxFormat
	return write(filepath.Join(dir, settingsFile), settings)
}
