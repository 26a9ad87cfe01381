package tutor_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sbox/domain/curriculum"
	"sbox/domain/event"
	"sbox/domain/fact"
	"sbox/domain/life"
	"sbox/domain/memory"
	"sbox/ports"
	"sbox/ports/portstest/fake"
)

func TestAGoodPupilLivesThroughEveryStageAndMeetsEveryRole(t *testing.T) {
	s := begin(t.Context(), small(), nil)
	if !s.settle() || !s.b.Complete {
		t.Fatalf("the life ends in %s", s.b.Stage)
	}
	var stages []life.Stage
	for _, e := range s.journal(event.Summarized, nil) {
		stages = append(stages, e.Stage)
	}
	if all := s.b.Standing(life.Reflection); !slices.Equal(stages, life.Stages()) || all.Mastered != all.Lessons || all.Lessons != len(small())-4 {
		t.Errorf("the stages were %v, and the lessons stand at %+v", stages, all)
	}
	all := s.journal(event.Lived, nil)
	if got := distinct(all, func(e entry) life.Role { return e.Role }); got != "employer friend mentor parent researcher teacher" {
		t.Errorf("it met %s", got)
	}
	if got := distinct(all, func(e entry) life.Activity { return e.Activity }); got != "career conversation goal lesson project reading research review test transfer" {
		t.Errorf("it did %s", got)
	}
	for _, u := range s.world.Units {
		for _, need := range u.Needs {
			passed := s.journal(event.Lived, func(e entry) bool { return e.Lesson == need.ID && e.Outcome == "mastered" })
			if len(passed) != 1 || passed[0].Day > s.b.Lessons[u.ID].Given+1 {
				t.Errorf("%s was given on day %d, and %s mastered at %v", u.ID, s.b.Lessons[u.ID].Given+1, need.ID, passed)
			}
		}
	}
	if reused := s.journal(event.Reused, func(e entry) bool { return e.For == "world-plural" }); len(reused) == 0 || !strings.HasPrefix(reused[0].Lesson, "world-noun-") {
		t.Errorf("the plural reused %v", reused)
	}
	again := begin(t.Context(), small(), nil)
	if again.settle(); !reflect.DeepEqual(again.b, s.b) {
		t.Error("the same seed gave another life")
	}
}

func TestAPupilWhoLearnsNothingStallsUnlessMasteryIsOff(t *testing.T) {
	for _, mastery := range []bool{true, false} {
		s := begin(t.Context(), small(), map[bool]func(*life.Ways){false: without(life.Mastery)}[mastery])
		for _, u := range s.world.Units {
			s.pupil.says[u.ID] = "nothing"
		}
		settled, all := s.settle(), s.b.Standing(life.Reflection)
		if !settled || all.Mastered > 0 || s.b.Complete == mastery || (s.b.Stage == life.Infancy) != mastery || (len(s.did(life.Test)) > 0) != mastery {
			t.Errorf("with mastery %v, it is in %s with %+v", mastery, s.b.Stage, all)
		}
	}
}

func TestEveryLifeSettlesWithinItsEffortAndAsksNothingHeldOut(t *testing.T) {
	lessons := slices.DeleteFunc(small(), func(l curriculum.Lesson) bool {
		return strings.Contains(l.ID, "noun") || l.Concepts[0] == "mathematics"
	})
	rapid.Check(t, func(r *rapid.T) {
		effort := rapid.IntRange(life.LeastEffort, 100).Draw(r, "effort")
		chosen := rapid.SliceOfNDistinct(rapid.SampledFrom(lessons), 1, 6, func(l curriculum.Lesson) string { return l.ID }).Draw(r, "lessons")
		for i, l := range chosen {
			if !slices.ContainsFunc(chosen, func(old curriculum.Lesson) bool { return old.ID == l.Supersedes }) {
				chosen[i].Supersedes = ""
			}
		}
		s := begin(t.Context(), chosen, func(w *life.Ways) {
			w.Without, w.Roles = rapid.SliceOf(rapid.SampledFrom(life.Parts())).Draw(r, "without"), rapid.SliceOf(rapid.SampledFrom(life.Roles())).Draw(r, "roles")
			w.Effort, w.Retakes, w.Reliability = effort, rapid.IntRange(0, 2).Draw(r, "retakes"), map[life.Role]float64{rapid.SampledFrom(life.Roles()).Draw(r, "liar"): 0.5}
		})
		s.pupil.says[chosen[0].ID] = "nothing"
		for report := s.day(); !report.Settled; report = s.day() {
			if report.Day > 200 || report.Questions > effort+effort/10 {
				r.Fatalf("day %d of effort %d: %+v", report.Day, effort, report)
			}
		}
		for _, e := range s.journal(event.Answered, nil) {
			for _, l := range chosen {
				if slices.ContainsFunc(l.Tasks, func(task curriculum.Task) bool {
					return task.Use.HeldOut() && strings.HasSuffix(e.Prompt, "Q: "+task.Question+"\nA:")
				}) {
					r.Fatalf("it was asked %q", e.Prompt)
				}
			}
		}
	})
}

func TestEachPartThatIsOffLeavesItsMarkOut(t *testing.T) {
	early := func(s *story) bool {
		return len(s.journal(event.Lived, func(e entry) bool {
			return e.Day == 1 && e.Lesson != "" && s.world.Unit(e.Lesson).Stage != life.Infancy
		})) > 0
	}
	noted := func(keep func(entry) bool) func(*story) bool {
		return func(s *story) bool { return len(s.journal(event.Lived, keep)) > 0 }
	}
	marks := map[life.Part]func(*story) bool{
		life.Ordering:   func(s *story) bool { return !early(s) },
		life.Difficulty: noted(func(e entry) bool { return e.Outcome == "advanced" }),
		life.Spacing:    noted(func(e entry) bool { return e.Activity == life.Review && e.Stage != life.Reflection }),
		life.Adaptive:   func(s *story) bool { return s.trained["world-custom-4"] > 25 },
		life.Diagnosing: noted(func(e entry) bool { return e.Diagnosis != "" }),
		life.Mastery:    noted(func(e entry) bool { return e.Activity == life.Test }),
		life.Transfer:   noted(func(e entry) bool { return e.Activity == life.TransferTask }),
		life.Motivation: func(s *story) bool {
			return len(s.b.Preferences) > 0 || noted(func(e entry) bool { return e.Motives != nil })(s)
		},
		life.Relationships: func(s *story) bool { return s.b.Ties[life.Parent].Bond != 0.5 },
		life.Reflecting:    func(s *story) bool { return s.b.Summaries[life.Reflection.Rank()].Questions > 0 },
	}
	lived := func(off ...life.Part) *story {
		s := begin(t.Context(), small(), without(off...))
		s.pupil.says["world-custom-4"] = "nothing"
		s.settle()
		return s
	}
	whole := lived()
	for part, marked := range marks {
		if on, off := marked(whole), marked(lived(part)); !on || off {
			t.Errorf("%s leaves its mark: %v when on, and %v when off", part, on, off)
		}
	}
	if goal := whole.b.Goals[len(whole.b.Goals)-1]; !slices.Equal(goal.Lessons, []string{"world-custom-4"}) {
		t.Errorf("reflection planned %+v", goal)
	}
}

func TestMistakesAreDiagnosed(t *testing.T) {
	revised := claim("old2", "pink", life.Infancy)
	revised.Subject, revised.Supersedes = "Zold", "old"
	s := begin(t.Context(), []curriculum.Lesson{
		claim("good", "red", life.Infancy), claim("mixed", "blue", life.Infancy), claim("hard", "green", life.Infancy),
		claim("after", "gray", life.Infancy, "hard"), claim("lost", "black", life.Infancy), claim("old", "teal", life.Infancy), revised,
	}, nil)
	s.pupil.says = map[string]string{"mixed": "red", "hard": "hum", "after": "hum", "old2": "teal"}
	s.day()
	s.day()
	s.pupil.says["lost"] = "hum"
	s.settle()
	got := distinct(s.journal(event.Lived, func(e entry) bool { return e.Diagnosis != "" }), func(e entry) string { return e.Lesson + ":" + e.Diagnosis + ":" + e.Other })
	if want := "after:missing_prerequisite:hard hard:unlearned: lost:forgot: mixed:confused:good old2:stale:"; got != want {
		t.Errorf("the diagnoses are %s", got)
	}
}

func chain(n int, stage life.Stage) (lessons []curriculum.Lesson) {
	for i := range n {
		lessons = append(lessons, claim(fmt.Sprint("c", i), curriculum.InventedValues("color")[i], stage))
		if i > 0 {
			lessons[i].Prerequisites = []string{lessons[i-1].ID}
		}
	}
	return lessons
}

func TestALiarIsFoundOutAndReplacedAndEveryFalsehoodCorrected(t *testing.T) {
	for off, lies := range map[life.Part]int{life.Transfer: 3, life.Trusting: 8} {
		s := begin(t.Context(), chain(8, life.Childhood), func(w *life.Ways) {
			w.Without, w.Reliability = []life.Part{off}, map[life.Role]float64{life.Parent: 0, life.Friend: 0}
		})
		s.settle()
		if told := s.journal(event.Lived, func(e entry) bool { return e.Activity == life.Instruction && e.Role == life.Parent }); len(told) != lies || s.b.Ties[life.Parent].Broken != lies {
			t.Errorf("without %s, the parent gave %d lessons, and has %+v", off, len(told), s.b.Ties[life.Parent])
		}
		if s.trained["c0~parent"] == 0 || s.b.Ties[life.Friend].Broken == 0 || s.b.Standing(life.Reflection).Mastered != 8 {
			t.Errorf("without %s, it trained on %v, and the friend has %+v", off, s.trained, s.b.Ties[life.Friend])
		}
		must(0, s.learner.Memory.View(t.Context(), func(v memory.View) error {
			for _, f := range must(v.Facts()) {
				if id := f.Source.Lesson; (f.Status == fact.Active) == strings.Contains(id, "~") || strings.HasSuffix(id, "~friend") && (f.Verified || s.trained[id] > 0) {
					t.Errorf("%s is %s, verified %v", id, f.Status, f.Verified)
				}
			}
			return nil
		}))
	}
}

func TestAnEmployerPaysForGoodWorkAndLeavesAfterBad(t *testing.T) {
	s := begin(t.Context(), chain(4, life.Adulthood), without(life.Spacing, life.Reflecting))
	if s.day(); s.day().Mastered != 1 || s.b.Wages == 0 {
		t.Fatalf("after %v, the wages are %d", s.did(life.Project), s.b.Wages)
	}
	s.settle()
	for _, u := range s.world.Units {
		s.pupil.says[u.ID] = "nothing"
	}
	for range 12 {
		s.day()
	}
	if parted, projects := s.did(life.Parting), s.did(life.Project); len(parted) != 1 || parted[0].Role != life.Employer || projects[len(projects)-1].Day != parted[0].Day {
		t.Errorf("it parted %v, after the projects %v", parted, projects)
	}
}

func TestDrivesDecideWhatIsDoneAndPreferenceTheCareer(t *testing.T) {
	lessons := []curriculum.Lesson{claim("a", "red", life.Infancy), claim("b", "blue", life.Infancy), claim("c", "gray", life.Infancy, "b"), claim("d", "pink", life.Infancy)}
	lessons[0].Concepts, lessons[1].Concepts, lessons[2].Concepts, lessons[3].Concepts = []string{"art"}, []string{"law"}, []string{"law"}, []string{"law"}
	for first, drives := range map[string]life.Motives{"a": {Curiosity: 1}, "b": {Mastery: 1}} {
		s := begin(t.Context(), lessons, func(w *life.Ways) { w.Drives = drives })
		if s.settle(); s.did(life.Instruction)[0].Lesson != first || s.b.Specialization != "law" {
			t.Errorf("with %+v, it began with %s, and chose %s by %v", drives, s.did(life.Instruction)[0].Lesson, s.b.Specialization, s.b.Preferences)
		}
	}
}

func TestALessonThatMustPassFirstWaitsForTheWeights(t *testing.T) {
	s := begin(t.Context(), chain(1, life.Infancy), func(w *life.Ways) { w.RequireMastery = true })
	if s.day(); len(s.trained) > 0 {
		t.Fatalf("it trained on %v", s.trained)
	}
	s.pupil.says[""] = "red"
	if s.day(); s.trained["c0"] == 0 {
		t.Error("a lesson that passed was not trained on")
	}
}

func TestARolesModelIsJournalledAndNeverBelieved(t *testing.T) {
	s := begin(t.Context(), chain(1, life.Infancy), func(w *life.Ways) { w.Models = map[life.Role]string{life.Parent: "big"} })
	s.tutor.Voices = map[life.Role]ports.Model{life.Parent: fake.Parrot{Line: "The color of Zc0 is mauve."}}
	s.settle()
	if spoke := s.journal(event.Spoke, nil); len(spoke) != 1 || spoke[0].Words != "The color of Zc0 is mauve." || spoke[0].Model != "big" || len(s.trained) != 1 {
		t.Errorf("it spoke %+v, and the learner trained on %v", spoke, s.trained)
	}
	must(0, s.learner.Memory.View(t.Context(), func(v memory.View) error {
		if facts := must(v.Facts()); len(facts) != 2 || !facts[0].Trusted() || facts[1].Verified {
			t.Errorf("the facts are %+v", facts)
		}
		return nil
	}))
}

func TestAPurgedLessonIsNeverGivenAgain(t *testing.T) {
	s := begin(t.Context(), chain(3, life.Infancy), nil)
	s.day()
	must(s.learner.Memory.Purge(t.Context(), memory.Target{Texts: []string{"Zc0"}}, func(memory.Purged) bool { return true }))
	must(0, s.learner.Memory.View(t.Context(), func(v memory.View) (err error) {
		s.b, err = v.Biography()
		return err
	}))
	s.settle()
	for _, record := range must(s.learner.Memory.Export(t.Context())) {
		if strings.Contains(string(record.Data), "Zc0") {
			t.Errorf("%s has %s", record.Table, record.Data)
		}
	}
	if all := s.b.Standing(life.Reflection); !s.b.Complete || all.Lessons != 2 || all.Mastered != 2 {
		t.Errorf("the rest stand at %+v", all)
	}
}

func TestALessonThatWasPurgedAsHearsayIsNeverGiven(t *testing.T) {
	s := begin(t.Context(), chain(4, life.Childhood), nil)
	for len(s.b.Ties[life.Friend].Hearsay) == 0 {
		s.day()
	}
	must(s.learner.Memory.Purge(t.Context(), memory.Target{Texts: []string{"Zc2"}}, func(memory.Purged) bool { return true }))
	must(0, s.learner.Memory.View(t.Context(), func(v memory.View) (err error) {
		s.b, err = v.Biography()
		return err
	}))
	if s.settle(); !s.b.Complete || s.b.Lessons["c2"] != nil || s.b.Lessons["c3"] == nil {
		t.Errorf("the lessons are %v", s.b.Lessons)
	}
}
