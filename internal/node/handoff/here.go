package handoff

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/files"
	"github.com/base/base/internal/git"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/tiers"
	"github.com/base/base/query"
)

// Here is whose work a caller's is: a project, and a lane of it.
type Here struct {
	Project, Lane string

	folder   string    // where the project has its name from; "" if it was given
	worktree *git.Repo // where the lane has its name from, if it was not given
}

// Locate works out where a caller is. A project or a lane that is given wins.
func Locate(set *tiers.Set, project, lane string) Here {
	h := Here{Project: plain.Name(project), Lane: plain.Name(lane)}
	repo := git.Find(set.Dir)
	if h.Lane == "" && set.Worktree != "" {
		h.Lane, h.worktree = plain.Name(set.Worktree), repo
	}
	if h.Project != "" {
		return h
	}
	h.Project, h.folder = set.Config.Project, set.Dir
	if repo != nil {
		repo = repo.Outermost()
		h.folder = repo.Main()
	}
	switch {
	case set.Workspace != nil:
		if _, below := files.Within(set.Workspace.Root(), h.folder); !below || repo == nil || repo.Name() != h.Project {
			h.folder = set.Workspace.Root()
		}
	case h.Project != "": // the global config's, which is the same in every folder
		h.folder = ""
	case repo != nil:
		h.Project = repo.Name()
	default:
		h.Project = filepath.Base(set.Dir)
	}
	h.Project = plain.Name(h.Project)
	return h
}

// Key differs between two callers whose work differs, short of their worktrees.
func (h Here) Key() string { return fmt.Sprintf("%q %q %q", h.Project, h.Lane, h.folder) }

// Folder is the project's folder as a tier stores it: from the workspace's root,
// or else from the home, so that it holds when those move.
func (h Here) Folder(tier *tiers.Tier) string {
	from := tier.Root()
	if tier.Name() == tiers.GlobalName {
		from = filepath.Dir(from)
	}
	if relative, ok := files.Within(from, h.folder); ok && h.folder != "" {
		return filepath.ToSlash(relative)
	}
	return filepath.ToSlash(h.folder)
}

// In returns h as a tier with these unarchived items knows it. Where another
// folder of the same name has the project's name, the folders above set it apart.
func (h Here) In(tier *tiers.Tier, items []Item) Here {
	if h.folder == "" {
		return h
	}
	folder, name := h.Folder(tier), h.Project
	items = keep(items, func(item Item) bool { return item.folder != "" })
	for _, item := range items {
		if item.folder == folder && (sameName(item.Project, name) || strings.HasSuffix(item.Project, "/"+name)) {
			h.Project = item.Project
			return h
		}
	}
	for _, item := range items { // named for its folder, which has another name on another machine
		if item.folder == folder && sameName(name, filepath.Base(h.folder)) && tier.Name() == tiers.WorkspaceName && (item.Received || tier.Syncs()) {
			h.Project = item.Project
			return h
		}
	}
	isTaken := func(item Item) bool { return !item.Received && sameName(item.Project, h.Project) }
	for above := filepath.Dir(h.folder); slices.ContainsFunc(items, isTaken); above = filepath.Dir(above) {
		h.Project = strings.Trim(filepath.ToSlash(filepath.Base(above)), "/") + "/" + h.Project
	}
	return h
}

// Nearness is how far a handoff is from being the caller's own.
type Nearness int

// The nearest comes first.
const (
	Own       Nearness = iota
	Laneless           // the project's, for a caller in a lane
	OtherLane          // the project's
	Teammates          // the project's, by someone else
	OtherProject
)

// Nearness places a handoff, given its project, lane, branch and time.
func (h Here) Nearness(ctx context.Context, item Item) Nearness {
	switch {
	case !sameName(item.Project, h.Project):
		return OtherProject
	case item.Teammate != "":
		return Teammates
	case sameName(item.Lane, h.Lane) && !h.isLeftBehind(ctx, item):
		return Own
	case item.Lane == "":
		return Laneless
	}
	return OtherLane
}

// isLeftBehind reports whether a handoff of this lane is from an earlier worktree
// that had this one's name, and was on another branch. Git gives names out again.
func (h Here) isLeftBehind(ctx context.Context, item Item) bool {
	if h.worktree == nil || item.Received || item.Branch == "" || !cmp.Or(item.created, item.CreatedAt).Before(h.worktree.Added()) {
		return false
	}
	return item.Branch == "HEAD" || item.Branch != h.worktree.Position(ctx).Branch
}

// keepLeftBehind moves such a handoff to a lane of its own, so that the entry does not replace it.
func (t transaction) keepLeftBehind(ctx context.Context, e *entry, open []Item) error {
	for _, item := range open {
		if item.Teammate != "" || !item.isOpenIn(e.Project) || !sameName(item.Lane, e.Lane) || !e.here.isLeftBehind(ctx, item) {
			continue
		}
		lane := item.Lane + "@" + item.Branch
		for slices.ContainsFunc(open, func(other Item) bool { return sameName(other.Lane, lane) }) {
			lane += "+"
		}
		if err := t.update(ctx, "lane.ru", item.iri(), query.Bindings{"lane": rdf.String(lane)}); err != nil {
			return err
		}
	}
	return nil
}
