package tiers

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"syscall"

	"github.com/pelletier/go-toml/v2"

	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/text/textfile"
)

const (
	maxConfigBytes = 256 << 10
	// maxProblems bounds both the reports about one file and the attempts to parse it.
	maxProblems  = 10
	noBreakSpace = "\u00a0"
)

// overlay applies what can be used of the file at path, and names the rest.
func (c *Config) overlay(path string) {
	source, err := textfile.Read(path, maxConfigBytes)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		return
	case errors.Is(err, textfile.ErrNotText):
		c.Problems = append(c.Problems, err.Error()) // the rest of the text is good
	case err != nil:
		c.Problems = append(c.Problems, err.Error()+"; it was not read")
		return
	}
	table, problems := parseTolerantly(source)
	problems = append(problems, applyTable(c.settings(), "", table)...)
	if extra := len(problems) - maxProblems; extra > 0 {
		problems = append(problems[:maxProblems], fmt.Sprintf("and %d more problems", extra))
	}
	for _, problem := range problems {
		c.Problems = append(c.Problems, path+": "+problem)
	}
}

// parseTolerantly parses TOML, leaving out the lines that are not.
func parseTolerantly(source string) (tomlTable, []string) {
	lines := strings.Split(source, "\n")
	var problems []string
	for range maxProblems {
		var table tomlTable
		err := toml.Unmarshal([]byte(strings.Join(lines, "\n")), &table)
		if err == nil {
			return table, problems
		}
		row := badRow(lines, err)
		if strings.Contains(lines[row], noBreakSpace) { // as in text copied from a web page
			lines[row] = strings.ReplaceAll(lines[row], noBreakSpace, " ")
			continue
		}
		line := strings.TrimSpace(lines[row])
		key, _, _ := strings.Cut(line, "=")
		problems = append(problems, fmt.Sprintf("line %d (%.40s) is not valid TOML and was ignored: %s",
			row+1, strings.TrimSpace(key), strings.TrimPrefix(err.Error(), "toml: ")))
		if lines[row] = ""; strings.HasPrefix(line, "[") {
			lines[row] = fmt.Sprintf("[ignored-%d]", row) // its keys must not join the table above
		}
	}
	return nil, append(problems[:min(len(problems), 1)], "too many lines are not valid TOML; the whole file was ignored")
}

// badRow returns the index of the line to blame for err. An unclosed list or
// string is noticed some lines later, so that is the last line before which all parses.
func badRow(lines []string, err error) int {
	row := len(lines) - 1
	if located, ok := errors.AsType[*toml.DecodeError](err); ok {
		number, _ := located.Position()
		row = min(max(number-1, 0), row)
	}
	const lookBack = 20
	for start := row; start >= max(row-lookBack, 0); start-- {
		if toml.Unmarshal([]byte(strings.Join(lines[:start], "\n")), new(tomlTable)) == nil {
			return start
		}
	}
	return row
}

// applyTable applies the keys of a table whose own key, with its dot, is prefix.
func applyTable(settings []setting, prefix string, table tomlTable) (problems []string) {
	for _, name := range slices.Sorted(maps.Keys(table)) {
		key, value := prefix+name, table[name]
		inner, isTable := value.(tomlTable)
		exact := slices.IndexFunc(settings, func(s setting) bool { return s.key == key })
		isSection := slices.ContainsFunc(settings, func(s setting) bool { return strings.HasPrefix(s.key, key+".") })
		switch {
		case exact >= 0:
			if err := settings[exact].set(value); err != nil {
				for reason := range strings.SplitSeq(err.Error(), "\n") {
					problems = append(problems, key+" "+reason+"; it was ignored")
				}
			}
		case isSection && !isTable:
			problems = append(problems, fmt.Sprintf("%s %v; it was ignored", key, mustBe("a table, written ["+key+"]", value)))
		case isTable && prefix == "":
			problems = append(problems, applyTable(settings, key+".", inner)...)
		default:
			if meant := meantKey(settings, prefix, name); meant != "" {
				problems = append(problems, fmt.Sprintf("%.60s is not a setting; did you mean %s?", key, meant))
			}
		}
	}
	return problems
}

// meantKey returns the setting that an unknown key was meant for: misspelt, or
// in the wrong table. Other unknown keys are the original's, or a later version's.
func meantKey(settings []setting, prefix, name string) string {
	key := strings.ToLower(prefix + name)
	inOurTable := prefix != "namespace." && slices.ContainsFunc(settings, func(s setting) bool { return strings.HasPrefix(s.key, prefix) })
	for _, s := range settings {
		section, leaf, nested := strings.Cut(s.key, ".")
		misplaced := inOurTable && (nested && leaf == name || !nested && section == name)
		misspelt := plain.Typos(key, s.key) <= min(2, len(s.key)/5)
		switch {
		case misplaced && !nested:
			return s.key + ", above the first [table]"
		case misplaced, misspelt:
			return s.key
		}
	}
	return ""
}
