package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime/debug"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/urfave/cli/v2"

	"github.com/base/base/internal/files"
	"github.com/base/base/internal/lex"
	"github.com/base/base/internal/node"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/text/textfile"
	"github.com/base/base/query"
)

// requestLimit bounds the text of a query or an update. More data than this is for base import.
const requestLimit = 256 << 20

const requestHelp = "The text comes from TEXT, @FILE, --file or stdin.\nThe prefixes ops, rdf, rdfs and xsd are known."

func requestFlags() []cli.Flag {
	return flags(
		&cli.StringFlag{Name: "file", Aliases: []string{"f"}, Usage: "read the text from `FILE`, or - for stdin"},
		stringFlag("base", "resolve relative IRIs against `IRI` (default: the file's own)"),
		stringFlag("timeout", "give up after `DURATION`, such as 30s or 2m"),
		memoryLimitFlag(),
	)
}

func memoryLimitFlag() cli.Flag {
	return stringFlag("memory-limit", "give up rather than hold more than `SIZE`, such as 500MB (default: "+humanize.IBytes(query.DefaultMemoryLimit)+")")
}

// request is a SPARQL query or update, with what the command line says about it.
type request struct {
	text    string
	options query.Options
	run     query.RunOptions
	timeout time.Duration // 0 for none
}

func (c *call) readRequest() (r request, err error) {
	if r.timeout, err = parseTimeout(c.String("timeout")); err != nil {
		return r, err
	}
	if r.run.MemoryLimit, err = parseMemoryLimit(c.String("memory-limit")); err != nil {
		return r, err
	}
	base, err := c.iriFlag("base")
	if err != nil {
		return r, err
	}
	r.options = query.Options{Name: c.command.name, Base: base.Value(), Prefixes: node.Prefixes()}
	err = c.readRequestText(&r)
	return r, err
}

// readRequestText finds the text. Only a file or stdin that was asked for may be empty.
func (c *call) readRequestText(r *request) error {
	path, inFile := strings.CutPrefix(c.arg(0), "@")
	switch {
	case c.IsSet("file") && len(c.args) > 0:
		return usagef("give the %s as TEXT or with --file, not both", c.command.name)
	case c.IsSet("file"):
		path = c.String("file")
	case len(c.args) == 0 && !isTerminal(c.stdin):
		path = "-"
	case !inFile && path != "-":
		r.text, path = path, ""
	}
	if path != "" {
		if err := c.readRequestFile(r, path); err != nil || len(c.args) > 0 || c.IsSet("file") {
			return err
		}
	}
	if strings.TrimSpace(r.text) == "" {
		return usagef("no %s given: pass it as TEXT, with --file or on stdin", c.command.name)
	}
	return nil
}

func (c *call) readRequestFile(r *request, path string) (err error) {
	r.options.Name = inputName(path)
	if r.options.Base == "" && path != "-" {
		if r.options.Base, err = lex.FileIRI(path); err != nil {
			return err
		}
	}
	data, err := c.readInput(path, requestLimit)
	if err != nil {
		return err
	}
	// Line ends stay as they are, since a long string holds its own.
	if data, _, err = textfile.Decode(data); err != nil {
		return fmt.Errorf("%s: %w", r.options.Name, err)
	}
	r.text = string(data)
	return nil
}

// parseTimeout reads a duration, in which a bare number is seconds.
func parseTimeout(text string) (time.Duration, error) {
	if text == "" {
		return 0, nil
	}
	withUnit := text
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		withUnit += "s"
	}
	timeout, err := time.ParseDuration(withUnit)
	if err != nil || timeout < 0 {
		return 0, fmt.Errorf("--timeout needs a time such as 500ms, 30s or 2m, not %q", text)
	}
	return timeout, nil
}

func parseMemoryLimit(text string) (int64, error) {
	if text == "" {
		return query.DefaultMemoryLimit, nil
	}
	size, err := humanize.ParseBytes(text)
	if err != nil || size == 0 || size > math.MaxInt64 {
		return 0, usagef("--memory-limit needs a size such as 500MB or 4GiB, not %q", text)
	}
	return int64(size), nil
}

// collectNear has garbage collected before it doubles what a query at its memory
// limit takes. It leaves room for the store's pages, and keeps a lower GOMEMLIMIT.
func collectNear(limit int64) (restore func()) {
	const pageRoom = 128 << 20
	usual := debug.SetMemoryLimit(-1)
	if limit < usual-pageRoom {
		debug.SetMemoryLimit(limit + pageRoom)
	}
	return func() { debug.SetMemoryLimit(usual) }
}

// limited runs fn within the request's time, and says which flag lifts a limit that was hit.
func (r request) limited(ctx context.Context, fn func(context.Context) error) error {
	if r.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, r.timeout)
		defer cancel()
	}
	err := fn(ctx)
	switch {
	case errors.Is(err, context.DeadlineExceeded) && ctx.Err() != nil:
		return plain.WithHint(fmt.Errorf("timed out after %s", r.timeout), "narrow the request, or allow more with --timeout")
	case errors.Is(err, query.ErrMemoryLimit):
		return plain.WithHint(err, "narrow the request, or allow more with --memory-limit")
	}
	return err
}

// misread adds the next step to a syntax error, if the text was meant for
// the other command or is a file's name.
func (c *call) misread(r request, err error) error {
	if files.IsRegular(r.text) {
		return plain.WithHint(err, "to run that file: "+plain.Command("base", c.command.name, "--file", r.text))
	}
	if _, asQuery := query.Prepare(r.text, r.options); asQuery == nil {
		return plain.WithHint(err, "this is a query: run it with base query")
	}
	if _, asUpdate := query.PrepareUpdate(r.text, r.options); asUpdate == nil && strings.Contains(r.text, "{") {
		return plain.WithHint(err, "this is an update: run it with base update")
	}
	return err
}
