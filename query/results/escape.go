package results

// Each bit of a byte's entry in special says that a format cannot copy it blindly.
const (
	inJSON = 1 << iota
	inXML
	inCSV
)

var special = func() (table [256]uint8) {
	for c := range table {
		if c < ' ' || c >= 0x7f {
			table[c] = inJSON | inXML
		}
	}
	for format, characters := range [...]string{inJSON: `"\`, inXML: `"<>&`, inCSV: "\",\r\n"} {
		for _, c := range []byte(characters) {
			table[c] |= uint8(format)
		}
	}
	return table
}()

// ordinaryPrefix returns how many bytes text starts with that a format can copy.
func ordinaryPrefix(text string, format uint8) int {
	rest := text
	for len(rest) >= 8 {
		found := special[rest[0]] | special[rest[1]] | special[rest[2]] | special[rest[3]] |
			special[rest[4]] | special[rest[5]] | special[rest[6]] | special[rest[7]]
		if found&format != 0 {
			break
		}
		rest = rest[8:]
	}
	for rest != "" && special[rest[0]]&format == 0 {
		rest = rest[1:]
	}
	return len(text) - len(rest)
}
