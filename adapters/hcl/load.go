// Package hcl reads the experiment language, which docs/language.md describes,
// into plain data, and evaluates the conditions of criteria.
//
// Loading goes on after a mistake, so that one pass reports them all. What a
// mistake leaves in doubt is unknown, and nothing is reported about the unknown.
package hcl

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/tryfunc"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"sbox/adapters/hcl/internal/eval"
	"sbox/adapters/hcl/internal/schema"
	"sbox/adapters/hcl/internal/source"
	"sbox/domain/curriculum"
	"sbox/domain/experiment"
	"sbox/ports"
)

// Options say what the command line adds to an experiment's files.
type Options struct {
	// Vars are of the form name=value. They win over VarFiles, and within each a
	// later one wins over an earlier.
	Vars []string
	// VarFiles hold values in HCL or, if the name ends in ".json", in JSON.
	VarFiles []string
	// Model, Embedder and Reranker replace every arm's. A path is relative to the working
	// directory.
	Model, Embedder, Reranker string
	// Judge replaces every chat's, and adds criteria on how often its replies cannot be read.
	Judge string
	// Precision and Device replace every arm's.
	Precision experiment.Precision
	Device    experiment.Device
	// Material reads the data files that the experiment names.
	Material ports.MaterialReader
	// Pages reads the folders that it searches.
	Pages ports.PageReader
}

// An Experiment is what was loaded.
type Experiment struct {
	Spec experiment.Spec
	// Dir is the absolute folder that the spec's paths are relative to.
	Dir string
	// Variables has each variable's value, as source text.
	Variables map[string]string
	// Warnings are about likely mistakes, one line each.
	Warnings []string
}

// Load reads an experiment from a file, or from a folder's *.hcl files in the
// order of their names, leaving out *.vars.hcl. Mistakes fail with an [*Error]
// that has them all. The spec does not depend on the working directory.
func Load(path string, options Options) (loaded Experiment, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			loaded, err = Experiment{}, fmt.Errorf("load %s: internal error: %v", path, cause)
		}
	}()
	l := newLoader(options)
	if root := l.parse(path, fileShape); root != nil {
		l.load(root)
	}
	if l.files.Failed() {
		return Experiment{}, newError(l.files)
	}
	return Experiment{Spec: l.spec, Dir: l.dir, Variables: l.variables, Warnings: l.warnings}, nil
}

var fileShape = schema.Shape{Blocks: []schema.Shape{
	experimentShape, variableShape, localsShape, serverShape, modelShape, memoryShape, retrievalShape, promptShape, capShape, lifeShape, chatShape, webShape,
	curriculumShape, procedureShape, armShape, phaseShape, criterionShape,
}}

// A loader holds one experiment while its blocks are read.
type loader struct {
	// embedder, reranker and judge are those of the options, as a spec has them.
	embedder, reranker, judge string
	options                   Options
	files                     *source.Files
	evaluator                 *eval.Evaluator
	// path is as it was given, and dir is its folder with links resolved.
	path, dir string

	// names are what any expression can refer to.
	names map[string]cty.Value
	// resolving is the chain of references being followed.
	resolving []string
	// givenReads rises each time that a value from --var is read.
	givenReads int

	shelf shelf
	data  map[string]*dataFile
	// declared has the curricula that say whether they are verified.
	declared map[string]bool
	// gapsIn has the prerequisites that name no lesson, in each world.
	gapsIn map[curriculum.Ref][]curriculum.Gap
	// gaps is true if a mistake has left the steps incomplete.
	gaps bool
	// doubts has the labels of the arms, phases and exams whose results a mistake
	// has left in doubt. The empty label stands for all.
	doubts map[string]bool

	spec      experiment.Spec
	variables map[string]string
	warnings  []string
}

func newLoader(options Options) *loader {
	functions := eval.Functions()
	functions["try"], functions["can"] = tryfunc.TryFunc, tryfunc.CanFunc
	return &loader{
		options: options, files: &source.Files{},
		evaluator: &eval.Evaluator{Functions: functions, Absent: map[string]string{
			"each":       "Add for_each to the block, or write the value itself.",
			"arm":        "Refer to arms only in arm and criterion blocks.",
			"difference": "Use it only in a criterion's condition.",
		}},
		names: map[string]cty.Value{}, data: map[string]*dataFile{}, doubts: map[string]bool{}, declared: map[string]bool{},
		variables: map[string]string{}, gapsIn: map[curriculum.Ref][]curriculum.Gap{},
		spec: experiment.Spec{
			Header: experiment.SpecHeader(), Curricula: []curriculum.Recipe{}, Criteria: []experiment.Criterion{}, Inputs: []experiment.Input{},
		},
	}
}

// parse returns nil if a file cannot be read or has a syntax error.
func (l *loader) parse(path string, shape schema.Shape) *schema.Block {
	l.path = path
	paths, folder, err := experimentFiles(path)
	if err == nil {
		l.dir, err = realPath(folder)
	}
	if err != nil {
		l.files.Report(hcl.Range{}, "Unreadable experiment", "%s cannot be read: %v. Name an experiment's file or folder, or make one with sbox init.", path, source.Reason(err))
		return nil
	}
	var bodies []*hclsyntax.Body
	for _, path := range paths {
		if data, ok := l.files.Open(path); ok {
			bodies = append(bodies, l.files.Parse(path, data))
		}
	}
	if !l.files.Failed() {
		bodies = append(bodies, l.included(bodies, folder)...)
	}
	if l.files.Failed() {
		return nil
	}
	return schema.Check(l.files, shape, bodies...)
}

func experimentFiles(path string) (paths []string, folder string, err error) {
	info, err := os.Stat(path)
	if err != nil || !info.IsDir() {
		return []string{path}, filepath.Dir(path), err
	}
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		// Editors and file systems keep their own copies under names with a dot.
		name := entry.Name()
		if !entry.IsDir() && strings.HasSuffix(name, ".hcl") && !strings.HasSuffix(name, ".vars.hcl") && !strings.HasPrefix(name, ".") {
			paths = append(paths, filepath.Join(path, name))
		}
	}
	if err == nil && len(paths) == 0 {
		err = errNoFiles
	} else if len(paths) > mostFiles {
		err = fmt.Errorf("it has %d .hcl files, and the limit is %d", len(paths), mostFiles)
	}
	return paths, path, err
}

func (l *loader) load(root *schema.Block) {
	l.needBlocks(root)
	l.names["var"] = l.readVariables(root.All("variable"))
	locals := l.declareLocals(root.All("locals"))
	curricula := l.declare("curriculum", root.All("curriculum"), l.names, l.readCurriculum)
	l.names["local"], l.names["curriculum"] = locals.Value(), curricula.thing.Value()
	servers := l.declareServers(root.All(serverShape.Kind))
	l.names["server"] = servers.Value()

	// The curricula come first, so that their order depends on nothing else.
	header := l.declareExperiment(root)
	l.shelf.open(root, header.seeds)
	curricula.all()
	locals.Members()
	servers.Members()
	l.readProcedures(root.All(procedureShape.Kind))
	matrix := header.read()
	phases := l.readPhases(root.All("phase"), matrix)
	arms := l.readArms(root, phases, matrix)
	l.checkOrder(arms)
	header.checkCurve()
	l.readCriteria(root.All("criterion"))
	l.gateJudge()

	for _, path := range slices.Sorted(maps.Keys(l.data)) {
		l.spec.Inputs = append(l.spec.Inputs, experiment.Input{Path: path, SHA256: l.data[path].digest})
	}
	if !l.files.Failed() {
		l.warn(arms, phases)
	}
}

func (l *loader) needBlocks(root *schema.Block) {
	var missing []string
	for _, block := range [][2]string{
		{"experiment", `experiment "NAME" {}`}, {"arm", `arm "NAME" {}`}, {"phase", `phase "NAME" { ... }`},
	} {
		if root.One(block[0]) == nil {
			missing = append(missing, block[1])
		}
	}
	if missing != nil {
		l.gaps, l.doubts[""] = true, true
		l.files.Report(hcl.Range{}, "Incomplete experiment", "The experiment at %q needs an experiment block, an arm and a phase. Add %s. "+
			"If it is one file of a larger experiment, name the folder.", l.path, strings.Join(missing, " and "))
	}
}

// place names a line in the same words wherever sbox runs.
func place(where hcl.Range) string {
	return fmt.Sprintf("%s line %d", filepath.Base(where.Filename), where.Start.Line)
}
