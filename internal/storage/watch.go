package storage

import "slices"

// WatchSubjects starts noting the subjects that tx writes to. The function that
// it returns gives those so far, in rising order. Some may have ended up as they were.
func (tx *Tx) WatchSubjects() func() []ID {
	var subjects []ID
	tx.flush()
	earlier := tx.onEdit
	tx.onEdit = func(spog sortedKeys) {
		if earlier != nil {
			earlier(spog)
		}
		for i, previous := 0, ID(0); i < spog.count; i++ {
			if subject := spog.at(i)[0]; subject != previous {
				subjects, previous = append(subjects, subject), subject
			}
		}
	}
	return func() []ID {
		tx.index(SPOG)
		slices.Sort(subjects)
		subjects = slices.Compact(subjects)
		return subjects
	}
}
