package syntax_test

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf16"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/graph/syntax"
)

const (
	triple  = "<urn:s> <urn:p> <urn:o> .\n"
	rdfOpen = `<rdf:RDF xmlns:rdf="` + rdf.RDFNamespace + `" xmlns="urn:">`
)

// samples say the same in each format.
var samples = map[syntax.Format]string{
	syntax.NTriples: "# é\n<urn:s> <urn:p> \"é\\nb\"@fr .\n<urn:s> <urn:q> _:b .\n",
	syntax.NQuads:   "<urn:s> <urn:p> \"é\\nb\"@fr .\n\n<urn:s> <urn:q> _:b . # end\n",
	syntax.Turtle:   "@prefix : <urn:> .\n:s :p '''é\\nb'''@fr ;\n  :q [] .\n",
	syntax.TriG:     "{ <urn:s> <urn:p> '''é\\nb'''@fr ;\n  <urn:q> [] }\n",
	syntax.JSONLD:   "{\"@context\": {\"@vocab\": \"urn:\"},\n\"@id\": \"urn:s\", \"p\": {\"@value\": \"é\\nb\", \"@language\": \"fr\"},\n\"q\": {}}\n",
	syntax.RDFXML: "<?xml version='1.0' encoding='utf-8'?>\n" + rdfOpen +
		"\n<rdf:Description\n rdf:about='urn:s'><p xml:lang='fr'>é\nb</p><q rdf:nodeID='b.'/></rdf:Description>\n</rdf:RDF>\n",
}

func gzipped(t *testing.T, text string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	if _, err := io.WriteString(w, text); errors.Join(err, w.Close()) != nil {
		t.Fatal(err)
	}
	return b.String()
}

func asUTF16(text string, order binary.AppendByteOrder) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune("\uFEFF" + text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func TestRead_AsPeopleSaveFiles(t *testing.T) {
	want := []rdf.Quad{
		{Subject: rdf.IRI("urn:s"), Predicate: rdf.IRI("urn:p"), Object: rdf.LangString("é\nb", "fr")},
		{Subject: rdf.IRI("urn:s"), Predicate: rdf.IRI("urn:q"), Object: rdf.Blank("b")},
	}
	for format, clean := range samples {
		crlf := strings.ReplaceAll(clean, "\n", "\r\n")
		for name, saved := range map[string]string{
			"clean":            clean,
			"BOM":              "\uFEFF" + clean,
			"CRLF":             crlf,
			"CR":               strings.ReplaceAll(clean, "\n", "\r"),
			"no final newline": strings.TrimSpace(clean),
			"UTF-16LE":         asUTF16(crlf, binary.LittleEndian),
			"UTF-16BE":         asUTF16(clean, binary.BigEndian),
			"gzip":             gzipped(t, "\uFEFF"+crlf),
		} {
			t.Run(format.String()+"/"+name, func(t *testing.T) { wantSame(t, mustRead(t, saved, format), want) })
		}
	}
}

func TestRead_KeepsCRLFInALongString(t *testing.T) {
	for _, text := range []string{"<urn:s> <urn:p> '''a\r\nb''' .\n", "\r\n<urn:s> <urn:p> '''a\r\nb''' .\r\n"} {
		if got := mustRead(t, text, syntax.Turtle)[0].Object; got != rdf.String("a\r\nb") {
			t.Errorf("%q gave %s", text, got)
		}
	}
}

func TestRead_SaysWhereAndWhat(t *testing.T) {
	many := strings.Repeat(strings.ReplaceAll(triple, "\n", "\r\n"), 20_000)
	for _, c := range []struct {
		format     syntax.Format
		text, want string
	}{
		{syntax.NQuads, many + "<urn:é> <urn:p> 12 .", "f:20001:17: expected an object"},
		{syntax.Turtle, many + "<urn:é> <urn:p> ; .", "f:20001:17: expected an object, found ';'"},
		{syntax.NQuads, "\r\r<urn:s> <urn:p> <o> .", "f:3:17: expected an absolute IRI, found '<o>'"},
		{syntax.NQuads, "<urn:s> <urn:p> <urn:o>", "f:1:24: expected '.' or a graph name, found the end of the line"},
		{syntax.NQuads, "<urn:s> <urn:p> \"caf\xe9\" .", "f:1:21: expected UTF-8"},
		{syntax.NTriples, "<urn:s> <urn:p> <urn:o> <urn:g> .", "is this file N-Quads?"},
		{syntax.NTriples, "@prefix : <urn:> .", "is this file Turtle"},
		{syntax.Turtle, "<urn:g> { }", "is this file TriG?"},
		{syntax.Turtle, "\n ex:s a 1 .", "f:2:2: the prefix 'ex:' is not declared"},
		{syntax.Turtle, "<s> a 1 .", "f:1:1: expected an absolute IRI, found '<s>'"},
		{syntax.Turtle, "<urn:a b> a 1 .", "f:1:7: expected '>', found ' '"},
		{syntax.Turtle, `<urn:s> a "C:\data" .`, "f:1:14: expected one of t b n"},
		{syntax.Turtle, "<urn:s> a '''open\n", "f:1:11: expected ''' to close the string that starts here"},
		{syntax.Turtle, "<urn:s> a \x1b", `found '\x1b'`},
		{syntax.Turtle, "<urn:s> a " + strings.Repeat("(", 1e6), "f:1:1011: nesting is deeper than the limit of 1000 levels"},
		{syntax.TriG, "{ <urn:s> a " + strings.Repeat("[ a ", 1e4), "limit of 1000 levels"},
		{syntax.RDFXML, rdfOpen + strings.Repeat("<a>", 1e5), "limit of 1000 levels"},
		{syntax.RDFXML, rdfOpen + "\n <a>\n  </b>", "f:3:3: expected </a>, found </b>"},
		{syntax.RDFXML, rdfOpen + "\n <x:a/>", "f:2:2: the prefix 'x:' is not declared"},
		{syntax.RDFXML, rdfOpen + "<a>", "expected </a>, found the end of the input"},
		{syntax.RDFXML, "<?xml version='1.0' encoding='EBCDIC'?>", "save the file as UTF-8"},
		{syntax.NQuads, gzipped(t, many)[:200], "f: the gzip data is cut short"},
		{syntax.Turtle, gzipped(t, many)[:200], "f: the gzip data is cut short"},
	} {
		if _, err := readAll(c.text, c.format, syntax.Options{Name: "f"}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.format, err, c.want)
		}
	}
}

// repeated is an endless stream of one byte.
type repeated byte

func (r repeated) Read(p []byte) (int, error) {
	p[0] = byte(r)
	for filled := 1; filled < len(p); filled *= 2 {
		copy(p[filled:], p[:filled])
	}
	return len(p), nil
}

func TestRead_RefusesAnEndlessTerm(t *testing.T) {
	if testing.Short() {
		t.Skip("reads hundreds of megabytes")
	}
	for format, start := range map[syntax.Format]string{
		syntax.Turtle: `<urn:s> <urn:p> "`,
		syntax.RDFXML: rdfOpen + "<a><p>",
	} {
		var last error
		for _, err := range syntax.Read(io.MultiReader(strings.NewReader(start), repeated('x')), format, syntax.Options{}) {
			last = err
		}
		if last == nil || !strings.Contains(last.Error(), "longer than the limit of") {
			t.Errorf("%s: got %v", format, last)
		}
	}
}

func TestRead_BoundsWhatPrefixesAndBasesAdd(t *testing.T) {
	long := "http://e/" + strings.Repeat("x", 64<<10) + "/"
	for _, c := range []struct {
		format      syntax.Format
		start, item string
	}{
		{syntax.Turtle, "@prefix : <" + long + "> .", ":s :p :o ."},
		{syntax.TriG, "@base <" + long + "> .", "@base <a/> ."},
		{syntax.RDFXML, rdfOpen + `<a xmlns="` + long + `">`, "<p/>"},
		{syntax.RDFXML, rdfOpen + `<a xml:base="` + long + `">`, `<p rdf:resource="o"/>`},
	} {
		var last error
		for _, err := range syntax.Read(strings.NewReader(c.start+strings.Repeat(c.item, 5000)), c.format, syntax.Options{}) {
			last = err
		}
		if last == nil || !strings.Contains(last.Error(), "prefixes and bases expand") {
			t.Errorf("%s: got %v", c.item, last)
		}
	}
}

func TestRead_GoesOnAfterBadLines(t *testing.T) {
	long := strings.Repeat("x", 1<<20)
	text := "rubbish\n" + triple + `<urn:s> <urn:p> "` + long + "\" .\r\n\xff\xfe\x00\n" + triple + `<urn:s> <urn:p> "cut`
	var bad []int
	quads, err := readAll(text, syntax.NQuads, syntax.Options{OnBadLine: func(e *syntax.Error) { bad = append(bad, e.Line) }})
	if err != nil || len(quads) != 3 || quads[1].Object != rdf.String(long) || !slices.Equal(bad, []int{1, 4, 6}) {
		t.Errorf("%d quads, bad lines %v, error %v", len(quads), bad, err)
	}
}

func TestRead_GoesOnAfterALinePastTheLimit(t *testing.T) {
	if testing.Short() {
		t.Skip("reads hundreds of megabytes")
	}
	r := io.MultiReader(strings.NewReader(triple), io.LimitReader(repeated(0), 129<<20), strings.NewReader("\r\nrubbish\n"+triple))
	var bad []int
	count := 0
	for _, err := range syntax.Read(r, syntax.NQuads, syntax.Options{OnBadLine: func(e *syntax.Error) { bad = append(bad, e.Line) }}) {
		if count++; err != nil {
			t.Fatal(err)
		}
	}
	if count != 2 || !slices.Equal(bad, []int{2, 3}) {
		t.Errorf("%d quads, bad lines %v", count, bad)
	}
}

// A token must read the same wherever the edge of the lexer's window cuts it.
func TestRead_AcrossWindows(t *testing.T) {
	const text = `@prefix é.x: <urn:é> . é.x:a..b\~%41 a 1.5e+10, """q""é\u00e9"""@en-GB, ""^^é.x:, _:a.b, true, # c` + "\r\n 1."
	want := mustRead(t, text, syntax.Turtle)
	for shift := range len(text) + 1 {
		if got := mustRead(t, strings.Repeat(" ", 64<<10-shift)+text, syntax.Turtle); !slices.Equal(got, want) {
			t.Fatalf("cut after %q: got %v", text[:shift], got)
		}
	}
}

func TestRead_OptionsAndEarlyExit(t *testing.T) {
	for format, text := range samples {
		seen := 0
		for q, err := range syntax.Read(strings.NewReader(text), format, syntax.Options{Graph: rdf.IRI("urn:g")}) {
			if seen++; err != nil || q.Graph != rdf.IRI("urn:g") {
				t.Errorf("%s: got %s, %v", format, q, err)
			}
			break
		}
		var last error
		for _, err := range syntax.Read(io.MultiReader(strings.NewReader(text), iotest.ErrReader(io.ErrClosedPipe)), format, syntax.Options{}) {
			last = err
		}
		if seen != 1 || !errors.Is(last, io.ErrClosedPipe) {
			t.Errorf("%s: %d quads before the break; a failed read gave %v", format, seen, last)
		}
	}
}

func TestRead_LabelsDoNotClashWithMadeUpOnes(t *testing.T) {
	first := mustRead(t, "[] a 1 .", syntax.Turtle)[0].Subject
	if q := mustRead(t, "[] a "+first.String()+" .", syntax.Turtle)[0]; q.Subject == q.Object {
		t.Errorf("two nodes became one: %s", q)
	}
}

func TestRead_RDFXMLEntities(t *testing.T) {
	document := func(entities, content string) string {
		return "<!DOCTYPE rdf:RDF [" + entities + "]>" + rdfOpen + "<rdf:Description><p>" + content + "</p></rdf:Description></rdf:RDF>"
	}
	good := document(`<!ENTITY b '&a;&#33;&amp;'> <!-- <!ENTITY a "no"> --> <!ENTITY a "x"> <!ENTITY unused SYSTEM "f">`, "&b;&b;")
	if got := mustRead(t, good, syntax.RDFXML)[0].Object; got != rdf.String("x!&x!&") {
		t.Errorf("got %s", got)
	}
	doubling := `<!ENTITY e0 "ha">`
	for i := range 60 {
		doubling += fmt.Sprintf(`<!ENTITY e%d "&e%d;&e%[2]d;">`, i+1, i)
	}
	for want, text := range map[string]string{
		"is external":              document(`<!ENTITY a SYSTEM "other.xml">`, "&a;"),
		"refers to itself":         document(`<!ENTITY a "&b;"><!ENTITY b "&a;">`, "&a;"),
		"holds markup":             document(`<!ENTITY a "<b/>">`, "&a;"),
		"limit of 1 MiB":           document(doubling, "&e60;"),
		"times the document's":     document(`<!ENTITY a "`+strings.Repeat("x", 1e5)+`">`, strings.Repeat("&a;", 1e5)),
		"invalid character entity": document("", "&a;"),
	} {
		if _, err := readAll(text, syntax.RDFXML, syntax.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestRead_RDFXMLDetails(t *testing.T) {
	for want, text := range map[string]string{
		"café":    "<?xml version='1.0' encoding='ISO-8859-1'?>" + rdfOpen + "<rdf:Description rdf:value='caf\xe9'/></rdf:RDF>",
		"a b\nc":  rdfOpen + "<rdf:Description rdf:value='a\r\nb&#10;c'/></rdf:RDF>",
		"a<b\n&c": rdfOpen + "<rdf:Description><p>a<![CDATA[<b\n&]]><!-- - -->c</p></rdf:Description></rdf:RDF>",
		`<b xmlns="urn:" a="&quot;" z="1"><i xmlns=""></i></b>`: rdfOpen +
			`<rdf:Description><p rdf:parseType="Literal"><b z="1" a='"'><i xmlns=""/></b></p></rdf:Description></rdf:RDF>`,
	} {
		if got := mustRead(t, text, syntax.RDFXML)[0].Object.Value(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestFormatOf(t *testing.T) {
	for name, want := range map[string]syntax.Format{
		"a.nt": syntax.NTriples, "A.NQ.GZ": syntax.NQuads, "d.nt/a.TTL": syntax.Turtle, "a.trig": syntax.TriG,
		"a.owl": syntax.RDFXML, "a.gz": 0, "ttl": 0, "a.json": 0,
	} {
		if got, err := syntax.FormatOf(name); got != want || (err != nil) != (want == 0) {
			t.Errorf("%s: got %s, %v", name, got, err)
		}
	}
}

func BenchmarkRead(b *testing.B) {
	var quads []rdf.Quad
	for i := range 50_000 {
		const ns = "http://ops-sys.local/ontology#"
		objects := []rdf.Term{rdf.IRI(ns + "Note"), rdf.String(fmt.Sprint("a \"note\" of some length, number ", i)), rdf.Typed("2026-06-10T21:41:10Z", rdf.XSDDateTime)}
		quads = append(quads, rdf.Quad{
			Subject: rdf.IRI(fmt.Sprint(ns, "note/", i/6)), Predicate: rdf.IRI(fmt.Sprint(ns, "p", i%6)),
			Object: objects[i%len(objects)], Graph: rdf.IRI(ns + "graph/ws/demo"),
		})
	}
	for _, format := range []syntax.Format{syntax.NQuads, syntax.TriG} {
		text := mustWrite(b, quads, format, nil)
		b.Run(format.String(), func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				for _, err := range syntax.Read(strings.NewReader(text), format, syntax.Options{}) {
					if err != nil {
						b.Fatal(err)
					}
				}
			}
		})
	}
}
