package app

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/base/base/internal/node/nexus"
	"github.com/base/base/internal/node/nexus/schema"
	"github.com/base/base/internal/text/plain"
)

func (a *App) reports() nexus.Service { return nexus.Service(a.scope()) }

// Report is a NEXUS report's YAML, or a message that holds it.
type Report struct {
	Text string `json:"text"`
	Name string `json:"-"` // of its file
}

// ReportVerdict says whether a report is valid. An invalid one is also an error.
type ReportVerdict struct {
	Path   string         `json:"path"`
	Valid  bool           `json:"valid"`
	Faults []schema.Fault `json:"faults"`
}

func (v *ReportVerdict) Error() string {
	var lines []string
	for _, fault := range v.Faults {
		lines = append(lines, fmt.Sprintf("%s: %s", v.Path, fault))
	}
	return strings.Join(lines, "\n")
}

// Hint gives the next step after an invalid report.
func (v *ReportVerdict) Hint() string { return "base nexus template prints a valid report" }

func (a *App) reportOf(r Report, verdict schema.Verdict) (*schema.Report, error) {
	name := cmp.Or(r.Name, "report")
	if verdict.Blocks > 1 {
		a.Warn(fmt.Errorf("%s holds %d reports; only the last was read", name, verdict.Blocks))
	}
	if verdict.Report == nil {
		return nil, &ReportVerdict{name, false, verdict.Faults}
	}
	return verdict.Report, nil
}

// ReportTemplate returns a valid report to fill in.
func (a *App) ReportTemplate(context.Context, None) (string, error) { return schema.Template, nil }

// ValidateReport checks a report.
func (a *App) ValidateReport(_ context.Context, r Report) (Said[ReportVerdict], error) {
	_, err := a.reportOf(r, schema.Parse(r.Text))
	return said(ReportVerdict{r.Name, true, []schema.Fault{}}, "%s: valid", cmp.Or(r.Name, "report")), err
}

// RecordReport stores a report, with its questions and follow-ups.
func (a *App) RecordReport(ctx context.Context, r Report) (s Said[*nexus.Receipt], err error) {
	report, err := a.reportOf(r, schema.Parse(r.Text).Filled())
	if err != nil {
		return s, err
	}
	receipt, err := a.reports().Record(ctx, report)
	if err != nil {
		return s, err
	}
	s = said(receipt, "Report %s (slug: %s)", either(receipt.Repeat, "already recorded", "recorded as "+string(receipt.Status)), receipt.Slug)
	add := func(label string, values ...string) {
		if list := strings.Join(values, ", "); list != "" {
			s.say("%s: %s", label, list)
		}
	}
	add("saved", receipt.Saved)
	add("questions", receipt.Notes...)
	add("tasks", receipt.Tasks...)
	add(receipt.TasksFile, receipt.Entries...)
	add("settled", receipt.Settles...)
	return s, nil
}

// ReportListing asks for a list of reports.
type ReportListing struct {
	Aged
	Open bool   `json:"open,omitempty" jsonschema:"only stopped work"`
	Task string `json:"task,omitempty"`
}

// ListReports returns reports, newest first.
func (a *App) ListReports(ctx context.Context, r ReportListing) ([]nexus.Entry, error) {
	cutoff, err := ago(r.OlderThan, a.Now())
	if err != nil {
		return nil, err
	}
	entries, err := a.reports().List(ctx)
	return slices.DeleteFunc(entries, func(e nexus.Entry) bool {
		return r.Open && e.State != nexus.Open || r.Task != "" && e.TaskID != r.Task || isNewer(e.CreatedAt, cutoff)
	}), err
}

// Rendering names a recorded report, by default the newest, or gives one.
type Rendering struct {
	Slug    string  `json:"slug,omitempty" jsonschema:"or a task's id"`
	Report  *Report `json:"-"`
	Details bool    `json:"-"` // fold its YAML into <details>
}

// RenderReport returns a report as Markdown.
func (a *App) RenderReport(ctx context.Context, r Rendering) (markdown string, err error) {
	var report *schema.Report
	if r.Report != nil {
		report, err = a.reportOf(*r.Report, schema.Parse(r.Report.Text))
	} else {
		report, err = a.reports().Load(ctx, r.Slug)
	}
	if err != nil {
		return "", err
	} else if r.Details {
		return report.Details(), nil
	}
	return report.Markdown(), nil
}

// OvernightRequest asks for the overnight report.
type OvernightRequest struct {
	Since string `json:"since,omitempty" jsonschema:"default 24h"`
	All   bool   `json:"all,omitempty"`
	File  string `json:"-"` // where to write it
	Force bool   `json:"-"`
}

// Overnight gathers what is still open, whatever its age, and the other recent reports.
func (a *App) Overnight(ctx context.Context, r OvernightRequest) (*nexus.Overnight, error) {
	span, ok := parseDuration(cmp.Or(r.Since, "24h"))
	if !ok {
		return nil, plain.WithHint(fmt.Errorf("cannot read --since %s as a duration", plain.Quote(r.Since)), "write 45m, 12h, 3d or 2w")
	}
	since := a.Now().Add(-span)
	if r.All {
		since = time.Time{}
	}
	overnight, err := a.reports().Overnight(ctx, since)
	if err != nil || r.File == "" {
		return overnight, err
	}
	return overnight, a.reports().WriteOvernight(r.File, overnight, r.Force)
}

// ResolveReport settles a report, or every report on a task.
func (a *App) ResolveReport(ctx context.Context, r One) (s Said[*nexus.Resolution], err error) {
	if s.Value, err = a.reports().Resolve(ctx, r.Slug); err != nil {
		return s, err
	}
	for _, slug := range s.Value.Resolved {
		s.sayAt(s.Value.Place, "Report '%s' resolved", slug)
	}
	if len(s.Value.Resolved) == 0 {
		s.sayAt(s.Value.Place, "Report '%s' was %s already", s.Value.Slug, s.Value.Was)
	}
	return s, nil
}
