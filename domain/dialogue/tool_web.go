package dialogue

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"sbox/domain/episode"
	"sbox/domain/notebook"
	"sbox/domain/source"
)

const studyTool = "study"

// study needs leave if the model has chosen the topic, which could take something private to a search engine.
func (t *turn) study(ctx context.Context, in arguments) (string, error) {
	topic := source.Topic(in.get("topic"))
	if err := topic.Check(); err != nil {
		return "", failure(err.Error())
	} else if in.by == notebook.ByModel {
		if err := t.approve(ctx, studyTool, "Search the web", string(topic)); err != nil {
			return "", err
		}
	}
	student := *t.Student
	student.Learner, student.Budget = t.Learner, len(student.Engines)
	// The exercises would keep the owner waiting for the model.
	student.Learner.Answer = episode.Safe
	r, err := student.Study(ctx, topic)
	switch t.reply.Outside = true; {
	case err != nil:
		return "", err
	case r.Failed:
		return "", failure(r.Faults[0].Error())
	case r.Unit == nil:
		return cmp.Or(r.Answer, "I found no page on that."), nil
	}
	lines := []string{cmp.Or(r.Answer, r.Unit.Explanation, "I could verify nothing on that.")}
	for _, f := range r.Unit.Findings {
		if f.Verdict == source.Disputed && len(lines) < 3 {
			lines = append(lines, fmt.Sprintf("Sources disagree on: %q", f.Claim))
		}
	}
	return strings.Join(append(lines, fmt.Sprintf("(Pages read: %d. Claims newly verified: %d.)", len(r.Read), r.Verified)), "\n"), nil
}
