package plan

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/base/base/internal/storage"
	"github.com/base/base/query/internal/algebra"
	"github.com/base/base/query/internal/dataset"
)

// Explain writes the plan as a table of steps in the order that they run, each
// with its estimated rows and those in counts.
func (p *Plan) Explain(d *dataset.Dataset, counts map[*Step]*int64) string {
	e := &explainer{Plan: p, data: d, counts: counts}
	fmt.Fprintf(&e.text, "%12s %12s  %s\n", "estimated", "actual", "step")
	e.pipeline(p.Root, 0)
	return e.text.String()
}

type explainer struct {
	*Plan
	data   *dataset.Dataset
	counts map[*Step]*int64
	text   strings.Builder
}

// maxIndent keeps the text of a deeply nested plan linear in its size.
const maxIndent = 32

func (e *explainer) line(estimated, actual string, depth int, text string) {
	fmt.Fprintf(&e.text, "%12s %12s  %s%s\n", estimated, actual, strings.Repeat("  ", min(depth, maxIndent)), text)
}

func (e *explainer) pipeline(steps Pipeline, depth int) {
	for _, step := range steps {
		label, bodies := e.describe(step.Operator)
		var actual int64
		if count := e.counts[step]; count != nil {
			actual = *count
		}
		estimated := strconv.FormatFloat(math.Ceil(step.Rows), 'g', 11, 64)
		e.line(estimated, strconv.FormatInt(actual, 10), depth, label)
		for i, body := range bodies {
			if i > 0 {
				e.line("", "", depth, "and")
			}
			e.pipeline(body, depth+1)
		}
	}
}

func (e *explainer) describe(operator Operator) (label string, bodies []Pipeline) {
	switch o := operator.(type) {
	case *Scan:
		return "scan " + e.places(o.Places[:dataset.Graph]...) + e.graph(o.Places[dataset.Graph]) + e.except(o.Except), nil
	case *Values:
		return fmt.Sprintf("values %s(%d rows)", e.slots(o.Slots), o.Rows.Len()), nil
	case *Graphs:
		return "named graphs " + e.places(Place{Slot: o.Slot}), nil
	case *Equate:
		return "equate " + strings.TrimSpace(e.slots(o.Slots[:])), nil
	case *Closure:
		return e.closure(o)
	case *Compose:
		return "compose " + e.tripleTerm(o.TripleTerm), nil
	case *Decompose:
		return "decompose " + e.tripleTerm(o.TripleTerm), nil
	case *Lateral:
		return strings.TrimSpace("lateral " + e.slots(o.Substituted)), []Pipeline{o.Body}
	case *Service:
		return strings.TrimSuffix("service "+e.places(o.Endpoint)+" given "+strings.TrimSpace(e.slots(SlotsOf(o.Keys))), " given "), nil
	case *Batch:
		return "batch", []Pipeline{o.Input}
	case *Union:
		return "union", o.Branches
	case *Optional:
		return "optional", []Pipeline{o.Body}
	case *Minus:
		return "minus", []Pipeline{o.Body}
	case *Filter:
		return "filter " + expressionText(o.Condition.Source), o.Condition.bodies()
	case *Bind:
		return e.bind(o)
	case *Hide:
		return "scope without " + strings.TrimSpace(e.slots(o.Slots)), []Pipeline{o.Body}
	case *Materialize:
		if o.Key != nil {
			return "hash join on " + expressionText(o.Key.Source), []Pipeline{o.Body}
		}
		return "hash join", []Pipeline{o.Body}
	case *Group:
		return e.group(o), []Pipeline{o.Body}
	case *Sort:
		return e.sort(o), []Pipeline{o.Body}
	case *Distinct:
		return strings.TrimSpace("distinct " + e.slots(o.Slots)), []Pipeline{o.Body}
	case *Slice:
		return fmt.Sprintf("slice from %d%s", o.Offset, limitText(o.Limit)), []Pipeline{o.Body}
	}
	return fmt.Sprintf("%T", operator), nil
}

func (x *Expression) bodies() (bodies []Pipeline) {
	for _, exists := range x.Exists {
		bodies = append(bodies, exists.Body)
	}
	return bodies
}

func (e *explainer) places(places ...Place) string {
	words := make([]string, len(places))
	for i, place := range places {
		if place.IsSlot() {
			words[i] = "?" + string(e.Slots[place.Slot].Name)
		} else {
			words[i] = e.data.Term(place.ID).String()
		}
	}
	return strings.Join(words, " ")
}

func (e *explainer) tripleTerm(t *TripleTerm) string {
	text := e.places(Place{Slot: t.Slot}) + " as "
	for i := 0; i+1 < len(t.Parts); i += 2 {
		text += "<<( " + e.places(t.Parts[i:i+2]...) + " "
	}
	return text + e.places(t.Parts[len(t.Parts)-1]) + strings.Repeat(" )>>", len(t.Parts)/2)
}

// slots names each slot, with a space after it.
func (e *explainer) slots(slots []int) string {
	var text strings.Builder
	for _, slot := range slots {
		text.WriteString(e.places(Place{Slot: slot}) + " ")
	}
	return text.String()
}

func (e *explainer) graph(graph Place) string {
	if graph == Constant(0) {
		return ""
	}
	return " in " + e.places(graph)
}

func (e *explainer) except(predicates []storage.ID) string {
	var text strings.Builder
	for _, id := range predicates {
		text.WriteString(" not " + e.places(Constant(id)))
	}
	return text.String()
}

// closure shows the direction of the step that ran.
func (e *explainer) closure(c *Closure) (string, []Pipeline) {
	steps := "one or more steps"
	if c.Zero && c.Many {
		steps = "zero or more steps"
	} else if c.Zero {
		steps = "zero or one step"
	}
	body := c.Forward
	if len(c.Backward) > 0 && e.counts[c.Backward[0]] != nil {
		body = c.Backward
	}
	return fmt.Sprintf("path from %s to %s%s in %s", e.places(c.From), e.places(c.To), e.graph(c.Graph), steps), []Pipeline{body}
}

func (e *explainer) bind(b *Bind) (label string, bodies []Pipeline) {
	words := make([]string, len(b.Assignments))
	for i, a := range b.Assignments {
		words[i] = expressionText(a.Value.Source) + " as " + e.places(Place{Slot: a.Slot})
		bodies = append(bodies, a.Value.bodies()...)
	}
	return "bind " + strings.Join(words, ", "), bodies
}

func (e *explainer) group(g *Group) string {
	words := make([]string, len(g.Aggregates))
	for i, a := range g.Aggregates {
		argument := "*"
		if a.Argument != nil {
			argument = expressionText(a.Argument.Source)
		}
		if a.Source.Distinct {
			argument = "DISTINCT " + argument
		}
		words[i] = fmt.Sprintf("%s(%s) as %s", a.Source.Function, argument, e.places(Place{Slot: a.Slot}))
	}
	return strings.TrimSpace("group " + e.slots(g.Keys) + strings.Join(words, ", "))
}

func (e *explainer) sort(s *Sort) string {
	words := make([]string, len(s.Keys))
	for i, key := range s.Keys {
		if words[i] = e.places(Place{Slot: s.Columns[key.Column]}); key.Descending {
			words[i] = "DESC(" + words[i] + ")"
		}
	}
	return "sort " + strings.Join(words, " ") + limitText(s.Keep)
}

func limitText(limit int64) string {
	if limit == algebra.NoLimit {
		return ""
	}
	return fmt.Sprintf(", keep %d", limit)
}
