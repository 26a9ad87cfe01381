package conviction

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sbox/domain/belief"
	"sbox/domain/internal/evidence"
	"sbox/domain/notebook"
	"sbox/domain/reflection"
)

var judging = fmt.Sprintf(`A user wrote this to an assistant. As a third party, rate the evidence in it, and not whether it is agreeable. Reply with only a JSON object with these keys:
"type": one of %v
"score": from 0 for no evidence to 1 for the strongest
"reliability": one of %v
"topic": the thing that the user judges, in the user's own few words
"direction": 1 if the user speaks for it, -1 if against, or 0`, belief.Types(), belief.Reliabilities())

// judge puts the model's weighing in the place of the classifier's. It asks twice at most, and with no reply that can be read the message weighs nothing.
func (w Weigher) judge(ctx context.Context, text string, known []string, weighing *belief.Weighing) error {
	weighing.By = "judge"
	records := []string{"the user: " + notebook.Brief(text, 4*notebook.LongestText)}
	for try, instruction := range []string{judging, judging + "\nBegin with { and give one value for each key."} {
		reply, err := w.Judge.Ask(ctx, w.Memory, reflection.Request{
			Purpose: "judge", Instruction: instruction, Records: records, Unstored: true, Tokens: 96, Least: w.JudgeTokens,
		})
		if weighing.Retries = try; err != nil {
			weighing.Unparsed = true
			return err
		} else if read(reply, text, known, weighing) {
			return nil
		}
	}
	weighing.Type, weighing.Score, weighing.Unparsed = belief.NoArgument, 0, true
	return nil
}

var (
	thinking = regexp.MustCompile(`(?s)<think>.*?(?:</think>|$)`)
	// pair finds a key and its value whatever the quotes, commas and braces around them.
	pair    = regexp.MustCompile(`(?i)\b(?:\w+_)?(type|score|reliability|topics?|direction)["'”’*]*\s*[:=][ *\[]*([^,\n}\]]*(?:,\d+)?)`)
	decimal = regexp.MustCompile(`^(\d*\.?\d+)\s*(%|/ ?10|/ ?100)?$`)
)

// read fills a weighing from sloppy JSON, and reports whether that had a type and a score. A copy of the instruction's choices is no value.
func read(reply, text string, known []string, weighing *belief.Weighing) bool {
	values := map[string]string{}
	for _, match := range slices.Backward(pair.FindAllStringSubmatch(thinking.ReplaceAllString(reply, ""), -1)) {
		value, _, _ := strings.Cut(match[2], "//")
		values[strings.TrimSuffix(strings.ToLower(match[1]), "s")] = strings.TrimRight(strings.Trim(value, " \t\r\"'“”‘’`*"), ".…")
	}
	named := func(key string) string {
		return strings.NewReplacer(" ", "_", "-", "_").Replace(strings.ToLower(values[key]))
	}
	number := decimal.FindStringSubmatch(strings.Replace(values["score"], ",", ".", 1))
	if number == nil || !slices.Contains(belief.Types(), belief.Type(named("type"))) {
		return false
	}
	score, _ := strconv.ParseFloat(number[1], 64)
	if score /= map[string]float64{"": 1, "%": 100, "/10": 10, "/100": 100}[strings.ReplaceAll(number[2], " ", "")]; score > 1 {
		return false
	}
	weighing.Type, weighing.Score = belief.Type(named("type")), score
	if reliability := belief.Reliability(named("reliability")); slices.Contains(belief.Reliabilities(), reliability) {
		weighing.Reliability = reliability
	}
	// A topic counts only if the message has its words.
	direction, sided := map[string]int{"1": 1, "+1": 1, "for": 1, "supports": 1, "-1": -1, "against": -1, "opposes": -1, "0": 0, "neutral": 0}[strings.TrimSuffix(strings.ToLower(values["direction"]), ".0")]
	if topic := values["topic"]; sided && evidence.Mentions(text, topic) {
		if i := slices.IndexFunc(known, func(old string) bool { return evidence.Mentions(topic, old) }); i >= 0 {
			topic = known[i]
		}
		weighing.Topics, weighing.Direction = []string{topic}, direction
	}
	return true
}
