package notebook_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"sbox/domain/notebook"
)

// A new text or group of tools fails this until someone has decided whether another program may set it.
func TestControlsReachNothingOutsideTheBox(t *testing.T) {
	var texts, tools []string
	for _, c := range notebook.DefaultSettings().Controls() {
		if reflect.TypeOf(c.Value).Kind() == reflect.String {
			texts = append(texts, c.Name)
		} else if !c.OffOnly && (notebook.Subordinate(c.Name) || strings.HasPrefix(c.Name, "tools_")) {
			tools = append(tools, c.Name)
		}
	}
	if !slices.Equal(texts, []string{"persona", "hedge_line", "belief_policy"}) ||
		!slices.Equal(tools, []string{"situation_tools", "situation_reminders", "tools_procedures", "tools_dates", "tools_reminders", "tools_history", "tools_self"}) {
		t.Errorf("a control can set %q, and switch on %q", texts, tools)
	}
}

func TestARefusedControlChangesNothing(t *testing.T) {
	before, err := notebook.DefaultSettings().Controlled(map[string]any{"tools_files": false, "situation": "off", "budget": 1e6})
	if err != nil || before.ToolsFiles || before.Situation || before.Budget != 1e6 {
		t.Fatalf("got %+v and %v", before, err)
	}
	for name, value := range map[string]any{
		"folder": "notes", "helper": "tiny", "judge": "tiny", "model_calls": "always", "tools_web": true, "tools_files": "on", "situation": true,
		"tools.web": true, "colour": "red", "max_tokens": 0.5, "persona": nil,
	} {
		if after, err := before.Controlled(map[string]any{"beliefs": false, name: value}); err == nil || after != before {
			t.Errorf("%s = %v was taken", name, value)
		}
	}
}
