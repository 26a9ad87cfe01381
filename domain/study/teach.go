package study

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"sbox/domain/curriculum"
	"sbox/domain/fact"
	"sbox/domain/internal/evidence"
	"sbox/domain/life"
	"sbox/domain/memory"
	"sbox/domain/reflection"
	"sbox/domain/source"
	"sbox/ports"
)

// A holding is the fact of a lesson that came from a study.
type holding struct {
	fact.Fact
	// wasVerified is true if the study verified it, and false if only the operator has.
	wasVerified bool
}

func (h holding) inUse() bool   { return h.Status == fact.Active || h.Status == fact.Merged }
func (h holding) trusted() bool { return h.Verified && h.inUse() }

func holdings(v memory.View, units []source.Unit) (held []holding, _ error) {
	for _, u := range units {
		for _, finding := range u.Findings {
			if finding.Lesson == "" {
				continue
			}
			facts, err := v.Kept([]string{fact.ID(finding.Lesson, 0)})
			if err != nil {
				return nil, err
			} else if len(facts) > 0 && !slices.ContainsFunc(held, func(h holding) bool { return h.ID == facts[0].ID }) {
				held = append(held, holding{facts[0], finding.Verdict.Verifies()})
			}
		}
	}
	return held, nil
}

// A revision brings a memory into line with what the pages on a topic now come to.
type revision struct {
	*memory.Change
	settings source.Settings
	likeness source.Likeness
	now      time.Time
	unit     source.Unit
	// held is what earlier studies taught on the topic, and withdrawn that of it which the pages no longer support.
	held      []holding
	withdrawn []fact.Fact
	lessons   []curriculum.Lesson
	verified  map[string]bool
	// studied has the facts that this box's studies have taught.
	studied map[string]bool
}

// teach verifies the claims on the report's topic, and teaches those that suit the stage. It does all of that or none.
func (s *Student) teach(ctx context.Context, r *source.Report) error {
	var failed error
	var likeness source.Likeness
	if embedder := s.Learner.Memory.Embedder(); embedder != nil && evidence.Fits(embedder.Info().Weights) {
		likeness = source.Alike(func(text string) []float32 {
			embeddings, err := embedder.Embed(ctx, []string{text})
			failed = cmp.Or(failed, err)
			return append(embeddings, ports.Embedding{})[0].Vector
		})
	}
	return s.Learner.Memory.Update(ctx, func(c *memory.Change) error {
		rev := revision{Change: c, likeness: likeness, settings: s.Settings, now: s.Learner.Memory.Now(), verified: map[string]bool{}, studied: map[string]bool{}}
		if err := rev.begin(r.Topic, s.Stage); cmp.Or(err, failed) != nil || rev.unit.Topic == "" {
			return cmp.Or(err, failed)
		}
		room, _ := source.Reach(rev.unit.Stage)
		var sound []curriculum.Lesson
		for i := range rev.unit.Findings {
			f := &rev.unit.Findings[i]
			lesson, fresh, err := rev.place(f, room > 0)
			if err != nil {
				return err
			} else if f.Lesson != "" {
				room--
			}
			if lesson.ID != "" && f.Verdict.Verifies() && !slices.ContainsFunc(sound, func(l curriculum.Lesson) bool { return l.ID == lesson.ID }) {
				if sound = append(sound, lesson); fresh && f.Restates == "" {
					r.Verified++
				}
			}
		}
		for _, f := range rev.withdrawn {
			if f.Verified {
				r.Withdrawn = append(r.Withdrawn, f.Text)
			}
		}
		const mostUntaught = 50
		rev.unit.Findings = slices.DeleteFunc(rev.unit.Findings, func(f source.Finding) bool {
			room -= map[bool]int{true: 1}[f.Lesson == ""]
			return f.Lesson == "" && room < -mostUntaught
		})
		rev.unit.Compose(sound)
		r.Unit = &rev.unit
		return errors.Join(c.Revise(rev.lessons, rev.verified, rev.withdrawn), c.PutUnit(rev.unit))
	})
}

// begin leaves the unit zero if no page is on the topic.
func (r *revision) begin(topic source.Topic, stage life.Stage) error {
	records, err := onTopic(r.View, topic, nil)
	if err != nil || len(records) == 0 {
		return err
	}
	var pages []source.Snapshot
	for _, record := range records {
		pages = append(pages, record.Snapshot)
	}
	units, err := r.Units()
	if biography, _ := r.Biography(); biography != nil {
		stage = cmp.Or(stage, biography.Stage)
	}
	for _, u := range units {
		if u.Topic.Key() == topic.Key() {
			r.unit = u
		}
	}
	r.unit.Topic, r.unit.Stage, r.unit.Studied = topic, cmp.Or(stage, life.Adulthood), r.now
	r.unit.Findings = append([]source.Finding{}, source.Verify(topic, pages, r.settings, r.likeness)...)
	held, heldErr := holdings(r.View, units)
	for _, h := range held {
		r.studied[h.ID] = true
	}
	for _, h := range held {
		at := slices.IndexFunc(r.unit.Findings, func(f source.Finding) bool { return f.Says(h.Text) })
		// What was verified stays so until its own sources fail it, or newer ones outdate it. One page against it is only shown.
		switch {
		case !topic.Covers(h.Text):
		case h.inUse() && h.Verified == h.wasVerified && (at < 0 || h.Verified && (!r.unit.Findings[at].Supported(r.settings) || r.unit.Findings[at].Verdict == source.Outdated)):
			r.withdrawn = append(r.withdrawn, h.Fact)
		case h.inUse() || !h.wasVerified || !r.withdrew(h):
			r.held = append(r.held, h)
		}
	}
	return errors.Join(err, heldErr)
}

// withdrew reports whether a fact is out of use by a study's doing. What the operator has retired or corrected is not taught again.
func (r *revision) withdrew(h holding) bool {
	return h.Status == fact.Superseded && r.studied[h.By]
}

// place gives a finding its lesson, if it has or gets one, and returns that while it is in use. Fresh is true if the lesson is verified now and was not before.
func (r *revision) place(f *source.Finding, room bool) (lesson curriculum.Lesson, fresh bool, _ error) {
	if err := r.contest(f); err != nil {
		return lesson, false, err
	}
	at := -1
	for i, h := range r.held {
		if (h.Text == f.Claim || at < 0 && f.Says(h.Text)) && (h.Verified || h.Status == fact.Retired || !f.Verdict.Verifies()) {
			at = i
		}
	}
	if at >= 0 {
		h := r.held[at]
		if f.Lesson = h.Source.Lesson; !h.inUse() {
			return lesson, false, nil
		} else if h.Verified && h.wasVerified && !f.Verdict.Verifies() {
			f.Verdict = source.Corroborated
		}
		lesson, err := r.Lesson(f.Lesson)
		return lesson, false, err
	} else if !room || !f.Suits(r.unit.Stage) || f.Verdict == source.Outdated {
		return lesson, false, nil
	}
	// A claim may be withdrawn, and then made again by the same pages.
	for f.Lesson = f.NewID(); ; f.Lesson += "+" {
		if _, err := r.Lesson(f.Lesson); errors.Is(err, ports.ErrNotFound) {
			break
		} else if err != nil {
			return lesson, false, err
		}
	}
	lesson = f.Taught(r.unit.Topic, r.unit.Stage, r.settings)
	if at := slices.IndexFunc(r.withdrawn, func(old fact.Fact) bool { return f.Opposes(old.Text) }); at >= 0 && f.Verdict.Verifies() {
		lesson.Supersedes = r.withdrawn[at].Source.Lesson
	}
	// Whatever it stands beside has been found not to be against it.
	lesson.Multiple = lesson.Supersedes == "" && f.Verdict.Verifies() && slices.ContainsFunc(r.unit.Findings, func(other source.Finding) bool {
		return other.Claim != f.Claim && other.Verdict.Verifies() && fact.Fact{Claim: fact.Extract(other.Claim), Text: other.Claim}.Topic() == lesson.Facts()[0].Topic()
	})
	// Neither side of a dispute wins by being taught last.
	lesson.Multiple = lesson.Multiple || f.Verdict == source.Disputed && slices.ContainsFunc(r.unit.Findings, func(other source.Finding) bool {
		return other.Verdict == source.Disputed && slices.Contains(f.Against, other.Claim)
	})
	r.lessons, r.verified[lesson.ID] = append(r.lessons, lesson), f.Verdict.Verifies()
	return lesson, f.Verdict.Verifies(), nil
}

// contest leaves a finding disputed if it is against a verified fact that no study taught.
func (r *revision) contest(f *source.Finding) error {
	const mostCompared = 200
	subject := fact.Extract(f.Claim).Subject
	if subject == "" {
		return nil
	}
	known, err := r.Subject(subject, mostCompared)
	for _, other := range known {
		if other.Trusted() && !r.studied[other.ID] && f.Opposes(other.Statement()) {
			f.Verdict, f.Against = source.Disputed, append(f.Against, other.Statement())
		}
	}
	return err
}

// explain has the teacher put the unit's explanation in its own words, which are taken only if they keep to the verified claims.
func (s *Student) explain(ctx context.Context, u *source.Unit) error {
	if u.Explanation == "" {
		return nil
	}
	records := []string{u.Explanation}
	var cites []string
	for _, f := range u.Findings {
		if f.Lesson != "" {
			cites = append(cites, f.Lesson)
		}
	}
	instruction := "Explain this in two or three plain sentences, to a learner in " + string(u.Stage) + ". Add nothing."
	reply, err := s.Teacher.Ask(ctx, s.Learner.Memory, reflection.Request{Purpose: "explain", Instruction: instruction, Records: records, Cites: cites, Tokens: 120})
	if reflection.Faithful(reply, records) {
		u.Explanation = reply
	}
	return err
}
