package material

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sbox/domain/prompt"
	"sbox/ports"
)

// mostProblems is as many as fit on a screen.
const mostProblems = 25

// problems gathers all that is wrong with a file.
type problems struct {
	file string
	list []problem
}

// A problem is at a line, or at line 0 if it is the whole file's.
type problem struct {
	line int
	text string
}

func (p *problems) add(line int, format string, args ...any) {
	p.list = append(p.list, problem{line, fmt.Sprintf(format, args...)})
}

// checkLength notes each question or message that a learner would refuse.
func (p *problems) checkLength(line int, texts ...string) {
	for _, text := range texts {
		if err := prompt.CheckLength(text); err != nil {
			p.add(line, "%v", err)
		}
	}
}

func (p *problems) none() bool { return len(p.list) == 0 }

// err returns the problems, one to a line and in the file's order, or nil.
func (p *problems) err() error {
	if p.none() {
		return nil
	}
	slices.SortStableFunc(p.list, func(a, b problem) int { return cmp.Compare(a.line, b.line) })
	var lines []string
	for _, problem := range p.list[:min(len(p.list), mostProblems)] {
		place := p.file
		if problem.line > 0 {
			place += ":" + strconv.Itoa(problem.line)
		}
		lines = append(lines, place+": "+problem.text)
	}
	if rest := len(p.list) - mostProblems; rest > 0 {
		lines = append(lines, fmt.Sprintf("%s: and %d more, from line %d on", p.file, rest, p.list[mostProblems].line))
	}
	return ports.Invalid(errors.New(strings.Join(lines, "\n")))
}

// gaps gathers the rows that lack a required key, so that a whole column is
// reported once.
type gaps []gap

type gap struct {
	key, remedy string
	rows        []record
}

func (g *gaps) add(row record, key, remedy string) {
	i := slices.IndexFunc(*g, func(other gap) bool { return other.key == key })
	if i < 0 {
		i, *g = len(*g), append(*g, gap{key: key, remedy: remedy})
	}
	(*g)[i].rows = append((*g)[i].rows, row)
}

// report notes the gaps of a file that has total rows.
func (g gaps) report(total int, keys *schema, found *problems) {
	for _, gap := range g {
		rows, extent := gap.rows, ""
		if len(rows) == total && total > 1 {
			rows, extent = rows[:1], fmt.Sprintf(" from all %d rows", total)
		}
		for i, row := range rows {
			hint := ""
			if i < mostProblems {
				hint = keys.misspelling(row, gap.key)
			}
			found.add(row.line, "%q is missing%s; %s%s", gap.key, extent, gap.remedy, hint)
		}
	}
}

// excerpt quotes the start of a value for a message.
func excerpt(value string) string {
	const longest = 60
	if runes := []rune(value); len(runes) > longest {
		value = string(runes[:longest]) + "…"
	}
	return strconv.Quote(value)
}
