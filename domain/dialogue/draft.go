package dialogue

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"sbox/domain/cognition"
	"sbox/domain/episode"
	"sbox/domain/notebook"
	"sbox/domain/prompt"
	"sbox/ports"
)

// The parts of a prompt, in the order in which they stand.
const (
	personaPart   = "persona"
	selfPart      = "self"
	featuresPart  = "features"
	lessonsPart   = "lessons"
	episodesPart  = "episodes"
	projectsPart  = "projects"
	recipesPart   = "recipes"
	situationPart = "situation"
	surenessPart  = "calibration"
	beliefsPart   = "beliefs"
	factsPart     = "facts"
	toolsPart     = "tools"
	historyPart   = "history"
	messagePart   = "message"
)

var headings = [][2]string{
	{featuresPart, "About you:"}, {lessonsPart, "Lessons that you have learned, to follow:"}, {episodesPart, "Your notes on earlier conversations:"}, {projectsPart, "Ongoing projects with the owner:"},
	{recipesPart, "Recipes that you have saved for jobs like this:"}, {situationPart, "Around you right now:"}, {surenessPart, ""},
	{beliefsPart, "Your views, which only evidence changes:"}, {factsPart, "Facts that you remember:"},
}

// An item is one thing that a prompt has whole or not at all.
type item struct {
	part, text string
	// reply is that of a turn of history, and order its place among the items of its part.
	reply string
	order int
	// note or evidence says where it comes from, and ids has all that a purge may find it by.
	note     string
	evidence *episode.Evidence
	ids      []string
	// outside is true if the owner did not write or vouch for all of it.
	outside bool
}

// A draft is a prompt that can be made to fit.
type draft struct {
	model     cognition.Model
	converses bool
	// persona and message are always there. Items are in the order of their claim to the room that is left.
	persona, message string
	items            []item
	tools            []ports.Tool
	// self has the identity and the snapshot, which take nothing from the budget, and selfIDs the turns behind that.
	self    string
	selfIDs []string
	// inText is true if the tools are described in the prompt, and called in the reply's text.
	inText bool
	// exchange has the calls of this turn, and their results.
	exchange []ports.Message
	lessons  []notebook.Note
	// budget is the room for items, and limit the most that the model can read.
	budget, limit int
	prompt        ports.Prompt

	// kept are the items that fit, sizes has each part's tokens, and cut is true if the message does not fit.
	kept  []item
	sizes map[string]int
	cut   bool
}

// overhead allows for the tokens that frame a message or a line.
const overhead = 6

// smallestWithSelf is the least room in which a prompt has more than its persona and its message for certain.
const smallestWithSelf = 192

func (d *draft) size(text string) int { return len(d.model.Tokenize(text)) + overhead }

// shortened returns a text with its middle left out, if it has more than so many tokens.
func (d *draft) shortened(text string, most int) string {
	tokens := d.model.Tokenize(text)
	if len(tokens)+overhead <= most {
		return text
	}
	var start, end strings.Builder
	half := max(1, (most-2*overhead)/2)
	for i := range min(half, len(tokens)/2) {
		start.WriteString(tokens[i].Text)
		end.WriteString(tokens[len(tokens)-min(half, len(tokens)/2)+i].Text)
	}
	return strings.ToValidUTF8(start.String()+" […] "+end.String(), "")
}

func (d *draft) tokens() (total int) {
	for _, size := range d.sizes {
		total += size
	}
	return total
}

func (d *draft) toolText() string {
	if len(d.tools) == 0 {
		return ""
	}
	described, _ := json.Marshal(d.tools) // They are plain data.
	return `To use a tool, reply with only <tool_call>{"name": "NAME", "arguments": {...}}</tool_call>. The tools are: ` + string(described)
}

// fit chooses what the prompt has. The persona, the message and the tools' results come first, and give way only to the model's own limit.
func (d *draft) fit() (persona, message string, exchange []ports.Message) {
	persona = d.shortened(d.persona, d.limit/3)
	d.sizes = map[string]int{personaPart: d.size(persona)}
	if self := d.shortened(d.self, d.limit*2/3-d.tokens()); d.self != "" && d.limit >= smallestWithSelf {
		persona, d.sizes[selfPart] = persona+"\n"+self, d.size(self)
	}
	if tools := d.size(d.toolText()); len(d.tools) > 0 && tools <= d.limit*2/3-d.tokens() {
		d.sizes[toolsPart] = tools
	} else {
		d.tools = nil
	}
	room := d.limit - d.tokens()
	message = d.shortened(d.message, room/min(3, 1+len(d.exchange)))
	d.cut, d.sizes[messagePart] = message != d.message, d.size(message)
	room -= d.sizes[messagePart]
	for _, m := range d.exchange {
		for _, call := range m.Calls {
			room -= d.size(call.Arguments)
		}
	}
	for _, m := range d.exchange {
		m.Content = d.shortened(m.Content, room/max(1, (len(d.exchange)+1)/2))
		exchange, d.sizes[messagePart] = append(exchange, m), d.sizes[messagePart]+d.size(m.Content)
	}
	room, d.kept = min(d.budget+d.sizes[toolsPart]+d.sizes[selfPart], d.limit)-d.tokens(), nil
	full := false
	for _, it := range d.items {
		size := d.size(it.text)
		if it.part == historyPart {
			size += d.size(it.reply)
		} else if d.sizes[it.part] == 0 {
			size += d.size(headings[slices.IndexFunc(headings, func(h [2]string) bool { return h[0] == it.part })][1])
		}
		// History has no gaps.
		if size > room || it.part == historyPart && full {
			full = full || it.part == historyPart
			continue
		}
		room, d.sizes[it.part], d.kept = room-size, d.sizes[it.part]+size, append(d.kept, it)
	}
	slices.SortStableFunc(d.kept, func(a, b item) int { return cmp.Compare(a.order, b.order) })
	return persona, message, exchange
}

func (d *draft) of(part string) []item {
	return slices.DeleteFunc(slices.Clone(d.kept), func(it item) bool { return it.part != part })
}

// render returns the prompt, as messages or else as questions and answers.
func (d *draft) render() ports.Prompt {
	system, message, exchange := d.fit()
	var passages []string
	for _, heading := range headings {
		lines := []string{heading[1]}
		for _, it := range d.of(heading[0]) {
			lines = append(lines, "- "+it.text)
		}
		if heading[0] == factsPart && !d.converses {
			// A model that continues a text copies from what stands just before the question.
			for _, it := range slices.Backward(d.of(factsPart)) {
				passages = append(passages, it.text)
			}
		} else if len(lines) > 1 {
			system += "\n\n" + strings.TrimSpace(strings.Join(lines, "\n"))
		}
	}
	p := d.prompt
	if !d.converses {
		frame := prompt.Frame{Preamble: system}
		for _, it := range d.of(historyPart) {
			frame.Before = append(frame.Before, [2]string{it.text, it.reply})
		}
		p.Text, p.Stop = frame.Render(message, passages...), []string{prompt.Stop}
		return p
	}
	if !d.inText {
		p.Tools = d.tools
	} else if len(d.tools) > 0 {
		system += "\n\n" + d.toolText()
	}
	p.Messages = []ports.Message{{Role: ports.FromSystem, Content: system}}
	for _, it := range d.of(historyPart) {
		p.Messages = append(p.Messages, ports.Message{Role: ports.FromUser, Content: it.text}, ports.Message{Role: ports.FromAssistant, Content: it.reply})
	}
	p.Messages = append(p.Messages, ports.Message{Role: ports.FromUser, Content: message})
	for _, m := range exchange {
		if d.inText && m.Role == ports.FromTool {
			m = ports.Message{Role: ports.FromUser, Content: "<tool_response>" + m.Content + "</tool_response>"}
		} else if d.inText {
			m.Calls = nil
		}
		p.Messages = append(p.Messages, m)
	}
	return p
}

// grounds returns all in the prompt that a reply may rest on. The model's own earlier words are none.
func (d *draft) grounds() string {
	texts := []string{d.persona, d.self, d.message}
	for _, it := range d.kept {
		if texts = append(texts, it.text); it.part == historyPart && it.evidence != nil {
			texts = append(texts, it.reply)
		}
	}
	for _, m := range d.exchange {
		if m.Role == ports.FromTool {
			texts = append(texts, m.Content)
		}
	}
	return strings.Join(texts, "\n")
}

func (d *draft) evidence() []episode.Evidence {
	all := []episode.Evidence{}
	for _, it := range d.of(factsPart) {
		all = append(all, *it.evidence)
	}
	return all
}

func (d *draft) notes() (ids []string) {
	for _, it := range d.kept {
		if it.note != "" {
			ids = append(ids, it.note)
		}
	}
	return ids
}

func (d *draft) ids() []string {
	ids := append(d.notes(), d.selfIDs...)
	for _, it := range d.kept {
		ids = append(ids, it.ids...)
	}
	return ids
}

func (d *draft) outside() bool {
	return slices.ContainsFunc(d.kept, func(it item) bool { return it.outside })
}
