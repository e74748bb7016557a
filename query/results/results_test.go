package results

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/base/base/graph/rdf"
)

func write(out io.Writer, f Format, variables []string, rows ...[]rdf.Term) error {
	w, err := NewWriter(out, f, variables, map[string]string{"ex": "http://e/", "deep": "http://e/deep-"})
	if err != nil {
		return err
	}
	for _, row := range rows {
		if err := w.Write(row); err != nil {
			return err
		}
	}
	return w.Close()
}

func written(t *testing.T, f Format, variables []string, rows ...[]rdf.Term) string {
	t.Helper()
	var out strings.Builder
	if err := write(&out, f, variables, rows...); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestTextFormats(t *testing.T) {
	rows := [][]rdf.Term{
		{rdf.IRI("http://e/deep-a"), rdf.Integer(-4)},
		{rdf.String("日本"), rdf.Typed("1.", rdf.XSDDecimal)},
		{rdf.Blank("b"), {}},
		{{}, rdf.LangString("a,\"b\"\n", "en")},
		{rdf.IRI("http://e/a/b"), rdf.Typed("x", "http://e/t")},
		{rdf.String(""), rdf.Typed("1.0e6", rdf.XSDDouble)},
	}
	for f, want := range map[Format]string{
		CSV: "s,o\r\nhttp://e/deep-a,-4\r\n日本,1.\r\n_:b,\r\n,\"a,\"\"b\"\"\n\"\r\nhttp://e/a/b,x\r\n,1.0e6\r\n",
		TSV: "?s\t?o\n<http://e/deep-a>\t-4\n\"日本\"\t\"1.\"^^<" + rdf.XSDDecimal + ">\n_:b\t\n\t\"a,\\\"b\\\"\\n\"@en\n" +
			"<http://e/a/b>\t\"x\"^^<http://e/t>\n\"\"\t1.0e6\n",
		Table: `?s              ?o
deep:a          -4
日本            1.
_:b
                "a,\"b\"\n"@en
<http://e/a/b>  "x"^^ex:t
""              1.0e6
`,
	} {
		if got := written(t, f, []string{"s", "o"}, rows...); got != want {
			t.Errorf("%v:\n%s\nwant:\n%s", f, got, want)
		}
	}
}

func TestOtherReadersGetTheTextBack(t *testing.T) {
	for _, text := range []string{"", " a ", "long enough for the fast path \"quoted\" \\ <&> ]]>", "a\tb\nc\rd", "é日本😀\u0085\u2028\x7f"} {
		row := []rdf.Term{rdf.String(text)}
		var inJSON struct {
			Results struct {
				Bindings []map[string]struct{ Value string }
			}
		}
		err := json.Unmarshal([]byte(written(t, JSON, []string{"v"}, row)), &inJSON)
		if err != nil || inJSON.Results.Bindings[0]["v"].Value != text {
			t.Errorf("JSON gave %+v, %v for %q", inJSON, err, text)
		}
		var inXML struct {
			Value string `xml:"results>result>binding>literal"`
		}
		if err := xml.Unmarshal([]byte(written(t, XML, []string{"v"}, row)), &inXML); err != nil || inXML.Value != text {
			t.Errorf("XML gave %q, %v for %q", inXML.Value, err, text)
		}
		records, err := csv.NewReader(strings.NewReader(written(t, CSV, []string{"v"}, row))).ReadAll()
		if err != nil || len(records) != 2 || records[1][0] != text {
			t.Errorf("CSV gave %q, %v for %q", records, err, text)
		}
	}
}

func TestControlCharacters(t *testing.T) {
	row := []rdf.Term{rdf.String("a\x1b[2J\u009b\u202eb")}
	if got := written(t, Table, []string{"v"}, row); got != "?v\na [2J b\n" {
		t.Errorf("table: %q", got)
	}
	if got := written(t, JSON, []string{"v"}, row); !strings.Contains(got, `a\u001b[2J\u009b`) {
		t.Errorf("JSON: %q", got)
	}
	if err := write(io.Discard, XML, []string{"v"}, row); err == nil || !strings.Contains(err.Error(), "U+001B") {
		t.Errorf("XML: %v", err)
	}
}

func manyRows(count int) [][]rdf.Term {
	rows := make([][]rdf.Term, count)
	for i := range rows {
		rows[i] = []rdf.Term{rdf.IRI(fmt.Sprintf("http://example.org/ontology#note/%d", i)), rdf.String("an ordinary short name")}
	}
	return rows
}

func TestEveryFormatStreams(t *testing.T) {
	rows := manyRows(20_000)
	for f := Table; f <= TSV; f++ {
		var out bytes.Buffer
		w, err := NewWriter(&out, f, []string{"s", "o"}, nil)
		for _, row := range rows {
			err = errors.Join(err, w.Write(row))
		}
		before := out.Len()
		if err = errors.Join(err, w.Close()); err != nil {
			t.Fatal(err)
		}
		if held, count := out.Len()-before, bytes.Count(out.Bytes(), []byte("#note/")); held > 2*flushSize || count != len(rows) {
			t.Errorf("%v held %d bytes until Close, and wrote %d rows", f, held, count)
		}
	}
}

func TestErrorsReachTheCaller(t *testing.T) {
	reader, closed := io.Pipe()
	if err := reader.Close(); err != nil {
		t.Fatal(err)
	}
	for _, count := range []int{0, 5000} {
		if err := write(closed, JSON, []string{"s", "o"}, manyRows(count)...); !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("with %d rows: %v", count, err)
		}
	}
	if write(io.Discard, CSV, []string{"s"}, manyRows(1)...) == nil {
		t.Error("a row of the wrong length was taken")
	}
	if write(io.Discard, TSV+1, nil) == nil || WriteBoolean(io.Discard, TSV+1, true) == nil {
		t.Error("an unknown format was taken")
	}
}

func BenchmarkWrite90000Rows(b *testing.B) {
	rows := manyRows(90_000)
	for f := Table; f <= TSV; f++ {
		b.Run(f.String(), func(b *testing.B) {
			for b.Loop() {
				if err := write(io.Discard, f, []string{"s", "o"}, rows...); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestNewWriterRefusesWhatIsNotAVariablesName(t *testing.T) {
	for _, name := range []string{"?a", "a\tb", ""} {
		if _, err := NewWriter(io.Discard, TSV, []string{name}, nil); err == nil {
			t.Errorf("%q was accepted", name)
		}
	}
}
