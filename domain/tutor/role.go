package tutor

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"sbox/domain/curriculum"
	"sbox/domain/life"
)

// The marks on a tie's scales.
const (
	leastTrust = 0.5
	leastBond  = 0.2
	closeBond  = 0.7
)

func (d *day) trust(role life.Role) float64 {
	if !d.ways.Has(life.Trusting) {
		return 1
	}
	return d.b.Ties[role].Trust()
}

// present reports whether a role is part of the life, and is trusted.
func (d *day) present(role life.Role) bool {
	return slices.Contains(d.ways.Roles, role) && !d.b.Ties[role].Ended && d.trust(role) >= leastTrust
}

// first returns the first of some roles that is present, or "".
func (d *day) first(roles ...life.Role) life.Role {
	if i := slices.IndexFunc(roles, d.present); i >= 0 {
		return roles[i]
	}
	return ""
}

// fails draws whether a role's word is bad this time.
func (d *day) fails(role life.Role, about string) bool {
	reliability, set := d.ways.Reliability[role]
	return set && d.b.Seed.Stream("reliability", string(role), about).Float64() >= reliability
}

func (d *day) record(role life.Role, broken bool) {
	if tie := d.b.Ties[role]; broken {
		tie.Broken++
	} else {
		tie.Kept++
	}
}

// bond changes a role's. Only a friend and an employer can leave.
func (d *day) bond(role life.Role, by float64) {
	if role == "" || !d.ways.Has(life.Relationships) {
		return
	}
	tie := d.b.Ties[role]
	if tie.Bond = min(1, max(0, tie.Bond+by)); tie.Bond < leastBond && !tie.Ended && (role == life.Friend || role == life.Employer) {
		tie.Ended = true
		d.tell(happening{Activity: life.Parting, Role: role})
	}
}

// drift weakens a friendship that the day had no time for.
func (d *day) drift() {
	const neglect = -0.04
	if met, invited := d.met[life.Friend]; invited && !met {
		d.bond(life.Friend, neglect)
	}
}

// lesson returns the option of being given a unit, by the role whose part that is, or else of reading it.
func (d *day) lesson(u *curriculum.Unit) *option {
	const telling, reading = 4, 7
	o := &option{activity: life.Instruction, unit: u, field: u.Field, effort: telling}
	aimed := slices.ContainsFunc(d.b.Goals, func(g life.Goal) bool { return g.Field == u.Field })
	switch {
	case u.Stage.Rank() < life.School.Rank():
		o.role = d.first(life.Parent, life.Teacher)
	case u.Stage == life.School:
		o.role = d.first(life.Teacher)
	case u.Structured() && (u.Revises != nil || u.Stage == life.Adulthood) && d.present(life.Researcher):
		o.activity, o.role = life.Research, life.Researcher
	case aimed || u.Field == d.b.Specialization:
		o.role = d.first(life.Mentor)
	}
	if o.role == "" {
		o.activity, o.effort = life.Reading, reading
		return o
	}
	least, _ := d.levels(u)
	exercises := 1
	if o.role == life.Teacher {
		exercises = 2
	}
	o.asks = d.some(upTo(d.usable(d.b, u, curriculum.Practice), least), exercises)
	if o.effort += len(o.asks); d.b.Ties[o.role].Bond >= closeBond {
		o.effort--
	}
	return o
}

// company returns a conversation with the friend, and a project for the employer, if they can be had.
func (d *day) company() (options []*option) {
	const talked, worked = 2, 4
	talk, project := &option{activity: life.Conversation, role: life.Friend}, &option{activity: life.Project, role: life.Employer, field: d.b.Specialization}
	known := d.known()
	d.random.Shuffle(len(known), func(i, j int) { known[i], known[j] = known[j], known[i] })
	for _, u := range known {
		if len(talk.asks) < talked {
			var loose []*ask
			for _, e := range d.bank.Informal(u) {
				loose = append(loose, &ask{Exercise: e, unit: u, number: -1})
			}
			talk.asks = append(talk.asks, d.some(loose, 1)...)
		}
		if len(project.asks) < worked && u.Field == d.b.Specialization {
			work := d.usable(d.b, u, curriculum.Transfer)
			if len(work) == 0 || !d.ways.Has(life.Transfer) {
				work = d.test(d.b, u)
			}
			project.asks = append(project.asks, d.some(work, 1)...)
		}
	}
	for _, o := range []*option{talk, project} {
		if o.effort = len(o.asks) + 2; len(o.asks) > 0 && d.b.Stage != life.Infancy && d.present(o.role) {
			options, d.met[o.role] = append(options, o), false
		}
	}
	return options
}

// byRole opens the source of whatever a role says in words of its own.
const byRole = "urn:sbox:role:"

// Retold reports whether a lesson is a role's, and not a world's.
func Retold(l curriculum.Lesson) bool { return strings.HasPrefix(l.SourceURL, byRole) }

// telling returns a unit as a role states it: with another value, if that is false. It has an id of
// its own, so that the lesson itself can supersede it.
func (t *Tutor) telling(b *life.Biography, u *curriculum.Unit, word life.Word) curriculum.Lesson {
	told := curriculum.Lesson{
		ID: word.Role.Telling(u.ID), Claim: u.Claim, Supersedes: u.Supersedes, Concepts: u.Concepts, SourceURL: byRole + string(word.Role), License: u.License,
	}
	if rivals := t.bank.Rivals(u); word.False && len(rivals) > 0 {
		told.Value = rivals[b.Seed.Stream("falsehood", told.ID).IntN(len(rivals))]
	}
	return told
}

// misstatable reports whether a unit is one claim, and would supersede a false value of it.
func (t *Tutor) misstatable(u *curriculum.Unit) bool {
	facts, rivals := u.Facts(), t.bank.Rivals(u)
	if !u.Structured() || len(facts) != 1 || len(rivals) == 0 || u.Confidence != nil || !u.ValidFrom.IsZero() {
		return false
	}
	rival := facts[0]
	rival.Value = rivals[0]
	return rival.Topic() == facts[0].Topic()
}

// held returns a unit as the learner has it: as a role has misstated it, until that is found out.
func (t *Tutor) held(b *life.Biography, u *curriculum.Unit) curriculum.Lesson {
	if p := b.Lessons[u.ID]; p != nil {
		for _, word := range p.Words {
			if word.False && word.Role != life.Friend {
				return t.telling(b, u, word)
			}
		}
	}
	return u.Lesson
}

// gossip has the friend tell of a lesson that is yet to come. That is stored, and is never verified.
func (d *day) gossip(ctx context.Context) error {
	tie := d.b.Ties[life.Friend]
	for _, u := range d.world.Units {
		if _, told := tie.Hearsay[u.ID]; told || d.b.Lessons[u.ID] != nil || d.b.Bars(u.ID) || u.Supersedes != "" || !d.misstatable(u) {
			continue
		}
		if stored, err := d.stored(ctx, u.ID); err != nil || stored {
			return err
		}
		word := life.Word{Role: life.Friend, False: d.fails(life.Friend, u.ID)}
		if tie.Hearsay == nil {
			tie.Hearsay = map[string]bool{}
		}
		tie.Hearsay[u.ID] = word.False
		return d.store(ctx, d.telling(d.b, u, word), false)
	}
	return nil
}

// finish settles a project. The employer only says how it went, and pays for one that is good enough.
func (d *day) finish(o *option) (outcome string) {
	const praise, blame, wageOneIn = 0.1, -0.12, 10
	if o.share() < passMark {
		d.bond(o.role, blame)
		return "failed"
	}
	d.bond(o.role, praise)
	cheated := d.fails(o.role, fmt.Sprint(d.b.Age))
	if d.record(o.role, cheated); cheated {
		return "unpaid"
	}
	d.b.Wages += d.ways.Effort / wageOneIn
	return "paid"
}
