package storage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/base/base/internal/storage/pages"
)

// patience is how long a finished update waits for others to join its commit.
const patience = 10 * time.Millisecond

var errAbandoned = errors.New("the commit that this update had joined was abandoned")

// round is the updates that commit together. They run one after the other, each
// on its caller's goroutine and in a draft of its own, so one that fails leaves no
// trace. The first leads: it lets those who are waiting run, and then commits.
//
// No update waits long for a later one, which might be waiting for it. One that
// is still running at the commit keeps the lock, and commits alone: other
// processes then get their turn.
type round struct {
	lock   *sharedLock
	staged version // what the members have written, with draft as its pages
	draft  *pages.Draft

	// Store.mutex guards these, and the above until the round is sealed.
	members         int
	running, sealed bool

	done chan struct{}
	err  error
}

// Update runs change and commits what it wrote, unless it fails or panics.
func (s *Store) Update(ctx context.Context, change func(*Tx) error) (err error) {
	t, err := s.takeTurn(ctx, true)
	if err != nil {
		return err
	}
	defer func() { err = joinRare(err, t.end()) }()
	if t.base == nil {
		if t.base, err = s.open(); err != nil {
			return err
		}
	}
	draft, after, err := t.base.run(ctx, change)
	r := t.round
	if r != nil {
		joined := t.leaveRound(draft, after)
		// Even a refusal may rest on what the others wrote, so it waits to see that stored.
		if <-r.done; joined || draft == nil || r.err != nil {
			return joinRare(err, r.err)
		}
		if err := t.rebase(draft); err != nil {
			return err
		}
	}
	if draft == nil {
		return err
	}
	return t.lead(ctx, draft, after, r != nil)
}

// run returns what change makes of a version, or no draft if there is nothing to commit.
func (v *version) run(ctx context.Context, change func(*Tx) error) (draft *pages.Draft, after state, err error) {
	err = v.within(true, func(tx *Tx) error {
		if err := change(tx); err != nil {
			return err
		}
		if tx.flush(); v.revision != "" && [kindGraphs + 1]tree(tx.trees[:]) == [kindGraphs + 1]tree(v.state.trees[:]) {
			return nil
		}
		tx.settle()
		draft, after = tx.cache.draft, tx.state
		return context.Cause(ctx)
	})
	if err != nil {
		draft = nil
	}
	return draft, after, err
}

// join starts the turn's update on what a round has staged. The caller holds Store.mutex.
func (t *turn) join(r *round) {
	staged := r.staged
	staged.revision = fmt.Sprint(staged.revision, "+", r.members) // it is no committed version
	staged.files.retain()
	r.lock.users.Add(1)
	t.round, t.lock, t.base, r.running = r, r.lock, &staged, true
}

// leaveRound adds a draft, if there is one, to the round and passes the turn on,
// unless it is too late.
func (t *turn) leaveRound(draft *pages.Draft, after state) (inTime bool) {
	t.store.mutex.Lock()
	defer t.store.mutex.Unlock()
	r := t.round
	if t.round, r.running = nil, false; r.sealed {
		return false
	}
	if draft != nil {
		r.draft.Absorb(draft)
		r.staged.state = after
		r.members++
	}
	t.lock.users.Add(-1) // the leader still has it
	t.lock = nil
	t.pass()
	return true
}

// rebase moves a draft from what a round had staged to the same, committed.
func (t *turn) rebase(draft *pages.Draft) error {
	committed, err := t.store.open()
	if err != nil {
		return err
	}
	staged := t.base
	t.base = committed
	return errors.Join(draft.Rebase(committed.pages), staged.files.release())
}

func (t *turn) lead(ctx context.Context, draft *pages.Draft, after state, alone bool) error {
	s := t.store
	r := &round{lock: t.lock, staged: *t.base, draft: draft, members: 1, done: make(chan struct{}), err: errAbandoned}
	r.staged.pages, r.staged.state = draft, after
	s.mutex.Lock()
	s.round = r
	s.mutex.Unlock()
	defer func() {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		s.round = nil
		close(r.done)
	}()

	if !alone {
		t.pass()
		t.held, _ = await(context.WithoutCancel(ctx), s.turn, patience) // behind those who were waiting
	}

	s.mutex.Lock()
	r.sealed = true
	followed := r.running
	s.mutex.Unlock()
	if followed || r.members > 1 {
		ctx = context.WithoutCancel(ctx)
	}
	if followed || !r.staged.state.worthRebuilding() { // a rebuild would renumber what the follower holds
		r.err = t.lock.commit(ctx, draft, r.staged.state, r.staged.cache)
	} else {
		r.err = r.staged.within(false, func(tx *Tx) error { return commitRebuilt(ctx, t.lock, tx) })
	}
	return r.err
}

func commit(ctx context.Context, w writer, tx *Tx) error {
	tx.settle()
	if err := cmp.Or(tx.Err(), context.Cause(ctx)); err != nil {
		return err
	}
	return w.commit(ctx, tx.cache.draft, tx.state, nil)
}

func commitRebuilt(ctx context.Context, w writer, tx *Tx) error {
	fresh, err := tx.rebuilt(ctx)
	if err != nil {
		return err
	}
	return commit(ctx, w, fresh)
}
