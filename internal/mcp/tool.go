package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/base/base/internal/app"
)

// method is one of [app.App]'s.
type method[In, Out any] = func(*app.App, context.Context, In) (Out, error)

// tool is a method, with how its request is read and its answer worded.
type tool struct {
	name, description string
	effect            effect
	request           reflect.Type
	pages             bool
	run               func(context.Context, *app.App, json.RawMessage) (result, error)
}

// effect is what a tool does to the graph.
type effect int

const (
	reads effect = iota
	writes
	deletes
)

func (t tool) destructive() tool {
	t.effect = deletes
	return t
}

// result is a tool's answer: words for the model, and what --json would print.
// With no words the model reads the JSON.
type result struct {
	text string
	data any
}

func newTool[In, Out any](name, description string, e effect, call method[In, Out], word func(Out) result) tool {
	return tool{name, description, e, reflect.TypeFor[In](), false, func(ctx context.Context, a *app.App, arguments json.RawMessage) (result, error) {
		var in In
		if err := json.Unmarshal(arguments, &in); err != nil {
			return result{}, err
		}
		out, err := call(a, ctx, in)
		if err != nil {
			return result{}, err
		}
		return word(out), nil
	}}
}

// change is a tool that writes, and says what it did.
func change[In any, Out app.Answer](name, description string, call method[In, Out]) tool {
	return newTool(name, description, writes, call, func(out Out) result { return result{strings.Join(out.Lines(), "\n"), out.Data()} })
}

// look is change for a tool that only reads.
func look[In any, Out app.Answer](name, description string, call method[In, Out]) tool {
	t := change(name, description, call)
	t.effect = reads
	return t
}

// read is a tool whose answer is an object.
func read[In, Out any](name, description string, call method[In, Out]) tool {
	return newTool(name, description, reads, call, func(out Out) result { return result{data: out} })
}

// text is a tool whose answer is only words.
func text[In any](name, description string, call method[In, string]) tool {
	return newTool(name, description, reads, call, func(words string) result { return result{text: words} })
}

// page is rows in an object, which is all that older clients take.
type page[Row any] struct {
	Items      []Row `json:"items"`
	Total      int   `json:"total,omitempty"`       // when Items is not all of them
	NextOffset int   `json:"next_offset,omitempty"` // when there are more
}

// pageBytes is about the most of a list or a query's result that goes in one
// answer. Codex cuts the middle out of one that is much longer.
const pageBytes = 8_000

// paging is an argument of every tool that gives pages.
type paging struct {
	Offset int `json:"offset,omitempty"`
}

// list is a tool whose answer is rows, a page at a time. Those that come with an
// error are the rows of the tier that could be read.
func list[In, Row any](name, description string, call method[In, []Row]) tool {
	t := read(name, description, func(a *app.App, ctx context.Context, in paged[In]) (p page[Row], err error) {
		rows, err := call(a, ctx, in.request)
		if err != nil && len(rows) == 0 {
			return p, err
		} else if err != nil {
			a.Warn(fmt.Errorf("the list is incomplete: %w", err))
		}
		start := min(max(in.Offset, 0), len(rows))
		end := start
		for size := 0; end < len(rows); end++ {
			data, err := json.Marshal(rows[end])
			if size += len(data); err != nil || size > pageBytes && end > start {
				p.NextOffset = end
				break
			}
		}
		if p.Items = append([]Row{}, rows[start:end]...); len(p.Items) < len(rows) {
			p.Total = len(rows)
		}
		return p, nil
	})
	t.request, t.pages = reflect.TypeFor[In](), true
	return t
}

// paged is a request with an offset beside its own arguments.
type paged[In any] struct {
	request In
	paging
}

func (p *paged[In]) UnmarshalJSON(data []byte) error {
	return errors.Join(json.Unmarshal(data, &p.request), json.Unmarshal(data, &p.paging))
}
