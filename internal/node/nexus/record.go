package nexus

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/node"
	"github.com/base/base/internal/node/nexus/schema"
	"github.com/base/base/internal/node/note"
	"github.com/base/base/internal/node/task"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/text/secret"
	"github.com/base/base/internal/tiers"
	"github.com/base/base/internal/tiers/ops"
	"github.com/base/base/query"
)

// Receipt is what Record did.
type Receipt struct {
	Entry
	Repeat  bool     `json:"repeat"`  // it had been recorded before
	Notes   []string `json:"notes"`   // slugs of its questions
	Tasks   []string `json:"tasks"`   // slugs of its follow-ups
	Settles []string `json:"settles"` // slugs of the open reports that it settled
	Entries []string `json:"entries"` // ids added to TASKS.md

	// Saved is the YAML's file if it was written now, and TasksFile the one that has Entries.
	Saved, TasksFile string `json:"-"`
}

// Record stores a report with its questions and follow-ups in one transaction,
// then writes its files. A repeat changes nothing in the graph, and writes
// whatever the files lack.
func (s Service) Record(ctx context.Context, report *schema.Report) (*Receipt, error) {
	tier, err := s.Tiers.Writing(s.Global)
	if err != nil {
		return nil, err
	}
	return recording{Service: s, tier: tier, report: report, settles: true}.run(ctx)
}

// recording is one report on its way into a tier.
type recording struct {
	Service
	tier    *tiers.Tier
	report  *schema.Report
	origin  string // where it was made, when the tier does not say
	settles bool   // it is news of its task, so it replaces earlier reports
}

func (r recording) run(ctx context.Context) (*Receipt, error) {
	if redacted, secrets := secret.RedactYAML(r.report.YAML); secrets > 0 {
		verdict := schema.ParseYAML(redacted)
		if r.report = verdict.Report; r.report == nil {
			return nil, fmt.Errorf("without its secrets the report is not valid: %s", verdict.Faults[0])
		}
		node.Scope(r.Service).Redacted(secrets)
	}
	receipt := &Receipt{Notes: []string{}, Tasks: []string{}, Settles: []string{}, Entries: []string{}}
	err := r.tier.Update(ctx, func(tx *graph.Tx) (err error) {
		if receipt.Entry, receipt.Repeat, err = r.stored(ctx, tx); err != nil || receipt.Repeat {
			return err
		}
		if err := r.insert(ctx, tx, receipt); err != nil {
			return err
		}
		receipt.Entry, _, err = r.stored(ctx, tx)
		return err
	})
	if err != nil {
		return nil, err
	}
	if err := r.writeFiles(ctx, receipt); err != nil {
		r.Warn(err)
	}
	return receipt, nil
}

func (r recording) stored(ctx context.Context, tx *graph.Tx) (Entry, bool, error) {
	same, err := selectEntries(ctx, r.tier, tx, "one.rq", query.Bindings{"digest": rdf.String(r.report.Digest)})
	if len(same) == 0 {
		return Entry{}, false, err
	}
	return same[0], true, err
}

func (r recording) insert(ctx context.Context, tx *graph.Tx, receipt *Receipt) error {
	report, iri := r.report, node.IRI(kind, slugOf(r.report))
	b := query.Bindings{
		"graph": r.tier.Graph(), "node": iri, "text": rdf.String(report.YAML), "digest": rdf.String(report.Digest),
		"task": node.Optional(report.TaskID), "stream": node.Optional(report.StreamID), "agent": rdf.String(report.Agent),
		"outcome": rdf.String(string(report.Status)), "summary": rdf.String(report.Summary), "reason": node.Optional(reasonOf(report)),
		"origin": node.Optional(r.origin), "finished": node.Instant(report.FinishedAt), "created": node.Instant(r.Now()), "now": node.Time(r.Now()),
	}
	if err := statements.Update(ctx, "record.ru", b, tx); err != nil {
		return err
	}
	raised, err := r.raise(ctx, tx, receipt)
	if err != nil {
		return err
	}
	var attachments []query.Bindings
	for _, other := range raised {
		attachments = append(attachments, query.Bindings{"raised": other})
	}
	for _, blocker := range report.Blockers {
		attachments = append(attachments, query.Bindings{"blocker": rdf.String(blocker)})
	}
	for _, b := range attachments {
		b["graph"], b["node"] = r.tier.Graph(), iri
		if err := statements.Update(ctx, "attach.ru", b, tx); err != nil {
			return err
		}
	}
	if !r.settles || report.TaskID == "" {
		return nil
	}
	return r.settleTask(ctx, tx, iri, receipt)
}

// raise makes notes of the report's questions and tasks of its follow-ups.
func (r recording) raise(ctx context.Context, tx *graph.Tx, receipt *Receipt) (raised []rdf.Term, err error) {
	for _, q := range r.report.Questions {
		iri, _, err := note.Put(ctx, r.tier, tx, q.Text, note.Question, r.Now())
		if err != nil {
			return nil, err
		}
		raised, receipt.Notes = append(raised, iri), append(receipt.Notes, node.Slug("note", iri))
	}
	tasks := task.Adder{Tier: r.tier, Tx: tx, Now: r.Now()}
	for _, f := range followUps(r.report) {
		if r.tier == r.Tiers.Workspace {
			f.Project = r.Tiers.Config.Project
		}
		iri, _, err := tasks.Put(ctx, f)
		if err != nil {
			return nil, err
		}
		raised, receipt.Tasks = append(raised, iri), append(receipt.Tasks, task.Slug(iri))
	}
	return raised, nil
}

// settleTask leaves the task one unsettled report. That is the new one, unless
// finished_at shows that it arrived late.
func (r recording) settleTask(ctx context.Context, tx *graph.Tx, iri rdf.Term, receipt *Receipt) error {
	reports, err := selectEntries(ctx, r.tier, tx, "on-task.rq", query.Bindings{"task": rdf.String(r.report.TaskID)})
	if err != nil {
		return err
	}
	for _, e := range reports {
		switch finished := r.report.FinishedAt; {
		case e.iri == iri, e.origin != "" && r.origin != "" && e.origin != r.origin:
		case !finished.IsZero() && e.finishedAt.After(finished):
			return r.settle(ctx, tx, iri, e.iri)
		case e.unsettled():
			if e.State == Open {
				receipt.Settles = append(receipt.Settles, e.Slug)
			}
			if err := r.settle(ctx, tx, e.iri, iri); err != nil {
				return err
			}
		}
	}
	return nil
}

// idLength is how much of a report's digest ends its slug.
const idLength = 10

func slugOf(report *schema.Report) string {
	stem := ops.Slugify(plain.Clip(report.TaskID, 40))
	if stem == "" {
		stem = ops.Slugify(plain.Clip(report.Agent, 40))
	}
	return strings.TrimPrefix(stem+"-"+report.Digest[:idLength], "-")
}

// reasonOf says in one line why work stopped. Each part is clipped, so that a
// long summary leaves room for the blockers.
func reasonOf(report *schema.Report) string {
	const chars = 240
	if !report.Status.Stopped() {
		return ""
	}
	reason := plain.Excerpt(report.Summary, chars)
	if causes := slices.Concat(report.Blockers, report.Denials); len(causes) > 0 {
		reason += " (" + plain.Excerpt(strings.Join(causes, "; "), chars) + ")"
	}
	return reason
}

// followUps returns a report's follow-ups as tasks, each on one line. A summary
// may end with "(owner: @name)". Those with the same text are merged.
func followUps(report *schema.Report) (drafts []task.Draft) {
	place := map[string]int{}
	for _, f := range report.FollowUps {
		d := task.Draft{Text: plain.Line(f.Summary), Priority: plain.Line(f.Priority), Source: "handoff:" + plain.Excerpt(report.Agent, 80)}
		if text, clause, ok := strings.Cut(d.Text, " (owner: @"); ok {
			if name, ends := strings.CutSuffix(clause, ")"); ends && name != "" && !strings.ContainsAny(name, " )") {
				d.Text, d.Assignee = text, "@"+name
			}
		}
		if _, seen := place[d.Text]; !seen {
			place[d.Text], drafts = len(drafts), append(drafts, d)
		}
		merged := &drafts[place[d.Text]]
		merged.Priority, merged.Assignee = cmp.Or(merged.Priority, d.Priority), cmp.Or(merged.Assignee, d.Assignee)
		for _, dep := range f.Deps {
			merged.DependsOn = append(merged.DependsOn, plain.Line(dep))
		}
	}
	return drafts
}
