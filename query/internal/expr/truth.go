package expr

// truth is a value of SPARQL's three-valued logic.
type truth uint8

const (
	no truth = iota
	yes
	unknown
)

func truthOf(b bool) truth {
	if b {
		return yes
	}
	return no
}

func (t truth) not() truth {
	if t == unknown {
		return unknown
	}
	return t ^ 1
}

func (t truth) value() Value {
	if t == unknown {
		return Value{}
	}
	return Value{class: classBoolean, bits: int64(t)}
}

// True reports whether v's effective boolean value is true, as FILTER asks.
func (v Value) True() bool { return v.truth() == yes }

// truth returns v's effective boolean value.
func (v *Value) truth() truth {
	switch v.class {
	case classBoolean:
		return truth(v.bits)
	case classNumber:
		return truthOf(v.number().Truth())
	case classString:
		return truthOf(v.text() != "")
	default:
		return unknown
	}
}
