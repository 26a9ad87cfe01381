package fact

import (
	"strings"

	"sbox/domain/internal/words"
)

// These are the words by which a sentence is cut up. An underscore joins those of a phrase.
var (
	// doubts are the words with which a sentence does not plainly assert its claim.
	doubts = words.NewSet(`not no never neither nor may might could would should if unless whether perhaps maybe probably
		possibly allegedly reportedly seldom rarely hardly formerly previously once suppose assume assuming imagine`)
	conjunctions = words.NewSet(`but because although though while whereas when whenever where which who whose so if unless`)
	relatives    = words.NewSet(`that which who whose where`)
	copulas      = words.NewSet(`am is are was were`)
	finites      = words.NewSet(`is are was were has have had does must will`)
	// reports are verbs whose object may be a clause.
	reports  = words.NewSet(`said thought knew believed showed found heard felt claimed argued proved reported confirmed decided`)
	pronouns = words.NewSet(`you he she it they this that these those there here what who which how why when where
		him them his her its their your someone something everyone everything nobody nothing`)
	thirdPersons = words.NewSet(`it he she they`)
	theirs       = words.NewSet(`its his her their`)
	firstPersons = words.NewSet(`i my we our`)
	contractions = map[string]string{"I'm": "I am", "I've": "I have", "We're": "We are", "We've": "We have"}
	quantifiers  = words.NewSet(`a an another some many most several few other certain all both half`)

	irregularPlurals = words.NewSet(`people children men women mice geese teeth feet cattle bacteria fungi staff`)
	adverbs          = words.NewSet(`already always first last later longer mainly mostly often only partly sometimes soon then`)
	notAdverbs       = words.NewSet(`anomaly assembly butterfly dragonfly firefly friendly monopoly monthly multiply quarterly`)
	approximations   = words.NewSet(`about approximately around roughly`)
	// additions say that a value stands beside another, and closers may end a sentence with no change to its claim.
	additions = words.NewSet(`also too additionally`)
	closers   = words.NewSet(`now nowadays instead too`)
	// timeAdverbs, and timePointers before a word such as "year", open a sentence without a comma.
	timeAdverbs  = words.NewSet(`yesterday today tomorrow tonight now nowadays currently sometimes usually later then`)
	timePointers = words.NewSet(`last next this each every`)
	asides       = words.NewSet(`again anyway btw by_the_way correction fact for_the_record from_now_on fyi however in_fact news no note of_course
		oh ok okay once_more remember reminder so sorry these_days at_present at_the_moment update well yes`)
	// changes are the verbs that give an attribute a new value.
	changes = func() words.Set {
		set := words.Set{}
		for verb := range strings.SplitSeq("changed,rose,risen,fell,fallen,grew,grown,dropped,increased,decreased,went up,gone up,went down,gone down,"+
			"was changed,was raised,was lowered,was cut,was reduced,was increased,was updated,was reset", ",") {
			set[verb+" to"] = true
		}
		return set
	}()
)

// These are the nouns by which it is judged whether a relation has one value.
var (
	// qualities have one value, which may be an adjective.
	qualities = words.NewSet(`color colour condition gender grade level mood nationality priority rating severity shape size state status`)
	// measures have one number in each unit, or one date.
	measures = words.NewSet(`age altitude area balance birthday budget capacity charge cost count date deadline density depth diameter distance
		dose duration fare fee frequency height income length limit mass point population pressure price quota radius rate rent revenue
		salary score speed temperature threshold timeout total value voltage volume wage weight width`)
	// labels have one value, which is a word or a code.
	labels = words.NewSet(`address code email extension flavor flavour habitat hostname id job name number occupation passcode password pin
		postcode profession religion scent smell symbol taste texture title url username version`)
	choosers = words.NewSet(`favorite favourite preferred`)
	// offices are held by one bearer of a name.
	offices = words.NewSet(`accountant assistant bank boss boyfriend capital captain ceo cfo chair chairman chairwoman chancellor chief coach
		cto dean dentist director doctor editor employer father girlfriend governor head headquarters hometown husband king landlady
		landlord lawyer lead leader manager mayor mentor minister mother owner president principal queen secretary spouse
		successor supervisor treasurer vet wife`)
	// shared are what one subject often has several of.
	shared = words.NewSet(`advantage alias allergy ally alternative ancestor answer application aunt author benefit branch brother cause child
		children classmate client coauthor cofounder colleague competitor component consequence contributor cousin coworker creator customer
		daughter dependency descendant developer disadvantage drawback effect element employee enemy example exception export factor
		feature founder friend function goal grandchild granddaughter grandfather grandmother grandparent grandson guest hobby import
		ingredient interest inventor investor issue language maintainer meaning member moon neighbor neighbour nephew nickname niece option
		output parent part participant partner patient pet predator prerequisite prey problem product property pupil reason relative
		requirement result reviewer risk rival root sibling sister skill solution son source sponsor step student subsidiary
		supplier symptom synonym tag task teacher teammate tenant tributary uncle use user victim winner`)
)

// These are the words by which values are told apart.
var (
	predicatives = words.NewSet(`abroad across ago alive asleep away beautiful boring correct crowded different difficult excellent fair
		famous friendly fun here important missing modern popular private public secret secure there unique unknown upstairs downstairs wrong`)
	// adjectiveEndings are those of many adjectives, and of some nouns too.
	adjectiveEndings = []string{"al", "ant", "ate", "ent", "ic", "ile", "ish", "y"}
	ordinals         = words.NewSet(`first second third fourth fifth sixth seventh eighth ninth tenth`)
	venues           = words.NewSet(`avenue building county district hall hospital hotel lane province region road room street valley`)
	peopleEndings    = []string{"ish", "ese", "ian", "ican"}
	peoples          = words.NewSet(`arabic asian buddhist catholic cuban czech danish dutch european french german greek hindu indian irish israeli
		jewish kenyan korean latin muslim pakistani polish protestant swiss thai welsh`)
	// Continents hold lands, which hold regions and towns, so that none rivals another.
	lands = words.NewSet(`afghanistan albania algeria america angola argentina armenia australia austria bangladesh belarus belgium bolivia
		bosnia brazil britain bulgaria cambodia cameroon canada chile china colombia congo costa_rica croatia cuba cyprus czechia
		czech_republic denmark ecuador egypt england estonia ethiopia finland france georgia germany ghana greece guatemala hungary
		iceland india indonesia iran iraq ireland israel italy jamaica japan kazakhstan kenya korea latvia lebanon libya lithuania
		malaysia mali malta mexico mongolia morocco mozambique myanmar nepal netherlands new_zealand nigeria norway pakistan panama
		paraguay peru philippines poland portugal qatar romania russia rwanda saudi_arabia scotland senegal serbia slovakia slovenia
		somalia south_africa south_korea spain sri_lanka sudan sweden switzerland syria taiwan tanzania thailand tunisia turkey uae uganda
		uk ukraine united_kingdom united_states uruguay us usa uzbekistan venezuela vietnam wales yemen zambia zimbabwe`)
	continents = words.NewSet(`africa antarctica asia europe north_america oceania scandinavia south_america`)
	regions    = words.NewSet(`alaska arizona bavaria california catalonia colorado florida illinois massachusetts michigan ohio ontario oregon
		pennsylvania quebec queensland texas tuscany virginia`)
)
