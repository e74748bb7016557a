package xregexp

import (
	"errors"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"
)

func mustCompile(t testing.TB, pattern, flags string) *Regexp {
	t.Helper()
	re, err := Compile(pattern, flags)
	if err != nil {
		t.Fatalf("%q with %q: %v", pattern, flags, err)
	}
	return re
}

func TestXPathSyntax(t *testing.T) {
	for _, c := range []struct{ pattern, flags, matches, misses string }{
		{`a.c`, "", "abc", "a\rc"},
		{`a.c`, "s", "a\nc", "ac"},
		{`^b$`, "m", "a\nb\nc", "ab"},
		{`b$`, "", "ab", "ab\n"},
		{` a b [ ] \ d`, "x", "ab 1", "a b 1"},
		{`A.[`, "qi", "a.[", "ab["},
		{`^\d$`, "", "٣", "x"},
		{`^\w+$`, "", "é日1", "a_b"},
		{`^[\W\d]+$`, "", "-1 ", "a"},
		{`^\S\s$`, "", "\f ", "a\f"},
		{`^\i\c*$`, "", "a:b-1", "1a"},
		{`^[a-z-[aeiou]]+$`, "", "xyz", "xaz"},
		{`^[a-z-[aeiou]]+$`, "i", "XyZ", "xAz"},
		{`^[^a-z-[0-9-[5]]]$`, "", "5", "4"},
		{`^[ab-[b]]$`, "", "a", "b"},
		{`[a-[a]]|z`, "", "z", "a"},
		{`^[-a^+-]+$`, "", "-^+", ","},
		{`^\p{IsGreek}\P{IsBasicLatin}$`, "", "αé", "αe"},
		{`^\p{Lu}$`, "i", "É", "é"},
		{`kelvins`, "i", "\u212Aelvin\u017F", "kelvin"},
		{`[Aa]b`, "", "Ab", "AB"},
		{`(?:ab)+?c\/`, "", "ababc/", "ac/"},
		{`\bcat\b`, "", "a cat.", "cats"},
	} {
		if re := mustCompile(t, c.pattern, c.flags); !re.Match(c.matches) || re.Match(c.misses) {
			t.Errorf("%q with %q: %v on %q, %v on %q", c.pattern, c.flags, re.Match(c.matches), c.matches, re.Match(c.misses), c.misses)
		}
	}
}

func TestRefusals(t *testing.T) {
	for pattern, want := range map[string]error{
		`(`: errInvalid, `[a`: errInvalid, `[]`: errInvalid, `a\`: errInvalid, `\y`: errInvalid, `[z-a]`: errInvalid,
		`*a`: errInvalid, `a{2,1}`: errInvalid, `\p{Nope}`: errInvalid, `[a-\d]`: errInvalid,
		`(a)\1`: ErrUnsupported, `a(?=b)`: ErrUnsupported, `a{1001}`: ErrUnsupported, `\p{IsNope}`: ErrUnsupported,
		strings.Repeat("[a-", 100): ErrUnsupported, strings.Repeat(`\W`, 1000): ErrUnsupported,
	} {
		if _, err := Compile(pattern, ""); !errors.Is(err, want) {
			t.Errorf("%.20q: %v, want %v", pattern, err, want)
		}
	}
	if _, err := Compile("a", "g"); !errors.Is(err, errInvalid) {
		t.Errorf("an unknown flag: %v", err)
	}
}

func TestReplace(t *testing.T) {
	const failed = "failed"
	for _, c := range []struct{ text, pattern, replacement, flags, want string }{
		{"abcd", "(ab)|(a)", "[1=$1][2=$2]", "", "[1=ab][2=]cd"},
		{"abab", "b", `\$\\`, "", `a$\a$\`},
		{"abab", "ab", "x", "", "xx"},
		{"abab", "^ab", "x", "", "xab"},
		{"aBab", "b", "$0$0x", "i", "aBBxabbx"},
		{"ab", "(a)", "$12$5", "", "a2b"},
		{"a.b", ".", `$1\`, "q", `a$1\b`},
		{"ab", "x*", "y", "", failed},
		{"ab", "a", "$", "", failed},
		{"ab", "a", `\n`, "", failed},
		{strings.Repeat("a", 2000), ".", strings.Repeat("$0", 2000), "", failed},
	} {
		got, ok := mustCompile(t, c.pattern, c.flags).Replace(c.text, c.replacement, func(size int) bool { return size < 1e6 })
		if !ok {
			got = failed
		}
		if got != c.want {
			t.Errorf("%q by %.20q in %.20q is %.20q, want %q", c.pattern, c.replacement, c.text, got, c.want)
		}
	}
}

func TestShortCutsNeverChangeTheAnswer(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	join := func(pieces []string, most int) string {
		var text strings.Builder
		for range r.IntN(most) {
			text.WriteString(pieces[r.IntN(len(pieces))])
		}
		return text.String()
	}
	pieces := strings.Fields(`a b A k ab é É [ab] [Aa] [^a] . | ( ) ? * + {2} {0,1} ^ $ (a|bk) (?i) (?-i:a) 1 [1k] \b \B \n \s +?`)
	letters := strings.Split("a,b,A,B,k,K,\u212A,é,É,1,z,@,`,{,ab, ,\n", ",")
	for range 10_000 {
		pattern, flags := join(pieces, 7), []string{"", "i", "m", "si"}[r.IntN(4)]
		re, err := Compile(pattern, flags)
		for i := 0; err == nil && i < 20; i++ {
			agreeWithGo(t, re, join(letters, 12))
		}
	}
}

func agreeWithGo(t *testing.T, re *Regexp, text string) {
	t.Helper()
	if got := re.Match(text); got != re.re.MatchString(text) {
		t.Fatalf("matching %v on %q gives %v", re.re, text, got)
	}
	if got, ok := re.Replace(text, "-", func(int) bool { return true }); ok && got != re.re.ReplaceAllString(text, "-") {
		t.Fatalf("replacing %v in %q gives %q", re.re, text, got)
	}
}

func TestMatchingGoesOnWhenTheAutomatonOverflows(t *testing.T) {
	r, re := rand.New(rand.NewPCG(7, 8)), mustCompile(t, `a[ab]{16}$`, "")
	for range 200 {
		text := make([]byte, 100)
		for i := range text {
			text[i] = "ab"[r.IntN(2)]
		}
		agreeWithGo(t, re, string(text))
	}
	if re.automaton != nil {
		t.Error("the automaton did not overflow")
	}
}

func FuzzCompile(f *testing.F) {
	f.Add(`^[a-z-[aeiou]]\p{Lu}(b|cd)+`, "ix", "xBcd")
	f.Fuzz(func(t *testing.T, pattern, flags, text string) {
		if re, err := Compile(pattern, flags); err == nil && utf8.ValidString(text) {
			agreeWithGo(t, re, text)
		}
	})
}

func BenchmarkMatch10000Notes(b *testing.B) {
	r := rand.New(rand.NewPCG(5, 6))
	words := strings.Fields("oauth token vault retry cache index the of queue Deploy schema budget review parser lock timeout hook branch merge")
	notes := make([]string, 10_000)
	for i := range notes {
		for len(notes[i]) < 400 {
			notes[i] += words[r.IntN(len(words))] + " "
		}
	}
	for _, pattern := range []string{`oauth token (vault|retry)`, `deploy schema.*lock timeout`, `^cache`, `kubernetes`, `\d{4}`} {
		re := mustCompile(b, pattern, "i")
		unfiltered, noAutomaton := mustCompile(b, pattern, "i"), mustCompile(b, pattern, "i")
		unfiltered.filter, noAutomaton.automaton = prefilter{}, nil
		for name, match := range map[string]func(string) bool{
			"ours": re.Match, "no-prefilter": unfiltered.Match, "no-automaton": noAutomaton.Match, "regexp": re.re.MatchString,
		} {
			b.Run(pattern+"/"+name, func(b *testing.B) {
				for b.Loop() {
					for _, note := range notes {
						match(note)
					}
				}
			})
		}
	}
}

func TestLongWorkStopsWhenAsked(t *testing.T) {
	text := strings.Repeat("a", 4<<10) + " "
	for _, polls := range []int{0, 1 << 30} {
		re, left := mustCompile(t, `(a|aa){1,400}(a|b){500}\b[^a]`, ""), polls
		re.Alive = func() bool {
			left--
			return left >= 0
		}
		if found := re.Match(text); found != (polls > 0) || left == polls {
			t.Errorf("alive for %d polls: Match gave %t after %d", polls, found, polls-left)
		}
	}
	text = strings.Repeat("ab", briefWork/4)
	for alive, want := range map[bool]string{false: "", true: strings.Repeat("b", briefWork/4)} {
		re := mustCompile(t, `a(b)`, "")
		re.Alive = func() bool { return alive }
		if got, _ := re.Replace(text, "$1", func(int) bool { return true }); got != want {
			t.Errorf("alive %t: Replace gave %d bytes, want %d", alive, len(got), len(want))
		}
	}
}
