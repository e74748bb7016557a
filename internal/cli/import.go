package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/graph/syntax"
	"github.com/base/base/internal/app"
	"github.com/base/base/internal/lex"
	"github.com/base/base/internal/text/plain"
)

func importCommands() []*command {
	return []*command{{
		name: "import", args: "FILE...", bareStore: true,
		summary: "add RDF files to the graph, all or nothing",
		details: "Reads N-Triples, N-Quads, Turtle, TriG, RDF/XML and JSON-LD, gzipped or not,\n" +
			"going by each file's extension. A FILE of - is stdin, read as N-Quads unless\n" +
			"--format says otherwise. The blank nodes of each file are new nodes.",
		example: "base import people.ttl places.nq.gz\nbase import --graph urn:shop:stock stock.rdf\nbase --store ./data import --format ttl - < people.txt",
		flags: flags(
			stringFlag("format", "read every file as `FORMAT`: nt, nq, ttl, trig, rdf or jsonld"),
			stringFlag("graph", "put triples that name no graph in the graph `IRI`, not the default graph"),
			stringFlag("base", "resolve relative IRIs against `IRI`, not the file's own"),
			listFlag("context", "read the JSON-LD context with an IRI from a file, given as `IRI=FILE`"),
			boolFlag("fetch-contexts", "fetch other JSON-LD contexts over HTTP"),
			boolFlag("lenient", "take ill-formed language tags and ports, which RDF does not allow"),
		),
		run: importFiles,
	}}
}

// unknownSize is the size of a pipe.
const unknownSize = -1

// rdfFile is an argument of import, checked but not yet read.
type rdfFile struct {
	path    string // "-" for stdin
	size    int64
	format  syntax.Format
	options syntax.Options
}

func importFiles(c *call) error {
	inputs, err := c.rdfFiles()
	if err != nil {
		return err
	}
	contexts, err := c.contexts()
	if err != nil {
		return err
	}
	defer collectOften()()
	bar := newProgress(c.stderr, "reading", totalSize(inputs))
	imported, err := c.app.Import(c.ctx, len(inputs), func(batch *graph.Batch) error {
		for _, input := range inputs {
			err := c.withInput(input.path, func(r io.Reader) error {
				return c.app.ReadRDF(c.ctx, batch, io.TeeReader(r, bar), input.format, input.options, contexts)
			})
			if err != nil {
				return err
			}
		}
		bar.describe("saving " + plain.Count(batch.Len(), "quad"))
		return nil
	})
	bar.clear()
	return c.tell(imported, err)
}

// contexts cuts each --context at its last "=", since an IRI is likelier to hold one than a path is.
func (c *call) contexts() (app.Contexts, error) {
	contexts := app.Contexts{Files: map[string]string{}, Fetch: c.Bool("fetch-contexts")}
	for _, pair := range c.StringSlice("context") {
		cut := strings.LastIndexByte(pair, '=')
		if cut < 1 || cut == len(pair)-1 {
			return contexts, usagef("--context needs IRI=FILE, such as https://schema.org=schema.jsonld, not %q", pair)
		}
		contexts.Files[pair[:cut]] = pair[cut+1:]
	}
	return contexts, nil
}

func totalSize(inputs []rdfFile) (total int64) {
	for _, input := range inputs {
		if input.size == unknownSize {
			return unknownSize
		}
		total += input.size
	}
	return total
}

// rdfFiles checks every argument, so that a slip in the last shows at once.
func (c *call) rdfFiles() ([]rdfFile, error) {
	format, formatErr := c.rdfFormat()
	into, graphErr := c.iriFlag("graph")
	base, baseErr := c.iriFlag("base")
	if err := errors.Join(formatErr, graphErr, baseErr); err != nil {
		return nil, err
	}
	inputs := make([]rdfFile, len(c.args))
	for i, path := range c.args {
		inputs[i] = rdfFile{path, unknownSize, format, syntax.Options{Name: inputName(path), Base: base.Value(), Graph: into, Lenient: c.Bool("lenient")}}
		if path == "-" {
			if err := c.claimStdin(); err != nil {
				return nil, err
			}
		} else if err := inputs[i].inspect(!c.IsSet("format")); err != nil {
			return nil, err
		}
	}
	return inputs, nil
}

// inspect fills in what the file system and the file's name can tell.
func (f *rdfFile) inspect(formatByName bool) error {
	info, err := os.Stat(f.path)
	switch {
	case err != nil:
		return fmt.Errorf("cannot read %s: %w", f.path, errors.Unwrap(err))
	case info.IsDir():
		return plain.WithHint(fmt.Errorf("%s is a folder", f.path), "name the RDF files in it; for a folder of handoffs, use base handoff import")
	case info.Mode().IsRegular():
		f.size = info.Size()
	}
	if formatByName {
		if f.format, err = syntax.FormatOf(f.path); err != nil {
			return plain.WithHint(err, "say which it is with --format nt, nq, ttl, trig, rdf or jsonld")
		}
	}
	if f.options.Base == "" {
		f.options.Base, err = lex.FileIRI(f.path)
	}
	return err
}

// rdfFormat reads --format, which defaults to N-Quads.
func (c *call) rdfFormat() (syntax.Format, error) {
	if !c.IsSet("format") {
		return syntax.NQuads, nil
	}
	format, err := syntax.ParseFormat(c.String("format"))
	if err != nil {
		return 0, app.UsageError{Err: err}
	}
	return format, nil
}

// iriFlag reads a flag that takes an IRI, with or without its angle brackets. It
// returns the zero term when the flag is absent.
func (c *call) iriFlag(name string) (rdf.Term, error) {
	if !c.IsSet(name) {
		return rdf.Term{}, nil
	}
	iri := strings.TrimSuffix(strings.TrimPrefix(c.String(name), "<"), ">")
	if !lex.ValidIRI(iri) {
		return rdf.Term{}, usagef("--%s needs an absolute IRI such as http://example.org/a or urn:a, not %q", name, iri)
	}
	return rdf.IRI(iri), nil
}
