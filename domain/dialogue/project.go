package dialogue

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sbox/domain/internal/owner"
	"sbox/domain/notebook"
)

func (t *turn) startProject(ctx context.Context, in arguments) (string, error) {
	if err := t.guard(ctx, "start_project", in); err != nil {
		return "", err
	}
	n, err := t.start(ctx, notebook.Note{Kind: notebook.Project, Text: notebook.Brief(in.get("name"), notebook.LongestText/4), Purpose: notebook.Brief(in.get("goal"), notebook.LongestText), By: in.by})
	return fmt.Sprintf("Project %d is under way: %s", n.Number, n.Text), err
}

// start makes a project active. One of the same name goes on in its place.
func (s *Session) start(ctx context.Context, project notebook.Note) (notebook.Note, error) {
	all, err := s.Notes(ctx, notebook.Project)
	if open := notebook.Among(all, notebook.Active, notebook.Paused); project.Number == 0 {
		if i := slices.IndexFunc(open, project.Repeats); i >= 0 {
			open[i].Purpose = cmp.Or(project.Purpose, open[i].Purpose)
			project = open[i]
		}
	}
	switch others := slices.DeleteFunc(notebook.Among(all, notebook.Active), func(n notebook.Note) bool { return n.Number == project.Number }); {
	case err != nil:
		return project, err
	case project.Text == "":
		return project, failure("a project needs a name")
	case len(others) >= notebook.MostProjects:
		return project, failuref("%d projects are active already; pause or finish one first", len(others))
	}
	project.Status = notebook.Active
	return s.put(ctx, project)
}

// project finds one by its number or its name.
func (t *turn) project(ctx context.Context, name string) (found notebook.Note, _ error) {
	all, err := t.Notes(ctx, notebook.Project)
	number, _ := strconv.Atoi(strings.TrimPrefix(firstWord(name), "#"))
	best := 0
	for _, n := range notebook.Among(all, notebook.Active, notebook.Paused, notebook.Done) {
		if shared := notebook.Shared(notebook.Topic(name), notebook.Topic(n.Text+" "+n.Purpose)); n.Number == number {
			return n, err
		} else if shared > 0 && shared >= best {
			found, best = n, shared
		}
	}
	if err == nil && best == 0 {
		err = failuref("there is no project %q", name)
	}
	return found, err
}

func firstWord(text string) string {
	word, _, _ := strings.Cut(text, " ")
	return word
}

func (t *turn) updateProject(ctx context.Context, in arguments) (string, error) {
	n, err := t.project(ctx, in.get("project"))
	status := notebook.Status(strings.ToLower(cmp.Or(in.get("status"), string(n.Status))))
	if err == nil && !slices.Contains([]notebook.Status{notebook.Active, notebook.Paused, notebook.Done}, status) {
		err = failure("the status must be active, paused or done")
	}
	if err == nil {
		err = t.guard(ctx, updateProject, in)
	}
	if err != nil {
		return "", err
	}
	logged := len(n.Log)
	for _, kind := range []string{"tried", "found", "decided", "next"} {
		n = n.Logged(t.Memory.Now(), kind, in.get(kind))
	}
	if status == n.Status && len(n.Log) == logged {
		return "", failure("give what was tried, found or decided, the next step, or a new status")
	}
	n, err = t.move(ctx, n, status)
	return fmt.Sprintf("Project %d is %s: %s", n.Number, n.Status, n.Line(t.Clock.Now())), err
}

// move stores a project with a status.
func (s *Session) move(ctx context.Context, n notebook.Note, status notebook.Status) (notebook.Note, error) {
	if status != n.Status {
		n = n.Logged(s.Memory.Now(), "status", string(status))
	}
	if n.Status = status; status == notebook.Active {
		return s.start(ctx, n)
	}
	return s.put(ctx, n)
}

func (t *turn) projectNotes(ctx context.Context, in arguments) (string, error) {
	n, err := t.project(ctx, in.get("project"))
	t.reply.Cited = append(t.reply.Cited, n.ID())
	return n.Whole(t.Clock.Now()), err
}

var progress = regexp.MustCompile(`(?i)(?:^|[.;,] +(?:and |but |so )?| (?:and|but|so) )(?:` +
	`(?P<tried>(?:(?:i|we)(?:['’]ve| have)? )?(?:just |also |already )?tried:?)|` +
	`(?P<found>(?:(?:i|we) )?(?:found(?: out)?|discovered)(?: that|:)?|(?:it )?turns out(?: that)?)|` +
	`(?P<decided>(?:(?:i|we)(?:['’]ve| have)? )?decided(?: to| on| that|:)?)|` +
	`(?P<next>(?:the )?next step(?: is)?(?: to|:)?|next(?: up)?:|next,? (?:i|we)(?: will|['’]ll| need to| should))) `)

var firstSentence = regexp.MustCompile(`(?s)^.*?(?:[.!?] |$)`)

// work returns how to add what the message says was tried, found, decided or is next to the project that it is about: the one that
// shares its words, or else the one that this conversation has worked on.
func (t *turn) work(ctx context.Context) (func(context.Context) (bool, error), error) {
	matches := progress.FindAllStringSubmatchIndex(t.Text, -1)
	if _, asks := owner.Ask(t.Text); len(matches) == 0 || !t.offers(updateProject) || asks && !owner.States(t.Text) {
		return nil, nil
	}
	all, err := t.Notes(ctx, notebook.Project)
	var project notebook.Note
	best := 0
	for _, n := range notebook.Among(all, notebook.Active) {
		score := 2 * notebook.Shared(notebook.Topic(t.Text), notebook.Topic(n.Searched()))
		if t.Memory.Now().Sub(n.Touched) < t.Settings.Break() {
			score++
		}
		if score > best || score == best && score > 0 && !n.Touched.Before(project.Touched) {
			project, best = n, score
		}
	}
	if err != nil || best == 0 {
		return nil, err
	}
	of := map[string]string{"project": strconv.Itoa(project.Number)}
	for i, at := range matches {
		end := len(t.Text)
		if i+1 < len(matches) {
			end = matches[i+1][0]
		}
		for group, kind := range progress.SubexpNames() {
			if kind != "" && at[2*group] >= 0 {
				of[kind] = strings.TrimRight(firstSentence.FindString(t.Text[at[1]:end]), ".! ")
			}
		}
	}
	return func(ctx context.Context) (bool, error) { return t.aside(ctx, updateProject, of) }, nil
}
