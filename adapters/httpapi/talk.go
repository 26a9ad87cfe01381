package httpapi

import (
	"context"
	"crypto/rand"
	"fmt"
	"time"

	"sbox/app"
	"sbox/domain/episode"
	"sbox/ports"
)

type (
	message struct {
		Text string `json:"text"`
	}
	undoing struct {
		Turn string `json:"turn,omitempty" jsonschema:"the last that stored any, by default"`
	}
	verdict struct {
		Approve bool `json:"approve"`
	}
	feedback struct {
		Correct bool `json:"correct"`
	}
)

func (s *Server) talkRoutes() []route {
	return []route{
		on("POST /chat", "Take a turn of chat", s.chat).forAll().
			streams("With Accept: text/event-stream: piece {text}, as the model writes; approval {id, tool, action, detail}; and then reply or error."),
		on("POST /approvals/{id}", "Answer a request for approval", func(c *call, v verdict) (verdict, error) {
			waiting, ok := s.approvals.LoadAndDelete(c.request.PathValue("id"))
			if !ok {
				return v, fmt.Errorf("the request for approval: %w; it may have timed out", ports.ErrNotFound)
			}
			waiting.(chan bool) <- v.Approve
			return v, nil
		}),
		on("GET /turns", "List the turns of chat, the latest first", func(c *call, w app.Window) (app.Page[episode.Episode], error) { return s.Service.Turns(c, w) }),
		on("POST /turns/undo", "Take back the facts that a message stored", func(c *call, u undoing) (app.Undone, error) { return s.Service.Undo(c, u.Turn) }),
		on("POST /ask", "Ask one question, outside the chat", func(c *call, q app.Question) (app.Answered, error) { return s.Service.Ask(c, q) }),
		on("GET /answers/{id}", "Explain an answer", func(c *call, _ none) (episode.Explanation, error) {
			return s.Service.Explain(c, c.request.PathValue("id"))
		}),
		on("POST /answers/{id}/feedback", "Mark an answer right or wrong", func(c *call, f feedback) (episode.Episode, error) {
			return s.Service.Judge(c, c.request.PathValue("id"), f.Correct)
		}),
	}
}

func (s *Server) chat(c *call, m message) (app.Reply, error) {
	said := app.Message{Text: m.Text, Public: c.public}
	if !c.wantsEvents() {
		return s.Service.Say(c, said, nil)
	}
	said.Show = func(piece string) { c.send("piece", message{piece}) }
	reply, err := s.Service.Say(c, said, approver{s, c})
	if err == nil {
		c.send("reply", reply)
	}
	return reply, err
}

// An approver asks over a turn's stream. No answer is a no.
type approver struct {
	*Server
	call *call
}

func (a approver) Approve(ctx context.Context, request ports.Request) bool {
	const patience = 2 * time.Minute
	id, answer := rand.Text(), make(chan bool, 1)
	a.approvals.Store(id, answer)
	defer a.approvals.Delete(id)
	a.call.send("approval", struct {
		ID string `json:"id"`
		ports.Request
	}{id, request})
	select {
	case approved := <-answer:
		return approved
	case <-ctx.Done():
	case <-a.closing.Done():
	case <-time.After(patience):
	}
	return false
}
