package hcl

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"sbox/adapters/hcl/internal/phrase"
	"sbox/adapters/hcl/internal/schema"
	"sbox/domain/curriculum"
	"sbox/domain/life"
)

// A shelf makes each curriculum as the trials will, so that whatever would fail
// in one of them fails now, at the block's own line.
type shelf struct {
	seeds func() []life.Seed
	// seeded is false if no lesson is generated. One library then stands for all.
	seeded    bool
	libraries []*curriculum.Library
	lessons   int
	// full is true once too many lessons were reported.
	full bool
}

func (s *shelf) open(root *schema.Block, seeds func() []life.Seed) {
	s.seeds = seeds
	s.seeded = slices.ContainsFunc(root.All("curriculum"), func(b *schema.Block) bool { return b.One("generate") != nil })
}

// get returns a curriculum that was added, for the first seed.
func (s *shelf) get(ref curriculum.Ref) curriculum.Curriculum {
	c, _ := s.libraries[0].Get(ref)
	return c
}

// add makes a recipe's curriculum for each seed, or reports why it cannot be.
func (s *shelf) add(recipe curriculum.Recipe, f *fields, block *schema.Block) bool {
	seeds := s.seeds()
	if !s.seeded {
		seeds = seeds[:1]
	}
	if s.libraries == nil {
		for _, seed := range seeds {
			s.libraries = append(s.libraries, curriculum.NewLibrary(seed))
		}
	}
	if !s.admit(recipe, f) {
		return false
	}
	ref := curriculum.Ref{Name: recipe.Name}
	for i, library := range s.libraries {
		if err := library.Add(recipe); err != nil {
			where, remedy := blame(library, recipe, block)
			f.files.Report(where, "Invalid curriculum", "%s %s", phrase.Sentence(err), remedy)
			return false
		}
		made, _ := library.Get(ref)
		switch {
		case len(made.Lessons) == 0:
			f.files.Report(at(block, "filter"), "Empty curriculum", "With the seed %d, the filter keeps no lesson of %q. Check its values.", seeds[i], recipe.Name)
		case len(made.Parts) > mostInstances:
			f.files.Report(at(block, "split"), "Too many parts", "%q has %d parts, and the limit is %d. Make them larger.", recipe.Name, len(made.Parts), mostInstances)
		case !slices.Equal(made.Parts, s.get(ref).Parts):
			f.files.Report(at(block, "split"), "Parts depend on the seed", "%q has other parts with the seed %d than with %d, so their results could not be averaged. "+
				"Split it into a number of parts, or by a column that chance does not fill.", recipe.Name, seeds[i], seeds[0])
		default:
			continue
		}
		return false
	}
	return true
}

// admit counts a recipe's lessons before any is made.
func (s *shelf) admit(recipe curriculum.Recipe, f *fields) bool {
	count := len(recipe.Lessons)
	for _, ref := range recipe.From {
		count += len(s.get(ref).Lessons)
	}
	for _, generator := range recipe.Generate {
		if count += generator.Count; generator.Kind == curriculum.WholeWorld {
			count += len(curriculum.InventWorld(0, generator.Size))
		}
	}
	if count == 0 {
		f.report("", "Empty curriculum", "%q has no lessons. Give it a file, another curriculum to draw from, a lesson block or a generate block.", recipe.Name)
		return false
	}
	if s.lessons += count * len(s.libraries); s.lessons > mostLessons {
		s.full = true
		f.report("", "Too many lessons", "The curricula come to more than %d lessons over all seeds. Use fewer lessons or fewer seeds.", mostLessons)
	}
	return !s.full
}

// blame finds the inner block that a failed recipe can be made without.
func blame(library *curriculum.Library, recipe curriculum.Recipe, block *schema.Block) (hcl.Range, string) {
	// Each attempt has a name of its own, or the ids that it invents would clash.
	works := func() bool {
		recipe.Name += " "
		return library.Add(recipe) == nil
	}
	if recipe.Split = (curriculum.Split{}); block.One("split") != nil && works() {
		return at(block, "split"), "Change the split."
	}
	if recipe.Filter = (curriculum.Filter{}); block.One("filter") != nil && works() {
		return at(block, "filter"), "Change the filter."
	}
	if recipe.Generate = nil; works() {
		return block.Where, "Change what is generated, or what it is generated from."
	}
	return block.Where, "Rename one of the two."
}

// at returns where a block has one of a kind or, without one, where it is itself.
func at(block *schema.Block, kind string) hcl.Range {
	if inner := block.One(kind); inner != nil {
		return inner.Where
	}
	return block.Where
}
