package main

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sbox/adapters/corpus"
	"sbox/adapters/gomlx"
	"sbox/adapters/hcl"
	"sbox/adapters/material"
	"sbox/adapters/system"
	"sbox/adapters/workspace"
	"sbox/app"
	"sbox/domain/curriculum"
	"sbox/domain/experiment"
	"sbox/domain/pretraining"
	"sbox/ports"
)

func (p *program) loadPretraining(args []string, flags experimentFlags) (hcl.Pretraining, error) {
	if _, err := os.Stat(pathOf(args)); err != nil || len(args) == 0 && !hcl.DeclaresPretraining(".") {
		return hcl.Pretraining{}, usagef("there is no recipe at %s; name a file with a pretrain block, such as experiments/pretraining/small.hcl", pathOf(args))
	}
	return hcl.LoadPretraining(pathOf(args), hcl.Options{Vars: flags.vars, VarFiles: flags.varFiles, Device: experiment.Device(p.device)})
}

// withPretrainer calls do with one that starts afresh, or from the folder's checkpoint.
func (p *program) withPretrainer(ctx context.Context, loaded hcl.Pretraining, flags pretrainFlags, do func(*app.Pretrainer) error) (err error) {
	folder, err := workspace.OpenModelFolder(flags.out, flags.resume || flags.batches)
	if err != nil {
		return err
	}
	defer closing(&err, folder)
	t := &app.Pretrainer{SaveEvery: loaded.CheckpointEvery, Meter: system.Meter{}, Progress: p.console, Log: p.log}
	if t.Scenes, err = scenesOf(loaded); err != nil {
		return err
	}
	checkpoint, resumes := folder.Checkpoint()
	if resumes = resumes && flags.resume; !resumes {
		checkpoint = ""
	}
	session, err := p.openPretraining(ctx, loaded, checkpoint, &t.Record)
	if err != nil {
		return err
	}
	defer closing(&err, session)
	data, held := corpusOf(loaded, loaded.Data, session), corpusOf(loaded, loaded.Validation, session)
	defer closing(&err, data)
	defer closing(&err, held)
	if !resumes {
		if err := errors.Join(data.Check(ctx, p.console), held.Check(ctx, p.console)); err != nil {
			return err
		}
	}
	if t.Session, t.Data = session, data; len(held.Paths) > 0 {
		t.Held = held
	}
	t.Save = func(record pretraining.Record) error {
		return folder.Save(record, func(file io.Writer) error { return session.Checkpoint(file, record) }, session.Files())
	}
	info := session.Model().Info()
	if t.Done() < t.Recipe.Train.Steps && t.RunOn(pretraining.Machine{Build: build(), Hardware: hardware(), Device: info.Device, Kernels: info.Kernels, Precision: info.Precision}) {
		p.warn("this is not the sbox or the machine that the run was on, so its results may differ by rounding from a run that had not stopped")
	}
	return do(t)
}

// openPretraining fills in a record. With no checkpoint, both are new.
func (p *program) openPretraining(ctx context.Context, loaded hcl.Pretraining, checkpoint string, record *pretraining.Record) (session *gomlx.Pretraining, _ error) {
	files, err := p.digests(ctx, loaded)
	if err != nil {
		return nil, err
	}
	options := gomlx.PretrainingOptions{Options: gomlx.Options{Device: string(loaded.Device), Plugins: pluginDir(), Warn: p.warn}, MemoryBytes: hardware().MemoryBytes}
	if checkpoint != "" {
		if session, *record, err = gomlx.ResumePretraining(checkpoint, options); err != nil {
			return nil, err
		} else if changed := record.Changes(loaded.Recipe, files); changed != nil {
			return nil, errors.Join(usagef("this run cannot be resumed, for a change of %s; put that back, or give --out a new folder", strings.Join(changed, " and of ")), session.Close())
		}
		return session, nil
	}
	*record = pretraining.Record{
		Header: pretraining.RecordHeader(), Recipe: loaded.Recipe, Files: files, Losses: []float64{}, Norms: []float64{}, Evaluations: []pretraining.Evaluation{},
	}
	var tokenizer ports.ModelFolder
	source := filesOf(locate(loaded.Dir, loaded.Recipe.Model.Tokenizer))
	if dir := strings.TrimSuffix(source, "tokenizer.json"); filepath.IsAbs(dir) && !strings.HasSuffix(dir, ".pt") {
		tokenizer.Path = dir // It needs no model beside it.
	} else if source != pretraining.Bytes {
		if tokenizer, err = p.hub().Tokenizer(ctx, source); err != nil {
			return nil, err
		}
	}
	return gomlx.Pretrain(loaded.Recipe, tokenizer, options)
}

// digests refuses a file that is both trained and validated on, under whatever names.
func (p *program) digests(ctx context.Context, loaded hcl.Pretraining) (files pretraining.Files, _ error) {
	paths := slices.Concat(loaded.Data, loaded.Validation, loaded.HellaSwag)
	task := p.console.Begin("Hashing the data", int64(len(paths)), ports.Files)
	defer task.End()
	var all []experiment.Input
	for i, path := range paths {
		sum, err := corpus.Digest(ctx, filepath.Join(loaded.Dir, path))
		if err != nil {
			return files, err
		}
		if at := slices.IndexFunc(all, func(in experiment.Input) bool { return in.SHA256 == sum }); at >= 0 && at < len(loaded.Data) && i >= len(loaded.Data) {
			return files, usagef("%s is trained on, and the same file, %s, is to measure the model; take it out of the data block", all[at].Path, path)
		}
		all = append(all, experiment.Input{Path: path, SHA256: sum})
		task.Set(int64(i + 1))
	}
	held := all[len(loaded.Data):]
	return pretraining.Files{Data: all[:len(loaded.Data)], Validation: held[:len(loaded.Validation)], HellaSwag: held[len(loaded.Validation):]}, nil
}

func corpusOf(loaded hcl.Pretraining, paths []string, session *gomlx.Pretraining) *corpus.Corpus {
	c := &corpus.Corpus{Data: loaded.Recipe.Data, Vocabulary: session.Vocabulary()}
	for _, path := range paths {
		c.Paths = append(c.Paths, filepath.Join(loaded.Dir, path))
	}
	return c
}

func scenesOf(loaded hcl.Pretraining) ([]curriculum.Scene, error) {
	if loaded.HellaSwag == nil {
		return nil, nil
	}
	data, err := readFile(filepath.Join(loaded.Dir, loaded.HellaSwag[0]), largestData)
	if err != nil {
		return nil, err
	}
	scenes, err := material.Reader{}.Scenes(loaded.HellaSwag[0], data)
	if limit := loaded.Recipe.HellaSwag.Limit; limit > 0 {
		scenes = scenes[:min(limit, len(scenes))]
	}
	return scenes, err
}
