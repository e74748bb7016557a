package xmlstream

import (
	"encoding/hex"
	"encoding/xml"
	"strings"

	"github.com/base/base/internal/lex"
)

// The decoder knows only the names of XML's fourth edition. So in a name each
// byte past ASCII reaches it as this letter and two hexadecimal digits.
const maskLetter = "À"

func mask(c byte) []byte { return hex.AppendEncode([]byte(maskLetter), []byte{c}) }

// unmask restores a name, and checks it by the fifth edition.
func (r *Reader) unmask(name *xml.Name) {
	for _, part := range [...]*string{&name.Space, &name.Local} {
		if !strings.Contains(*part, maskLetter) {
			continue
		}
		pieces := strings.Split(*part, maskLetter)
		text := []byte(pieces[0])
		for _, piece := range pieces[1:] {
			text, _ = hex.AppendDecode(text, []byte(piece[:min(2, len(piece))])) // as mask wrote them
			text = append(text, piece[min(2, len(piece)):]...)
		}
		if *part = string(text); !lex.ValidNCName(*part) {
			r.Fail("expected an XML name, found %s", lex.Quote(*part))
		}
	}
}
