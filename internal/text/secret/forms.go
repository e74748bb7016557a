package secret

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// form is one shape of credential.
type form struct {
	name      string
	openings  []string // a match starts with one of these, of three bytes or more
	anyCase   bool     // of the openings, which are then given in lower case
	wholeWord bool     // no letter or digit comes before an opening
	// pattern matches from the opening on. The group that matches is the secret.
	// It must not read far and then fail, or the work would not be linear.
	pattern   func() *regexp.Regexp
	looksReal func(v value) bool // nil when the shape is proof enough
}

func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:` + pattern + `)`) })
}

// issued is a credential that its issuer marks with a prefix.
func issued(name, prefixes, pattern string, looksReal func(value) bool) *form {
	return &form{name: name, openings: strings.Fields(prefixes), wholeWord: true, pattern: lazy(pattern), looksReal: looksReal}
}

// labelled is a credential that only the text before it gives away.
func labelled(name, labels, pattern string, looksReal func(value) bool) *form {
	return &form{name: name, openings: strings.Fields(labels), anyCase: true, pattern: lazy(`(?i)` + pattern), looksReal: looksReal}
}

func forms() []*form {
	const (
		// A label may be closed by a quote or Markdown's emphasis.
		closing = `\\?["'*` + "`]{0,2}"
		pass    = `pass(?:word|wd|phrase)` + closing
		key     = `(?:secret|token|api[_-]?key|(?:secret|access|private)[_-]key)` + closing
		assign  = `[ \t]*(?::=|=>|[=:])[ \t]*`
		word    = "[^\\s\"'`,;]"
		// A value runs to its closing quote, or else to the end of the word or of a URL's parameter.
		given = `(?:\*\*[ \t]+)?(?:"([^\s"]+)"|'([^\s']+)'|\\?["'` + "`]?(" + word + `+?)(?:&[\w.-]+=|\\[nr"]|[\s"',;` + "`]|$))"

		// A key's lines may be indented, quoted, commented out or in a string literal.
		gap     = `(?:[\s>#"'+,]|\\+[rn])`
		armour  = `[A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----`
		headers = `(?:` + gap + `*(?:(?:Proc-Type|DEK-Info): [\w,-]+|(?:Version|Comment): [^\n\\-]*))*`
		base64  = `[A-Za-z0-9+/=]`
		block   = `-----BEGIN ` + armour + headers + `(?:` + gap + `*` + base64 + `{16,})+` +
			`(?:(?:` + gap + `+` + base64 + `+){0,2}` + gap + `*-----END ` + armour + `)?`
	)
	return []*form{
		{name: "a private key", openings: []string{"-----BEGIN "}, pattern: lazy(`(` + block + `)`)},
		issued("a GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", `(gh._[A-Za-z0-9]{20,}|github_pat_\w{20,})`, nil),
		issued("an AWS access key", "AKIA ASIA", `([A-Z0-9]{20})\b`, nil),
		issued("an API key", "sk-", `(sk-[\w-]{20,})`, value.isRandom),
		issued("an API key", "sk_live_ sk_test_ rk_live_ rk_test_", `(\w{24,})`, nil),
		issued("an API key", "AIza glpat- xox", `(AIza[\w-]{30,}|glpat-[\w-]{20,}|xox[abeprs]-\d[\w-]{10,})`, nil),
		issued("an API key", "npm_ hf_", `([a-z]+_[A-Za-z0-9]{30,})`, nil),
		issued("a signed token", "eyJ", `([\w-]{11,}(?:\.[\w-]+){0,2})`, value.isSigned),
		labelled("a bearer token", "bearer", `bearer[ \t]+([\w.~+/=-]{12,})`, value.isRandom),
		labelled("a password", "authorization", `authorization`+closing+`:[ \t]*["']?basic[ \t]+([a-z0-9+/]{12,}={0,2})`, value.isBasicCredential),
		labelled("a webhook's key", "hooks.slack.com/", `hooks\.slack\.com/services/\w+/\w+/(\w{20,})`, value.isMixed),
		labelled("a password in a URL", "://", `://[^\s/:@]*:([^\s/]+)@`, value.isLiteral),
		labelled("a password", "--pass", `--`+pass+`[ \t]+`+given, value.isMixed),
		labelled("a password", "passw passp", pass+assign+given, value.isPassword),
		{name: "a password", openings: []string{"_PASS", "_PWD"}, pattern: lazy(`_(?:PASS|PWD)` + assign + given), looksReal: value.isMixed},
		labelled("a token or key", "secret token apikey api_key api-key access_key access-key private_key private-key", key+assign+given, value.isKey),
	}
}

// match tries the form at an offset. It returns the secret, if there is one,
// and how far the form has read.
func (f *form) match(text string, at int) (m Match, read int) {
	rest := text[at:]
	opens := func(opening string) bool {
		return strings.HasPrefix(rest, opening) || f.anyCase && len(rest) >= len(opening) && strings.EqualFold(rest[:len(opening)], opening)
	}
	if !slices.ContainsFunc(f.openings, opens) || f.wholeWord && endsInWord(text[:at]) {
		return Match{}, at
	}
	groups := f.pattern().FindStringSubmatchIndex(rest)
	for i := 2; i < len(groups); i += 2 {
		start, end := groups[i], groups[i+1]
		if start < 0 {
			continue
		}
		v := value{text: rest[start:end], label: rest[:start]}
		if i > 2 && i+2 == len(groups) { // the last of several: no quote closes it
			v.text = withoutSurroundings(v.text)
		}
		if f.looksReal == nil || f.looksReal(v) {
			m = Match{at + start, at + start + len(v.text), f.name}
		}
		return m, at + end
	}
	return Match{}, at
}

// endsInWord takes the n of an escaped line end for no letter.
func endsInWord(text string) bool {
	if text == "" || strings.HasSuffix(text, `\n`) || strings.HasSuffix(text, `\t`) {
		return false
	}
	last := text[len(text)-1]
	return '0' <= last && last <= '9' || 'a' <= last|0x20 && last|0x20 <= 'z'
}
