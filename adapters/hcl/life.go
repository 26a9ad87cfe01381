package hcl

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"sbox/adapters/hcl/internal/eval"
	"sbox/adapters/hcl/internal/phrase"
	"sbox/adapters/hcl/internal/schema"
	"sbox/domain/curriculum"
	"sbox/domain/episode"
	"sbox/domain/experiment"
	"sbox/domain/life"
)

var lifeShape = schema.Shape{Kind: "life", Attributes: append(namesOf(life.Parts()),
	"regime", "roles", "reliability", "models", "effort", "retention", "retakes", "stage_mastery", "require_mastery", "drives",
)}

func namesOf[T ~string](values []T) (names []string) {
	for _, value := range values {
		names = append(names, string(value))
	}
	return names
}

func (l *loader) readWays(f *fields) life.Ways {
	const mostEffort, mostRetakes = 100_000, 100
	w := life.DefaultWays()
	w.Regime = choice(f, "regime", life.Staged, life.Static, life.Shuffled)
	w.Without = slices.DeleteFunc(life.Parts(), func(part life.Part) bool { return f.flag(string(part), true) })
	w.Effort, w.Retakes = f.whole("effort", w.Effort, life.LeastEffort, mostEffort), f.whole("retakes", w.Retakes, 0, mostRetakes)
	w.Retention = f.numberThat("retention", w.Retention, "a number from 0.5 to 0.999", func(n float64) bool { return 0.5 <= n && n <= 0.999 })
	w.StageMastery, w.RequireMastery = f.number("stage_mastery", w.StageMastery, 1), f.flag("require_mastery", false)
	roles := namesOf(life.Roles())
	if f.has("roles") {
		written := f.texts("roles")
		for _, name := range written {
			known(f, "roles", name, roles)
		}
		w.Roles = slices.DeleteFunc(w.Roles, func(role life.Role) bool { return !slices.Contains(written, string(role)) })
	}
	w.Reliability, w.Models = map[life.Role]float64{}, map[life.Role]string{}
	members(f, "reliability", roles, func(role string, one *fields) { w.Reliability[life.Role(role)] = one.number("reliability", 1, 1) })
	maps.DeleteFunc(w.Reliability, func(_ life.Role, reliability float64) bool { return reliability == 1 })
	members(f, "models", roles, func(role string, one *fields) { w.Models[life.Role(role)] = l.readSource(one, "models") })
	d := &w.Drives
	drives := map[string]*float64{
		"curiosity": &d.Curiosity, "uncertainty": &d.Uncertainty, "mastery": &d.Mastery, "social": &d.Social, "project": &d.Project, "preference": &d.Preference,
	}
	members(f, "drives", slices.Sorted(maps.Keys(drives)), func(drive string, one *fields) { *drives[drive] = one.number("drives", 1, largestRatio) })
	return w
}

func known(f *fields, attribute, name string, names []string) bool {
	if !slices.Contains(names, name) {
		f.report(attribute, "Invalid "+attribute, "%q takes %s. %s", attribute, phrase.List(names, "and"), phrase.Remedy(name, names, "Choose among them."))
	}
	return slices.Contains(names, name)
}

// members reads each of an object's, as if it were the attribute's whole value.
func members(f *fields, attribute string, keys []string, read func(key string, one *fields)) {
	value, ok := f.get(attribute)
	if !ok {
		return
	} else if !eval.IsMapping(value) {
		f.refuse(attribute, "an object, with keys among "+phrase.List(keys, "and"))
		return
	}
	all := value.AsValueMap()
	for _, key := range slices.Sorted(maps.Keys(all)) {
		if member := all[key]; known(f, attribute, key, keys) && !member.RawEquals(cty.NullVal(member.Type())) {
			one := f.only(func(string) bool { return false })
			one.values[attribute] = field{member, f.at(attribute), f.values[attribute].given}
			read(key, one)
			f.failed = f.failed || one.failed
		}
	}
}

// readLife needs the arm's steps.
func (l *loader) readLife(a *arm, own *fields) {
	f := a.settings[lifeShape.Kind]
	ways := l.readWays(f)
	if !a.Lives() {
		if own.written() && !l.gaps && !a.failed && !a.repeated {
			own.report("", "Life without live", "The life block says how to live, and arm %q takes no live step. Add one to a phase, or remove the block.", a.Name)
		}
		return
	}
	a.Life = ways
	var world curriculum.Ref
	for s := range a.taken() {
		if s.Kind == experiment.Live && world.Name == "" {
			world = s.Curriculum
		} else if s.Kind == experiment.Live && s.Curriculum != world && !s.fields.failed {
			s.fields.report("curriculum", "Two worlds", "A learner lives in one world, and an earlier step has %s. Join the two in one curriculum, with from.", world)
		}
	}
	switch matches := a.settings[budgetShape.Kind].has("match"); {
	case f.failed:
	case ways.Regime != life.Staged && a.LoRA != nil && !matches:
		f.report("regime", "Nothing to match", "The regime %q trains for as long as another arm's life. Add budget { match = arm.NAME }.", ways.Regime)
	case ways.RequireMastery && (!ways.Has(life.Mastery) || !a.Recall && a.Answer == episode.Model):
		f.report("require_mastery", "Conflicting attributes", "A lesson must pass its test before it reaches the weights, which takes mastery and recall. Switch those on, or remove this.")
	}
}

func liveSteps(a experiment.Arm) (n int) {
	for _, step := range a.Steps() {
		if step.Kind == experiment.Live {
			n++
		}
	}
	return n
}

// readWorld checks that a live step's curriculum can be one.
func (l *loader) readWorld(f *fields, ref curriculum.Ref) {
	if ref.Name == "" {
		return
	}
	c := l.shelf.get(ref)
	world, err := curriculum.NewWorld(c.Lessons)
	switch {
	case err != nil:
		f.report("curriculum", "Circular lessons", "%s Remove one of those links.", phrase.Sentence(err))
	case !c.Verified:
		f.report("curriculum", "Unverified world", "A life is taught and marked by its world, and %s is not verified. Set verified = true once its sources are reviewed.", ref)
	case len(world.Gaps) > 0:
		l.gapsIn[ref] = world.Gaps
	}
}
