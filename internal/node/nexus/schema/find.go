package schema

import (
	"slices"
	"strings"

	"github.com/base/base/internal/text/markdown"
)

// block is the YAML of what may be a report, and its place in the text.
type block struct {
	text        string
	linesBefore int
	tag         string // the first word after the fence, in lower case
	indent      int    // of the fence
}

// findReports returns the text's reports, in order. Of several kinds it takes
// the surest, so that a yaml snippet never stands in for a report beside it.
func findReports(text string) []block {
	fenced, unfenced := splitFences(text)
	if found := surest(text, fenced, resemblance(unfenced)); len(found) > 0 {
		return found
	}
	return surest(text, unwrapped(fenced), unlike)
}

// unwrapped returns the blocks inside markdown fences. Instructions show a
// report that way, and an agent may copy the outer fence too.
func unwrapped(fenced []block) (inner []block) {
	for _, outer := range fenced {
		if outer.tag != "markdown" && outer.tag != "md" {
			continue
		}
		blocks, _ := splitFences(outer.text)
		for _, b := range blocks {
			b.linesBefore += outer.linesBefore
			inner = append(inner, b)
		}
	}
	return inner
}

// surest chooses among the blocks, and the whole text, whose unfenced lines have the likeness bare.
func surest(text string, fenced []block, bare likeness) []block {
	var best []block
	bestRank := unlike
	for _, b := range fenced {
		rank := b.rank()
		if rank < somewhatLike || bare == like && b.indent > 0 { // quoted in one of a bare report's values
			continue
		}
		if rank > bestRank {
			best, bestRank = nil, rank
		}
		if rank == bestRank {
			best = append(best, b)
		}
	}
	if bestRank == unlike && (bare > faintlyLike || bare == faintlyLike && len(fenced) == 0) {
		return []block{{text: text}}
	}
	return best
}

// likeness is how surely some YAML is meant as a report.
type likeness int

const (
	unlike      likeness = iota
	faintlyLike          // enough only in a text with no fences
	somewhatLike
	like
	tagged
)

func (b block) rank() likeness {
	switch b.tag {
	case "nexus":
		return tagged
	case "yaml", "yml":
		return resemblance(b.text)
	}
	return unlike
}

// resemblance judges by the outermost keys. It does not parse, since a report
// with a syntax error must be told of that error.
func resemblance(source string) likeness {
	const few, many = 2, 5
	found := map[string]bool{}
	for _, key := range outerKeys(source) {
		key = strings.Trim(key, "\"' \t\n")
		if slices.ContainsFunc(reportFields(), func(f field) bool { return f.name == key }) {
			found[key] = true
		}
	}
	switch {
	case len(found) >= many:
		return like
	case len(found) >= few || found["schema_version"] || found["subagent_name"]:
		return somewhatLike
	case len(found) > 0:
		return faintlyLike
	}
	return unlike
}

// outerKeys returns what stands before a colon at the first key's indent, or
// anywhere in YAML that is written with braces.
func outerKeys(source string) (keys []string) {
	separators, margin := "\n", -1
	braces := strings.HasPrefix(strings.TrimSpace(source), "{")
	if braces {
		separators = "{,"
	}
	for part := range strings.FieldsFuncSeq(source, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
		key, _, isKey := strings.Cut(part, ":")
		if !isKey || strings.HasPrefix(strings.TrimSpace(key), "#") {
			continue
		}
		if margin < 0 {
			margin = indentOf(key)
		}
		if braces || indentOf(key) <= margin {
			keys = append(keys, key)
		}
	}
	return keys
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// splitFences returns a text's fenced blocks, and its other lines.
//
// This is not CommonMark, on purpose. A report's values often quote code, and
// such an indented fence must not end the report; and a fence counts directly
// under <details> too.
func splitFences(text string) (blocks []block, unfenced string) {
	var outside, inside strings.Builder
	var open block
	var fence string
	finish := func() {
		open.text, fence = inside.String(), ""
		blocks = append(blocks, open)
		inside.Reset()
	}
	number := 0
	for line := range strings.Lines(text) {
		number++
		marks, info := markdown.CutFence(line)
		switch {
		case fence == "" && marks != "":
			tag, _, _ := strings.Cut(strings.ToLower(info), " ")
			open, fence = block{linesBefore: number, tag: tag, indent: indentOf(line)}, marks
		case fence == "":
			outside.WriteString(line)
		case strings.HasPrefix(marks, fence) && info == "" && indentOf(line) <= open.deepestEnd():
			finish()
		default:
			inside.WriteString(line[min(open.indent, indentOf(line)):])
		}
	}
	if fence != "" {
		finish()
	}
	return blocks, outside.String()
}

// deepestEnd is how far the fence that closes b may be indented.
func (b block) deepestEnd() int {
	if b.tag == "nexus" || b.tag == "yaml" || b.tag == "yml" {
		return b.indent + 1
	}
	return b.indent + 3
}
