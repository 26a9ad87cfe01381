package hcl

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"sbox/adapters/hcl/internal/eval"
	"sbox/adapters/hcl/internal/phrase"
	"sbox/adapters/hcl/internal/schema"
	"sbox/domain/curriculum"
	"sbox/ports"
)

var curriculumShape = schema.Shape{
	Kind: "curriculum", Label: schema.Name, Many: true,
	Attributes: []string{"for_each", "verified", "file", "source_url", "license", "map", "from", "tasks", "hellaswag"},
	Blocks: []schema.Shape{
		lessonShape,
		{Kind: "generate", Label: schema.Variant, Many: true, Variants: map[string][]string{
			string(curriculum.Facts):       {"count", "relations", "per_subject"},
			string(curriculum.Repeats):     {"count", "of"},
			string(curriculum.Corrections): {"count", "of"},
			string(curriculum.WholeWorld):  {"size"},
		}},
		{Kind: "filter", Attributes: []string{"where", "except", "limit"}},
		{Kind: "split", Attributes: []string{"parts", "size", "by"}},
	},
}

func (l *loader) readCurriculum(i instance, thing *eval.Thing) bool {
	if l.shelf.full {
		return false
	}
	f := l.read(i.Block, i.scope)
	recipe := curriculum.Recipe{Name: i.name(), From: readFrom(f)}
	unverified := slices.ContainsFunc(recipe.From, func(ref curriculum.Ref) bool { return !l.shelf.get(ref).Verified })
	// Lessons of its own are sources that nobody has vouched for.
	inherits := len(recipe.From) > 0 && !f.has("file") && i.One("lesson") == nil
	recipe.Verified = f.flag("verified", inherits && !unverified)
	l.declared[recipe.Name] = f.has("verified")

	options := ports.LessonOptions{SourceURL: f.word("source_url"), License: f.word("license"), Map: readMap(f), HellaSwag: f.flag("hellaswag", false)}
	recipe.Lessons = l.readLessonFile(f, options)
	doubtful := f.has("source_url") && options.SourceURL == "" || f.has("license") && options.License == ""
	read := func(block *schema.Block, decode func(*fields)) {
		if block != nil {
			inner := l.read(block, i.scope)
			decode(inner)
			f.failed = f.failed || inner.failed
		}
	}
	for _, block := range i.All("lesson") {
		read(block, func(inner *fields) {
			recipe.Lessons = append(recipe.Lessons, readLesson(block.Label, inner, options, doubtful))
		})
	}
	recipe.Lessons = l.readTaskFile(f, recipe.Lessons)
	for _, block := range i.All("generate") {
		read(block, func(inner *fields) { recipe.Generate = append(recipe.Generate, readGenerator(block.Label, inner)) })
	}
	read(i.One("filter"), func(inner *fields) { recipe.Filter = readFilter(inner) })
	read(i.One("split"), func(inner *fields) { recipe.Split = readSplit(inner) })
	if f.failed || i.ghost || !l.shelf.add(recipe, f, i.Block) {
		return false
	}
	l.spec.Curricula = append(l.spec.Curricula, recipe)
	describeCurriculum(thing, recipe.Name, l.shelf.get(curriculum.Ref{Name: recipe.Name}).Parts)
	return true
}

func describeCurriculum(thing *eval.Thing, name string, keys []string) {
	thing.Is = curriculum.Ref{Name: name}
	if len(keys) == 0 {
		thing.Remedy = "To give it parts, add a split block."
		return
	}
	parts := &eval.Thing{Path: thing.Path + ".parts", Title: thing.Title, Key: thing.Key, Noun: "part", Names: keys}
	parts.Member = func(key string) cty.Value {
		path := parts.Path + "[" + eval.Source(cty.StringVal(key)) + "]"
		part := eval.Thing{
			Path: path, Title: "A part", Key: key, Is: curriculum.Ref{Name: name, Part: key},
			Noun: "attribute", Remedy: "Refer to it alone, as " + path + ".",
		}
		return part.Value()
	}
	thing.Names, thing.Member = []string{"parts"}, func(string) cty.Value { return parts.Value() }
	thing.Remedy = "For one part, write " + eval.Source(parts.Member(keys[0])) + "."
}

func readFrom(f *fields) []curriculum.Ref {
	value, ok := f.get("from")
	if !ok {
		return nil
	}
	elements := elementsOf(value)
	if thing := eval.ThingOf(value); thing != nil && thing.Is == nil {
		elements = thing.Members()
	}
	var refs []curriculum.Ref
	for _, element := range elements {
		if !element.IsKnown() {
			f.failed = true
			return nil
		}
		ref, ok := referentOf[curriculum.Ref](f, "from", "curriculum", element)
		if ok && slices.Contains(refs, ref) {
			f.report("from", "Invalid from", "%q is named twice. Remove one.", ref)
		} else if ok {
			refs = append(refs, ref)
		}
	}
	return refs
}

func readMap(f *fields) map[string]string {
	if !f.has("file") {
		f.onlyWith("file", "map", "hellaswag")
		return nil
	}
	const wanted = `an object that gives the file's name for each key, as { summary = "Note" }`
	value, ok := f.as("map", cty.Map(cty.String), wanted)
	if !ok {
		return nil
	}
	columns := map[string]string{}
	for key, column := range value.AsValueMap() {
		if !column.IsNull() {
			columns[key] = column.AsString()
		}
	}
	return columns
}

func (l *loader) readLessonFile(f *fields, options ports.LessonOptions) []curriculum.Lesson {
	// An option that failed would make the file's lines look wrong.
	failed := f.failed
	file := l.open(f, "file", taught)
	if file == nil || failed {
		return nil
	}
	lessons, err := l.options.Material.Lessons(file.path, file.bytes, options)
	file.accept(f, "file", taught, err)
	return lessons
}

// readTaskFile returns a curriculum's own lessons with their tasks.
func (l *loader) readTaskFile(f *fields, lessons []curriculum.Lesson) []curriculum.Lesson {
	failed := f.failed
	file := l.open(f, "tasks", taught)
	if file == nil || failed {
		return lessons
	}
	tasks, err := l.options.Material.Tasks(file.path, file.bytes)
	if !file.accept(f, "tasks", taught, err) {
		return lessons
	}
	if lessons, err = curriculum.WithTasks(lessons, tasks); err != nil {
		f.report("tasks", "Unknown lesson", "%s Tasks go with the lessons of the same block's file or lesson blocks.", phrase.Sentence(err))
	}
	return lessons
}

func readGenerator(kind string, f *fields) curriculum.Generator {
	if kind == string(curriculum.WholeWorld) {
		return curriculum.Generator{Kind: curriculum.WholeWorld, Size: choice(f, "size", curriculum.Sizes()...)}
	}
	f.need("count", "24")
	g := curriculum.Generator{Kind: curriculum.GeneratorKind(kind), Count: f.whole("count", 1, 1, curriculum.MostGenerated)}
	if g.Kind != curriculum.Facts {
		g.Of, _ = referent[curriculum.Ref](f, "of", "curriculum")
		return g
	}
	known := curriculum.Relations()
	if g.Relations = f.someTexts("relations"); g.Relations == nil {
		g.Relations = known
	}
	for i, relation := range g.Relations {
		if !slices.Contains(known, relation) {
			f.report("relations", "Unknown relation", "Facts can be invented about %s. %s", phrase.List(known, "and"), phrase.Remedy(relation, known, "Choose among them."))
		} else if slices.Index(g.Relations, relation) < i {
			f.report("relations", "Invalid relations", "%q is named twice. Remove one.", relation)
		}
	}
	g.PerSubject = f.whole("per_subject", 1, 1, len(g.Relations))
	return g
}

func readFilter(f *fields) curriculum.Filter {
	return curriculum.Filter{Where: readColumns(f, "where"), Except: readColumns(f, "except"), Limit: f.whole("limit", 0, 1, mostLessons)}
}

func readColumns(f *fields, name string) map[string][]string {
	const wanted = `an object that gives each column a value or a list of values, as { stage = ["1", "2"] }`
	value, ok := f.get(name)
	if !ok {
		return nil
	}
	if !eval.IsMapping(value) {
		f.refuse(name, wanted)
		return nil
	}
	var columns map[string][]string
	members := value.AsValueMap()
	for _, column := range slices.Sorted(maps.Keys(members)) {
		values, ok := textsOf(members[column])
		if !ok {
			f.refuse(name, wanted)
			return nil
		}
		if columns == nil {
			columns = map[string][]string{}
		}
		columns[column] = values
	}
	return columns
}

func readSplit(f *fields) curriculum.Split {
	f.oneOf("parts", "size", "by")
	return curriculum.Split{Parts: f.whole("parts", 0, 1, mostInstances), Size: f.whole("size", 0, 1, mostLessons), By: f.word("by")}
}
