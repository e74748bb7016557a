package syntax

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/piprate/json-gold/ld"

	"github.com/base/base/internal/lex"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/text/textfile"
)

const (
	maxJSONBytes = 256 << 20
	maxContexts  = 100
)

// jsonldDocument has json-gold apply a document's contexts. That library takes
// and gives JSON as encoding/json decodes it, hence the untyped values.
type jsonldDocument struct {
	Options
	contexts map[string]any
	loadErr  error
	// escapes are the percent-encoded characters past ASCII that the author wrote.
	escapes map[string]bool
}

func readJSONLD(r io.Reader, o Options, yield sink) error {
	d := &jsonldDocument{Options: o, contexts: map[string]any{}, escapes: map[string]bool{}}
	d.noteEscapes(o.Base)
	document, err := d.decode(r)
	if err != nil {
		return err
	}
	// In safe mode a key that no context defines is an error, which is the only way to hear of one.
	expanded, err := d.expand(document, o.OnSkipped != nil)
	if fault, ok := errors.AsType[*ld.JsonLdError](err); ok && fault.Code == ld.InvalidProperty {
		o.skipped("each key that no context defines")
		expanded, err = d.expand(document, false)
	}
	if d.loadErr != nil {
		return d.loadErr
	} else if err != nil {
		return fmt.Errorf("not valid JSON-LD: %.300s", plain.OneLine(err.Error()))
	}
	w := jsonldWalker{jsonldDocument: d, yield: yield}
	w.nodes(expanded, o.Graph)
	return w.err
}

func (d *jsonldDocument) expand(document any, safely bool) (expanded []any, err error) {
	defer func() {
		if cause := recover(); cause != nil { // it asserts the types of some values unchecked
			err = fmt.Errorf("a keyword has a value of the wrong type: %v", cause)
		}
	}()
	return ld.NewJsonLdProcessor().Expand(document, &ld.JsonLdOptions{
		Base: d.Base, ProcessingMode: ld.JsonLd_1_1, DocumentLoader: d, SafeMode: safely,
	})
}

// LoadDocument implements [ld.DocumentLoader].
func (d *jsonldDocument) LoadDocument(iri string) (*ld.RemoteDocument, error) {
	if d.contexts[iri] == nil {
		context, err := d.load(iri)
		if err != nil {
			d.loadErr = fmt.Errorf("the context %s: %w", plain.OneLine(iri), err)
			return nil, d.loadErr
		}
		d.contexts[iri] = context
	}
	return &ld.RemoteDocument{DocumentURL: iri, Document: ld.CloneDocument(d.contexts[iri])}, nil
}

func (d *jsonldDocument) load(iri string) (context any, err error) {
	switch {
	case d.LoadContext == nil:
		return nil, ErrContext
	case len(d.contexts) == maxContexts:
		return nil, fmt.Errorf("a document may use up to %d contexts", maxContexts)
	}
	file, err := d.LoadContext(iri)
	if err != nil {
		return nil, err
	}
	text, err := textfile.NewReader(file)
	if err == nil {
		context, err = d.decode(text)
	}
	if fault, ok := errors.AsType[*lex.Error](err); ok {
		err = errors.New(fault.Error()) // its place is not one in the document
	}
	return context, errors.Join(err, file.Close())
}

// decode reads one object or array.
func (d *jsonldDocument) decode(r io.Reader) (value any, err error) {
	var buffer strings.Builder
	if _, err := io.Copy(&buffer, io.LimitReader(r, maxJSONBytes+1)); err != nil {
		return nil, err
	}
	text := buffer.String()
	if len(text) > maxJSONBytes {
		return nil, lex.ErrorAt(text, 0, lex.TooLong("document", maxJSONBytes)+"; convert it to N-Quads")
	}
	if err := lex.CheckUTF8(text); err != nil {
		return nil, err
	}
	const space = " \t\r\n"
	if start := strings.TrimLeft(text, space); !strings.HasPrefix(start, "{") && !strings.HasPrefix(start, "[") {
		return nil, lex.ErrorAt(text, len(text)-len(start), "expected a JSON object or array")
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	err = decoder.Decode(&value)
	if fault, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, lex.ErrorAt(text, int(fault.Offset)-1, "expected JSON: "+fault.Error())
	} else if err != nil {
		return nil, lex.ErrorAt(text, len(text), "expected more JSON, found the end of the input")
	}
	if rest := strings.TrimLeft(text[decoder.InputOffset():], space); rest != "" {
		return nil, lex.ErrorAt(text, len(text)-len(rest), "expected the end of the document, found "+lex.Quote(rest))
	}
	return d.prepare(value, 1)
}

// prepare holds a value to the limits, and makes each number a float64, as
// json-gold expects, but for an integer that would lose digits.
func (d *jsonldDocument) prepare(value any, depth int) (_ any, err error) {
	if depth > lex.MaxDepth+1 {
		return nil, errors.New(lex.TooDeep())
	}
	switch v := value.(type) {
	case string:
		d.noteEscapes(v)
	case json.Number:
		f, err := v.Float64()
		if err != nil {
			return nil, fmt.Errorf("the number %s is out of range", lex.Quote(v.String()))
		} else if size := math.Abs(f); size < 1<<53 || size >= largestJSONInteger || strings.ContainsAny(v.String(), ".eE") {
			return f, nil
		}
	case []any:
		for i := 0; i < len(v) && err == nil; i++ {
			v[i], err = d.prepare(v[i], depth+1)
		}
	case map[string]any:
		for key, member := range v {
			d.noteEscapes(key)
			if v[key], err = d.prepare(member, depth+1); err != nil {
				break
			}
		}
	}
	return value, err
}

var wideEscapes = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(%[89A-Fa-f][0-9A-Fa-f])+`) })

func (d *jsonldDocument) noteEscapes(text string) {
	if strings.Contains(text, "%") {
		for _, escapes := range wideEscapes().FindAllString(text, -1) {
			d.escapes[escapes] = true
		}
	}
}

// asWritten undoes json-gold's resolving of a relative IRI as a URL, which
// percent-encodes each character past ASCII and so names something else.
func (d *jsonldDocument) asWritten(iri string) string {
	if !strings.Contains(iri, "%") {
		return iri
	}
	return wideEscapes().ReplaceAllStringFunc(iri, func(escapes string) string {
		if text, err := url.PathUnescape(escapes); err == nil && !d.escapes[escapes] && utf8.ValidString(text) {
			return text
		}
		return escapes
	})
}
