package notebook

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// A Control is a setting that may be changed from another program. None names a path, a model or an address.
type Control struct {
	Setting
	// Choices are the only values of a text that has few.
	Choices []string `json:"choices,omitempty"`
	// OffOnly is true of a switch that lets the learner reach the machine or the network, and that a control can only switch off.
	OffOnly bool `json:"off_only,omitempty"`
}

// Controls returns those of the settings.
func (s Settings) Controls() (controls []Control) {
	for field, value := range s.fields {
		if tag := field.Tag; tag.Get("remote") != "hidden" {
			controls = append(controls, Control{Setting{tag.Get("json"), value.Interface(), tag.Get("is")}, strings.Fields(tag.Get("among")), tag.Get("remote") == "off"})
		}
	}
	return controls
}

// Controlled returns the settings with some controls changed, to values as JSON gives them. It fails if any change is not allowed.
func (s Settings) Controlled(changes map[string]any) (Settings, error) {
	changed, controls := s, s.Controls()
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		at := slices.IndexFunc(controls, func(c Control) bool { return c.Name == name })
		if at < 0 && slices.ContainsFunc(s.All(), func(setting Setting) bool { return setting.Name == name }) {
			return s, fmt.Errorf("%s can be changed only with /set, in sbox chat", name)
		}
		var text string
		switch value := changes[name].(type) {
		case bool, string:
			text = fmt.Sprint(value)
		case float64:
			text = strconv.FormatFloat(value, 'f', -1, 64)
		default:
			return s, fmt.Errorf("%s must be a text, a number, true or false", name)
		}
		if err := changed.Set(name, text); err != nil {
			return s, err
		} else if c := controls[at]; c.OffOnly && c.Value == false && changed.Controls()[at].Value == true {
			return s, fmt.Errorf("%s reaches beyond the box, and can be switched on only with /set, in sbox chat", name)
		}
	}
	return changed, nil
}
