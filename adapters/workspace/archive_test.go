package workspace_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"sbox/adapters/workspace"
	"sbox/domain/event"
	"sbox/domain/experiment"
	"sbox/ports"
)

func someRun(name string) experiment.Run {
	trial := experiment.Trial{Arm: "a", Seed: 1, Folder: experiment.Folder("a", 1), Status: experiment.Finished}
	run := experiment.Run{
		Manifest: experiment.Manifest{Header: experiment.ManifestHeader(), Spec: experiment.Spec{Name: name}},
		Report:   experiment.Report{Header: experiment.ReportHeader(), Experiment: name, Trials: []experiment.Trial{trial}},
	}
	trial.Sittings = []experiment.Sitting{{Phase: "p", Exam: "e", Answers: []experiment.Graded{{ID: "q1"}, {ID: "q2"}}}}
	run.Trials = []experiment.Trial{trial}
	return run
}

func open(t *testing.T, dir string, options workspace.ArchiveOptions) *workspace.Archive {
	t.Helper()
	archive, err := workspace.OpenArchive(dir, options)
	must(t, err)
	return archive
}

func saveRun(t *testing.T, dir, name string) {
	t.Helper()
	archive, run := open(t, dir, workspace.ArchiveOptions{Experiment: name}), someRun(name)
	must(t, errors.Join(archive.SaveTrial(run.Trials[0]), archive.SaveRun(run), archive.Close()))
}

func TestLoadRunTakesAFolderAReportOrTheLatest(t *testing.T) {
	dir := t.TempDir()
	saveRun(t, filepath.Join(dir, "9"), "ninth")
	saveRun(t, filepath.Join(dir, "10"), "tenth")
	for path, name := range map[string]string{"9": "ninth", "9/report.json": "ninth", ".": "tenth"} {
		if run, err := workspace.LoadRun(filepath.Join(dir, path)); err != nil || !reflect.DeepEqual(run, someRun(name)) {
			t.Errorf("%s gives %+v, %v; want the %s", path, run, err, name)
		}
	}
	for _, path := range []string{"11", "9/trials", "9/answers.jsonl"} {
		if _, err := workspace.LoadRun(filepath.Join(dir, path)); !errors.Is(err, ports.ErrInvalid) {
			t.Errorf("%s gives %v, want a mistake", path, err)
		}
	}
}

func TestOpenArchiveOverwritesNothing(t *testing.T) {
	dir := t.TempDir()
	run := filepath.Join(dir, "run")
	saveRun(t, run, "study")
	resume := workspace.ArchiveOptions{Experiment: "study", Resume: true}
	for _, c := range []struct {
		dir, want string
		options   workspace.ArchiveOptions
	}{
		{run, "add --resume", workspace.ArchiveOptions{Experiment: "study"}},
		{run, "another experiment", workspace.ArchiveOptions{Experiment: "other", Resume: true}},
		{dir, "is not empty", resume},
	} {
		if _, err := workspace.OpenArchive(c.dir, c.options); !errors.Is(err, ports.ErrInvalid) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("the error is %v, want %q", err, c.want)
		}
	}
	first := open(t, run, resume)
	if _, err := workspace.OpenArchive(run, resume); !errors.Is(err, ports.ErrLocked) {
		t.Errorf("a second opening gives %v", err)
	}
	must(t, first.Close())
	must(t, open(t, run, resume).Close())
}

func TestFailingViewCostsNoOtherFile(t *testing.T) {
	dir, broken := t.TempDir(), errors.New("broken")
	view := func(result error) workspace.View {
		return func(w io.Writer, run experiment.Run) error {
			_, err := io.WriteString(w, run.Report.Experiment)
			return errors.Join(err, result)
		}
	}
	archive := open(t, dir, workspace.ArchiveOptions{Views: map[string]workspace.View{"a.txt": view(broken), "b.txt": view(nil)}})
	defer archive.Close()
	if err := archive.SaveRun(someRun("study")); !errors.Is(err, broken) {
		t.Errorf("the error is %v", err)
	}
	if _, err := os.Stat(filepath.Join(dir, "a.txt")); err == nil {
		t.Error("half of a view was written")
	}
	for name, want := range map[string]string{
		"b.txt": "study", "report.json": `"experiment": "study"`, "answers.jsonl": "}\n" + `{"arm":"a","seed":1,"phase":"p","exam":"e","id":"q2",`,
	} {
		if got := contents(t, filepath.Join(dir, name)); !strings.Contains(got, want) {
			t.Errorf("%s holds %q, without %q", name, got, want)
		}
	}
}

func TestClearRemovesOneTrial(t *testing.T) {
	dir := t.TempDir()
	archive := open(t, dir, workspace.ArchiveOptions{})
	defer archive.Close()
	kept, cleared := experiment.Folder("a", 10), experiment.Folder("a", 1)
	for _, folder := range []string{kept, cleared} {
		must(t, archive.SaveTrial(experiment.Trial{Folder: folder}))
		must(t, errors.Join(os.Mkdir(archive.BoxDir(folder), 0o755), os.WriteFile(filepath.Join(archive.BoxDir(folder), "data"), []byte("12345"), 0o644)))
	}
	must(t, archive.Clear(cleared))
	if _, err := archive.Trial(cleared); !errors.Is(err, ports.ErrNotFound) || archive.BoxBytes(cleared) != 0 {
		t.Errorf("the cleared trial gives %v, and has %d bytes", err, archive.BoxBytes(cleared))
	}
	if _, err := archive.Trial(kept); err != nil || archive.BoxBytes(kept) != 5 {
		t.Errorf("the other trial gives %v, and has %d bytes", err, archive.BoxBytes(kept))
	}
}

func TestBrokenJournalIsNotSaved(t *testing.T) {
	dir := t.TempDir()
	archive := open(t, dir, workspace.ArchiveOptions{})
	defer archive.Close()
	err := archive.SaveJournal("trial", func(visit func(event.Event) error) error {
		return errors.Join(visit(event.Event{Sequence: 1}), ports.ErrDamaged)
	})
	if _, statErr := os.Stat(filepath.Join(dir, "trial", "journal.jsonl")); !errors.Is(err, ports.ErrDamaged) || statErr == nil {
		t.Errorf("saving gives %v, and looking for the file %v", err, statErr)
	}
}
