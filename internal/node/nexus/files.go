package nexus

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/base/base/graph"
	"github.com/base/base/internal/files"
	"github.com/base/base/internal/node"
	"github.com/base/base/internal/node/task"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/text/textfile"
	"github.com/base/base/internal/tiers"
	"github.com/base/base/internal/tiers/ops"
	"github.com/base/base/query"
)

const maxTasksFile = 32 << 20

// streamFile is where a report's YAML is saved, below the tier's root. It is
// worked out each time, so that the graph cannot name a file of its choosing.
func (e Entry) streamFile() string {
	id := e.Slug[max(0, len(e.Slug)-idLength):]
	return fmt.Sprintf(".swarms/streams/%s/handoff-%s-%s.yaml", streamFolder(e.StreamID), e.CreatedAt.UTC().Format("20060102T150405Z"), ops.Slugify(id))
}

// SavedFile returns where the YAML of a report's node was saved, if it was recorded on this machine.
func SavedFile(n ops.Node, tier *tiers.Tier) string { return decode(&n, tier).Path }

// streamFolder is the id itself if that is a plain name on every system.
func streamFolder(id string) string {
	const safe = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_."
	switch {
	case id == "":
		return "default"
	case len(id) <= 80 && strings.Trim(id, safe) == "" && strings.Trim(id, ".") == id && filepath.IsLocal(id):
		return id
	}
	return strings.TrimPrefix(fmt.Sprintf("%s-%08x", ops.Slugify(id), crc32.ChecksumIEEE([]byte(id))), "-")
}

// writeFiles writes what a recorded report's files lack.
func (r recording) writeFiles(ctx context.Context, receipt *Receipt) error {
	err := r.saveYAML(receipt)
	if len(r.report.FollowUps) > 0 {
		// This commits nothing: the store's lock makes writers of TASKS.md take turns.
		err = errors.Join(err, r.tier.Update(ctx, func(tx *graph.Tx) error {
			drafts, err := r.unfinished(ctx, tx, receipt.Entry)
			if err != nil {
				return err
			}
			return r.fileTasks(drafts, receipt)
		}))
	}
	return plain.WithHint(err, "the report is in the graph; once that is mended, record it again to write the files")
}

func (r recording) saveYAML(receipt *Receipt) error {
	path, err := r.target(receipt.streamFile())
	if err == nil {
		err = files.Create(path, []byte(r.report.YAML), 0o666)
	}
	if err == nil {
		receipt.Saved = receipt.streamFile()
	} else if !errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("the YAML was not saved: %w", err)
	}
	return nil
}

// target resolves one of a report's files, which must be in the tier's root.
func (r recording) target(relative string) (string, error) {
	path, err := r.tier.Inside(relative)
	if err != nil {
		return "", err
	}
	return path, checkLink(relative, r.tier.Relative(path))
}

// checkLink refuses a name that has led into .git or to another type of file,
// since a repository can carry symbolic links.
func checkLink(name, reached string) error {
	if !strings.EqualFold(filepath.Ext(reached), filepath.Ext(name)) || files.Under(".git", reached) {
		return fmt.Errorf("%s is a link to %s", name, reached)
	}
	return nil
}

// WriteOvernight writes the report to the named file. The name may be anywhere,
// but one in the workspace may not lead out of it. Only with force does it
// replace anything but an earlier report.
func (s Service) WriteOvernight(name string, o *Overnight, force bool) error {
	path := files.From(s.Tiers.Dir, name)
	reached, err := files.Resolve(path)
	place := reached
	if _, within := files.Within(s.Tiers.Checkout, path); within && s.Tiers.Workspace != nil {
		reached, err = files.Inside(s.Tiers.Checkout, path)
		place, _ = files.Within(s.Tiers.Checkout, reached)
	}
	if err == nil && reached != path {
		err = checkLink(name, reached)
	}
	if err == nil && tiers.IsMachinery(place) {
		err = fmt.Errorf("%s is no place for a report", name)
	}
	if err != nil {
		return node.BadFile.Errorf(node.Ref{}, "%w", err)
	}
	if old, err := textfile.Read(reached, maxTasksFile); !force && !errors.Is(err, fs.ErrNotExist) && (err != nil || old != "" && !isOvernight(old)) {
		return node.NotOurs.Errorf(node.Ref{}, "%s exists, and is not an earlier report", name)
	}
	return files.Write(reached, []byte(o.Markdown()), 0o666)
}

// unfinished returns the follow-ups whose tasks are not yet done.
func (r recording) unfinished(ctx context.Context, tx *graph.Tx, e Entry) ([]task.Draft, error) {
	rows, err := statements.Select(ctx, "finished.rq", query.Bindings{"node": e.iri}, tx)
	done := map[string]bool{}
	for _, row := range rows {
		done[row.Text("name")] = true
	}
	return slices.DeleteFunc(followUps(r.report), func(d task.Draft) bool { return done[d.Text] }), err
}

func (r recording) fileTasks(drafts []task.Draft, receipt *Receipt) error {
	receipt.TasksFile = "tasks/TASKS.md"
	if !files.IsRegular(r.tier.Absolute(receipt.TasksFile)) && files.IsRegular(r.tier.Absolute("TASKS.md")) {
		receipt.TasksFile = "TASKS.md"
	}
	ids, err := r.extendTasksFile(receipt.TasksFile, drafts)
	if err != nil {
		return fmt.Errorf("the follow-ups were not added to %s: %w", receipt.TasksFile, err)
	}
	receipt.Entries = append(receipt.Entries, ids...)
	return nil
}

func (r recording) extendTasksFile(relative string, drafts []task.Draft) (ids []string, err error) {
	path, err := r.target(relative)
	if err != nil {
		return nil, err
	}
	data, err := files.Read(path, maxTasksFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if data, ids, err = addTasks(data, drafts, r.Now()); err != nil || len(ids) == 0 {
		return nil, err
	}
	return ids, files.Write(path, data, 0o666)
}
