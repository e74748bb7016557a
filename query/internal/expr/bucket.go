package expr

import (
	"math"

	"github.com/base/base/query/internal/xsd"
)

// Bucket is a key that any two values share if = or sameTerm holds between them.
type Bucket struct {
	class class
	bits  int64
	text  string
}

// Size returns the bytes of text that b holds.
func (b Bucket) Size() int { return len(b.text) }

// Bucket returns v's. An xsd:float has none, since it equals every number that rounds to it.
func (v Value) Bucket() (b Bucket, ok bool) {
	switch b.class = v.class; v.class {
	case classNumber:
		if nearest := v.number().Float64(); nearest != 0 { // which -0 is not
			b.bits = int64(math.Float64bits(nearest))
		}
		return b, v.number().Kind != xsd.Float
	case classBoolean, classMoment:
		b.bits = v.bits
	case classDuration:
	default:
		b.text = v.text()
	}
	return b, true
}
