package schema

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/tiers/ops"
)

// A rule returns the faults of the value at a path such as "open_questions[0].text".
type rule func(path string, v *value) []Fault

const (
	defaultMaxAttempts = 3
	// maxRaised bounds each list whose entries are written to the graph one by
	// one, and with that how long a report can hold the store's lock.
	maxRaised = 1000
)

func check(root *value) []Fault {
	faults := mapping(reportFields()...)("", root)
	for _, name := range []string{"blockers_encountered", "open_questions", "followup_tasks"} {
		if e := root.entry(name); len(e.value.list()) > maxRaised {
			faults = append(faults, Fault{e.line, fmt.Sprintf("%s has %d entries: the limit is %d; split the report", name, len(e.value.list()), maxRaised)})
		}
	}
	status := root.entry("status")
	switch Status(status.value.String()) {
	case QAPass:
		if evidence := root.entry("evidence_paths"); len(evidence.value.strings()) == 0 {
			faults = append(faults, Fault{cmp.Or(evidence.line, status.line), "status qa_pass needs at least one entry in evidence_paths"})
		}
	case QAFail:
		attempt, _ := root.get("attempt").integer()
		most, _ := root.get("max_attempts").integer()
		if attempt, most = cmp.Or(attempt, 1), cmp.Or(most, defaultMaxAttempts); most > 0 && attempt >= most {
			faults = append(faults, Fault{status.line, fmt.Sprintf("status must be escalated, not qa_fail, at the last attempt (%d of %d)", attempt, most)})
		}
	}
	return faults
}

// expect is the fault, unless ok, of a value that is not what is wanted.
func expect(ok bool, path, wanted string, v *value) []Fault {
	if ok {
		return nil
	}
	return []Fault{{v.line, fmt.Sprintf("%s must be %s, not %s", path, wanted, v.describe())}}
}

func isAnything(string, *value) []Fault { return nil }

// isText takes what YAML reads as a number or a date too: a commit may be all digits.
func isText(path string, v *value) []Fault {
	faults := expect(v.isScalar() && v.tag != boolTag, path, "text", v)
	if len(v.entries) == 1 {
		faults[0].Message += "; quote text that has a colon"
	}
	return faults
}

func isWords(path string, v *value) []Fault {
	if v.tag == intTag || v.tag == floatTag {
		return expect(false, path, "text", v)
	}
	return isText(path, v)
}

func isBoolean(path string, v *value) []Fault {
	return expect(v.tag == boolTag, path, "true or false", v)
}

func isInteger(path string, v *value) []Fault {
	_, ok := v.integer()
	return expect(ok, path, "an integer", v)
}

func atLeast(least int64) rule {
	return func(path string, v *value) []Fault {
		n, ok := v.integer()
		return expect(ok && n >= least, path, fmt.Sprintf("an integer, %d or more", least), v)
	}
}

func isAmount(path string, v *value) []Fault {
	n, err := strconv.ParseFloat(strings.ReplaceAll(v.text, "_", ""), 64)
	return expect((v.tag == intTag || v.tag == floatTag) && err == nil && n >= 0 && !math.IsInf(n, 0), path, "a number, 0 or more", v)
}

func isTime(path string, v *value) []Fault {
	_, ok := ops.ParseTime(v.text)
	return expect(ok || v.tag == "!!timestamp", path, "a time such as 2026-05-28T09:14:22Z", v)
}

func oneOf[T ~string](choices ...T) rule {
	var names []string
	for _, choice := range choices {
		names = append(names, string(choice))
	}
	return func(path string, v *value) []Fault {
		if v.isScalar() && slices.Contains(names, v.String()) {
			return nil
		}
		return []Fault{{v.line, fmt.Sprintf("invalid %s: %s is not one of %s", path, strings.TrimPrefix(v.describe(), "the text "), strings.Join(names, ", "))}}
	}
}

func listOf(each rule) rule {
	return func(path string, v *value) []Fault {
		faults := expect(v.kind == yaml.SequenceNode, path, "a list", v)
		for i, item := range v.items {
			faults = append(faults, each(fmt.Sprintf("%s[%d]", path, i), item)...)
		}
		return faults
	}
}

func mapOf(each rule) rule {
	return func(path string, v *value) []Fault {
		faults := expect(v.kind == yaml.MappingNode, path, "a mapping", v)
		for _, e := range v.entries {
			faults = append(faults, each(path+"."+plain.Excerpt(e.key, quotedChars), e.value)...)
		}
		return faults
	}
}

// mapping checks the given fields, and lets other keys pass.
func mapping(fields ...field) rule {
	return func(path string, v *value) (faults []Fault) {
		if v.kind != yaml.MappingNode {
			return expect(false, path, "a mapping", v)
		}
		for _, f := range fields {
			e, name := v.entry(f.name), strings.TrimPrefix(path+"."+f.name, ".")
			switch empty := e.value.isNull() || e.value.isScalar() && e.value.isBlank(); {
			case empty && f.required && e.value != nil:
				faults = append(faults, Fault{e.line, "missing required field: " + name + " has no value"})
			case empty && f.required:
				faults = append(faults, Fault{v.line, "missing required field: " + name})
			case !empty:
				faults = append(faults, f.check(name, e.value)...)
			}
		}
		return faults
	}
}

// records is a list of mappings, in which text alone may stand for the first field.
func records(fields ...field) rule {
	record := mapping(fields...)
	return listOf(func(path string, v *value) []Fault {
		if v.isNull() || v.isScalar() && v.isBlank() {
			return []Fault{{v.line, path + " is empty; fill it in or remove it"}}
		}
		if v.isScalar() {
			return isWords(path, v)
		}
		return record(path, v)
	})
}
