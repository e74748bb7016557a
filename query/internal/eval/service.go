package eval

import (
	"fmt"
	"slices"
	"strings"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/lex"
	"github.com/base/base/internal/storage"
	"github.com/base/base/query/internal/algebra"
	"github.com/base/base/query/internal/plan"
	"github.com/base/base/query/internal/table"
)

// nothing is sent in place of a term that no endpoint can have or be asked
// about, such as a blank node.
var nothing = rdf.IRI("urn:x-base:nothing")

// service holds the answer to the last request for a SERVICE.
type service struct {
	*machine
	*plan.Service
	keySlots []int

	// The request: its endpoint and constants, or nil before the first, and its keys.
	question []storage.ID
	keys     *table.Set
	answer   *relation
}

func (m *machine) service(o *plan.Service) *service {
	if m.services == nil {
		m.services = map[*plan.Service]*service{}
	}
	if m.services[o] == nil {
		m.services[o] = &service{
			machine: m, Service: o, keySlots: plan.SlotsOf(o.Keys), keys: table.NewSet(m.budget, len(o.Keys)),
			answer: newRelation(m, plan.SlotsOf(o.Columns), table.NewRows(m.budget, len(o.Columns)), nil),
		}
	}
	return m.services[o]
}

// joining compiles the join. It asks about a row that no batch has prepared for.
func (s *service) joining(next step) step {
	s.answer.next = next
	return func() bool {
		s.prepare([][]storage.ID{s.row})
		return s.budget.Alive() && s.answer.join()
	}
}

func (s *service) endpointOf(row []storage.ID) storage.ID {
	if s.Endpoint.IsSlot() {
		return row[s.Endpoint.Slot]
	}
	return s.Endpoint.ID
}

// prepare makes sure that the answer serves some rows, which have one endpoint.
func (s *service) prepare(rows [][]storage.ID) {
	question, key := []storage.ID{s.endpointOf(rows[0])}, make([]storage.ID, len(s.keySlots))
	for _, c := range s.Constants {
		question = append(question, s.fixed[c.Slot])
	}
	unasked := func(row []storage.ID) bool {
		gather(key, row, s.keySlots)
		return !s.keys.Has(key)
	}
	if !s.budget.Alive() || slices.Equal(question, s.question) && !slices.ContainsFunc(rows, unasked) {
		return
	}
	s.question = question
	s.keys.Reset()
	for _, row := range rows {
		gather(key, row, s.keySlots)
		s.keys.Add(key)
	}
	s.answer.rows.Reset()
	s.answer.changed()
	switch err := s.ask(s.data.Term(question[0])); {
	case err == nil || s.budget.Err() != nil:
	case s.Source.Silent:
		s.answer.rows.Reset()
		s.answer.rows.Append(make([]storage.ID, len(s.Columns)))
	default:
		s.budget.Fail(err)
	}
}

func (s *service) ask(endpoint rdf.Term) error {
	if endpoint.Kind() != rdf.KindIRI {
		return fmt.Errorf("SERVICE ?%s needs an IRI: bind the variable earlier in the same group", s.Source.Name.Var)
	}
	blanks := storage.FreshBlanks{} // labels mean something only within one answer
	ids := make([]storage.ID, len(s.Columns))
	for solution, err := range s.send(endpoint.Value(), s.request()) {
		if err != nil {
			return fmt.Errorf("SERVICE %s: %w", endpoint, err)
		}
		for i, c := range s.Columns {
			ids[i] = s.data.ID(blanks.In(solution[string(c.Var)]))
		}
		if s.answer.rows.Append(ids); !s.budget.Alive() {
			break
		}
	}
	return nil
}

// request writes the query that joins the keys with the pattern. Each solution
// has all the keys' variables, so it comes back at most once.
func (s *service) request() string {
	constants, parameters := map[algebra.Var]rdf.Term{}, map[algebra.Var]bool{}
	for _, c := range s.Constants {
		constants[c.Var], parameters[c.Var] = s.data.Term(s.fixed[c.Slot]), !s.plan.Slots[c.Slot].Parameter.IsZero()
	}
	var text strings.Builder
	text.WriteString("SELECT * WHERE {\n")
	s.writeKeys(&text, constants)
	for _, f := range s.Source.Text {
		switch term := constants[f.Var]; {
		case term.IsZero() || f.Inner && !parameters[f.Var]:
			text.WriteString(f.Text)
		case f.Use == algebra.InBound:
			text.WriteString(" (true) ")
		case f.Use == algebra.AsIRI && term.Kind() != rdf.KindIRI:
			text.WriteString(nothing.String())
		default:
			text.WriteString(" " + sendable(term) + " ")
		}
	}
	return text.String() + "\n}"
}

func (s *service) writeKeys(text *strings.Builder, constants map[algebra.Var]rdf.Term) {
	var names []string
	for _, c := range s.Keys {
		if constants[c.Var].IsZero() {
			names = append(names, "?"+string(c.Var))
		}
	}
	if len(names) == 0 {
		return
	}
	text.WriteString("VALUES (" + strings.Join(names, " ") + ") {\n")
	for n := range s.keys.Len() {
		var terms []string
		for i, id := range s.keys.Row(n) {
			if constants[s.Keys[i].Var].IsZero() {
				terms = append(terms, sendable(s.data.Term(id)))
			}
		}
		text.WriteString("(" + strings.Join(terms, " ") + ")\n")
	}
	text.WriteString("}\n")
}

func sendable(t rdf.Term) string {
	if !lex.AllLeaves(t, func(t rdf.Term) bool { return t.Kind() != rdf.KindBlank && lex.WellFormed(t) }) {
		return nothing.String()
	}
	return t.String()
}
