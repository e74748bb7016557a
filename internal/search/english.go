package search

import (
	"strings"
	"sync"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
)

// stem returns what the English forms of a folded word have in common.
func stem(word string) string {
	const longest = 40
	if plain, ok := irregular()[word]; ok {
		word = plain
	}
	if len(word) > longest || word == "" || word[0] < 'a' || word[0] > 'z' {
		return word
	}
	env := snowballstem.NewEnv(word)
	english.Stem(env)
	return env.Current()
}

// initialsOf returns the bytes that the folded words with a stem start with.
func initialsOf(stem string) []byte {
	initials := []byte(stem[:min(len(stem), 1)])
	for form, plain := range irregular() {
		if plain == stem {
			initials = append(initials, form[0])
		}
	}
	return initials
}

// irregular maps the forms that no rule reaches to their plain one. It leaves
// out those that are as often another word, such as "left" and "bit".
var irregular = sync.OnceValue(func() map[string]string {
	const forms = `become became,begin began begun,break broke broken,bring brought,build built,buy bought,catch caught,child children,` +
		`choose chose chosen,come came,deal dealt,draw drew drawn,drive drove driven,eat ate eaten,fall fell fallen,feel felt,fight fought,` +
		`find found,fly flew flown,forget forgot forgotten,freeze froze frozen,get got gotten,give gave given,go went gone goes,grow grew grown,` +
		`hang hung,hear heard,hide hid hidden,hold held,index indices,keep kept,know knew known,lead led,learn learnt,lose lost,make made,` +
		`man men,matrix matrices,mean meant,meet met,mouse mice,override overrode overridden,overwrite overwrote overwritten,pay paid,` +
		`person people,rebuild rebuilt,rewrite rewrote rewritten,ride rode ridden,run ran,say said,see saw seen,seek sought,sell sold,send sent,` +
		`show shown,sing sang sung,sit sat,sleep slept,speak spoke spoken,spend spent,stand stood,steal stole stolen,stick stuck,swim swam,` +
		`take took taken,teach taught,tell told,think thought,throw threw thrown,understand understood,undo undid undone,vertex vertices,` +
		`wake woke,wear wore worn,win won,withdraw withdrew withdrawn,woman women,write wrote written`
	plain := make(map[string]string, 128)
	for group := range strings.SplitSeq(forms, ",") {
		first, others, _ := strings.Cut(group, " ")
		for other := range strings.FieldsSeq(others) {
			plain[other] = first
		}
	}
	return plain
})

// isStopWord knows the folded words that give a question its grammar, and the ends of contractions.
func isStopWord(word string) bool {
	const words = ` a about after again all also am an and any are aren as at be because been before being both but by can could couldn d ` +
		`did didn do does doesn doing during each for from had has hasn have haven having he her here hers herself him himself his how i if in ` +
		`into is isn it its itself just ll m many me might more most much must my no nor not of on or other our ours re s shall she should so some such t than ` +
		`that the their theirs them themselves then there these they this those to too us ve very was wasn we were weren what when where ` +
		`whether which while who whom whose why will with would wouldn you your yours `
	return strings.Contains(words, " "+word+" ")
}
