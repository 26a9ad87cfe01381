package owner

import (
	"slices"
	"strings"

	"sbox/domain/internal/words"
)

// These are everyday words of a person's life. A word that they lack is left to the embedder.

// synonyms has, for each word of a row, the row's first.
var synonyms = func() map[string]string {
	table := map[string]string{}
	for row := range strings.SplitSeq(`mother mum mom mommy mummy mam mama|father dad daddy papa|grandmother grandma granny gran nan nana|`+
		`grandfather grandpa granddad grandad|sister sis|brother bro|husband hubby|aunt auntie|child children kid|grandchild grandchildren grandkid|`+
		`boss manager|colleague coworker workmate|roommate flatmate housemate|neighbor neighbour|doctor gp physician|landlord landlady|fiance fiancee|`+
		`dog puppy pup|cat kitten|rabbit bunny|babysitter nanny sitter babysit|lawyer solicitor attorney|barber hairdresser stylist|vet veterinarian|`+
		`color colour|film movie|flat apartment|holiday vacation|license licence|tyre tire|university uni college|phone mobile cell cellphone smartphone|`+
		`bike bicycle|surname lastname|postcode zip|author writer|goal target aim|plane flight fly flying flew|buy bought purchase|teach taught|`+
		`grow grew|break broke broken|write wrote written|take took|pay paid|keep kept|lend lent|meet met|wear wore|drive drove|win won|begin start began|`+
		`marry married wedding|pin passcode|car vehicle|internet broadband|allergy allergic|tv television|people person|shop store|go went gone|born birth|stepfather stepdad|stepmother stepmum stepmom|practice practise rehearse rehearsal|eldest oldest|advisor adviser`, "|") {
		all := strings.Fields(row)
		for _, word := range all {
			table[words.Stem(word)] = words.Stem(all[0])
		}
	}
	return table
}()

// term returns what a word has in common with its inflections and synonyms.
func term(word string) string {
	stem := words.Stem(word)
	if n := len(stem); n > 3 && stem[n-1] == stem[n-2] && stem != word && stem+"s" != word && !strings.ContainsRune("lsfze", rune(stem[n-1])) {
		stem = stem[:n-1]
	}
	if first, ok := synonyms[stem]; ok {
		return first
	}
	return stem
}

func terms(text string) words.Set {
	set := words.Set{}
	for word := range strings.FieldsSeq(text) {
		set[term(word)] = true
	}
	return set
}

var (
	kin = terms(`mother father parent grandmother grandfather grandparent sister brother sibling husband wife spouse partner boyfriend girlfriend fiance ex
		son daughter child baby twin toddler eldest oldest youngest grandson granddaughter grandchild aunt uncle cousin niece nephew
		stepmother stepmum stepmom stepfather stepdad stepson stepdaughter godson goddaughter godmother godfather friend mate roommate neighbor colleague`)
	pets = terms(`dog cat rabbit hamster parrot horse pony fish goldfish tortoise turtle gecko snake budgie ferret pet`)
	// helpers are those of whom one has one at a time.
	helpers = terms(`boss doctor dentist vet therapist landlord accountant lawyer barber babysitter mechanic plumber electrician cleaner trainer coach teacher tutor
		instructor mentor supervisor advisor adviser assistant contractor physio midwife optician agent tenant pediatrician paediatrician psychiatrist cardiologist dermatologist pharmacist`)
	soleKin = terms(`mother father husband wife spouse partner boyfriend girlfriend fiance`)

	female = terms(`mother grandmother sister wife girlfriend daughter granddaughter aunt niece stepmother stepdaughter goddaughter godmother`)
	male   = terms(`father grandfather brother husband boyfriend son grandson uncle nephew stepfather stepson godson godfather`)

	// wider has, for a role, those that it takes in.
	wider = func() map[string]words.Set {
		table := map[string]words.Set{term("pet"): pets}
		for role, narrower := range map[string]string{
			"child": "son daughter baby twin toddler eldest oldest youngest boy girl", "baby": "son daughter", "grandchild": "grandson granddaughter", "parent": "mother father",
			"sibling": "sister brother", "grandparent": "grandmother grandfather", "spouse": "husband wife", "partner": "husband wife boyfriend girlfriend fiance",
			"mother": "parent", "father": "parent", "fish": "goldfish betta", "friend": "mate", "son": "twin boy", "daughter": "twin girl", "dog": breeds, "cat": "tabby siamese ragdoll persian",
		} {
			table[term(role)] = terms(narrower)
		}
		return table
	}()

	// belongings follow a role in a longer noun, and are no name: "my dog walker".
	belongings = terms(`walker sitter food bed groomer insurance appointment visit tank law in and who that has is was list group monitor training lesson name
		from at on with flap litter breed allergy session number surgery`)
)

const (
	breeds = `beagle labrador lab retriever collie poodle terrier spaniel greyhound bulldog pug dachshund husky corgi shepherd boxer chihuahua whippet cockapoo labradoodle mutt lurcher`
	trades = `nurse doctor teacher engineer developer programmer designer lawyer accountant architect chef cook driver pilot electrician plumber carpenter mechanic manager director
		analyst consultant scientist researcher professor lecturer student pharmacist dentist vet surgeon paramedic midwife firefighter officer librarian journalist writer editor
		translator artist musician photographer farmer barista waiter waitress bartender cashier receptionist assistant paralegal bookkeeper therapist physiotherapist
		psychologist technician welder builder florist baker postman surveyor inspector tester roofer painter carer cleaner soldier priest vicar dj hairdresser freelancer intern supervisor coordinator administrator worker clerk lead founder agent miner retired`
	colors = `red orange yellow green blue purple violet pink brown black white grey gray silver gold navy teal turquoise beige cream maroon burgundy crimson lilac
		lavender indigo mustard coral sage blonde ginger`
	diets = `vegan vegetarian veggie pescatarian pescetarian keto paleo halal kosher gluten coeliac celiac lactose flexitarian omnivore carb dairy`
)

// A field is a side of life: the words that ask about it, and those that only tell of it.
type field struct {
	name          string
	asking, signs words.Set
}

var fields = func() (all []field) {
	for _, row := range [][2]string{
		{"home live reside based city town village neighborhood neighbourhood address", "move relocate flat house street road avenue lane"},
		{"job trade occupation profession career role title position living", "promoted teach " + trades},
		{"work employer company employ firm workplace", "job hired joined office shift"},
		{"diet dietary eat eater restriction requirement", diets},
		{"allergy intolerance intolerant react reaction avoid", ""},
		{"car drive truck van", "toyota honda ford mazda subaru tesla bmw audi volvo volkswagen vw kia hyundai nissan skoda fiat renault peugeot jeep chevy corolla civic prius"},
		{"phone", "iphone pixel samsung galaxy android nokia"},
		{"computer laptop pc machine", "macbook mac thinkpad dell lenovo chromebook"},
		{"os system distro", "linux windows macos ubuntu fedora debian arch"},
		{"provider carrier network supplier", "vodafone verizon o2 ee sprint comcast internet"},
		{"language speak tongue fluent", "english spanish french german italian portuguese japanese korean mandarin chinese arabic russian dutch hindi swedish polish greek turkish"},
		{"instrument", "piano guitar violin cello viola drum bass flute clarinet trumpet saxophone sax trombone ukulele banjo oboe harp accordion"},
		{"sport exercise workout", "gym football soccer tennis basketball cricket rugby golf swim run cycle climb yoga pilates karate judo boxing hockey volleyball badminton netball gymnastics squash ballet"},
		{"hobby pastime fun interest", "love enjoy collect obsessed knit paint garden"},
		{"like love favorite prefer enjoy best fan", "obsessed adore"},
		{"dislike hate", "stand loathe detest"},
		{"fear afraid scared phobia terrified frightened", ""},
		{"medication medicine drug pill tablet med dose dosage prescription", "mg mcg inhaler insulin"},
		{"condition illness disease diagnosis health medical suffer", "asthma diabetes diabetic migraine arthritis coeliac celiac epilepsy eczema adhd anxiety diagnosed"},
		{"hurt injure injury", "sprain break twist tore fracture"},
		{"study degree major subject course", "phd master bachelor graduate"},
		{"school university attend", "study elementary primary academy graduate"},
		{"salary earn income wage", ""},
		{"cost price pay spend charge fee", "rent mortgage owe bill budget"},
		{"book novel read", ""},
		{"show series watch tv", ""},
		{"team support club", "fan"},
		{"hotel stay accommodation", "airbnb hostel inn"},
		{"trip holiday travel plane destination", "visit"},
		{"due deadline", "submit"},
		{"expire expiry renew renewal", "valid"},
		{"wake alarm", ""},
		{"bed bedtime sleep", ""},
		{"weigh weight heavy", "kg lb pound kilo stone"},
		{"tall height", "cm ft feet foot"},
		{"birthday born birth", "turn"},
		{"hometown originally grow raised", ""},
		{"commute", "bus train tram subway metro cycle walk"},
		{"drink beverage", "coffee tea latte espresso beer wine juice"},
		{"food dish meal cuisine snack eat feed", ""},
		{"gift present", "getting"},
		{"plate registration reg", ""},
		{"marry spouse", "husband wife"},
		{"boss report supervise", "supervisor"},
		{"roommate", ""},
		{"color", colors},
		{"breed", breeds},
		{"pet animal", "dog cat rabbit hamster parrot horse fish goldfish tortoise gecko " + breeds},
		{"appointment meeting session class lesson exam test interview reservation party", ""},
		{"key password pin code locker wifi account insurance passport card membership subscription bin office desk parking garage", ""},
	} {
		all = append(all, field{firstWord(row[0]), terms(row[0]), terms(row[1])})
	}
	return all
}()

// loose are the fields whose words only lie side by side, and do not stand for one another.
var loose = words.NewSet(`appointment key`)

// fieldsOf returns the names of those that some terms tell of.
func fieldsOf(all []string) (names []string) {
	for _, f := range fields {
		if slices.ContainsFunc(all, func(t string) bool { return f.asking[t] || f.signs[t] }) {
			names = append(names, f.name)
		}
	}
	return names
}

// meets reports whether a term that is told answers to one that is asked.
func meets(asked, told string) bool {
	const root = 5 // Derived words share so many letters: "supervise" and "supervisor".
	shared := 0
	for shared < min(len(asked), len(told)) && asked[shared] == told[shared] {
		shared++
	}
	derived := (shared >= root || shared >= root-1 && shared == min(len(asked), len(told))) && shared >= min(len(asked), len(told))-2 && !isRole(asked) == !isRole(told)
	agent := shared >= root-1 && shared == min(len(asked), len(told)) && max(len(asked), len(told))-shared <= len("ter")
	return asked == told || wider[asked][told] || !kin[asked] && !kin[told] && (derived || agent)
}

// akin reports whether a term that is told is in the field of one that is asked.
func akin(asked, told string) bool {
	return slices.ContainsFunc(fields, func(f field) bool { return !loose[f.name] && f.asking[asked] && (f.asking[told] || f.signs[told]) })
}

// familiar reports whether the lexicon has a term, and so would have found its like.
func familiar(t string) bool { return isRole(t) || len(fieldsOf([]string{t})) > 0 }

func isRole(t string) bool { return kin[t] || pets[t] || helpers[t] }

// empty words carry nothing that could be asked about.
var empty = words.NewSet(`my our mine ours myself owner not no yes so too very well then than but also again any some all both only just now still really actually currently
	usually normally always mostly these days anymore please thing one ones own get got gets getting exactly kind sort type called named name names ever here btw lol
	much many more lately moment right up out off down back over though bit quite pretty`)

// meaningful reports whether a token carries meaning.
func meaningful(t words.Token) bool {
	return t.Named() && t.Word != "i" || !words.IsFunction(t.Word) && !words.Links(t.Word) && !empty[t.Word]
}

// termsOf returns those of a text's meaningful words, each once.
func termsOf(text string) (all []string) {
	for _, t := range words.Tokens(text) {
		if meaningful(t) && !slices.Contains(all, term(t.Word)) {
			all = append(all, term(t.Word))
		}
	}
	return all
}
