// Package parser reads SPARQL 1.2 and translates it to the algebra, making the
// static checks of the specification on the way. Call [Query] or [Update].
//
// It is a recursive descent whose methods are named for the productions of the
// grammar. After a fault the lexer yields only the end of the input, so methods
// return placeholders and no errors.
package parser

import (
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/base/base/graph/syntax"
	"github.com/base/base/internal/lex"
	"github.com/base/base/query/internal/algebra"
)

// Options say what is known before the text is read.
type Options struct {
	Name     string // of the file, for errors
	Base     string
	Prefixes map[string]string // the text may declare them anew
	// Aggregates are the IRIs whose calls are aggregates, not functions.
	Aggregates []string
}

// Query parses a query. A fault in the text is a [*syntax.Error].
func Query(text string, o Options) (*algebra.Query, error) {
	return parse(text, o, (*parser).query)
}

// Update parses an update request. A fault in the text is a [*syntax.Error].
func Update(text string, o Options) (*algebra.Update, error) {
	return parse(text, o, (*parser).update)
}

func parse[T any](text string, o Options, request func(*parser) *T) (*T, error) {
	if err := errors.Join(lex.CheckBase(o.Base), lex.CheckPrefixes(o.Prefixes)); err != nil {
		return nil, err
	}
	text = strings.TrimPrefix(text, "\uFEFF")
	p := newParser(text, o)
	result := request(p)
	var fault *lex.Error
	if !errors.As(p.Err(), &fault) {
		return result, p.Err()
	}
	fault.Name = o.Name
	return nil, (*syntax.Error)(fault)
}

type parser struct {
	*lex.Lexer
	serial     int                  // numbers whatever the parser makes up
	firstSeen  map[algebra.Var]int  // the offset of each variable, to order SELECT *
	labelScope map[string]int       // the block that each blank node label belongs to
	aggregates *[]algebra.Aggregate // where aggregates go; nil where none is allowed
	tallest    int                  // the longest chain in the groups closed inside the open one

	text   string
	custom []string // [Options.Aggregates]
	// uses are those of the variables so far in a SERVICE. It is nil outside one.
	uses []use
}

func newParser(text string, o Options) *parser {
	p := &parser{
		Lexer:      lex.FromString(text, lex.SPARQL),
		firstSeen:  map[algebra.Var]int{},
		labelScope: map[string]int{},
		text:       text,
		custom:     o.Aggregates,
	}
	p.Base, p.Prefixes = o.Base, maps.Clone(o.Prefixes)
	return p
}

func (p *parser) prologue() {
	for p.AcceptDeclaration() {
		continue
	}
}

func (p *parser) nextSerial() int {
	p.serial++
	return p.serial
}

// hiddenVar makes up a variable. The role shows in plans.
func (p *parser) hiddenVar(role string) algebra.Var {
	return algebra.Var(algebra.HiddenPrefix + role + strconv.Itoa(p.nextSerial()))
}

func (p *parser) atVar() bool { return p.Token.Kind == lex.Variable }

func (p *parser) variable() algebra.Var {
	if !p.atVar() {
		p.Expected("a variable")
	}
	v := algebra.Var(p.Token.Text)
	if _, seen := p.firstSeen[v]; !seen {
		p.firstSeen[v] = p.Token.Offset
	}
	p.Next()
	return v
}

func (p *parser) mentioned() []algebra.Var { return slices.Sorted(maps.Keys(p.firstSeen)) }

func (p *parser) varOrIRI() algebra.Node {
	if p.atVar() {
		return algebra.Node{Var: p.usedVariable(algebra.AsIRI)}
	}
	if !p.AtIRI() {
		p.Expected("a variable or an IRI")
	}
	return algebra.Node{Term: p.IRI()}
}

// keyword returns the token in upper case if it is a word, and otherwise "".
func (p *parser) keyword() string {
	if p.Token.Kind != lex.Word {
		return ""
	}
	return strings.ToUpper(p.Token.Text)
}

// separated reads one item or more, with a separator between them.
func separated[T any](p *parser, separator string, item func() T) []T {
	items := []T{item()}
	for p.Accept(separator) {
		items = append(items, item())
	}
	return items
}
