// Package schema reads and checks NEXUS 1.0 reports: text in, verdict out, no
// store. Start with [Parse].
package schema

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/base/base/internal/tiers/ops"
)

// The most that is read, in bytes.
const (
	MaxMessage = 16 << 20
	maxReport  = 1 << 20
)

// Template is a valid report to fill in.
//
//go:embed template.yaml
var Template string

// Status is how a subagent's work ended.
type Status string

// The statuses.
const (
	Completed Status = "completed"
	QAPass    Status = "qa_pass"
	QAFail    Status = "qa_fail"
	Escalated Status = "escalated"
	Blocked   Status = "blocked"
	Aborted   Status = "aborted"
)

// Stopped reports whether the work waits for a person.
func (s Status) Stopped() bool { return s == Escalated || s == Blocked || s == Aborted }

// Report is what base acts on in a report. An absent field is zero.
type Report struct {
	YAML string // as written, without its fence
	// Digest is the same for two reports with the same data, whatever their
	// comments, quoting and order of keys.
	Digest string

	TaskID, StreamID, Agent string
	Status                  Status
	Summary                 string
	FinishedAt              time.Time
	Blockers                []string // those not resolved
	Denials                 []string // by a classifier
	Questions               []Question
	FollowUps               []FollowUp

	root *value
}

// Question is an entry of open_questions.
type Question struct {
	ID, Text string
	Blocks   bool
}

// FollowUp is an entry of followup_tasks.
type FollowUp struct {
	Summary, Priority string
	Deps              []string
}

// Fault is one thing wrong with a report.
type Fault struct {
	Line    int    `json:"line"` // in the whole text, from 1
	Message string `json:"message"`
}

func (f Fault) String() string { return fmt.Sprintf("line %d: %s", f.Line, f.Message) }

// Verdict is what Parse found. Either Report or Faults is set.
type Verdict struct {
	Report *Report
	Faults []Fault // in order of line
	// Blocks counts the reports in the text, of which the last was read.
	Blocks int
	// TaskID is the task that even a faulty report names, if it can be read.
	TaskID string

	linesBefore int // the report
}

// Parse checks a text with "\n" line ends: a report's YAML, or a message that
// holds it in a nexus or yaml fence.
func Parse(text string) Verdict {
	if len(text) > MaxMessage {
		return refuse(1, fmt.Sprintf("the message is too large: the limit is %d bytes", MaxMessage))
	}
	blocks := findReports(text)
	if len(blocks) == 0 {
		return Verdict{Faults: []Fault{{1, "no NEXUS report: expected its YAML, alone or in a ```nexus fence"}}}
	}
	last := blocks[len(blocks)-1]
	verdict := ParseYAML(last.text)
	verdict.Blocks, verdict.linesBefore = len(blocks), last.linesBefore
	for i := range verdict.Faults {
		verdict.Faults[i].Line += last.linesBefore
	}
	return verdict
}

// ParseYAML is [Parse] for a text that is known to be the YAML itself.
func ParseYAML(source string) Verdict {
	if len(source) > maxReport {
		return refuse(1, fmt.Sprintf("the report is too large: the limit is %d bytes; cite long output by its path", maxReport))
	}
	if !strings.HasSuffix(source, "\n") {
		source += "\n"
	}
	root, faults := load(source)
	if root == nil {
		return Verdict{Faults: faults, Blocks: 1}
	}
	verdict := Verdict{Faults: append(faults, check(root)...), Blocks: 1, TaskID: root.get("task_id").String()}
	slices.SortStableFunc(verdict.Faults, func(a, b Fault) int { return cmp.Compare(a.Line, b.Line) })
	if len(verdict.Faults) == 0 {
		verdict.Report = newReport(root, source)
	}
	return verdict
}

// Filled returns the verdict on a report that is to be kept. That must be more
// than valid: it must say something that the template does not.
func (v Verdict) Filled() Verdict {
	r := v.Report
	if r != nil && strings.Contains(Template, `summary: "`+r.Summary+`"`) &&
		r.Status == Completed && r.TaskID == "" && len(r.Blockers)+len(r.Questions)+len(r.FollowUps) == 0 {
		v.Faults = []Fault{{v.linesBefore + r.root.entry("summary").line, "the template has not been filled in: give a summary of your own"}}
		v.Report = nil
	}
	return v
}

func refuse(line int, message string) Verdict {
	return Verdict{Faults: []Fault{{line, message}}, Blocks: 1}
}

func newReport(root *value, source string) *Report {
	r := &Report{
		YAML: source, Digest: root.digest(), root: root,
		TaskID: root.get("task_id").String(), StreamID: root.get("stream_id").String(),
		Agent: root.get("subagent_name").String(), Status: Status(root.get("status").String()),
		Summary: root.get("summary").String(), Denials: root.get("classifier_denials").strings(),
	}
	r.FinishedAt, _ = ops.ParseTime(root.get("finished_at").String())
	for _, b := range root.get("blockers_encountered").list() {
		// With no description, as in "- API key: missing", whatever else it says is the reason.
		if text := cmp.Or(b.main("description"), b.String()); b.get("status").String() != "resolved" && text != "" {
			r.Blockers = append(r.Blockers, text)
		}
	}
	for _, q := range root.get("open_questions").list() {
		r.Questions = append(r.Questions, Question{q.get("id").String(), q.main("text"), strings.EqualFold(q.get("blocks").String(), "true")})
	}
	for _, f := range root.get("followup_tasks").list() {
		r.FollowUps = append(r.FollowUps, FollowUp{f.main("summary"), f.get("priority").String(), f.get("deps").strings()})
	}
	return r
}
