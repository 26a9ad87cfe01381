package workspace_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"sbox/adapters/workspace"
	"sbox/domain/experiment"
	"sbox/domain/prompt"
	"sbox/ports"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func contents(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

func someSettings() workspace.Settings {
	return workspace.Settings{
		Memory: experiment.DefaultMemory(), Model: "a/b", Consolidate: true, Prompt: prompt.DefaultFrame(), Without: experiment.Parts{experiment.Graph},
	}
}

func someLock() experiment.Lock {
	return experiment.Lock{}.Union(experiment.Lock{Files: []experiment.Input{{Path: "a.csv", SHA256: "ab"}}})
}

func TestEveryFormatIsNamedVersionedAndChecked(t *testing.T) {
	loadRun := func(dir string) error { _, err := workspace.LoadRun(dir); return err }
	for _, file := range []struct {
		path, format string
		load         func(dir string) error
	}{
		{"box.json", "sbox.box", func(dir string) error { _, err := workspace.ReadSettings(dir); return err }},
		{"study.lock.json", "sbox.lock", func(dir string) error { _, err := workspace.NewLockFile(dir, "study").Load(); return err }},
		{"manifest.json", "sbox.manifest", loadRun},
		{"report.json", "sbox.report", loadRun},
		{"trials/a/1/trial.json", "sbox.trial", loadRun},
	} {
		t.Run(file.format, func(t *testing.T) {
			dir := t.TempDir()
			saveRun(t, dir, "study")
			must(t, errors.Join(workspace.WriteSettings(dir, someSettings()), workspace.NewLockFile(dir, "study").Save(someLock())))
			path := filepath.Join(dir, file.path)
			sound := contents(t, path)
			if header := "{\n  \"format\": \"" + file.format + "\",\n  \"version\": 1,\n"; !strings.HasPrefix(sound, header) {
				t.Fatalf("the file starts %.60q, want %q", sound, header)
			}
			for _, c := range []struct {
				name, text string
				want       error
			}{
				{"sound", sound, nil},
				{"saved on Windows", "\ufeff" + strings.ReplaceAll(sound, "\n", "\r\n"), nil},
				{"newer", `{"format": "` + file.format + `", "version": 2, "memory": 1, "files": 1, "spec": 1, "trials": 1, "arm": 1}`, ports.ErrNewerFormat},
				{"without a version", strings.Replace(sound, `"version": 1,`, "", 1), ports.ErrDamaged},
				{"of another format", strings.Replace(sound, file.format, "other", 1), ports.ErrDamaged},
				{"cut short", sound[:len(sound)/2], ports.ErrDamaged},
				{"empty", "", ports.ErrDamaged},
			} {
				must(t, os.WriteFile(path, []byte(c.text), 0o644))
				if err := file.load(dir); !errors.Is(err, c.want) || err != nil && !strings.Contains(err.Error(), path) {
					t.Errorf("a file that is %s gives %v, want %v and its path", c.name, err, c.want)
				}
				if contents(t, path) != c.text {
					t.Errorf("reading a file that is %s changed it", c.name)
				}
			}
		})
	}
}

func TestSettingsAndLocksComeBackAsSaved(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	file := workspace.NewLockFile(dir, "study")
	if lock, err := file.Load(); err != nil || !reflect.DeepEqual(lock, experiment.Lock{}) {
		t.Errorf("a missing lock file gives %+v, %v", lock, err)
	}
	must(t, errors.Join(file.Save(someLock()), workspace.WriteSettings(dir, someSettings())))
	if lock, err := file.Load(); err != nil || !reflect.DeepEqual(lock, someLock()) {
		t.Errorf("the lock is %+v, %v", lock, err)
	}
	settings, err := workspace.ReadSettings(dir)
	if settings.Header = (experiment.Header{}); err != nil || !reflect.DeepEqual(settings, someSettings()) {
		t.Errorf("the settings are %+v, %v", settings, err)
	}
}

func TestReadSettingsTellsRoomForABoxFromSomethingElse(t *testing.T) {
	dir := t.TempDir()
	for _, path := range []string{"empty", "volume/lost+found", "volume/.Trashes", "papers/drafts"} {
		must(t, os.MkdirAll(filepath.Join(dir, path), 0o755))
	}
	must(t, workspace.WriteSettings(filepath.Join(dir, "no-budget"), workspace.Settings{}))
	misspelt := someSettings()
	misspelt.Without = experiment.Parts{"grpah"}
	must(t, workspace.WriteSettings(filepath.Join(dir, "misspelt"), misspelt))
	for name, want := range map[string]error{
		"missing": ports.ErrNotFound, "empty": ports.ErrNotFound, "volume": ports.ErrNotFound,
		"papers": ports.ErrInvalid, "no-budget": ports.ErrInvalid, "misspelt": ports.ErrInvalid,
	} {
		if _, err := workspace.ReadSettings(filepath.Join(dir, name)); !errors.Is(err, want) {
			t.Errorf("%s gives %v, want %v", name, err, want)
		}
	}
}

func TestReplaceKeepsPermissionsAndLinks(t *testing.T) {
	dir := t.TempDir()
	file, link := filepath.Join(dir, "file"), filepath.Join(dir, "link")
	must(t, errors.Join(os.WriteFile(file, []byte("old"), 0o600), os.Symlink("file", link), workspace.Replace(link, []byte("new"))))
	data, err := os.ReadFile(file)
	must(t, err)
	info, err := os.Stat(file)
	must(t, err)
	if target, _ := os.Readlink(link); !bytes.Equal(data, []byte("new")) || info.Mode().Perm() != 0o600 || target != "file" {
		t.Errorf("the file holds %q with mode %v, and the link leads to %q", data, info.Mode(), target)
	}
}
