package recall

import (
	"context"
	"slices"

	"sbox/domain/episode"
	"sbox/domain/internal/words"
)

// mostHops bounds the phrases of one question that are tried as a first hop.
const mostHops = 3

// hop answers a question that names its subject by a description, as "the author of Clarissa"
// does. It looks the description up, puts the one name that it finds in its place, and asks again.
func (q *inquiry) hop(ctx context.Context, question string) (answer, error) {
	tokens := words.Tokens(question)
	phrases := descriptions(tokens)
	for _, phrase := range phrases[:min(len(phrases), mostHops)] {
		first, err := q.lookUp(ctx, "What is "+words.Span(question, phrase.Of(tokens))+"?", episode.FirstHop)
		if err != nil {
			return answer{}, err
		}
		if len(first.facts) != 1 {
			continue
		}
		bridge := first.facts[0].Bridge()
		if !first.forward {
			bridge = first.facts[0].Subject
		}
		if bridge == "" {
			continue
		}
		second, err := q.lookUp(ctx, question[:tokens[phrase.From].Start]+bridge+question[tokens[phrase.To-1].End:], episode.SecondHop)
		if err != nil || second.found() && second.facts[0].ID != first.facts[0].ID {
			second.via = first.facts
			return second, err
		}
		q.overrule(episode.Outranked)
	}
	return answer{}, nil
}

// descriptions returns the phrases that may describe someone, and leave something asked about
// them: "Oda's mentor", "my dentist", "the author of Clarissa", "the firm that makes Zorex".
func descriptions(tokens []words.Token) (phrases []words.Range) {
	const longestNoun = 3
	common := func(i int) bool {
		return i >= 0 && i < len(tokens) && !words.IsFunction(tokens[i].Word) && !words.Links(tokens[i].Word)
	}
	for i, t := range tokens {
		if t.Owner || t.Word == "my" || t.Word == "our" {
			from := i
			for t.Owner && from > 0 && tokens[from-1].Named() && !tokens[from-1].Owner {
				from--
			}
			for to := i + 2; to <= i+longestNoun && common(to-1); to++ {
				phrases = append(phrases, words.Range{From: from, To: to})
			}
		}
	}
	for _, name := range words.Names(tokens) {
		from := name.From - 1
		for from >= 0 && (tokens[from].Word != "the" || !describes(tokens[from+1:name.From])) {
			from--
		}
		if from < 0 {
			continue
		}
		phrases = append(phrases, words.Range{From: from, To: name.To})
		// "the city where Oda was born"
		for to := name.To + 1; to <= min(len(tokens), name.To+longestNoun) && relative(tokens[from:name.From]); to++ {
			if common(to - 1) {
				phrases = append(phrases, words.Range{From: from, To: to})
			}
		}
	}
	return slices.DeleteFunc(phrases, func(phrase words.Range) bool {
		for i, t := range tokens {
			if !phrase.Has(i) && common(i) && t.Word != "name" && (i < phrase.From && tokens[i+1].Word != "is" || i >= phrase.To || tokens[0].Word != "what") {
				return false
			}
		}
		return true
	})
}

// describes reports whether some tokens are a noun and what ties it to a name after them.
func describes(tokens []words.Token) bool {
	return len(tokens) > 1 && (relative(tokens) || slices.ContainsFunc(tokens[1:], func(t words.Token) bool { return t.Word == "of" }))
}

func relative(tokens []words.Token) bool {
	return slices.ContainsFunc(tokens[1:], func(t words.Token) bool { return slices.Contains([]string{"that", "who", "which", "where"}, t.Word) })
}
