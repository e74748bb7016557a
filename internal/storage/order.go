package storage

import "cmp"

// Key is a row of an index: four ids, in that index's order of columns.
type Key = [4]ID

// Order names an index by its columns: subject, predicate, object, graph. Three
// have the graph last, so the union of all graphs has its repeats side by side.
type Order uint8

// The indexes. Between them every pattern has one that starts with its terms,
// the graph aside.
const (
	SPOG Order = iota
	POSG
	OSPG
	GSPO

	orderCount = 4
)

// String returns the order's four letters.
func (o Order) String() string { return [...]string{"SPOG", "POSG", "OSPG", "GSPO"}[o] }

// Key arranges a quad as this index holds it.
func (o Order) Key(spog Key) Key {
	switch o {
	case POSG:
		return Key{spog[1], spog[2], spog[0], spog[3]}
	case OSPG:
		return Key{spog[2], spog[0], spog[1], spog[3]}
	case GSPO:
		return Key{spog[3], spog[0], spog[1], spog[2]}
	default:
		return spog
	}
}

// Quad undoes [Order.Key].
func (o Order) Quad(key Key) (spog Key) {
	switch o {
	case POSG:
		return Key{key[2], key[0], key[1], key[3]}
	case OSPG:
		return Key{key[1], key[2], key[0], key[3]}
	case GSPO:
		return Key{key[1], key[2], key[3], key[0]}
	default:
		return key
	}
}

// comparePrefix compares the first n columns of two keys.
func comparePrefix(a, b *Key, n int) int {
	for i := range n {
		if a[i] != b[i] {
			return cmp.Compare(a[i], b[i])
		}
	}
	return 0
}

func compareKeys(a, b Key) int { return comparePrefix(&a, &b, len(a)) }
