package episode

import (
	"slices"
	"time"

	"sbox/domain/fact"
	"sbox/domain/procedure"
)

// An Explanation is why a question got its answer, or none.
type Explanation struct {
	Episode  string    `json:"episode"`
	Time     time.Time `json:"time"`
	Question string    `json:"question"`
	Answer
	// Reason says it in a sentence.
	Reason string `json:"reason"`
	// Trace is nil if no verified fact was looked for.
	Trace *Trace `json:"trace"`
	// Working is nil if no calculation was asked for.
	Working *procedure.Working `json:"working"`
	// Facts are those that the trace names, as they stand now.
	Facts []fact.Fact `json:"facts"`
}

// Weighed returns the ids of the facts that were put to the gate for an answer.
func (e Episode) Weighed() (ids []string) {
	if e.Trace == nil {
		return nil
	}
	for _, lookup := range e.Trace.Lookups {
		for _, candidate := range lookup.Candidates {
			if !slices.Contains(ids, candidate.Fact) {
				ids = append(ids, candidate.Fact)
			}
		}
	}
	return ids
}

// Explain returns the explanation of an episode that is an answer. Any other has only a reason.
func (e Episode) Explain(weighed []fact.Fact) Explanation {
	if e.Said == nil {
		return Explanation{Episode: e.ID, Time: e.Time, Reason: "The episode holds no answer."}
	}
	return Explanation{Episode: e.ID, Time: e.Time, Question: e.Seen, Answer: *e.Said, Reason: e.reason(), Trace: e.Trace, Working: e.Working, Facts: weighed}
}

func (e Episode) reason() string {
	supported := len(e.Said.Evidence) > 0 && e.Said.Evidence[0].Supports
	switch source := e.Said.Source; {
	case source == Memory:
		return "It quotes what is verified about that subject, and says what is asked."
	case source == Tool && e.Chat != nil && e.Working == nil:
		return "A tool gave it, without the model."
	case source == Tool:
		return "A procedure worked it out, and its lesson is verified."
	case source == None && e.Working != nil && e.Working.Refusal != nil:
		return "It cannot be worked out: " + e.Working.Refusal.Detail + "."
	case supported:
		return "The model said it, and a verified fact agrees."
	case source == Context:
		return "The model said it after reading the evidence. No verified fact vouches for it."
	case source == Weights:
		return "The model said it from its weights alone. No verified fact vouches for it."
	case e.Trace == nil:
		return "Recall was off."
	}
	return e.Trace.refusal()
}

func (l Lookup) answered() bool {
	return slices.ContainsFunc(l.Candidates, func(c Candidate) bool { return c.Verdict == Answers })
}

// refusal gives the verdict on the fact that came closest in the lookup that mattered: the step
// that failed, if an earlier one found something, and otherwise the question as it was asked.
func (t Trace) refusal() string {
	if t.Route == NoRoute {
		return "Nothing was asked."
	}
	var closest []Candidate
	opening := ""
	for i, lookup := range t.Lookups {
		if i > 0 && t.Lookups[i-1].answered() && !lookup.answered() && (lookup.Purpose == OnePart || lookup.Purpose == SecondHop) {
			closest, opening = lookup.Candidates, "Only a part of the question could be answered. "
			break
		}
		closer := len(lookup.Candidates) > 0 && (len(closest) == 0 || lookup.Candidates[0].Verdict.Compare(closest[0].Verdict) < 0)
		if closer && lookup.Purpose != FirstHop && lookup.Purpose != OnePart {
			closest = lookup.Candidates
		}
	}
	verdict := OtherSubject
	if len(closest) > 0 {
		verdict = closest[0].Verdict
	}
	if t.Route == Belief {
		opening = "The box holds facts and no opinions. "
	}
	switch verdict {
	case NotVerified:
		return opening + "A fact would answer, but it is not verified."
	case NotInForce:
		return opening + "A fact would answer, but it is superseded, retired, or not known to hold at that time."
	case OtherName:
		return opening + "The nearest fact is about a similar name, which is not the same."
	case OtherSubject:
		return opening + "Nothing is known about that subject."
	}
	return opening + "The subject is known, but no verified fact says what is asked about it."
}
