package git

import (
	"context"
	"slices"
)

// Untracked lists, sorted, those paths of [Repo.Changed] that are not in the index.
func (r *Repo) Untracked(ctx context.Context) ([]string, error) {
	out, err := r.run(ctx, nil, "ls-files", "-z", "--others", "--exclude-standard", "--directory", "--no-empty-directory")
	return slices.Sorted(slices.Values(records(out))), err
}
