package algebra

import "math"

// Function is a built-in function.
type Function uint8

// The built-in functions. URI is FuncIRI and isURI is FuncIsIRI.
const (
	FuncStr Function = iota
	FuncLang
	FuncLangMatches
	FuncDatatype
	FuncBound
	FuncIRI
	FuncBNode
	FuncRand
	FuncAbs
	FuncCeil
	FuncFloor
	FuncRound
	FuncConcat
	FuncSubstr
	FuncStrLen
	FuncReplace
	FuncUCase
	FuncLCase
	FuncEncodeForURI
	FuncContains
	FuncStrStarts
	FuncStrEnds
	FuncStrBefore
	FuncStrAfter
	FuncYear
	FuncMonth
	FuncDay
	FuncHours
	FuncMinutes
	FuncSeconds
	FuncTimezone
	FuncTZ
	FuncNow
	FuncUUID
	FuncStrUUID
	FuncMD5
	FuncSHA1
	FuncSHA256
	FuncSHA384
	FuncSHA512
	FuncCoalesce
	FuncIf
	FuncStrLang
	FuncStrDT
	FuncSameTerm
	FuncIsIRI
	FuncIsBlank
	FuncIsLiteral
	FuncIsNumeric
	FuncRegex
	FuncLangDir
	FuncHasLang
	FuncHasLangDir
	FuncStrLangDir
	FuncTriple
	FuncSubject
	FuncPredicate
	FuncObject
	FuncIsTriple
)

// variadic is the greatest number of arguments of CONCAT and COALESCE.
const variadic = math.MaxInt

var signatures = [...]struct {
	name        string
	least, most int
}{
	FuncStr:          {"STR", 1, 1},
	FuncLang:         {"LANG", 1, 1},
	FuncLangMatches:  {"LANGMATCHES", 2, 2},
	FuncDatatype:     {"DATATYPE", 1, 1},
	FuncBound:        {"BOUND", 1, 1},
	FuncIRI:          {"IRI", 1, 1},
	FuncBNode:        {"BNODE", 0, 1},
	FuncRand:         {"RAND", 0, 0},
	FuncAbs:          {"ABS", 1, 1},
	FuncCeil:         {"CEIL", 1, 1},
	FuncFloor:        {"FLOOR", 1, 1},
	FuncRound:        {"ROUND", 1, 1},
	FuncConcat:       {"CONCAT", 0, variadic},
	FuncSubstr:       {"SUBSTR", 2, 3},
	FuncStrLen:       {"STRLEN", 1, 1},
	FuncReplace:      {"REPLACE", 3, 4},
	FuncUCase:        {"UCASE", 1, 1},
	FuncLCase:        {"LCASE", 1, 1},
	FuncEncodeForURI: {"ENCODE_FOR_URI", 1, 1},
	FuncContains:     {"CONTAINS", 2, 2},
	FuncStrStarts:    {"STRSTARTS", 2, 2},
	FuncStrEnds:      {"STRENDS", 2, 2},
	FuncStrBefore:    {"STRBEFORE", 2, 2},
	FuncStrAfter:     {"STRAFTER", 2, 2},
	FuncYear:         {"YEAR", 1, 1},
	FuncMonth:        {"MONTH", 1, 1},
	FuncDay:          {"DAY", 1, 1},
	FuncHours:        {"HOURS", 1, 1},
	FuncMinutes:      {"MINUTES", 1, 1},
	FuncSeconds:      {"SECONDS", 1, 1},
	FuncTimezone:     {"TIMEZONE", 1, 1},
	FuncTZ:           {"TZ", 1, 1},
	FuncNow:          {"NOW", 0, 0},
	FuncUUID:         {"UUID", 0, 0},
	FuncStrUUID:      {"STRUUID", 0, 0},
	FuncMD5:          {"MD5", 1, 1},
	FuncSHA1:         {"SHA1", 1, 1},
	FuncSHA256:       {"SHA256", 1, 1},
	FuncSHA384:       {"SHA384", 1, 1},
	FuncSHA512:       {"SHA512", 1, 1},
	FuncCoalesce:     {"COALESCE", 0, variadic},
	FuncIf:           {"IF", 3, 3},
	FuncStrLang:      {"STRLANG", 2, 2},
	FuncStrDT:        {"STRDT", 2, 2},
	FuncSameTerm:     {"SAMETERM", 2, 2},
	FuncIsIRI:        {"ISIRI", 1, 1},
	FuncIsBlank:      {"ISBLANK", 1, 1},
	FuncIsLiteral:    {"ISLITERAL", 1, 1},
	FuncIsNumeric:    {"ISNUMERIC", 1, 1},
	FuncRegex:        {"REGEX", 2, 3},
	FuncLangDir:      {"LANGDIR", 1, 1},
	FuncHasLang:      {"HASLANG", 1, 1},
	FuncHasLangDir:   {"HASLANGDIR", 1, 1},
	FuncStrLangDir:   {"STRLANGDIR", 3, 3},
	FuncTriple:       {"TRIPLE", 3, 3},
	FuncSubject:      {"SUBJECT", 1, 1},
	FuncPredicate:    {"PREDICATE", 1, 1},
	FuncObject:       {"OBJECT", 1, 1},
	FuncIsTriple:     {"ISTRIPLE", 1, 1},
}

// FunctionNamed returns the built-in function with an upper-case name.
func FunctionNamed(name string) (Function, bool) {
	switch name {
	case "URI":
		return FuncIRI, true
	case "ISURI":
		return FuncIsIRI, true
	}
	for f := range signatures {
		if signatures[f].name == name {
			return Function(f), true
		}
	}
	return 0, false
}

// String returns the function's name in upper case.
func (f Function) String() string { return signatures[f].name }

// Arity returns the least and the greatest number of arguments that f takes.
func (f Function) Arity() (least, most int) { return signatures[f].least, signatures[f].most }

// SetFunction is the function of an [Aggregate], by its upper-case name.
type SetFunction string

// The set functions. CustomAggregate is a call by an IRI that the caller has
// defined as one, or that says DISTINCT.
const (
	Count           SetFunction = "COUNT"
	Sum             SetFunction = "SUM"
	Min             SetFunction = "MIN"
	Max             SetFunction = "MAX"
	Avg             SetFunction = "AVG"
	Sample          SetFunction = "SAMPLE"
	GroupConcat     SetFunction = "GROUP_CONCAT"
	CustomAggregate SetFunction = "CUSTOM"
)
