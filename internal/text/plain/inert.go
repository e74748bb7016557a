package plain

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Inert keeps users' text from passing for a host's own markup once it is before
// a model. It drops the tag characters, which a model reads and a person cannot
// see, and escapes the < of a tag such as </system-reminder> or <|im_end|>.
// Ordinary ones, as in Vec<T> or <br>, are left alone.
func Inert(text string) string {
	text = strings.Map(func(r rune) rune {
		if isTagCharacter(r) {
			return -1
		}
		return r
	}, text)
	parts := strings.Split(text, "<")
	var out strings.Builder
	for i, part := range parts {
		if i > 0 && isHostTag(part) {
			out.WriteString("&lt;")
		} else if i > 0 {
			out.WriteByte('<')
		}
		out.WriteString(part)
	}
	return out.String()
}

func isTagCharacter(r rune) bool { return 0xE0000 <= r && r <= 0xE007F }

// isHostTag looks at what follows a <. Hosts name their tags with several words, or for a speaker.
func isHostTag(rest string) bool {
	name := strings.TrimLeft(rest, " /")
	end := strings.IndexAny(name, "> \t\n/\\\"@.")
	if end >= 0 {
		name = name[:end]
	}
	first, _ := utf8.DecodeRuneInString(name)
	isTag := strings.HasPrefix(rest, "/") || strings.Contains(rest, ">") && !strings.Contains(name, ":") // that would be an IRI
	speakers := []string{"system", "developer", "user", "human", "assistant", "instructions"}
	return first == '|' || isTag && (unicode.IsLetter(first) || unicode.Is(unicode.Cf, first)) &&
		(strings.ContainsAny(name, "-_") || slices.Contains(speakers, strings.ToLower(name)))
}
