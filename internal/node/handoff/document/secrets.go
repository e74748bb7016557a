package document

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/base/base/internal/text/markdown"
)

// secretForm is one shape of credential. Its pattern's group is the secret itself.
type secretForm struct {
	name      string
	pattern   *regexp.Regexp
	looksReal func(value string) bool // nil when the shape is proof enough
}

var secretForms = sync.OnceValue(func() []secretForm {
	const (
		// A name may be closed by a quote or Markdown's emphasis, and its value opened by one.
		closing = "[\"'*`]{0,2}"
		key     = `(?:secret|token|api[_-]?key|(?:secret|access|private)[_-]key)` + closing
		pass    = `pass(?:word|wd|phrase)` + closing
		value   = `(?:\*\*[ \t]+)?` + "[\"'`]?([^\\s\"'`,;]+)"
	)
	form := func(name, pattern string, looksReal func(string) bool) secretForm {
		return secretForm{name, regexp.MustCompile(pattern), looksReal}
	}
	return []secretForm{
		form("a private key", `-----BEGIN ([A-Z ]*PRIVATE KEY[A-Z ]*-----(?:\s+[A-Za-z0-9+/=]{16,})*)`, nil),
		form("a GitHub token", `\b(gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,})`, nil),
		form("an AWS access key", `\b((?:AKIA|ASIA)[A-Z0-9]{16})\b`, nil),
		form("an API key", `\b(sk-[\w-]{20,})`, isRandom),
		form("an API key", `\b([sr]k_(?:live|test)_\w{16,}|AIza[\w-]{30,}|glpat-[\w-]{20,}|xox[abeprs]-\d[\w-]{10,}|(?:npm|hf)_[A-Za-z0-9]{30,})`, nil),
		form("a signed token", `\b(eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,})`, nil),
		form("a bearer token", `(?i)\bbearer[ \t]+([\w.~+/=-]{12,})`, isRandom),
		form("a password", `(?i)\bauthorization:[ \t]*basic[ \t]+([A-Za-z0-9+/]{12,}={0,2})`, isBasicCredential),
		form("a webhook's key", `hooks\.slack\.com/services/\w+/\w+/(\w{20,})`, isMixed),
		form("a password in a URL", `://[^\s/:@]*:([^\s/@]+)@`, isLiteral),
		form("a password", `(?i)--`+pass+`[ \t]+`+value, isMixed),
		form("a password", `(?i)`+pass+`=`+value, isLiteral),
		form("a password", `(?i)(?:`+pass+`|(?-i:_PASS|_PWD))[ \t]*[=:][ \t]*`+value, isMixed),
		form("a token or key", `(?i)`+key+`[ \t]*=[ \t]*`+value, func(v string) bool { return isMixed(v) || isLiteral(v) && isRandom(v) }),
		form("a token or key", `(?i)`+key+`:[ \t]*`+value, func(v string) bool { return isLiteral(v) && len(v) >= 16 && isRandom(v) }),
	}
})

// notASecret is what code and prose put where a secret could be: a stock word, an
// object's member, a variable named for a password, or how one is encoded or kept.
var notASecret = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:password|secret|changeme|redacted|example|placeholder|required|optional|postgres|your.*` +
		`|(?:self|this|cfg|config|settings|opts|options|args|process\.env)\.[a-z_.]+|[a-z]+\d?\.(?:password|token)|password_(?:hash|field|file)` +
		`|base64(?:-encoded)?|argon2(?:id)?|sha256|pbkdf2|oauth2|1password)$`)
})

// isLiteral is false for what stands in for a secret: a variable, a call, a mask, a stock word.
func isLiteral(value string) bool {
	lower := strings.ToLower(strings.TrimRight(value, ".)"))
	if len(lower) < 6 || strings.ContainsAny(lower[:1], "$<{[%*=/~") || strings.ContainsAny(lower, "([…") || strings.Trim(lower, "x*.-_") == "" {
		return false
	}
	isFile := strings.Contains(lower, "/") && isFileExtension(path.Ext(lower))
	return !isFile && !notASecret().MatchString(lower) && !strings.HasSuffix(value, "...")
}

func isBasicCredential(value string) bool {
	decoded, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(value, "="))
	return err == nil && utf8.Valid(decoded) && bytes.ContainsRune(decoded, ':')
}

// isMixed wants letters with digits, which ordinary words and numbers lack.
func isMixed(value string) bool {
	return isLiteral(value) && strings.ContainsFunc(value, unicode.IsLetter) && strings.ContainsFunc(value, unicode.IsDigit)
}

// isRandom tells a generated string from hyphenated words.
func isRandom(value string) bool {
	mixedParts := 0
	for part := range strings.FieldsFuncSeq(value, func(r rune) bool { return strings.ContainsRune("-_./", r) }) {
		mixed := strings.ContainsFunc(part, unicode.IsLetter) && strings.ContainsFunc(part, unicode.IsDigit)
		if mixed {
			mixedParts++
		}
		if len(part) >= 20 || mixed && len(part) >= 10 {
			return true
		}
	}
	return mixedParts >= 3
}

type secret struct {
	span
	form string
}

// findSecrets returns the secrets in text, in order and without overlaps.
func findSecrets(text string) []secret {
	var found []secret
	for _, form := range secretForms() {
		for _, match := range form.pattern.FindAllStringSubmatchIndex(text, -1) {
			if at := (span{match[2], match[3]}); form.looksReal == nil || form.looksReal(at.of(text)) {
				found = append(found, secret{at, form.name})
			}
		}
	}
	slices.SortStableFunc(found, func(a, b secret) int { return a.start - b.start })
	var distinct []secret
	for _, s := range found {
		if last := len(distinct) - 1; last >= 0 && s.start < distinct[last].end {
			distinct[last].end = max(distinct[last].end, s.end)
		} else {
			distinct = append(distinct, s)
		}
	}
	return distinct
}

// redact overwrites secrets, keeping every offset, so that no later check can quote one.
func redact(text string, secrets []secret) string {
	redacted := []byte(text)
	for _, s := range secrets {
		markdown.Overwrite(redacted[s.start:s.end], 'x')
	}
	return string(redacted)
}

// Redacted returns text with "[redacted]" in place of each secret.
func Redacted(text string) string {
	for _, s := range slices.Backward(findSecrets(text)) {
		text = text[:s.start] + "[redacted]" + text[s.end:]
	}
	return text
}

func (d *Document) describeSecrets(secrets []secret) []string {
	const described = 20
	var violations []string
	for i, s := range secrets {
		if i == described {
			return append(violations, fmt.Sprintf("Potential secret found: %d more", len(secrets)-i))
		}
		line := 1 + strings.Count(d.source[:s.start], "\n")
		violations = append(violations, fmt.Sprintf("Potential secret found: %s in %s (line %d)", s.form, d.sectionAt(s.start), line))
	}
	return violations
}
