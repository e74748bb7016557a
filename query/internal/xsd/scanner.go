package xsd

// scanner reads the pieces of moments and durations. A failure is sticky, so
// callers check once, at the end.
type scanner struct {
	rest   string
	failed bool
}

func (s *scanner) require(condition bool) {
	s.failed = s.failed || !condition
}

func (s *scanner) accept(c byte) bool {
	if s.rest == "" || s.rest[0] != c {
		return false
	}
	s.rest = s.rest[1:]
	return true
}

func (s *scanner) expect(c byte) { s.require(s.accept(c)) }

// digits takes one or more digits.
func (s *scanner) digits() string {
	digits := s.rest[:countDigits(s.rest)]
	s.rest = s.rest[len(digits):]
	s.require(digits != "")
	return digits
}

func (s *scanner) twoDigits(least, most int) int {
	if len(s.rest) < 2 || s.rest[0]-'0' > 9 || s.rest[1]-'0' > 9 {
		s.failed = true
		return least
	}
	n := int(s.rest[0]-'0')*10 + int(s.rest[1]-'0')
	s.rest = s.rest[2:]
	s.require(least <= n && n <= most)
	return n
}

func (s *scanner) year() int {
	negative := s.accept('-')
	digits := s.digits()
	s.require(len(digits) == 4 || len(digits) > 4 && len(digits) <= maxYearDigits && digits[0] != '0')
	if negative {
		return -int(shiftIn(0, digits))
	}
	return int(shiftIn(0, digits))
}

// nanos takes the fraction of a second, if there is one.
func (s *scanner) nanos() int {
	if !s.accept('.') {
		return 0
	}
	digits := s.digits()
	digits = digits[:min(len(digits), nanoDigits)]
	return int(shiftIn(0, digits) * powersOfTen[nanoDigits-len(digits)])
}

func (s *scanner) clock(f *Fields) {
	f.Hour = s.twoDigits(0, 24)
	s.expect(':')
	f.Minute = s.twoDigits(0, 59)
	s.expect(':')
	f.Second = s.twoDigits(0, 59)
	f.Nanos = s.nanos()
	s.require(f.Hour < 24 || f.Minute+f.Second+f.Nanos == 0)
}

func (s *scanner) zone() int16 {
	if s.rest == "" {
		return NoZone
	}
	if s.accept('Z') {
		return 0
	}
	negative := s.accept('-')
	s.require(negative || s.accept('+'))
	minutes := s.twoDigits(0, 14) * 60
	s.expect(':')
	minutes += s.twoDigits(0, 59)
	s.require(minutes <= maxZone)
	if negative {
		return -int16(minutes)
	}
	return int16(minutes)
}
