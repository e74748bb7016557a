package cli

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/base/base/internal/app"
	"github.com/base/base/internal/text/plain"
)

// printf prints to stdout as it is told.
func (c *call) printf(format string, args ...any) {
	_, _ = fmt.Fprintf(c.out, format, args...) // the writer keeps the error for run
}

// say prints one line to stdout, whatever users' text the arguments hold. An
// agent may be reading, so none of it passes for its host's markup.
func (c *call) say(format string, args ...any) {
	c.printf("%s\n", plain.Inert(plain.OneLine(fmt.Sprintf(format, args...))))
}

// printJSON prints a value. An object repeats the request's warnings.
func (c *call) printJSON(value any) error {
	var warnings []error
	if c.app != nil {
		warnings = c.app.Warnings()
	}
	data, err := app.JSON(value, warnings)
	if err != nil {
		return err
	}
	var indented bytes.Buffer
	err = json.Indent(&indented, data, "", "  ")
	c.printf("%s\n", &indented)
	return err
}

// print prints a command's result: value under --json, and otherwise in words.
func (c *call) print(value any, inWords func()) error {
	if c.json {
		return c.printJSON(value)
	}
	inWords()
	return nil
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
			table[1+i] = append(table[1+i], plain.Inert(row[column]))
		}
	}
	c.printf("%s", plain.Table(table))
}

// sayNone says that a read found nothing, and tells a person in the wrong folder why.
func (c *call) sayNone(text string) {
	c.say("%s", text)
	if c.app.Tiers.Workspace == nil && !c.global && isTerminal(c.stdout) {
		c.say("Only the global tier was read: this is not a workspace. base scaffold makes it one.")
	}
}

// tell prints an answer that has its own words, or passes on the error.
func (c *call) tell(answer app.Answer, err error) error {
	if err != nil {
		return err
	}
	return c.print(answer.Data(), func() {
		for _, line := range answer.Lines() {
			c.say("%s", line)
		}
	})
}

// deliver is tell for an answer that counts as given only once it is written out.
func (c *call) deliver(answer app.Answer) error { return cmp.Or(c.tell(answer, nil), c.out.Flush()) }

// printText prints a user's document, ending its last line.
func (c *call) printText(text string) {
	if text != "" {
		c.printf("%s\n", strings.TrimSuffix(plain.Text(text), "\n"))
	}
}

// printDocument prints text as it is, or under --json as the value of key.
func (c *call) printDocument(key, text string, err error) error {
	if err != nil {
		return err
	}
	return c.print(map[string]string{key: text}, func() { c.printf("%s", text) })
}

func (c *call) sayItems(indent string, texts []string) {
	for _, text := range texts {
		c.say("%s- %s", indent, plain.Line(text))
	}
}
