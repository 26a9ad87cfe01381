package recall

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"sbox/domain/episode"
	"sbox/domain/experiment"
	"sbox/domain/fact"
	"sbox/domain/internal/owner"
	"sbox/domain/internal/words"
	"sbox/domain/memory"
	"sbox/domain/recall/internal/gate"
)

// A Finding is the memory's answer to a question, or why it has none.
type Finding struct {
	// Facts are verified and in force. The first answers; any others give further values or
	// parts, or lead to it.
	Facts []fact.Fact
	// Text quotes them.
	Text  string
	Trace episode.Trace
}

// An inquiry is the search for one question's answer.
type inquiry struct {
	Recaller
	gate  gate.Gate
	trace episode.Trace
}

// An answer is the facts that passed the gate for one lookup.
type answer struct {
	facts []fact.Fact
	// forward is true if the question named the first one's subject.
	forward bool
	// counted is true if their number is what was asked, and own if they answer the owner about their life.
	counted, own bool
	// via are the facts that led to them.
	via []fact.Fact
}

func (a answer) found() bool { return len(a.facts) > 0 }

// Answer looks for the verified facts that answer a question. Working has the turns before it
// in its conversation, to which its pronouns may point.
func (r Recaller) Answer(ctx context.Context, question string, working []episode.Episode) (Finding, error) {
	plan := r.plan(question)
	q := &inquiry{Recaller: r}
	q.gate.Embedder, q.gate.Reranker = r.encoders()
	q.trace = episode.Trace{Route: plan.route, Moment: r.Moment, Gate: q.gate.String(), Lookups: []episode.Lookup{}}
	a, err := q.answer(ctx, plan, working)
	if err != nil {
		return Finding{}, err
	}
	var quotes []string
	for _, f := range slices.Concat(a.via, a.facts) {
		if quotes = append(quotes, f.Quote()); owner.Heard(f) || a.own {
			quotes[len(quotes)-1] = owner.Addressed(f.Text)
		}
	}
	if a.counted {
		quotes = append([]string{fmt.Sprintf("I know of %d.", len(a.facts))}, quotes...)
	}
	return Finding{slices.Concat(a.facts, a.via), strings.Join(quotes, " "), q.trace}, nil
}

// answer tries each way that the plan allows, until one finds something.
func (q *inquiry) answer(ctx context.Context, plan plan, working []episode.Episode) (answer, error) {
	if plan.route == episode.NoRoute {
		return answer{}, nil
	}
	followUps, err := q.followUps(ctx, plan.question, working)
	if err != nil {
		return answer{}, err
	}
	type way struct {
		allowed bool
		try     func() (answer, error)
	}
	// What the owner has said comes first if the question is about them, and otherwise last.
	asked, _ := owner.Ask(plan.question)
	ofOwner := func() (answer, error) { return q.ofOwner(ctx, plan.question, working) }
	ways := []way{{asked.Personal(), ofOwner}, {plan.concept != "", func() (answer, error) { return q.summary(ctx, plan.concept) }}}
	for _, question := range followUps {
		ways = append(ways, way{true, func() (answer, error) { return q.lookUp(ctx, question, episode.FollowUp) }})
	}
	ways = append(ways,
		way{true, func() (answer, error) { return q.asAsked(ctx, plan) }},
		way{!plan.when.IsZero() && q.Moment.AsOf.IsZero(), func() (answer, error) { return q.atTheTime(ctx, plan) }},
		way{plan.counts, func() (answer, error) { return q.count(ctx, plan.question) }},
		way{len(plan.parts) > 0, func() (answer, error) { return q.byParts(ctx, plan.parts) }},
		way{q.uses(experiment.Graph), func() (answer, error) { return q.hop(ctx, plan.question) }},
		way{!asked.Personal(), ofOwner},
	)
	for _, way := range ways {
		if !way.allowed {
			continue
		}
		if a, err := way.try(); err != nil || a.found() {
			return a, err
		}
	}
	return answer{}, nil
}

// asAsked puts the whole question to the gate. A fact could pass for one clause of several, so
// such a question must be its lesson's own. Values that answer "how many" with no number are counted.
func (q *inquiry) asAsked(ctx context.Context, plan plan) (answer, error) {
	a, err := q.lookUp(ctx, plan.question, episode.AsAsked)
	if plan.clauses && a.found() && words.Key(a.facts[0].Question) != words.Key(plan.question) {
		q.overrule(episode.OtherRelation)
		return answer{}, err
	}
	a.counted = plan.counts && len(a.facts) > 1 && !slices.ContainsFunc(a.facts, func(f fact.Fact) bool {
		return slices.ContainsFunc(words.Of(f.Text), words.IsNumber)
	})
	return a, err
}

// atTheTime answers a question that names a time from a fact that is dated by then. One with
// no date says nothing of that time.
func (q *inquiry) atTheTime(ctx context.Context, plan plan) (answer, error) {
	was := q.Moment
	defer func() { q.Moment = was }()
	q.Moment.AsOf = plan.when
	a, err := q.lookUp(ctx, plan.undated, episode.AtTheTime)
	if a.found() && a.facts[0].ValidFrom.IsZero() {
		q.overrule(episode.NotInForce)
		return answer{}, err
	}
	return a, err
}

// count answers "how many" where no fact gives the number, by listing what there is. One fact
// is no list: "keeps hens" does not say that there is one.
func (q *inquiry) count(ctx context.Context, question string) (answer, error) {
	a, err := q.lookUp(ctx, "Which "+strings.Join(strings.Fields(question)[2:], " "), episode.Listing)
	if a.counted = len(a.facts) > 1; err == nil && !a.counted {
		q.overrule(episode.OtherRelation)
		return answer{}, nil
	}
	return a, err
}

// overrule changes the verdict on what the last lookup found.
func (q *inquiry) overrule(verdict episode.Verdict) {
	candidates := q.trace.Lookups[len(q.trace.Lookups)-1].Candidates
	for i := range candidates {
		if candidates[i].Verdict == episode.Answers {
			candidates[i].Verdict = verdict
		}
	}
}

// byParts answers all of a question's parts or none, since half an answer would pass for a whole.
func (q *inquiry) byParts(ctx context.Context, parts []string) (whole answer, _ error) {
	var last []fact.Fact
	for _, part := range parts {
		// "Who wrote it, and when was it printed?"
		if len(last) > 0 {
			part = append(resolve(part, last[0]), part)[0]
		}
		a, err := q.lookUp(ctx, part, episode.OnePart)
		if err != nil || !a.found() {
			return answer{}, err
		}
		last = a.facts
		for _, f := range a.facts {
			if !slices.ContainsFunc(whole.facts, func(other fact.Fact) bool { return other.ID == f.ID }) {
				whole.facts = append(whole.facts, f)
			}
		}
	}
	return whole, nil
}

// summary answers with the verified part of a concept's summary.
func (q *inquiry) summary(ctx context.Context, concept string) (a answer, _ error) {
	if q.Moment.Past() {
		return a, nil
	}
	err := q.Memory.View(ctx, func(v memory.View) error {
		facts, err := v.Summary(concept)
		for _, f := range facts {
			holder, err := v.Today(f, q.Moment)
			if err != nil {
				return err
			}
			if holder.Trusted() {
				a.facts = append(a.facts, holder)
			}
		}
		return err
	})
	lookup := episode.Lookup{Question: concept, Purpose: episode.Summary, Candidates: []episode.Candidate{}}
	for _, f := range a.facts {
		lookup.Candidates = append(lookup.Candidates, episode.Candidate{Fact: f.ID, Verdict: episode.Answers, Fit: 1})
	}
	q.trace.Lookups = append(q.trace.Lookups, lookup)
	return a, err
}
