package material

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"sbox/domain/curriculum"
)

const sceneKeys = `"activity_label", "ctx_a", "ctx_b", "endings" and "label", or else "query", "choices" and "gold"`

// Scenes implements [ports.MaterialReader]. Texts are kept to the byte, since scores depend on that.
func (Reader) Scenes(name string, data []byte) ([]curriculum.Scene, error) {
	found := &problems{file: name}
	var scenes []curriculum.Scene
	if strings.HasPrefix(string(data), "PAR1") {
		found.add(0, "this is Parquet; save HellaSwag as JSON Lines")
	} else if text := decode(data, found); found.none() {
		scenes = scenesOf(records(text, jsonFormat, &schema{needs: sceneKeys}, found), found)
	}
	if !found.none() {
		return nil, found.err()
	}
	return scenes, nil
}

func (r record) named(name string) field {
	if i := slices.IndexFunc(r.fields, func(f field) bool { return f.name == name }); i >= 0 {
		return r.fields[i]
	}
	return field{}
}

func (r record) has(name string) bool { return r.named(name).kind != absent }

func isScene(r record) bool { return curriculum.IsScene(r.has) }

func scenesOf(rows []record, found *problems) (scenes []curriculum.Scene) {
	for i, row := range rows {
		if !isScene(row) {
			found.add(row.line, "this is not a row of HellaSwag; each needs %s", sceneKeys)
			continue
		}
		text := func(name string) (value string) {
			if row.named(name).kind != quoted || json.Unmarshal(row.named(name).raw, &value) != nil {
				found.add(row.line, "%q must be a text", name)
			}
			return value
		}
		s, endings, label := curriculum.Scene{ID: cmp.Or(row.named("ind").text, strconv.Itoa(i+1))}, "choices", "gold"
		if row.has("ctx_a") && row.has("endings") {
			first, second := text("ctx_a"), text("ctx_b")
			s.Query, s.Context, endings, label = curriculum.QueryOf(text("activity_label"), first, second), strings.TrimRight(first+" "+second, " "), "endings", "label"
			if row.has("ctx") {
				s.Context = text("ctx")
			}
		} else {
			s.Query = text("query")
		}
		var err error
		if json.Unmarshal(row.named(endings).raw, &s.Endings) != nil || len(s.Endings) < 2 || slices.Contains(s.Endings, "") {
			found.add(row.line, "%q must be a list of two or more texts, none of them empty", endings)
		} else if s.Right, err = strconv.Atoi(strings.TrimSuffix(row.named(label).text, ".0")); err != nil || s.Right < 0 || s.Right >= len(s.Endings) {
			found.add(row.line, "%q must be the number of the right ending, from 0 to %d; the test split has none, so use the validation split", label, len(s.Endings)-1)
		} else if strings.TrimSpace(s.Query) == "" || endings == "endings" && strings.TrimSpace(s.Context) == "" {
			found.add(row.line, "the row has no opening")
		}
		scenes = append(scenes, s)
	}
	return scenes
}

// sceneLessons notes a problem unless the rows are declared to be HellaSwag's.
func sceneLessons(rows []record, declared bool, found *problems) []curriculum.Lesson {
	if !declared {
		found.add(0, "this is HellaSwag, and a learner that is taught it has no clean score on it; to teach it all the same, say so with --hellaswag or the curriculum's hellaswag = true")
		return nil
	}
	scenes := scenesOf(rows, found)
	if !found.none() {
		return nil
	}
	lessons := newDistinct[curriculum.Lesson](len(rows))
	for i, scene := range scenes {
		lesson := scene.Lesson()
		lessons.add(lesson.ID, lesson, rows[i].line, found)
	}
	return lessons.values
}
