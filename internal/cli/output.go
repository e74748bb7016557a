package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/base/base/internal/text/plain"
)

// printf prints to stdout as it is told.
func (c *call) printf(format string, args ...any) {
	_, _ = fmt.Fprintf(c.out, format, args...) // the writer keeps the error for run
}

// say prints one line to stdout, whatever users' text the arguments hold.
func (c *call) say(format string, args ...any) {
	c.printf("%s\n", plain.OneLine(fmt.Sprintf(format, args...)))
}

func (c *call) printJSON(value any) error {
	encoder := json.NewEncoder(c.out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// print prints a command's result: value under --json, and otherwise in words.
func (c *call) print(value any, inWords func()) error {
	if c.json {
		return c.printJSON(value)
	}
	inWords()
	return nil
}

// printResult is print for a result of one line.
func (c *call) printResult(value any, format string, args ...any) error {
	return c.print(value, func() { c.say(format, args...) })
}

// printList prints items as a JSON array, or as a table with a row each, or says
// empty when there are none. Items that come with an error are those of the tier
// that could be read: they are printed, and the error is returned.
func printList[T any](c *call, items []T, err error, empty string, header []string, row func(T) []string) error {
	switch {
	case err != nil && len(items) == 0:
		return err
	case c.json:
		return cmp.Or(c.printJSON(append([]T{}, items...)), err)
	case len(items) == 0:
		c.sayNone(empty)
		return nil
	}
	rows := make([][]string, len(items))
	for i, item := range items {
		rows[i] = row(item)
	}
	c.printTable(header, rows)
	return err
}

// printTable leaves out the columns that have no value in any row.
func (c *call) printTable(header []string, rows [][]string) {
	table := make([][]string, 1+len(rows))
	for column, name := range header {
		if !slices.ContainsFunc(rows, func(row []string) bool { return row[column] != "" }) {
			continue
		}
		table[0] = append(table[0], strings.ToUpper(name))
		for i, row := range rows {
			table[1+i] = append(table[1+i], row[column])
		}
	}
	c.printf("%s", plain.Table(table))
}

// sayNone says that a read found nothing, and tells a person in the wrong folder why.
func (c *call) sayNone(text string) {
	c.say("%s", text)
	if set := c.opened.set; set != nil && set.Workspace == nil && !c.global && isTerminal(c.stdout) {
		c.say("Only the global tier was read: this is not a workspace. base scaffold makes it one.")
	}
}

// printLines is print for a change that has its own words.
func (c *call) printLines(change interface{ Lines() []string }, err error) error {
	if err != nil {
		return err
	}
	return c.print(change, func() { c.sayLines(change.Lines()) })
}

func (c *call) sayLines(lines []string) {
	for _, line := range lines {
		c.say("%s", line)
	}
}

// printText prints a user's document, ending its last line.
func (c *call) printText(text string) {
	if text != "" {
		c.printf("%s\n", strings.TrimSuffix(plain.Text(text), "\n"))
	}
}

// printDocument prints text as it is, or under --json as the value of key.
func (c *call) printDocument(key, text string) error {
	return c.print(map[string]string{key: text}, func() { c.printf("%s", text) })
}

// sayEach prints a labelled line for each of the first few items, and counts the rest.
func (c *call) sayEach(label string, items []string) {
	const shown = 10
	for _, item := range items[:min(len(items), shown)] {
		c.say("%s: %s", label, item)
	}
	if rest := len(items) - shown; rest > 0 {
		c.say("%s: %d more (--json lists them all)", label, rest)
	}
}

func (c *call) sayItems(indent string, texts []string) {
	for _, text := range texts {
		c.say("%s- %s", indent, plain.Line(text))
	}
}
