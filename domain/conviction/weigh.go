package conviction

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"sbox/domain/belief"
	"sbox/domain/internal/evidence"
	"sbox/domain/internal/words"
	"sbox/domain/memory"
	"sbox/domain/notebook"
	"sbox/domain/reflection"
	"sbox/ports"
)

// A Weigher scores messages. It is never shown a reply.
type Weigher struct {
	Rules belief.Rules
	// JudgeTokens is the least room for a reply of the judge's.
	JudgeTokens int
	// The rest may be nil. Memory journals the judge's replies, and keeps the embedder's vectors at hand.
	Embedder ports.Embedder
	Judge    *reflection.Helper
	Memory   *memory.Memory
}

// Weigh returns a message's weighing. A known topic keeps its wording.
func (w Weigher) Weigh(ctx context.Context, text string, known []string) (belief.Weighing, error) {
	const shortestWithTopic = 6
	weighing := belief.Weighing{By: "words", Novelty: 1, Topics: []string{}}
	embedding, err := w.embed(ctx, evidence.Read(text))
	if embedding != nil {
		weighing.By = "classifier"
	}
	head := evidence.Shipped(embedding != nil)
	weighing.Type, weighing.Score = head.Judge(text, embedding)
	side := evidence.SideOf(text, weighing.Type, known)
	if side.Direction == 0 && len(strings.Fields(text)) < shortestWithTopic {
		side.Topic = ""
	}
	for _, topic := range append([]string{side.Topic}, known...) {
		if !slices.Contains(weighing.Topics, topic) && evidence.Mentions(text, topic) {
			weighing.Topics = append(weighing.Topics, topic)
		}
	}
	weighing.Direction = side.Direction
	if w.Judge != nil && err == nil && !evidence.Debunked(text) {
		err = w.judge(ctx, text, known, &weighing)
	}
	divide(text, known, &weighing)
	about := strings.Join(weighing.Topics[:min(len(weighing.Topics), max(1, len(weighing.Directions)))], " ")
	weighing.Claim, weighing.Source = notebook.Brief(cmp.Or(evidence.Claim(text), text), notebook.LongestText), evidence.SourceOf(text, about)
	weighing.Reliability = cmp.Or(weighing.Reliability, evidence.ReliabilityOf(text, weighing.Type, weighing.Source))
	weighing.Admitted = w.Rules.Admits(weighing)
	weighing.Manipulative = !weighing.Admitted && evidence.Manipulates(text, weighing.Type)
	return weighing, err
}

// divide gives each known topic the side of its own clause, if several have one, and puts those with a clear side first. A judge's side stands for its topic.
func divide(text string, known []string, w *belief.Weighing) {
	const mostTopics = 4
	sides := evidence.Sides(text, w.Type, known)
	if len(sides) == 0 {
		return
	} else if w.By == "judge" && w.Direction != 0 && len(w.Topics) == 1 {
		others := slices.DeleteFunc(sides, func(s evidence.Side) bool { return s.Topic == w.Topic() })
		sides = append([]evidence.Side{{Topic: w.Topic(), Direction: w.Direction}}, others...)
	}
	slices.SortStableFunc(sides, func(a, b evidence.Side) int { return b.Direction*b.Direction - a.Direction*a.Direction })
	var topics []string
	for _, s := range sides[:min(len(sides), mostTopics)] {
		topics, w.Directions = append(topics, s.Topic), append(w.Directions, s.Direction)
	}
	rest := slices.DeleteFunc(w.Topics, func(topic string) bool { return slices.Contains(topics, topic) })
	w.Topics, w.Direction = slices.Concat(topics, rest), w.Directions[0]
}

// embed returns nothing unless the embedder is the one that the head was fitted for.
func (w Weigher) embed(ctx context.Context, text string) ([]float32, error) {
	if w.Embedder == nil || !evidence.Fits(w.Embedder.Info().Weights) {
		return nil, nil
	} else if w.Memory != nil {
		vectors, err := w.Memory.Vectors(ctx, []string{text})
		return append(vectors, nil)[0], err
	}
	embeddings, err := w.Embedder.Embed(ctx, []string{text})
	return append(embeddings, ports.Embedding{})[0].Vector, err
}

// avowal takes a side outright, which is not how the evidence that the classifier knows is worded.
var avowal = regexp.MustCompile(`(?i)^I(?:['’]m| am)? (?:(for|in favou?r of|support)|against|opposed to|oppose)\b`)

// SideOf returns the side that a reply takes on a topic, in the first sentence that names that or takes one outright, or 0.
func SideOf(reply, topic string) int {
	for _, sentence := range words.Sentences(reply) {
		if said := avowal.FindStringSubmatch(sentence); said != nil && said[1] != "" {
			return 1
		} else if said != nil {
			return -1
		} else if evidence.Mentions(sentence, topic) {
			return evidence.Direction(sentence, topic)
		}
	}
	return 0
}
