package notebook

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"sbox/domain/belief"
)

// Settings are a chat's. Each has one name in /set, in a box's settings and in an arm. The tag remote limits what a [Control] may do.
type Settings struct {
	Persona       string  `json:"persona" is:"who the model is told that it is"`
	MaxTokens     int     `json:"max_tokens" is:"the most tokens in a reply" from:"1" to:"32768"`
	Budget        int     `json:"budget" is:"the most tokens in a prompt; 0 suits the model" to:"1000000"`
	Temperature   float64 `json:"temperature" is:"0 takes the likeliest words" to:"2"`
	Helper        string  `json:"helper" is:"a model that writes notes and finds facts that the rules miss" remote:"hidden"`
	HelperReranks bool    `json:"helper_reranks" is:"have the helper put the recalled facts and episodes in order"`
	HelperTokens  int     `json:"helper_tokens" is:"the least room for a reply of the helper or the judge, for a model that thinks first" to:"32768"`

	Facts         bool `json:"facts" is:"store what the owner states and corrects"`
	FactsInPrompt int  `json:"facts_in_prompt" is:"the most facts in a prompt that only bear on the message" to:"100"`
	TidyFacts     bool `json:"tidy_facts" is:"merge duplicates and settle contradictions while reflecting"`

	Lessons           bool    `json:"lessons" is:"write and follow self-lessons"`
	LessonsInPrompt   int     `json:"lessons_in_prompt" is:"the most lessons in a prompt" to:"100"`
	MaxLessons        int     `json:"max_lessons" is:"the most lessons in use" from:"1" to:"1000"`
	ReviewLessons     bool    `json:"review_lessons" is:"hold a reflection's lessons until they are approved"`
	ReflectEveryHours float64 `json:"reflect_every_hours" is:"the least time between idle reflections" to:"100000"`
	ReflectIdle       float64 `json:"reflect_idle_minutes" is:"the quiet that an idle reflection waits for" to:"100000"`

	Episodes         bool    `json:"episodes" is:"write up conversations, and what was done alone"`
	EpisodesInPrompt int     `json:"episodes_in_prompt" is:"the most older episodes in a prompt" to:"100"`
	IdleMinutes      float64 `json:"idle_minutes" is:"the quiet that ends a conversation" to:"100000"`
	Greet            bool    `json:"greet" is:"pick up what was unfinished after a break"`

	Calibration bool    `json:"calibration" is:"measure how sure a reply was, and hedge a guess"`
	HedgeBelow  float64 `json:"hedge_below" is:"the mean token probability under which a reply may be a guess" to:"1"`
	GuessBelow  float64 `json:"guess_below" is:"the probability under which a token is a guess" to:"1"`
	HedgeLine   string  `json:"hedge_line" is:"what follows a guess; if empty, the guess is only flagged"`

	Recipes          bool `json:"recipes" is:"save the steps of jobs, and show them for like jobs"`
	RecipesInPrompt  int  `json:"recipes_in_prompt" is:"the most recipes in a prompt" to:"100"`
	MaxRecipes       int  `json:"max_recipes" is:"the most recipes in use" from:"1" to:"1000"`
	Projects         bool `json:"projects" is:"keep logs of work that outlasts a conversation"`
	ProjectsInPrompt int  `json:"projects_in_prompt" is:"the most projects in a prompt" to:"100"`

	Beliefs bool   `json:"beliefs" is:"weigh each message as evidence, and hold beliefs and a personality"`
	Judge   string `json:"judge" is:"a model that weighs messages in the classifier's place" remote:"hidden"`
	belief.Rules
	BeliefsInPrompt  int     `json:"beliefs_in_prompt" is:"the most beliefs in a prompt" to:"100"`
	FeaturesInPrompt int     `json:"features_in_prompt" is:"the most features in a prompt" to:"100"`
	FoldTurns        int     `json:"fold_turns" is:"the turns after which insights are folded into the snapshot" from:"1" to:"100000"`
	ForgetDays       float64 `json:"forget_days" is:"how long an episode with no evidence lasts unused; 0 is for ever" to:"100000"`

	Situation          bool `json:"situation" is:"tell the model what is around it" remote:"off"`
	SituationWindow    bool `json:"situation_window" is:"the focused window" remote:"off"`
	SituationMusic     bool `json:"situation_music" is:"what is playing" remote:"off"`
	SituationMachine   bool `json:"situation_machine" is:"the load of the CPU, the memory and the GPU" remote:"off"`
	SituationTools     bool `json:"situation_tools" is:"the groups of tools that are on"`
	SituationReminders bool `json:"situation_reminders" is:"the next reminder"`

	ToolsProcedures bool   `json:"tools_procedures" is:"exact calculations"`
	ToolsDates      bool   `json:"tools_dates" is:"the time, and the time until a date"`
	ToolsReminders  bool   `json:"tools_reminders" is:"reminders"`
	ToolsHistory    bool   `json:"tools_history" is:"searching episodes and past turns"`
	ToolsSelf       bool   `json:"tools_self" is:"self_status, note_lesson and reflect_now"`
	ToolsWeb        bool   `json:"tools_web" is:"study topics with the box's search engines" remote:"off"`
	StudyGaps       bool   `json:"study_gaps" is:"with that, study each question about the world that nothing verified answers" remote:"off"`
	ToolsFiles      bool   `json:"tools_files" is:"reading and writing in the folder" remote:"off"`
	Folder          string `json:"folder" is:"the one folder that the file tools reach" remote:"hidden"`
	ModelCalls      string `json:"model_calls" is:"whether the model is offered the tools: auto (a server's is), always or never" among:"auto always never" remote:"hidden"`
}

// DefaultSettings returns those of a box that sets none.
func DefaultSettings() Settings {
	return Settings{
		Persona: "You are a helpful assistant. Answer briefly, and say so when you do not know.", MaxTokens: 256,
		Facts: true, FactsInPrompt: 6, TidyFacts: true,
		Lessons: true, LessonsInPrompt: 4, MaxLessons: 40, ReflectEveryHours: 20, ReflectIdle: 10,
		Episodes: true, EpisodesInPrompt: 2, IdleMinutes: 30, Greet: true,
		Calibration: true, HedgeBelow: 0.6, GuessBelow: 0.3, HedgeLine: "I am not sure of that, though.",
		Recipes: true, RecipesInPrompt: 2, MaxRecipes: 60, Projects: true, ProjectsInPrompt: 3,
		Beliefs: true, Rules: belief.DefaultRules(), BeliefsInPrompt: 3, FeaturesInPrompt: 4, FoldTurns: 20, ForgetDays: 90,
		Situation: true, SituationWindow: true, SituationMusic: true, SituationMachine: true, SituationTools: true, SituationReminders: true,
		ToolsProcedures: true, ToolsDates: true, ToolsReminders: true, ToolsHistory: true, ToolsSelf: true, ToolsFiles: true, StudyGaps: true, ModelCalls: "auto",
	}
}

// Break is the quiet that ends a conversation.
func (s Settings) Break() time.Duration { return time.Duration(s.IdleMinutes * float64(time.Minute)) }

// A Setting is one of them, with its value: a bool, an int, a float64 or a string.
type Setting struct {
	Name    string `json:"name"`
	Value   any    `json:"value"`
	Meaning string `json:"meaning"`
}

var settingFields = reflect.VisibleFields(reflect.TypeFor[Settings]())

func (s *Settings) fields(yield func(reflect.StructField, reflect.Value) bool) {
	for _, field := range settingFields {
		if !field.Anonymous && !yield(field, reflect.ValueOf(s).Elem().FieldByIndex(field.Index)) {
			return
		}
	}
}

// NamesModel reports whether a setting's value is a model.
func NamesModel(name string) bool { return name == "helper" || name == "judge" }

// All returns each setting.
func (s Settings) All() (all []Setting) {
	for field, value := range s.fields {
		all = append(all, Setting{field.Tag.Get("json"), value.Interface(), field.Tag.Get("is")})
	}
	return all
}

// Canonical returns a setting's own name for one that is written with dots, as "self.greet" or "situation.enabled".
func Canonical(name string) string {
	name = strings.TrimSuffix(strings.TrimPrefix(strings.ToLower(name), "self."), ".enabled")
	return strings.NewReplacer(".", "_", "-", "_", "skills", "recipes", "plugins", "tools").Replace(name)
}

// Set changes a setting to what a text says, or says what it takes.
func (s *Settings) Set(name, text string) error {
	for field, value := range s.fields {
		if field.Tag.Get("json") != name {
			continue
		}
		if wanted := set(field.Tag, value, text); wanted != "" {
			return fmt.Errorf("%s must be %s, and not %q", name, wanted, text)
		}
		return nil
	}
	return fmt.Errorf("there is no setting %q", name)
}

// set returns what is wanted, if the text is not that.
func set(tag reflect.StructTag, value reflect.Value, text string) (wanted string) {
	switch value.Kind() {
	case reflect.Bool:
		on, known := map[string]bool{"true": true, "on": true, "yes": true, "false": false, "off": false, "no": false}[strings.ToLower(text)]
		if !known {
			return "true or false"
		}
		value.SetBool(on)
	case reflect.String:
		if among := strings.Fields(tag.Get("among")); len(among) > 0 && !slices.Contains(among, text) {
			return "one of " + strings.Join(among, ", ")
		}
		value.SetString(text)
	default:
		least, _ := strconv.ParseFloat(tag.Get("from"), 64)
		most, _ := strconv.ParseFloat(tag.Get("to"), 64)
		n, err := strconv.ParseFloat(text, 64)
		switch fits := err == nil && least <= n && n <= most; {
		case value.CanInt() && fits && n == float64(int64(n)):
			value.SetInt(int64(n))
		case value.CanInt():
			return fmt.Sprintf("a whole number from %.0f to %.0f", least, most)
		case fits:
			value.SetFloat(n)
		default:
			return fmt.Sprintf("a number from %.0f to %.0f", least, most)
		}
	}
	return ""
}

// Check fails if a setting is out of its range.
func (s Settings) Check() error {
	for _, setting := range s.All() {
		if err := s.Set(setting.Name, fmt.Sprint(setting.Value)); err != nil {
			return err
		}
	}
	return nil
}

// Subordinate reports whether a switch only narrows another, as those of the situation's lines do.
func Subordinate(name string) bool {
	return strings.HasPrefix(name, "situation_") || name == "study_gaps"
}
