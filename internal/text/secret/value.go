package secret

import (
	"bytes"
	"encoding/base64"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// value is what stands where a secret could.
type value struct {
	text  string
	label string // from the form's opening up to the text, as in `token = "`
}

// withoutSurroundings takes off what ends the sentence, the call or the tag that a bare value is in.
func withoutSurroundings(text string) string {
	if strings.HasSuffix(text, "...") {
		return text
	}
	text, _, _ = strings.Cut(text, "</")
	return strings.TrimRight(text, ".:)]}>|*")
}

func (v value) isQuoted() bool { return strings.ContainsAny(v.label[max(0, len(v.label)-1):], "\"'`") }

// isAssigned is true of NAME=value, as a shell, a URL or a .env file has it.
func (v value) isAssigned() bool {
	return strings.Contains(v.label, "=") && !strings.ContainsAny(v.label, " \t")
}

func (v value) isPassword() bool { return v.isMixed() || v.isAssigned() && v.isLiteral() }

// isKey asks more of a value that may be a variable in code, or a word after a colon.
func (v value) isKey() bool {
	if strings.Contains(v.label, "=") {
		return v.isMixed() && (v.isAssigned() || v.isQuoted() || len(v.text) >= 32) || v.isLiteral() && v.isRandom()
	}
	return len(v.text) >= 16 && v.isLiteral() && v.isRandom()
}

// standIn is what code and prose put where a secret could be: a stock word, an object's
// member, a variable named for a secret, how one is encoded or kept, or the file that holds it.
var standIn = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:changeme|redacted|example|placeholder|required|optional|undefined|string|postgres|your.*` +
		`|(?:self|this|cfg|config|settings|opts|options|args|process\.env)\.[a-z_.]+|password_(?:hash|field|file)` +
		`|(?:[a-z_.]*|[a-z]+\d\.)(?:password|passwd|passphrase|secret|token)|[a-z_.]+[_.](?:pass|pwd?|key)` +
		`|base64(?:-encoded)?|argon2(?:id)?|sha256|pbkdf2|oauth2|1password|https?://.*|-?0x[0-9a-f]{1,8}|.*/[^/]*\.[a-z]{1,4})$`)
})

// isLiteral is false for what stands in for a secret: a variable, a call, a mask, a stock word.
func (v value) isLiteral() bool {
	const longestStandIn = 200
	lower := strings.ToLower(v.text)
	isCode := strings.ContainsAny(lower, "([") && !v.isQuoted() || strings.Contains(lower, Mark)
	if len(lower) < 6 || strings.ContainsAny(lower[:1], "$<{[(%*=/~&") || isCode || strings.Trim(lower, "x*.-_") == "" {
		return false
	}
	isCut := strings.HasSuffix(lower, "...") || strings.Contains(lower, "…")
	return !isCut && (len(lower) > longestStandIn || !standIn().MatchString(lower))
}

// isMixed wants letters with digits, which ordinary words and numbers lack.
func (v value) isMixed() bool { return hasLetterAndDigit(v.text) && v.isLiteral() }

func hasLetterAndDigit(text string) bool {
	isLatin := func(r rune) bool { return r < utf8.RuneSelf && unicode.IsLetter(r) }
	return strings.ContainsFunc(text, isLatin) && strings.ContainsFunc(text, unicode.IsDigit)
}

// isRandom tells a generated string from joined words.
func (v value) isRandom() bool {
	mixedParts := 0
	for part := range strings.FieldsFuncSeq(v.text, func(r rune) bool { return r >= utf8.RuneSelf || strings.ContainsRune("-_./:", r) }) {
		mixed := hasLetterAndDigit(part)
		if mixed {
			mixedParts++
		}
		if (len(part) >= 20 || mixed && len(part) >= 10) && !camelCase().MatchString(part) {
			return true
		}
	}
	return mixedParts >= 3
}

var camelCase = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[A-Z]?[a-z]+\d{0,5}(?:[A-Z][a-z]{2,}\d{0,5}|To|Of|By|In|Id|ID|API|URL|HTTP)+$`)
})

func (v value) isBasicCredential() bool {
	decoded, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(v.text, "="))
	return err == nil && utf8.Valid(decoded) && bytes.ContainsRune(decoded, ':')
}

// isSigned wants the three parts of a JSON Web Token.
func (v value) isSigned() bool {
	parts := strings.Split(v.text, ".")
	return len(parts) == 3 && strings.HasPrefix(parts[1], "eyJ") && len(parts[2]) >= 8
}
