package web

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/base/base/internal/app"
	"github.com/base/base/internal/node"
	"github.com/base/base/internal/node/handoff"
	"github.com/base/base/internal/text/plain"
)

// outcome is the answer to an action.
type outcome struct {
	Message string `json:"message,omitempty"`
	Error   string `json:"error,omitempty"`
	Undo    string `json:"undo,omitempty"` // what to send back to undo it
}

// act does what a form asks: its verb, to its kind of item.
func (s *Server) act(w http.ResponseWriter, r *http.Request) {
	const maxForm = 2 << 20
	r.Body = http.MaxBytesReader(w, r.Body, maxForm)
	var o outcome
	v, err := s.visit(r)
	if err = cmp.Or(err, r.ParseForm()); err == nil {
		err = v.with(v.Place, func(a *app.App) error {
			if r.PostForm.Get("verb") == "undo" {
				o.Message = "Undone"
				return s.undos.run(r.Context(), a, v.Place, r.PostForm.Get("undo"))
			}
			undo, err := a.Undoably(func() (err error) {
				o.Message, err = perform(r.Context(), a, r.PostForm)
				return err
			})
			if undo != nil && r.PostForm.Get("verb") != "send" { // a message may have been read already
				o.Undo = s.undos.keep(v.Place, undo)
			}
			return err
		})
		o.Message = strings.Join(append([]string{o.Message}, v.Warnings...), "\n")
	}
	w.Header().Set("Content-Type", "application/json")
	if err != nil {
		o.Message, o.Error = "", app.Explain(err)
		w.WriteHeader(http.StatusUnprocessableEntity)
	}
	_ = json.NewEncoder(w).Encode(o) // a reader that has left needs no answer
}

// perform returns the words for what it did.
func perform(ctx context.Context, a *app.App, form url.Values) (string, error) {
	kind, text := form.Get("kind"), strings.ReplaceAll(form.Get("text"), "\r\n", "\n")
	switch kind + " " + form.Get("verb") {
	case "fork add":
		return addFork(ctx, a, plain.Line(form.Get("name")), text)
	case "reminder add":
		return words(a.AddReminder(ctx, app.NewReminder{Name: text, In: form.Get("in")}))
	case "note add":
		return words(a.AddNote(ctx, app.NewNote{Text: text, Kind: form.Get("group")}))
	case "task add":
		return words(a.AddTask(ctx, app.NewTask{Text: text}))
	case "message send":
		return words(a.Send(ctx, app.NewMessage{To: form.Get("to"), Text: text}))
	}
	slugs := form["slug"]
	if len(slugs) == 0 {
		return "", errors.New("select something first")
	}
	said, err := change(ctx, a, kind, form.Get("verb"), app.Targets{Slugs: slugs}, text)
	if err == nil && len(slugs) > 1 {
		said = plain.Count(len(slugs), kind) + " changed"
	}
	return said, err
}

// addFork refuses a name that is in use, where the command would replace that fork's text.
func addFork(ctx context.Context, a *app.App, name, text string) (string, error) {
	forks, err := a.Items(handoff.Fork).List(ctx, app.ItemListing{Listing: app.Listing{All: true}})
	if err != nil {
		return "", err
	} else if i := slices.IndexFunc(forks, func(f handoff.Item) bool { return node.SameSlug(f.Slug, name) }); i >= 0 {
		return "", fmt.Errorf("there is a fork named '%s' already (%s); choose another name", forks[i].Slug, forks[i].Status)
	}
	return words(a.CreateFork(ctx, app.NewFork{Registration: app.Registration{Slug: name}, Text: "# " + name + "\n\n" + text}))
}

func change(ctx context.Context, a *app.App, kind, verb string, these app.Targets, text string) (string, error) {
	items, week := a.Items(handoff.Kind(kind)), app.Snooze{Targets: these, Days: 7}
	inTurn := func(do func(app.One) (app.Answer, error)) (said string, err error) {
		for i := 0; i < len(these.Slugs) && err == nil; i++ {
			said, err = words(do(app.One{Slug: these.Slugs[i]}))
		}
		return said, err
	}
	switch kind + " " + verb {
	case "handoff snooze", "fork snooze":
		return words(items.Snooze(ctx, week))
	case "handoff archive", "fork archive":
		return words(items.Archive(ctx, app.Archiving{Targets: these}))
	case "handoff unarchive", "fork unarchive":
		return words(items.Unarchive(ctx, these))
	case "reminder snooze":
		return words(a.SnoozeReminder(ctx, week))
	case "reminder archive":
		return words(a.ArchiveReminder(ctx, app.Archiving{Targets: these}))
	case "reminder unarchive":
		return words(a.UnarchiveReminder(ctx, these))
	case "note resolve":
		return words(a.ResolveNote(ctx, app.Resolution{Targets: these, Answer: text}))
	case "task start":
		return inTurn(func(one app.One) (app.Answer, error) { return a.StartTask(ctx, one) })
	case "task done":
		return inTurn(func(one app.One) (app.Answer, error) { return a.CompleteTask(ctx, app.Completion{One: one}) })
	case "report resolve":
		return inTurn(func(one app.One) (app.Answer, error) { return a.ResolveReport(ctx, one) })
	}
	return "", fmt.Errorf("there is no action %q for %q", verb, kind)
}

// words returns an answer's first line. The others speak of commands.
func words(answer app.Answer, err error) (string, error) {
	if err != nil {
		return "", err
	}
	return answer.Lines()[0], nil
}

// undos holds what would undo the latest actions.
type undos struct {
	mu   sync.Mutex
	kept []keptUndo
}

type keptUndo struct {
	id, place string
	undo      *app.Undo
}

func (u *undos) keep(in place, undo *app.Undo) (id string) {
	const latest = 50
	u.mu.Lock()
	defer u.mu.Unlock()
	id = rand.Text()
	u.kept = append(u.kept[max(0, len(u.kept)-latest):], keptUndo{id, in.ID, undo})
	return id
}

func (u *undos) run(ctx context.Context, a *app.App, in place, id string) error {
	u.mu.Lock()
	defer u.mu.Unlock()
	i := slices.IndexFunc(u.kept, func(k keptUndo) bool { return k.id == id && k.place == in.ID })
	if i < 0 {
		return errors.New("that can no longer be undone")
	}
	return a.Undo(ctx, u.kept[i].undo)
}
