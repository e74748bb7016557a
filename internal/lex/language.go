package lex

import (
	"regexp"
	"strings"
	"sync"

	"github.com/base/base/graph/rdf"
)

// ValidLanguage reports whether the grammars take tag for a language tag.
func ValidLanguage(tag string) bool { return tag != "" && languageLength(tag) == len(tag) }

// languageLength returns the length of the language tag that s starts with.
func languageLength(s string) int {
	end := 0
	for end < len(s) && isLetter(s[end]) {
		end++
	}
	for end > 0 && end < len(s) && s[end] == '-' {
		i := end + 1
		for i < len(s) && (isLetter(s[i]) || isDigit(s[i])) {
			i++
		}
		if i == end+1 {
			break
		}
		end = i
	}
	return end
}

// languageTag is the grammar of BCP 47: language, script, region, variants,
// extensions and private use, or one of the older tags that do not fit it.
var languageTag = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?i:([a-z]{2,3}(-[a-z]{3}){0,3}|[a-z]{4,8})(-[a-z]{4})?(-[a-z]{2}|-\d{3})?` +
		`(-[a-z\d]{5,8}|-\d[a-z\d]{3})*(-[a-wyz\d](-[a-z\d]{2,8})+)*(-x(-[a-z\d]{1,8})+)?|x(-[a-z\d]{1,8})+` +
		`|en-gb-oed|sgn-(be-fr|be-nl|ch-de)|i-(ami|bnn|default|enochian|hak|klingon|lux|mingo|navajo|pwn|tao|tay|tsu))$`)
})

// WellFormedLanguage reports whether tag is well-formed by BCP 47, as RDF
// requires. That is stricter than [ValidLanguage].
func WellFormedLanguage(tag string) bool {
	if !ValidLanguage(tag) {
		return false
	}
	usual := len(tag) == len("en") || len(tag) == len("en-GB") && tag[2] == '-' && isLetter(tag[3]) && isLetter(tag[4])
	return usual || languageTag().MatchString(tag)
}

// BadLanguage words the refusal of a tag that is not well-formed.
func BadLanguage(tag string) string {
	return "expected a language tag such as en-GB, found " + Quote(tag)
}

// Tag returns what follows the "@" of a literal: its language and any direction.
func Tag(t rdf.Term) string {
	if t.Direction() == rdf.NoDirection {
		return t.Language()
	}
	return t.Language() + "--" + t.Direction().String()
}

// Tagged is the inverse of [Tag]. It reports false for an unknown direction.
func Tagged(text, tag string) (t rdf.Term, ok bool) {
	language, name, directed := strings.Cut(tag, "--")
	if !directed {
		return rdf.LangString(text, tag), true
	}
	direction, ok := rdf.ParseDirection(name)
	return rdf.DirLangString(text, language, direction), ok
}

// NeedsTag reports whether a datatype is one that only a language tag can give.
func NeedsTag(datatype string) bool {
	return datatype == rdf.RDFLangString || datatype == rdf.RDFDirLangString
}
