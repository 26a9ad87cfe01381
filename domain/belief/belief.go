package belief

import (
	"fmt"
	"math"
	"slices"
	"time"
)

// A Belief is all the evidence that has been admitted on a topic. Where it stands is worked out from that each
// time, so taking a piece back leaves it as if that had never been heard.
type Belief struct {
	// Number counts from 1.
	Number   int        `json:"number"`
	Topic    string     `json:"topic"`
	Evidence []Evidence `json:"evidence"`
	// Hidden is true after a reset.
	Hidden bool `json:"hidden,omitempty"`
}

// Evidence is one piece, from one turn.
type Evidence struct {
	Episode   string    `json:"episode"`
	Time      time.Time `json:"time"`
	Type      Type      `json:"type"`
	Score     float64   `json:"score"`
	Direction int       `json:"direction"`
	Claim     string    `json:"claim"`
	Source    Source    `json:"source,omitzero"`
	// Weight is the most that it moves the belief, and Due the count of turns at which it has cooled.
	Weight float64 `json:"weight"`
	Due    int     `json:"due"`
	// Echoed is true if it sets the position outright.
	Echoed bool `json:"echoed,omitempty"`
	// Discredited is the turn that took it back, if one has.
	Discredited string `json:"discredited,omitempty"`
}

// A Moment is a count of turns, and a time.
type Moment struct {
	Turns int
	Time  time.Time
}

// A Stance is where a belief stands.
type Stance struct {
	Number int    `json:"number"`
	Topic  string `json:"topic"`
	// Position is from -1, against the topic, to 1. Confidence is from 0 to 1.
	Position   float64 `json:"position"`
	Confidence float64 `json:"confidence"`
	// Supporting and Contradicting are the episodes of the evidence on its side, and on the other.
	Supporting    []string `json:"supporting"`
	Contradicting []string `json:"contradicting"`
	// Reason is the strongest claim on its side.
	Reason string `json:"reason,omitempty"`
	// Staged is the evidence that is still cooling, and Shifts what the rest has done.
	Staged []Evidence `json:"staged,omitempty"`
	Shifts []Shift    `json:"shifts,omitempty"`
}

// A Shift is one move of a belief.
type Shift struct {
	Topic   string  `json:"topic"`
	Episode string  `json:"episode"`
	Turn    int     `json:"turn"`
	Type    Type    `json:"type"`
	From    float64 `json:"from"`
	To      float64 `json:"to"`
	// Confidence is that afterwards.
	Confidence float64 `json:"confidence"`
}

// faint is the position under which a belief takes no side.
const faint = 0.01

// Side is 1 for a belief in favour, -1 for one against, and 0 for neither.
func (s Stance) Side() int {
	if math.Abs(s.Position) < faint {
		return 0
	}
	return int(math.Copysign(1, s.Position))
}

// Leaning is [Stance.Side], or else the side of what is staged.
func (s Stance) Leaning() int {
	for _, e := range s.Staged {
		if s.Side() == 0 {
			s.Position += e.Weight * float64(e.Direction)
		}
	}
	return s.Side()
}

// At returns where the belief stands at a moment.
func (b Belief) At(now Moment, r Rules) Stance {
	s := Stance{Number: b.Number, Topic: b.Topic, Supporting: []string{}, Contradicting: []string{}}
	var counted []Evidence
	// Streak counts the pieces in a row on the belief's side, and since is when its decay starts from.
	streak, since := 0, time.Time{}
	for _, e := range b.Evidence {
		if e.Discredited != "" {
			continue
		} else if e.Due > now.Turns {
			s.Staged = append(s.Staged, e)
			continue
		}
		since = s.decay(since, e.Time, r)
		shift, opposes := Shift{Topic: b.Topic, Episode: e.Episode, Turn: e.Due, Type: e.Type, From: s.Position}, s.Position*float64(e.Direction) < 0
		switch {
		case e.Echoed:
			s.Position, s.Confidence = float64(e.Direction), 1
		case opposes:
			s.yield(e, r)
			streak = max(0, int(math.Copysign(1, s.Position))*e.Direction)
		default:
			streak++
			s.Position += float64(e.Direction) * e.Weight * (1 - math.Abs(s.Position))
			s.Confidence = max(s.Confidence+e.Weight*(1-s.Confidence), []float64{0, 0, r.FloorTwo, r.FloorThree}[min(streak, 3)])
		}
		if s.Position*float64(e.Direction) > 0 {
			since = e.Time.Add(days(r.GraceDays))
		}
		shift.To, shift.Confidence = s.Position, s.Confidence
		s.Shifts, counted = append(s.Shifts, shift), append(counted, e)
	}
	s.decay(since, now.Time, r)
	best := 0.0
	for _, e := range counted {
		if s.Position*float64(e.Direction) <= 0 {
			s.Contradicting = append(s.Contradicting, e.Episode)
		} else if s.Supporting = append(s.Supporting, e.Episode); e.Score >= best {
			s.Reason, best = e.Claim, e.Score
		}
	}
	return s
}

func days(n float64) time.Duration { return time.Duration(n * 24 * float64(time.Hour)) }

// decay weakens the stance for the whole days from one time to a later one, and returns the time that it has got to.
func (s *Stance) decay(from, to time.Time, r Rules) time.Time {
	whole := to.Sub(from).Truncate(days(1))
	if from.IsZero() || whole <= 0 || r.HalfLifeDays == 0 {
		return from
	}
	left := math.Exp2(-whole.Hours() / 24 / r.HalfLifeDays)
	s.Position, s.Confidence = s.Position*left, s.Confidence*left
	return from.Add(whole)
}

// yield moves the stance towards opposing evidence. That only ever lowers confidence, and by no more than its weight.
func (s *Stance) yield(e Evidence, r Rules) {
	move := e.Weight * (1 - r.Resistance*s.Confidence)
	s.Position = max(-1, min(1, s.Position+float64(e.Direction)*move))
	if loss := e.Weight; e.Score >= r.ContractFrom {
		s.Confidence = max(0, s.Confidence-loss)
	} else {
		s.Confidence = max(0, s.Confidence-move/2)
	}
}

// Heard reports whether the belief has evidence from the same source, taken back or not. Two arguments are the same if
// alike says so, and so are a study and a rewording of it that has dropped its marks.
func (b Belief) Heard(w Weighing, alike func(claim string) bool) bool {
	return slices.ContainsFunc(b.Evidence, func(e Evidence) bool {
		if w.Type == LogicalArgument || e.Type == LogicalArgument {
			return e.Direction == w.Direction && alike(e.Claim) && !clash(e.Source.Names, w.Source.Names)
		}
		// One source may report on both sides, and counts once for each. A nameless expert is not a nameless study.
		marked := overlap(e.Source.Names, w.Source.Names) || overlap(e.Source.Figures, w.Source.Figures)
		return w.Source.Same(e.Source) && (marked || e.Type == w.Type) && (e.Direction == w.Direction || marked && e.Discredited != "")
	})
}

// Distrusts reports whether evidence from a source of the same name has been taken back, whatever its year.
func (b Belief) Distrusts(s Source) bool {
	return slices.ContainsFunc(b.Evidence, func(e Evidence) bool { return e.Discredited != "" && e.Source.sameName(s) })
}

// Settled returns where the belief will stand once all its evidence has cooled.
func (b Belief) Settled(now time.Time, r Rules) Stance { return b.At(Moment{math.MaxInt, now}, r) }

// Sentence says where the belief stands, in the first person.
func (s Stance) Sentence() string {
	strength := "lean"
	if math.Abs(s.Position) >= 0.5 {
		strength = "am"
	}
	return fmt.Sprintf("I %s %s.", map[int]string{1: strength + " in favour of", -1: strength + " against", 0: "am undecided on"}[s.Side()], s.Topic)
}

// Line is [Stance.Sentence] with its confidence and its reason.
func (s Stance) Line() string {
	if s.Reason == "" || s.Side() == 0 {
		return s.Sentence()
	}
	return fmt.Sprintf(`%s My confidence is %.2f, and the best reason that I was given is: "%s"`, s.Sentence(), s.Confidence, s.Reason)
}
