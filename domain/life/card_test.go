package life_test

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"sbox/domain/life"
)

// The figures are those that py-fsrs gives with its default parameters.
func TestGoodReviewsAreSpacedAsFSRSSpacesThem(t *testing.T) {
	ratings := []life.Rating{life.Good, life.Good, life.Good, life.Good, life.Good, life.Good, life.Again, life.Again, life.Good, life.Good}
	if got, want := intervals(ratings, life.Birth(), 0.9), []int{0, 2, 11, 46, 163, 498, 0, 0, 2, 4}; !slices.Equal(got, want) {
		t.Errorf("the intervals are %v days, not %v", got, want)
	}
}

// intervals reviews a card each time that it falls due.
func intervals(ratings []life.Rating, now time.Time, retention float64) (days []int) {
	var card life.Card
	for _, rating := range ratings {
		card = card.Review(rating, now, retention)
		days, now = append(days, int(card.Due.Sub(now)/life.Day)), card.Due
	}
	return days
}

// SBOX_FSRS_VECTORS names a file of py-fsrs's cases.
func TestPublishedCases(t *testing.T) {
	path := os.Getenv("SBOX_FSRS_VECTORS")
	if path == "" {
		t.Skip("SBOX_FSRS_VECTORS names no file")
	}
	var file struct {
		Retention float64 `json:"desired_retention"`
		Start     time.Time
		Cases     []struct {
			Name       string
			Ratings    []life.Rating
			Intervals  []int   `json:"expected_interval_days"`
			Elapsed    []int   `json:"elapsed_days_before_review"`
			Stability  float64 `json:"expected_stability"`
			Difficulty float64 `json:"expected_difficulty"`
			Tolerance  float64 `json:"abs_tolerance"`
		}
	}
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &file)
	}
	if err != nil || len(file.Cases) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, c := range file.Cases {
		if c.Intervals != nil {
			if got := intervals(c.Ratings, file.Start, file.Retention); !slices.Equal(got, c.Intervals) {
				t.Errorf("%s: the intervals are %v, not %v", c.Name, got, c.Intervals)
			}
			continue
		}
		card, now := life.Card{}, file.Start
		for i, rating := range c.Ratings {
			if now = now.Add(time.Microsecond); c.Elapsed != nil {
				now = now.AddDate(0, 0, c.Elapsed[i])
			}
			card = card.Review(rating, now, file.Retention)
		}
		if c.Stability != 0 && math.Abs(card.Stability-c.Stability) > c.Tolerance || math.Abs(card.Difficulty-c.Difficulty) > c.Tolerance {
			t.Errorf("%s: stability %v and difficulty %v, not %v and %v", c.Name, card.Stability, card.Difficulty, c.Stability, c.Difficulty)
		}
	}
}

func TestABetterReviewOrALowerRetentionNeverComesBackSooner(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		card, now := life.Card{}, life.Birth()
		for range rapid.IntRange(1, 20).Draw(t, "reviews") {
			now = now.AddDate(0, 0, rapid.IntRange(0, 400).Draw(t, "days"))
			rating := life.Rating(rapid.IntRange(1, 4).Draw(t, "rating"))
			next, better := card.Review(rating, now, 0.9), card.Review(min(life.Easy, rating+1), now, 0.9)
			if better.Stability < next.Stability || better.Due.Before(next.Due) || card.Review(rating, now, 0.8).Due.Before(next.Due) {
				t.Fatalf("from %+v, rating %d gives %+v, and a better one %+v", card, rating, next, better)
			}
			if card = next; !card.Due.After(now) || card.Difficulty < 1 || card.Difficulty > 10 || card.Recall(now) != 1 || card.Recall(now.AddDate(0, 0, 2)) >= 1 {
				t.Fatalf("the card is %+v", card)
			}
		}
	})
}
