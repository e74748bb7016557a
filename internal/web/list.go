package web

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/base/base/internal/app"
	"github.com/base/base/internal/node"
	"github.com/base/base/internal/node/handoff"
	"github.com/base/base/internal/node/note"
	"github.com/base/base/internal/node/reminder"
)

const pageSize = 50

// row is an item of any kind, as a list shows it.
type row struct {
	Slug, Title, Detail string
	Status              string
	Closed              bool
	Group               string // what the list's filter goes by: a project, a kind of note, a priority
	Tags                []string
	At                  time.Time
	Link                string
	Asks                bool // it takes an answer

	tier string
}

// verb is an action on rows. Closed says which rows it is for.
type verb struct {
	Name, Label string
	Closed      bool
}

// listKind is one of the lists.
type listKind struct {
	Noun, GroupName string
	About           string // what these are, for an empty list
	Verbs           []verb
	rows            func(context.Context, *app.App, place, bool) ([]row, error)
}

func listKinds() map[string]listKind {
	lifecycle := []verb{{"snooze", "Snooze a week", false}, {"archive", "Archive", false}, {"unarchive", "Reopen", true}}
	return map[string]listKind{
		"handoffs":  {"handoff", "project", "A handoff is where a project's work was left. Ask an agent for one as it stops.", lifecycle, itemRows(handoff.Handoff)},
		"forks":     {"fork", "project", "A fork is side work, parked until someone takes it up. Add one above.", lifecycle, itemRows(handoff.Fork)},
		"reminders": {"reminder", "", "A reminder is told to every session from the time that you set. Add one above.", lifecycle, reminderRows},
		"notes":     {"note", "kind", "A note is a fact, a decision or a question for later sessions. Add one above.", []verb{{"resolve", "Resolve", false}}, noteRows},
		"tasks":     {"task", "priority", "Tasks are the steps of the plan. Add one above.", []verb{{"start", "Start", false}, {"done", "Done", false}}, taskRows},
	}
}

// list is a page of rows, after the filters.
type list struct {
	listKind
	Rows           []row
	Groups         []string
	Total          int // that pass the filters
	First, Last    int
	Previous, Next string
	Filtered       bool
}

func listPage(v *visit) (content, error) {
	v.Section = v.PathValue("list")
	kind, known := listKinds()[v.Section]
	if !known {
		return content{}, errNoPage
	}
	v.Title = strings.ToUpper(v.Section[:1]) + v.Section[1:]
	status, group, words := v.Param("status"), v.Param("group"), strings.Fields(strings.ToLower(v.Param("q")))
	l := list{listKind: kind, Filtered: status+group != "" || len(words) > 0}
	err := v.with(v.Place, func(a *app.App) (err error) {
		l.Rows, err = kind.rows(v.Context(), a, v.Place, status != "")
		if l.Rows = slices.DeleteFunc(l.Rows, func(r row) bool { return r.tier != a.Tier() }); len(l.Rows) > 0 {
			a.Warn(err) // of the other tier
			return nil
		}
		return err
	})
	for _, r := range l.Rows {
		l.Groups = append(l.Groups, r.Group)
	}
	l.Groups = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(append(l.Groups, group)))), func(g string) bool { return g == "" })
	l.Rows = slices.DeleteFunc(l.Rows, func(r row) bool {
		text := strings.ToLower(strings.Join(append(r.Tags, r.Slug, r.Title, r.Detail, r.Group), " "))
		return status != "all" && r.Closed != (status == "closed") || group != "" && r.Group != group ||
			slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
	})
	number, _ := strconv.Atoi(v.Param("page")) // anything else is the first
	l.turnTo(number, func(n int) string {
		return v.Place.To(v.Section, "status", status, "group", group, "q", v.Param("q"), "page", strconv.Itoa(n))
	})
	return content{"list", l}, err
}

// Takes reports whether a verb is for any of the rows.
func (l list) Takes(v verb) bool {
	return slices.ContainsFunc(l.Rows, func(r row) bool { return r.Closed == v.Closed })
}

func (l *list) turnTo(number int, link func(int) string) {
	l.Total = len(l.Rows)
	number = max(1, min(number, (l.Total+pageSize-1)/pageSize))
	start := (number - 1) * pageSize
	l.First, l.Last = start+1, min(start+pageSize, l.Total)
	if l.Rows = l.Rows[start:l.Last]; number > 1 {
		l.Previous = link(number - 1)
	}
	if l.Last < l.Total {
		l.Next = link(number + 1)
	}
}

func itemRows(kind handoff.Kind) func(context.Context, *app.App, place, bool) ([]row, error) {
	return func(ctx context.Context, a *app.App, in place, closedToo bool) (rows []row, err error) {
		items, err := a.Items(kind).List(ctx, app.ItemListing{Listing: app.Listing{All: closedToo}})
		for _, item := range items {
			r := row{
				Slug: item.Slug, Title: item.ShortSlug(), Detail: cmp.Or(item.NextStep, item.Title), Status: string(item.Status), Closed: item.Status == handoff.Archived,
				Group: item.Project, At: item.CreatedAt, Link: in.To("item", "kind", string(kind), "slug", item.Slug), tier: item.Tier,
			}
			if item.Lane != "" {
				r.Tags = []string{"lane " + item.Lane}
			}
			if item.Teammate != "" {
				r.Tags = append(r.Tags, "by "+item.Teammate)
			}
			rows = append(rows, r)
		}
		return rows, err
	}
}

func reminderRows(ctx context.Context, a *app.App, _ place, closedToo bool) (rows []row, err error) {
	reminders, err := a.ListReminders(ctx, app.ReminderListing{Listing: app.Listing{All: closedToo}})
	for _, r := range reminders {
		status := string(r.Status)
		if r.Status == reminder.Open && node.Due(r.HiddenUntil, a.Now()) {
			status = "due"
		}
		rows = append(rows, row{Slug: r.Slug, Title: r.Name, Status: status, Closed: r.Status == reminder.Archived, At: r.ResurfaceAt, tier: r.Tier})
	}
	return rows, err
}

func noteRows(ctx context.Context, a *app.App, _ place, closedToo bool) (rows []row, err error) {
	notes, err := a.ListNotes(ctx, app.NoteListing{Listing: app.Listing{All: closedToo}})
	for _, n := range notes {
		r := row{Slug: n.Slug, Title: n.Text, Detail: n.Answer, Status: n.Status, Closed: n.Status != note.Active, Group: string(n.Kind), At: n.CreatedAt, tier: n.Tier}
		if r.Asks = n.Kind == note.Question && !r.Closed; n.FromRepository {
			r.Tags = []string{"the repository's"}
		}
		rows = append(rows, r)
	}
	return rows, err
}

func taskRows(ctx context.Context, a *app.App, _ place, closedToo bool) (rows []row, err error) {
	tasks, err := a.ListTasks(ctx, app.TaskListing{Open: !closedToo, All: closedToo})
	for _, t := range tasks {
		rows = append(rows, row{
			Slug: t.Slug, Title: t.Name, Detail: cmp.Or(t.Reason, t.Result), Status: string(t.Status), Closed: !t.Status.Open(), Group: t.Priority, At: t.CreatedAt, tier: t.Tier,
		})
	}
	return rows, err
}
