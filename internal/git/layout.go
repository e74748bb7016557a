package git

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/base/base/internal/files"
)

// mainFile names the main checkout of a repository made with --separate-git-dir,
// which git itself does not record.
const mainFile = "base-main-checkout"

// Main returns the one folder that stands for the repository from all of its
// checkouts, and that outlives its linked worktrees. That is the main checkout,
// or the folder around .bare, or else the repository's own folder.
func (r *Repo) Main() string {
	if name := filepath.Base(r.commonDir); name == ".git" || name == ".bare" {
		return filepath.Dir(r.commonDir)
	}
	candidates := slices.Concat(
		configValues(filepath.Join(r.commonDir, "config"), "worktree"), // a submodule's
		configValues(filepath.Join(r.commonDir, "config.worktree"), "worktree"),
		[]string{"..", firstLine(filepath.Join(r.commonDir, mainFile))})
	for _, path := range candidates {
		root, _ := files.Resolve(files.From(r.commonDir, path))
		if main := at(root); main != nil && main.gitDir == r.commonDir {
			return root
		}
	}
	return r.commonDir
}

// RecordMain lets [Repo.Main] find this checkout, if it is a main checkout that it would miss.
func (r *Repo) RecordMain() error {
	if r.Worktree != "" || r.Main() != r.commonDir {
		return nil
	}
	return files.Write(filepath.Join(r.commonDir, mainFile), []byte(r.Root+"\n"), 0o666)
}

// Name returns the repository's name, which is the same from all of its checkouts.
func (r *Repo) Name() string {
	main := r.Main()
	if main == r.commonDir && r.Worktree == "" {
		main = r.Root
	}
	return FolderName(main)
}

// FolderName returns a folder's name, less the ending that a bare repository's has.
func FolderName(dir string) string { return strings.TrimSuffix(filepath.Base(dir), ".git") }

// Worktrees returns the names of the repository's linked worktrees.
func (r *Repo) Worktrees() (names []string) {
	entries, _ := os.ReadDir(filepath.Join(r.commonDir, "worktrees")) // with no folder there are none
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

// Parent returns the checkout of which this one is a submodule, or nil.
func (r *Repo) Parent() *Repo {
	root := r.Root
	if r.Worktree != "" {
		root = r.Main()
	}
	parent := Find(filepath.Dir(root))
	if parent == nil || parent.Root == root {
		return nil
	}
	place, _ := files.Within(parent.Root, root)
	_, absorbed := files.Within(filepath.Join(parent.gitDir, "modules"), r.commonDir)
	if absorbed || slices.Contains(configValues(filepath.Join(parent.Root, ".gitmodules"), "path"), filepath.ToSlash(place)) {
		return parent
	}
	return nil
}

// Outermost returns the checkout itself, or for a submodule the one that it is part of.
func (r *Repo) Outermost() *Repo {
	const deepest = 16 // worktrees can be laid out in a ring
	for range deepest {
		parent := r.Parent()
		if parent == nil {
			break
		}
		r = parent
	}
	return r
}

// configValues returns a key's values, in any section of a file that git wrote.
func configValues(path, key string) (values []string) {
	data, _ := files.Read(path, 1<<20)
	for line := range strings.Lines(string(data)) {
		if name, value, _ := strings.Cut(line, "="); strings.TrimSpace(name) == key {
			values = append(values, strings.Trim(strings.TrimSpace(value), `"`))
		}
	}
	return values
}
