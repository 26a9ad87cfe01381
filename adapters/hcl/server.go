package hcl

import (
	"errors"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"sbox/adapters/hcl/internal/eval"
	"sbox/adapters/hcl/internal/schema"
	"sbox/adapters/internal/address"
	"sbox/domain/experiment"
)

var serverShape = schema.Shape{Kind: "server", Label: schema.Name, Many: true, Attributes: append([]string{"url"}, address.Settings...)}

// declareServers returns the root of references to servers. Each is its address, as a text.
func (l *loader) declareServers(blocks []*schema.Block) *eval.Thing {
	members := map[string]func() cty.Value{}
	root := namespace("server", "server", "Refer to one that exists, or add a server block.", members)
	for _, block := range blocks {
		if members[block.Label] == nil {
			root.Names = append(root.Names, block.Label)
			members[block.Label] = l.once("server."+block.Label, block.Where, func() cty.Value { return readServer(l.read(block, scope{names: l.names})) })
		}
	}
	return root
}

func readServer(f *fields) cty.Value {
	f.need("url", `"http://localhost:8080/v1"`)
	base, settings := f.word("url"), map[string]string{}
	for _, name := range address.Settings {
		if f.has(name) {
			settings[name] = f.word(name)
		}
	}
	if strings.Contains(base, "#") {
		f.report("url", "Invalid url", `The url has a "#". Write what follows it as attributes of this block.`)
	}
	if source := address.Write(base, settings); !f.failed && checkAddress(f, "url", source) {
		return cty.StringVal(source)
	}
	return cty.DynamicVal
}

func checkAddress(f *fields, name, source string) bool {
	_, err := address.Parse(source, "")
	if setting, ok := errors.AsType[*address.SettingError](err); ok && f.kind == serverShape.Kind {
		name = setting.Name
	}
	if err != nil {
		f.report(name, "Invalid server", "%s%s.", strings.ToUpper(err.Error()[:1]), err.Error()[1:])
	}
	return err == nil
}

// checkServed reports the first step that asks more of a server's model than to generate.
func (r *armReader) checkServed(a *arm) {
	if !experiment.Served(a.Model) {
		return
	}
	for _, p := range a.phases {
		for _, s := range p.steps {
			switch {
			case a.Skips(s.Step) != "":
				continue
			case s.Trains() && a.LoRA != nil:
				r.files.Report(s.fields.where, "Model cannot train", "Arm %q trains in this step, and its model is on a server, which cannot be trained. "+
					"Give the arm a model on this machine, or take away its lora block.", a.Name)
			case s.Kind == experiment.Examine && s.Exam.Scores():
				r.files.Report(s.fields.where, "Model cannot score", "Arm %q sits this exam, which scores given texts, and a server's model cannot do that. "+
					"Give the arm a model on this machine, or an override that skips the exam.", a.Name)
			default:
				continue
			}
			return
		}
	}
	if a.LoRA != nil {
		a.settings[loraShape.Kind].report("", "Model cannot train", "The model of arm %q is on a server, which takes no adapter. Remove the lora block, or give the arm a model on this machine.", a.Name)
	}
}
