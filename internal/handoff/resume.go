package handoff

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/base/base/internal/document"
	"github.com/base/base/internal/git"
	"github.com/base/base/internal/issue"
	"github.com/base/base/internal/plain"
)

// Resumption is what a session needs to pick a handoff up. The keys with
// underscores are gzkit's.
type Resumption struct {
	Shown
	Path              string    `json:"path"`
	Age               string    `json:"age"`
	Staleness         Staleness `json:"staleness"`
	NeedsVerification bool      `json:"requires_human_verification"`
	Drift             *Drift    `json:"git"` // nil outside git

	// Structured is false for a plain document, which has only its text to show.
	Structured    bool                `json:"structured"`
	Steps         []Step              `json:"steps"`
	NextSteps     []string            `json:"next_steps"`
	FirstNextStep string              `json:"first_next_step"`
	Decisions     []document.Decision `json:"decisions"`
	Settled       []string            `json:"settled"`
	// Chain holds the documents of the handoff's ancestors, then its own. It is never cut short.
	Chain          []string `json:"chain"`
	ChainTruncated bool     `json:"chain_truncated"`
}

// Staleness grades a handoff by its age alone.
type Staleness string

// The grades. From Stale on, a person should confirm that the handoff still holds.
const (
	Fresh         Staleness = "Fresh"
	SlightlyStale Staleness = "Slightly-Stale"
	Stale         Staleness = "Stale"
	VeryStale     Staleness = "Very-Stale"
)

func stalenessOf(age time.Duration) Staleness {
	const day = 24 * time.Hour
	switch {
	case age < day:
		return Fresh
	case age < 3*day:
		return SlightlyStale
	case age < 7*day:
		return Stale
	default:
		return VeryStale
	}
}

// Drift is how the checkout has moved since a handoff was written.
type Drift struct {
	BranchThen    string   `json:"branch_then"` // "" if it was not recorded
	Branch        string   `json:"branch"`
	BranchChanged bool     `json:"branch_changed"`
	CommitsSince  int      `json:"commits_since"`
	Commits       []string `json:"commits"` // the latest, each as its id and subject
}

// Step is a next step with the state of what it cites.
type Step struct {
	Text         string      `json:"text"`
	References   []Reference `json:"references"`
	CitesSettled bool        `json:"cites_settled"`
}

// Reference is a citation and its state.
type Reference struct {
	document.Citation
	State issue.State `json:"state"`
}

// Resume reads up on the handoff that ref names. With no ref it takes the open
// one nearest to this project and lane, of those that the filter admits. It
// changes nothing.
func (s Service) Resume(ctx context.Context, ref string, filter Filter) (*Resumption, error) {
	target, err := s.resumeTarget(ctx, ref, filter)
	if err != nil {
		return nil, err
	}
	shown, err := s.show(ctx, target)
	if err != nil {
		return nil, err
	}
	doc, now := document.Parse(shown.Text), s.Now()
	written := target.origin(doc.Front)
	r := &Resumption{
		Shown: *shown, Path: shown.Doc, Age: plain.Age(written.at, now), Staleness: stalenessOf(now.Sub(written.at)),
		Structured: doc.Structured(), NextSteps: append([]string{}, doc.Steps()...), FirstNextStep: doc.FirstStep(),
		Decisions: append([]document.Decision{}, doc.Decisions()...),
	}
	r.NeedsVerification = r.Staleness == Stale || r.Staleness == VeryStale
	r.Steps = s.citedSteps(ctx, r.NextSteps)
	if r.Drift, err = s.drift(ctx, target.Item, written); err != nil {
		r.Warnings = append(r.Warnings, "cannot tell what was committed since: "+err.Error())
	}
	return r, s.view(ctx, target.tier, func(t transaction) error {
		all, err := t.items(ctx, "all.rq", nil)
		if err != nil {
			return err
		}
		for _, item := range lineage(byIRI(all), []Item{target.Item}) {
			r.Chain = append(r.Chain, item.Doc)
		}
		carried, err := t.carried(ctx, target.node.IRI)
		r.Settled = textsOf(without(append(carried, rulingsFrom(doc.Rulings())...), nil))
		return err
	})
}

func (s Service) resumeTarget(ctx context.Context, ref string, filter Filter) (found, error) {
	if ref != "" {
		return s.find(ctx, Handoff, ref, s.refMatchers()...)
	}
	filter.Kind, filter.All = Handoff, filter.ADR != "" // another ADR's handoff may have archived this one's
	items, err := s.List(ctx, filter)
	if len(items) == 0 {
		return found{}, cmp.Or(err, plain.WithHint(errors.New("there is no open handoff to resume"), "see base handoff list --all"))
	}
	target := found{Item: s.nearest(items)}
	if target.tier == s.Tiers.Workspace { // as in find, the global tier's fault does not hide it
		return target, nil
	}
	return target, err
}

// nearest prefers what is not archived, then this project, this lane and the
// workspace. Among equals it takes the first.
func (s Service) nearest(items []Item) Item {
	project, lane := s.project(""), s.lane("")
	distance := func(item Item) (d int) {
		for _, far := range []bool{item.Status == Archived, !sameName(item.Project, project), !sameName(item.Lane, lane), item.tier != s.Tiers.Workspace} {
			if d *= 2; far {
				d++
			}
		}
		return d
	}
	return slices.MinFunc(items, func(a, b Item) int { return cmp.Compare(distance(a), distance(b)) })
}

func (s Service) citedSteps(ctx context.Context, texts []string) []Step {
	tracker := issue.NewTracker(s.Tiers.Dir)
	steps := make([]Step, len(texts))
	for i, text := range texts {
		steps[i] = Step{Text: text, References: []Reference{}}
		for _, citation := range document.Citations(text) {
			state := issue.Unknown
			if number, ours := citation.Issue(); ours {
				state = tracker.State(ctx, number)
			}
			steps[i].References = append(steps[i].References, Reference{citation, state})
			steps[i].CitesSettled = steps[i].CitesSettled || state == issue.Settled
		}
	}
	return steps
}

// origin is when, and where in the repository, a handoff was written.
type origin struct {
	at time.Time
	git.Position
}

// origin is the item's registration, unless its document says that it is older:
// registering last month's handoff must not make it fresh.
func (i Item) origin(front document.FrontMatter) origin {
	const slack = time.Minute // between writing a document and registering it
	if !front.Timestamp.IsZero() && (i.CreatedAt.IsZero() || i.CreatedAt.Sub(front.Timestamp) > slack) {
		return origin{front.Timestamp, git.Position{Branch: front.Branch, Head: front.Commit}}
	}
	return origin{i.CreatedAt, git.Position{Branch: i.node.Text("branch"), Head: i.node.Text("head")}}
}

// drift returns nil where there is no checkout to compare.
func (s Service) drift(ctx context.Context, item Item, written origin) (*Drift, error) {
	const listed = 10
	repo := git.Find(s.Tiers.Dir)
	if repo == nil {
		return nil, nil
	}
	if item.tier != s.Tiers.Workspace { // it may have been written in any repository
		if has, err := repo.Has(ctx, item.node.Text("head")); err != nil || !has {
			return nil, err
		}
	}
	position := repo.Position(ctx)
	drift := &Drift{BranchThen: written.Branch, Branch: position.Branch, Commits: []string{}}
	drift.BranchChanged = drift.BranchThen != "" && drift.BranchThen != drift.Branch
	if position.Head == "" {
		return drift, nil
	}
	commits, total, err := repo.CommitsSince(ctx, written.Head, written.at, listed)
	if err != nil {
		return nil, err
	}
	drift.CommitsSince = total
	for _, commit := range commits {
		drift.Commits = append(drift.Commits, commit.ID+" "+commit.Subject)
	}
	return drift, nil
}
