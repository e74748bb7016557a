package bytewise

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestAgreesWithTheStandardLibrary(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	random := func(alphabet string, most int) string {
		text := make([]byte, r.IntN(most))
		for i := range text {
			text[i] = alphabet[r.IntN(len(alphabet))]
		}
		return string(text)
	}
	for range 20_000 {
		if text, part := random("bc\x00\xff", 40), random("bc\x00\xff", 6); Contains(text, part) != strings.Contains(text, part) {
			t.Fatalf("Contains(%q, %q) is %v", text, part, Contains(text, part))
		}
		text := random("@AZ[`az{\x00\x7fm\x80", 20)
		upper, upperOK := Upper(nil, text)
		lower, lowerOK := Lower(nil, text)
		ascii := !strings.Contains(text, "\x80")
		if upperOK != ascii || lowerOK != ascii || ascii && (string(upper) != strings.ToUpper(text) || string(lower) != strings.ToLower(text)) {
			t.Fatalf("%q gave %q, %v and %q, %v", text, upper, upperOK, lower, lowerOK)
		}
	}
}
