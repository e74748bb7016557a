package eval

import (
	"github.com/base/base/graph/rdf"
	"github.com/base/base/query/internal/expr"
	"github.com/base/base/query/internal/plan"
)

// keyed finds the rows of a relation whose key may equal a value of the row.
type keyed struct {
	*relation
	probe, key expr.Func
	buckets    map[expr.Bucket][]int
	loose      []int // the rows whose key has no bucket
}

func newKeyed(r *relation, o *plan.Materialize) *keyed {
	return &keyed{relation: r, probe: r.compile(o.Probe), key: r.compile(o.Key)}
}

func bucketOf(v expr.Value) (expr.Bucket, bool) {
	if v.Kind() == rdf.KindTriple { // its parts are compared by value
		return expr.Bucket{}, false
	}
	return v.Bucket()
}

// note files the relation's last row, which is also the machine's.
func (k *keyed) note() {
	n := k.rows.Len() - 1
	if n <= 0 {
		k.buckets, k.loose = map[expr.Bucket][]int{}, nil
	}
	value := k.key(k.machine)
	if !value.Valid() {
		return
	}
	if bucket, ok := bucketOf(value); ok {
		k.budget.Charge(bucketEntrySize + bucket.Size())
		k.buckets[bucket] = append(k.buckets[bucket], n)
	} else {
		k.loose = append(k.loose, n)
	}
}

func (k *keyed) join() bool {
	value := k.probe(k.machine)
	if !value.Valid() || k.rows.Len() == 0 {
		return k.budget.Alive()
	}
	bucket, ok := bucketOf(value)
	if !ok {
		return k.relation.join()
	}
	gather(k.saved, k.row, k.slots)
	more := true
	for _, rows := range [...][]int{k.buckets[bucket], k.loose} {
		for i := 0; i < len(rows) && more; i++ {
			more = k.try(rows[i])
		}
	}
	scatter(k.row, k.slots, k.saved)
	return more
}
