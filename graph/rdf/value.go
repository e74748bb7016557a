package rdf

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Integer returns an xsd:integer literal in its canonical form.
func Integer(n int64) Term { return Typed(strconv.FormatInt(n, 10), XSDInteger) }

// Double returns an xsd:double literal in its canonical form, such as 1.5E0.
func Double(f float64) Term {
	text := strconv.FormatFloat(f, 'E', -1, 64)
	mantissa, exponent, finite := strings.Cut(text, "E")
	if !finite {
		return Typed(strings.Replace(strings.TrimPrefix(text, "+"), "Inf", "INF", 1), XSDDouble)
	}
	if !strings.Contains(mantissa, ".") {
		mantissa += ".0"
	}
	power, _ := strconv.Atoi(exponent) // as FormatFloat wrote it
	return Typed(mantissa+"E"+strconv.Itoa(power), XSDDouble)
}

// Boolean returns an xsd:boolean literal in its canonical form.
func Boolean(b bool) Term { return Typed(strconv.FormatBool(b), XSDBoolean) }

// DateTime returns an xsd:dateTime literal with t's offset and precision.
func DateTime(t time.Time) Term { return Typed(t.Format(time.RFC3339Nano), XSDDateTime) }

// xsdType returns "" for a datatype outside the XSD namespace.
func (t Term) xsdType() string {
	if name, ok := strings.CutPrefix(t.Datatype(), XSDNamespace); ok {
		return name
	}
	return ""
}

func (t Term) isInteger() bool {
	switch t.xsdType() {
	case "integer", "long", "int", "short", "byte", "unsignedLong", "unsignedInt", "unsignedShort", "unsignedByte",
		"positiveInteger", "nonNegativeInteger", "negativeInteger", "nonPositiveInteger":
		return true
	}
	return false
}

func (t Term) isNot(what string) error {
	return fmt.Errorf("%.200s is not %s", cmp.Or(t.String(), "an unbound value"), what)
}

// Int64 returns the value of an xsd:integer, or of a type derived from it.
func (t Term) Int64() (int64, error) {
	n, err := strconv.ParseInt(t.value, 10, 64)
	if err != nil || !t.isInteger() {
		return 0, t.isNot("an integer that fits in 64 bits")
	}
	return n, nil
}

// Float64 returns the value nearest to a number of any XSD type.
func (t Term) Float64() (float64, error) {
	characters, bits := "+-0123456789", 64
	switch name := t.xsdType(); {
	case name == "float" || name == "double":
		if characters += ".eE"; slices.Contains([]string{"INF", "+INF", "-INF", "NaN"}, t.value) {
			characters = t.value
		}
		if name == "float" {
			bits = 32
		}
	case name == "decimal":
		characters += "."
	case !t.isInteger():
		return 0, t.isNot("a number")
	}
	f, err := strconv.ParseFloat(t.value, bits)
	if errors.Is(err, strconv.ErrSyntax) || strings.Trim(t.value, characters) != "" {
		return 0, t.isNot("a number")
	}
	return f, nil
}

// Bool returns the value of an xsd:boolean.
func (t Term) Bool() (bool, error) {
	if t.xsdType() != "boolean" || !slices.Contains([]string{"true", "false", "1", "0"}, t.value) {
		return false, t.isNot("a boolean")
	}
	return t.value == "true" || t.value == "1", nil
}

// Time returns the value of an xsd:dateTime, or the start of an xsd:date, in the
// years 0 to 9999. One without a time zone counts as UTC.
func (t Term) Time() (time.Time, error) {
	var layouts []string
	switch t.xsdType() {
	case "dateTime":
		layouts = []string{time.RFC3339, "2006-01-02T15:04:05"}
	case "dateTimeStamp":
		layouts = []string{time.RFC3339}
	case "date":
		layouts = []string{"2006-01-02Z07:00", time.DateOnly}
	}
	text, days := t.value, 0
	if strings.Contains(text, "T24:00:00") { // XSD's name for the end of a day
		text, days = strings.Replace(text, "T24", "T00", 1), 1
	}
	for _, layout := range layouts {
		if moment, err := time.Parse(layout, text); err == nil {
			return moment.AddDate(0, 0, days), nil
		}
	}
	return time.Time{}, t.isNot("a date, or a date and a time")
}
