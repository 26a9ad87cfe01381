package dialogue

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"sbox/domain/episode"
	"sbox/domain/memory"
	"sbox/domain/notebook"
)

// mostFound bounds what a search of the past gives.
const mostFound = 4

const noTurn = "No past turn has those words."

// alone is the query for what the learner did by itself.
const alone = "on my own"

func (t *turn) recallEpisodes(ctx context.Context, in arguments) (string, error) {
	const related = 0.3
	var found []notebook.Note
	query := in.get("query")
	if len(notebook.Topic(query)) > 0 && query != alone {
		hits, err := t.Recaller().Notes(ctx, notebook.Summary, query, mostFound)
		for _, hit := range hits {
			if hit.Cosine >= related || notebook.Shared(notebook.Topic(query), notebook.Topic(hit.Searched())) > 0 {
				found = append(found, hit.Note)
			}
		}
		// A summary leaves out what the owner stated, which the turns have.
		if err == nil && t.offers("search_history") {
			if turns, err := t.searchHistory(ctx, in); len(found) == 0 || turns != noTurn {
				return strings.TrimSpace(t.lines(found) + "\n" + turns), err
			}
		}
		return cmp.Or(t.lines(found), "I have no notes on that."), err
	}
	err := t.Memory.View(ctx, func(v memory.View) error {
		latest, err := v.LatestNote(notebook.Summary, func(n notebook.Note) bool { return (len(n.Turns) == 0) == (query == alone) })
		if latest.Number > 0 {
			found = append(found, latest)
		}
		return err
	})
	return cmp.Or(t.lines(found), "I have no notes on that."), err
}

func (t *turn) searchHistory(ctx context.Context, in arguments) (string, error) {
	const longest = 300
	turns := t.working[max(0, len(t.working)-1):]
	var err error
	if query := in.get("query"); len(notebook.Topic(query)) > 0 {
		turns, err = t.Recaller().Turns(ctx, query, 3*mostFound)
	}
	// A search does not find the searches before it.
	turns = slices.DeleteFunc(slices.Clone(turns), func(turn episode.Episode) bool {
		return turn.Said.Source == episode.Tool && slices.ContainsFunc(turn.Chat.Calls, func(c episode.Call) bool { return c.Tool == "search_history" || c.Tool == "recall_episodes" })
	})
	turns = turns[:min(len(turns), mostFound)]
	slices.SortFunc(turns, func(a, b episode.Episode) int { return strings.Compare(a.ID, b.ID) })
	var lines []string
	for _, turn := range turns {
		line := fmt.Sprintf("(%s) The owner said %q", notebook.Relative(turn.Time, t.Clock.Now()), notebook.Brief(turn.Seen, longest))
		if said := turn.Guarded().Said.Text; said != "" && len(turn.Chat.Stored) == 0 {
			line += fmt.Sprintf(", and I said %q", notebook.Brief(said, longest))
		}
		lines, t.reply.Cited = append(lines, line+"."), append(t.reply.Cited, turn.ID)
	}
	return cmp.Or(strings.Join(lines, "\n"), noTurn), err
}
